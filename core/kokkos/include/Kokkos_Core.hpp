// Kokkos's core names. Most are Heddle's own already.
#pragma once
#include <Kokkos_Macros.hpp>
#include <heddle/core.hpp>

// Programs count on Kokkos to have included these.
#include <algorithm>
#include <cassert>
#include <cfloat>
#include <cinttypes>
#include <climits>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <mutex>  // For the clocks: all of <chrono> would add half to the time that a small file takes.
#include <numeric>
#include <sstream>
#include <tuple>
#include <typeinfo>
#include <unordered_map>
#include <vector>
#if defined(KOKKOS_ENABLE_OPENMP) && defined(_OPENMP)
#include <omp.h>
#endif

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
HEDDLE_FUNCTION constexpr void kokkos_swap(T& a, T& b) {
  heddle::swap_values(a, b);
}

template <class T>
HEDDLE_FUNCTION void atomic_increment(T* target) {
  heddle::atomic_inc(target);
}
template <class T>
HEDDLE_FUNCTION void atomic_decrement(T* target) {
  heddle::atomic_dec(target);
}
HEDDLE_INLINE_FUNCTION void load_fence() { memory_fence(); }
HEDDLE_INLINE_FUNCTION void store_fence() { memory_fence(); }

template <class T>
struct is_space : detail::IsSpace<T> {};
template <class T>
struct is_array_layout : detail::IsLayout<T> {};
inline constexpr bool has_shared_space = true;
inline constexpr bool has_shared_host_pinned_space = true;

namespace Experimental {

using heddle::AcquireUniqueToken, heddle::bhalf_t, heddle::half_t, heddle::partition_space, heddle::UniqueToken,
    heddle::UniqueTokenScope;
using namespace numeric_traits;
#define HEDDLE_HALF_CASTS(kind)                                  \
  template <class T>                                             \
  HEDDLE_FUNCTION constexpr kind##_t cast_to_##kind(T value) {   \
    return static_cast<kind##_t>(value);                         \
  }                                                              \
  template <class T>                                             \
  HEDDLE_FUNCTION constexpr T cast_from_##kind(kind##_t value) { \
    return static_cast<T>(value);                                \
  }
HEDDLE_HALF_CASTS(half)
HEDDLE_HALF_CASTS(bhalf)
#undef HEDDLE_HALF_CASTS
#ifdef HEDDLE_ENABLE_HIP
using heddle::HIP, heddle::HIPHostPinnedSpace, heddle::HIPSpace;
#endif

/// Hints about how to launch a kernel, which Heddle decides for itself.
struct WorkItemProperty {
  struct None_t {};
  using HintLightWeight_t = None_t;
  using HintHeavyWeight_t = None_t;
  static constexpr None_t None{}, HintLightWeight{}, HintHeavyWeight{}, HintRegular{}, HintIrregular{};
};
template <class Policy>
Policy require(const Policy& policy, WorkItemProperty::None_t /*hint*/) {
  return policy;
}

}  // namespace Experimental

namespace Profiling {

using heddle::ScopedRegion;
inline void pushRegion(std::string_view name) { push_region(name); }
inline void popRegion() { pop_region(); }

}  // namespace Profiling

/// As in a Kokkos that was built without hwloc.
namespace hwloc {

inline bool available() { return false; }
inline unsigned get_available_numa_count() { return 1; }
inline unsigned get_available_cores_per_numa() { return 1; }
inline unsigned get_available_threads_per_core() { return 1; }

}  // namespace hwloc
}  // namespace heddle
