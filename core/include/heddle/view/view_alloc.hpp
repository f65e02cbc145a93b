// The options of a view's allocation.
#pragma once
#include <heddle/base/error.hpp>
#include <heddle/space/memory_space.hpp>

namespace heddle {

struct WithoutInitializing_t {};
/// Leaves a new view's elements as they are: they are neither constructed nor destroyed.
inline constexpr WithoutInitializing_t WithoutInitializing{};

struct AllowPadding_t {};
/// Accepted, and without effect: views are packed.
inline constexpr AllowPadding_t AllowPadding{};

struct SequentialHostInit_t {};
/// Has the calling thread construct, copy and destroy the elements, one at a time and in order.
inline constexpr SequentialHostInit_t SequentialHostInit{};

namespace detail {

struct NoQueue {};

/// `Memory` is void when no memory space was named.
template <class Queue = NoQueue, class Memory = void, bool Initialize = true, bool Sequential = false>
struct ViewAlloc {
  using queue_type = Queue;
  using memory_space = Memory;
  static constexpr bool initializes = Initialize;
  static constexpr bool is_sequential = Sequential;

  std::string label;
  Queue queue;
  int device;  // Where there are several.

  ViewAlloc(std::string_view name = {}, const Queue& on = {}, int device_id = -1)
      : label(name), queue(on), device(device_id) {}

  void take(std::string_view text) { label = text; }
  void take(const Queue& given) { queue = given; }
  void take(WithoutInitializing_t /*unused*/) {}
  void take(AllowPadding_t /*unused*/) {}
  void take(SequentialHostInit_t /*unused*/) {}
  template <MemorySpace Space>
  void take(const Space& /*unused*/) {}
  template <class Hint>
    requires requires { typename Hint::allocation_hint; }
  void take(const Hint& /*unused*/) {}
};

template <class T>
inline constexpr bool is_view_alloc = false;
template <class Queue, class Memory, bool Initialize, bool Sequential>
inline constexpr bool is_view_alloc<ViewAlloc<Queue, Memory, Initialize, Sequential>> = true;

}  // namespace detail

/// Takes, in any order: a label, the options above, a memory space, and a queue on which to order the initialisation.
template <class... Options>
auto view_alloc(const Options&... options) {
  detail::ViewAlloc<detail::find_first<is_execution_space, detail::NoQueue, Options...>,
                    detail::find_first<is_memory_space, void, Options...>,
                    !(std::is_same_v<Options, WithoutInitializing_t> || ...),
                    (std::is_same_v<Options, SequentialHostInit_t> || ...)>
      all;
  (all.take(options), ...);
  return all;
}

/// Made from a label.
using ViewAllocateWithoutInitializing = detail::ViewAlloc<detail::NoQueue, void, false>;

}  // namespace heddle
