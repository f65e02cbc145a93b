// What Heddle tells the checker, through HEDDLE_OBSERVE, beyond the loads and stores that the compiler reports.
#pragma once
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace heddle::check {

using Index = std::int64_t;

/// A box, fastest dimension first.
struct Points {
  int rank;
  bool first_is_fastest;
  const Index* begin;
  const Index* end;
};

struct TeamThread {
  Index league_rank;
  Index first_league_rank;
  int thread;  // Within the team, counting vector lanes.
  int threads;
  int vector_length;
  char* scratch[2];
  std::size_t scratch_bytes[2];
};

/// For its lifetime, a kernel's calls into the library are not checked.
class Unobserved {
 public:
  Unobserved();
  Unobserved(const Unobserved&) = delete;
  Unobserved& operator=(const Unobserved&) = delete;
  ~Unobserved();

 private:
  bool was_busy_;
};

// Only what happens between a begin and `end_body` is checked: the rest is Heddle's own algorithm.
void begin_iteration(const Points& points, const Index* indices);
void begin_team(const TeamThread& team);
void end_body();

/// `owner` is the view's Allocation.
void hand_out_element(const void* data, Index offset, std::size_t bytes, const void* owner, int rank,
                      const Index* indices);
/// About the element that has just been handed out.
[[noreturn]] void index_is_outside(const void* data, int dimension, Index extent);
void view_allocated(const void* data, std::size_t bytes, const char* label);
void exempt_from_races(const void* data);
/// The memory has another user now, though work of its last may still be pending.
void block_reused(const void* data);

/// The host is spinning on something that the stream's work will write.
void host_polls(void* stream);
/// The host has read what the stream's latest work wrote last, which is as good as a fence.
void host_has_seen_the_end_of(void* stream);

/// An atomic store reads what it replaces, which may be uninitialised.
void will_overwrite(void* target, std::size_t bytes);
/// What is added in or after a nested loop is no longer the whole team's doing.
void nested_loop_begins();
void nested_reduction_begins();
/// A thread that knows these may be working out a share of its own.
void asks_for_rank();
void asks_for_team_size();
void team_barrier_at(const char* file, int line);
/// Accesses are atomic while a lock is held.
void holds_atomic_lock(bool holds);

// The bits of a number that a nested reduction returned, that is added atomically, or that a thread gives to the
// reduction over its league.
void nested_result_bits(std::uint64_t bits, bool across_lanes);
void atomic_addend_bits(const void* target, std::uint64_t bits);
void contribution_bits(std::uint64_t bits, bool is_automatic);
/// The variable that a thread's contribution grows in.
void watch_accumulator(const void* value, std::size_t bytes);

/// Not instrumented, or listing the indices would cost more than checking the access.
template <class... Indices>
__attribute__((no_sanitize("thread"))) void list_indices(const void* data, Index offset, std::size_t bytes,
                                                         const void* owner, Indices... indices) {
  const Index listed[] = {indices..., 0};
  check::hand_out_element(data, offset, bytes, owner, sizeof...(Indices), listed);
}

template <class T, class Extents, class... Indices>
[[gnu::always_inline]] inline void view_element(const T* data, Index offset, const void* owner,
                                                [[maybe_unused]] const Extents& extents, Indices... indices) {
  check::list_indices(data, offset, sizeof(T), owner, indices...);  // NOLINT(bugprone-sizeof-expression)
  [[maybe_unused]] int r = 0;
  ((0 <= indices && indices < extents.extent(r) ? void(++r) : check::index_is_outside(data, r, extents.extent(r))),
   ...);
}

/// Zero for what is not a number, and for 0 and 1, which a whole team may add with no mistake.
template <class T>
std::uint64_t telling_bits([[maybe_unused]] const T& value) {
  if constexpr (std::is_arithmetic_v<T>)
    return value == T(0) || value == T(1) ? 0 : __builtin_bit_cast(std::uint64_t, static_cast<double>(value));
  else
    return 0;
}

template <class T>
void nested_result(const T& value, bool across_lanes) {
  check::nested_result_bits(check::telling_bits(value), across_lanes);
}

template <class T>
void atomic_addend(const T* target, const T& value) {
  check::atomic_addend_bits(target, check::telling_bits(value));
}

template <class T>
void accumulator_begins([[maybe_unused]] const T& value) {
  if constexpr (std::is_arithmetic_v<T>) check::watch_accumulator(&value, sizeof(T));
}

template <class R, class T>
void contribution([[maybe_unused]] const R& reducer, [[maybe_unused]] const T& value,
                  [[maybe_unused]] bool is_automatic) {
  if constexpr (std::is_arithmetic_v<T>) {
    T twice = value;
    reducer.join(twice, value);
    check::contribution_bits(twice == value ? 0 : check::telling_bits(value), is_automatic);
  }
}

template <class Plan>
void team_begins(const Plan& plan, Index league_rank, int thread, char* near, char* far) {
  check::begin_team({league_rank,
                     plan.first,
                     thread,
                     plan.team_threads,
                     1 << plan.vector_shift,
                     {near, far},
                     {plan.scratch_bytes[0], plan.scratch_bytes[1]}});
}

/// A body that says which iteration it is in.
template <class Box, class Body>
struct Observed {
  Box box;
  Body body;

  template <class... Arguments>
  void operator()(Arguments&&... arguments) const {
    Index indices[Box::rank] = {};
    int position = 0;
    const auto keep = [&](const auto& argument) {
      if constexpr (std::is_integral_v<std::remove_cvref_t<decltype(argument)>>)
        if (position < Box::rank) indices[position++] = static_cast<Index>(argument);
    };
    (keep(arguments), ...);
    check::begin_iteration({Box::rank, Box::first_is_fastest, box.begin.elements, box.end.elements}, indices);
    body(static_cast<Arguments&&>(arguments)...);
    end_body();
  }
};

}  // namespace heddle::check
