// The options of a view's allocation.
#pragma once
#include <heddle/base/error.hpp>
#include <heddle/space/memory_space.hpp>

namespace heddle {

/// The type of `WithoutInitializing`.
struct WithoutInitializing_t {};
/// An option of view_alloc that leaves a new view's elements uninitialised. They are neither constructed nor destroyed.
inline constexpr WithoutInitializing_t WithoutInitializing{};

/// The type of `AllowPadding`.
struct AllowPadding_t {};
/// An option of view_alloc that has no effect, as new views are never padded for alignment.
inline constexpr AllowPadding_t AllowPadding{};

/// The type of `SequentialHostInit`.
struct SequentialHostInit_t {};
/// An option of view_alloc that has the calling thread construct, copy and destroy the elements, one at a time and in
/// order. It needs memory that the host reaches.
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

/// Gathers the options of an allocation, for a View's constructor, a mirror, resize or realloc.
///
/// It takes these in any order, and each is optional:
/// - A label.
/// - `WithoutInitializing`, `SequentialHostInit` and `AllowPadding`.
/// - A memory space. It places a mirror. In a constructor it must be the view's own.
/// - A queue, on which the initialisation is ordered. A GPU's queue also chooses the GPU that holds the view.
///
/// ```cpp
/// heddle::View<int*> c(heddle::view_alloc("c", heddle::WithoutInitializing, queue), n);
/// ```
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

/// `ViewAllocateWithoutInitializing(label)` is the same as `view_alloc(label, WithoutInitializing)`.
using ViewAllocateWithoutInitializing = detail::ViewAlloc<detail::NoQueue, void, false>;

}  // namespace heddle
