// What a memory space is, host memory, and which spaces reach which.
#pragma once
#include <heddle/base/error.hpp>
#include <heddle/base/utility.hpp>

namespace heddle {

/// Every allocation is aligned to at least this many bytes.
inline constexpr std::size_t memory_alignment = 64;

/// A type that says where kernels run, such as Serial, OpenMP or Gpu. An object of it is a queue.
///
/// `DefaultExecutionSpace` is the back end that Heddle was configured with, and `DefaultHostExecutionSpace` is the
/// host's. Backend has the whole contract.
template <class T>
concept ExecutionSpace = std::same_as<typename T::execution_space, T>;

/// A type that says where a view's elements are, such as HostSpace or `GpuSpace`.
///
/// Its `execution_space` initialises the memory, and its `device_space` is the memory of the one device whose kernels
/// reach it. `allocate` returns null when memory runs out. `deallocate` may be called while kernels still use the
/// memory.
template <class T>
concept MemorySpace = std::same_as<typename T::memory_space, T> && requires(void* data, std::size_t bytes) {
  typename T::execution_space;
  typename T::device_space;
  { T::host_accessible } -> std::convertible_to<bool>;
  { T::name() } -> std::convertible_to<const char*>;
  { T::allocate(bytes) } -> std::same_as<void*>;
  T::deallocate(data, bytes);
};

/// An execution space paired with a memory space, as a property of a View.
template <class Execution, class Memory>
struct Device {
  using execution_space = Execution;  ///< Where kernels run.
  using memory_space = Memory;        ///< Where the elements are.
  using device_type = Device;         ///< This type.
};

namespace detail {

/// The forms of `allocate` and `deallocate` that take a label, and perhaps a queue. They throw when memory runs out.
template <class Space>
struct LabelledAllocation {
  static void* allocate(const char* label, std::size_t bytes, std::size_t /*logical_bytes*/ = 0) {
    void* const data = Space::allocate(bytes);
    if (data == nullptr && bytes != 0)
      detail::fail("%s memory has no room for \"%s\": %zu bytes.", Space::name(), label, bytes);
    return data;
  }
  template <ExecutionSpace Queue>
  static void* allocate(const Queue& /*queue*/, const char* label, std::size_t bytes,
                        std::size_t /*logical_bytes*/ = 0) {
    return allocate(label, bytes);
  }
  template <ExecutionSpace Queue>
  static void* allocate(const Queue& /*queue*/, std::size_t bytes) {
    return allocate("", bytes);
  }
  static void deallocate(const char* /*label*/, void* data, std::size_t bytes, std::size_t /*logical_bytes*/ = 0) {
    Space::deallocate(data, bytes);
  }
};

}  // namespace detail

/// The memory space of ordinary host memory, which a GPU's kernels cannot reach.
///
/// `allocate` and `deallocate` also take a label first, and `allocate` a queue before that. Those forms of `allocate`
/// throw an Error when memory runs out.
struct HostSpace : detail::LabelledAllocation<HostSpace> {
  /// This type.
  ///@{
  using memory_space = HostSpace;
  using device_space = HostSpace;
  ///@}
  /// The back end that initialises its views.
  using execution_space = DefaultHostExecutionSpace;
  /// `execution_space` paired with this space.
  using device_type = Device<execution_space, HostSpace>;
  /// The type of sizes.
  using size_type = std::size_t;
  /// Whether host code can touch the memory.
  static constexpr bool host_accessible = true;
  /// @cond
  /// An allocation of this many bytes shares no page with another, so that a device can pin it.
  static constexpr std::size_t whole_pages_from = std::size_t{1} << 16;
  /// @endcond

  /// The name in errors and profiles.
  static constexpr const char* name() { return "Host"; }
  /// @cond
  using LabelledAllocation::allocate, LabelledAllocation::deallocate;
  /// @endcond
  /// Uninitialised memory that is aligned to `memory_alignment`, or null when memory runs out.
  static void* allocate(std::size_t bytes);
  /// Frees what `allocate` returned. `bytes` must be the size that was asked for.
  static void deallocate(void* data, std::size_t bytes) noexcept;
};

/// Which spaces reach which. `Space` is an execution space, a memory space or a Device, and `Memory` is a memory space.
///
/// ```cpp
/// static_assert(heddle::SpaceAccessibility<heddle::Serial, heddle::HostSpace>::accessible);
/// ```
template <class Space, class Memory>
struct SpaceAccessibility {
 private:
  using Own = typename Space::execution_space::memory_space;
  using Other = typename Memory::memory_space;

 public:
  /// Whether the kernels of `Space`'s execution space can touch `Memory`.
  static constexpr bool accessible =
      std::is_same_v<Own, typename Other::device_space> || (std::is_same_v<Own, HostSpace> && Other::host_accessible);
  /// Whether a view in `Memory` can be assigned to a view in `Space`.
  static constexpr bool assignable =
      std::is_same_v<typename Space::memory_space, Other> ||
      std::is_same_v<typename Space::memory_space, typename Other::execution_space::memory_space>;
  /// Always true, as deep_copy works between any two spaces.
  static constexpr bool deepcopy = true;
  /// Where to copy `Memory`'s data for `Space` to use.
  using space = std::conditional_t<std::is_same_v<typename Space::memory_space, Other> || !accessible, Space,
                                   Device<typename Space::execution_space, Other>>;
};

namespace detail {

// These make the default spaces depend on a template parameter, as their back ends are still incomplete in core.
template <class...>
struct DefaultSpace : std::type_identity<DefaultExecutionSpace> {};
template <class...>
struct DefaultHostSpace : std::type_identity<DefaultHostExecutionSpace> {};

template <class Space, class Memory>
inline constexpr bool reaches = SpaceAccessibility<Space, Memory>::accessible;

/// False for what is no queue.
template <class Queue, class Memory>
concept QueueThatReaches = ExecutionSpace<Queue> && reaches<Queue, Memory>;

template <class Space>
inline constexpr bool runs_on_host = std::is_same_v<typename Space::memory_space, HostSpace>;

}  // namespace detail

/// Whether `T`, which may be const, is an ExecutionSpace.
template <class T>
inline constexpr bool is_execution_space_v = ExecutionSpace<std::remove_cv_t<T>>;
/// Whether `T`, which may be const, is a memory space. That includes a ScratchMemorySpace.
template <class T>
inline constexpr bool is_memory_space_v =
    requires { requires std::same_as<typename T::memory_space, std::remove_cv_t<T>>; };
/// `is_execution_space_v` as a type trait.
template <class T>
struct is_execution_space : std::bool_constant<is_execution_space_v<T>> {};
/// `is_memory_space_v` as a type trait.
template <class T>
struct is_memory_space : std::bool_constant<is_memory_space_v<T>> {};

}  // namespace heddle
