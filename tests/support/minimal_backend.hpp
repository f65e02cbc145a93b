// A back end with only what the concept requires, and with memory of its own. It puts core's derived algorithms and
// its copies between spaces under the conformance suite on a machine with no GPU.
#pragma once
#include <heddle/heddle.hpp>

#include <cstring>

namespace heddle::test {

class Minimal;

struct FarSpace {
  using memory_space = FarSpace;
  using device_space = FarSpace;
  using execution_space = Minimal;
  using device_type = Device<Minimal, FarSpace>;
  using size_type = std::size_t;
  static constexpr bool host_accessible = false;

  static constexpr const char* name() { return "Far"; }
  static void* allocate(std::size_t bytes) {
    void* const data = HostSpace::allocate(bytes);
    if (data != nullptr) std::memset(data, 0xCD, bytes);
    return data;
  }
  static void deallocate(void* data, std::size_t bytes) { HostSpace::deallocate(data, bytes); }
};

class Minimal : public BackendBase<Minimal, FarSpace, LayoutLeft> {
 public:
  using team_member = host::TeamMember<Minimal>;

  static constexpr const char* name() { return "Minimal"; }
  static Limits limits() { return {.concurrency = 7, .max_vector_length = 1, .max_scratch = {1 << 15, 1 << 20}}; }
  static Minimal split(double /*share*/) { return {}; }
  static void* allocate(std::size_t bytes) { return FarSpace::allocate(bytes); }
  static void deallocate(void* data, std::size_t bytes) { FarSpace::deallocate(data, bytes); }
  static void copy(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }
  static void fence() {}

  template <class Body>
  static void launch_teams(TeamShape shape, const Body& body) {
    if (shape.team_size == TeamShape::automatic && shape.league_size < 100) shape.team_size = 3;
    host::launch_teams<Minimal>(DefaultHostExecutionSpace(), shape, body);
  }
};

static_assert(Backend<Minimal> && !TunedBackend<Minimal>);

}  // namespace heddle::test
