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

template <class T>
struct is_space : detail::IsSpace<T> {};
template <class T>
struct is_array_layout : detail::IsLayout<T> {};
inline constexpr bool has_shared_space = true;
inline constexpr bool has_shared_host_pinned_space = true;

namespace Experimental {

using heddle::AcquireUniqueToken, heddle::partition_space, heddle::UniqueToken, heddle::UniqueTokenScope;
#ifdef HEDDLE_ENABLE_HIP
using heddle::HIP, heddle::HIPHostPinnedSpace, heddle::HIPSpace;
#endif

}  // namespace Experimental

}  // namespace heddle
