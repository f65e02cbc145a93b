// Kokkos's names for spaces and their memory.
#pragma once
#include <Kokkos_Macros.hpp>
#include <heddle/core.hpp>

namespace heddle {

#if defined(HEDDLE_ENABLE_CHECK) && defined(KOKKOS_ENABLE_CUDA)
using Cuda = Gpu;
using CudaSpace = GpuSpace;
using CudaHostPinnedSpace = GpuPinnedSpace;
using CudaUVMSpace = GpuSharedSpace;
#endif

template <class Space = DefaultExecutionSpace, class... Arguments>
void* kokkos_malloc(const Arguments&... arguments) {
  return heddle::allocate_raw<Space>(arguments...);
}
template <class Space = DefaultExecutionSpace>
void* kokkos_realloc(void* data, std::size_t bytes) {
  return heddle::reallocate_raw<Space>(data, bytes);
}
template <class Space = DefaultExecutionSpace>
void kokkos_free(void* data) {
  heddle::free_raw<Space>(data);
}

/// -1 in a build with no GPU.
template <class Space = DefaultExecutionSpace>
int num_devices() {
  return detail::runs_on_host<Space> ? -1 : heddle::device_count<Space>();
}

/// Any view converts to one in this space, and back.
struct AnonymousSpace {
  using memory_space = AnonymousSpace;
  using execution_space = DefaultExecutionSpace;
  using device_space = execution_space::memory_space;
  using device_type = Device<execution_space, AnonymousSpace>;
  using size_type = std::size_t;
  static constexpr bool host_accessible = true;

  static constexpr const char* name() { return "Anonymous"; }
};

template <class Space, class Memory>
  requires(std::is_same_v<typename Space::memory_space, AnonymousSpace> ||
           std::is_same_v<typename Memory::memory_space, AnonymousSpace>)
struct SpaceAccessibility<Space, Memory> {
  static constexpr bool accessible = true;
  static constexpr bool assignable = true;
  static constexpr bool deepcopy = true;
  using space = Space;
};

template <class T>
inline constexpr bool is_device_v = requires { requires std::is_same_v<typename T::device_type, std::remove_cv_t<T>>; };
template <class T>
struct is_device : std::bool_constant<is_device_v<T>> {};
template <class T>
inline constexpr bool is_space_v = is_execution_space_v<T> || is_memory_space_v<T> || is_device_v<T>;
template <class T>
struct is_space : std::false_type {
  using execution_space = void;
  using memory_space = void;
};
template <class T>
  requires is_space_v<T>
struct is_space<T> : std::true_type {
  using execution_space = typename T::execution_space;
  using memory_space = typename T::memory_space;
};

inline constexpr bool has_shared_space = true;
inline constexpr bool has_shared_host_pinned_space = true;

namespace Experimental {

using heddle::AcquireTeamUniqueToken, heddle::AcquireUniqueToken, heddle::partition_space, heddle::UniqueToken,
    heddle::UniqueTokenScope;
#ifdef HEDDLE_ENABLE_HIP
using heddle::HIP, heddle::HIPHostPinnedSpace, heddle::HIPManagedSpace, heddle::HIPSpace;
#endif

}  // namespace Experimental

}  // namespace heddle
