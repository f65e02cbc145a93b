// The names in Kokkos::Impl that production codes use.
#pragma once
#include <Kokkos_Macros.hpp>
#include <heddle/core.hpp>

/// What a view's `impl_map()` gives. Programs use it to take an address with no check of the indices.
template <class V>
struct heddle::detail::ViewMap {
  const V& view;

  template <class... Indices>
  HEDDLE_FORCEINLINE_FUNCTION typename V::reference_type reference(Indices... indices) const {
    return typename V::reference_type(view.data()[view.mapping()(static_cast<Index>(indices)...)]);
  }
};

namespace heddle::Impl {

using heddle::ALL_t, heddle::SpaceAccessibility;
using PerTeamValue = detail::TeamBytes;
using PerThreadValue = detail::ThreadBytes;

inline constexpr std::size_t MEMORY_ALIGNMENT = memory_alignment;

template <class To, class From>
struct MemorySpaceAccess : SpaceAccessibility<To, From> {};

template <class Source>
struct HostMirror {
  using memory_space =
      std::conditional_t<Source::memory_space::host_accessible, typename Source::memory_space, HostSpace>;
  using execution_space = std::conditional_t<detail::runs_on_host<typename Source::execution_space>,
                                             typename Source::execution_space, DefaultHostExecutionSpace>;
  using device_type = Device<execution_space, memory_space>;
  using Space = std::conditional_t<
      !Source::memory_space::host_accessible, HostSpace,
      std::conditional_t<std::is_same_v<execution_space, typename Source::execution_space>, Source, device_type>>;
};

/// Constructing one copies bytes: on the queue if there is one, and else at once.
template <class To, class From, class Queue = typename To::execution_space>
struct DeepCopy {
  DeepCopy(void* to, const void* from, std::size_t bytes) { heddle::deep_copy(target(to, bytes), source(from, bytes)); }
  template <ExecutionSpace Given>
  DeepCopy(const Given& queue, void* to, const void* from, std::size_t bytes) {
    heddle::deep_copy(queue, target(to, bytes), source(from, bytes));
  }

 private:
  static auto target(void* data, std::size_t bytes) { return View<char*, To>(static_cast<char*>(data), bytes); }
  static auto source(const void* data, std::size_t bytes) {
    return View<const char*, From>(static_cast<const char*>(data), bytes);
  }
};

template <class Layout>
struct layout_iterate_type_selector {
  static constexpr Iterate inner_iteration_pattern = std::is_same_v<Layout, LayoutLeft>    ? Iterate::Left
                                                     : std::is_same_v<Layout, LayoutRight> ? Iterate::Right
                                                                                           : Iterate::Default;
  static constexpr Iterate outer_iteration_pattern = inner_iteration_pattern;
};

template <class I, class Member>
using TeamThreadRangeBoundariesStruct = NestedRange<Across::threads, Member, I>;
template <class I, class Member>
using ThreadVectorRangeBoundariesStruct = NestedRange<Across::lanes, Member, I>;
template <class I, class Member>
using TeamVectorRangeBoundariesStruct = NestedRange<Across::team, Member, I>;
template <class Member>
using ThreadSingleStruct = detail::OnePer<Across::team, Member>;
template <class Member>
using VectorSingleStruct = detail::OnePer<Across::lanes, Member>;
template <class Space>
using HostThreadTeamMember = host::TeamMember<Space>;
#ifdef KOKKOS_ENABLE_CUDA
using CudaTeamMember = Gpu::team_member;
#elif defined(KOKKOS_ENABLE_HIP)
using HIPTeamMember = Gpu::team_member;
#endif

[[noreturn]] inline void throw_runtime_exception(const std::string& message) { throw Error(message); }

/// Throws unless a call to a GPU's runtime gave its status of success, which is 0.
template <class Status, class Describe>
void require_success(Status status, Describe describe, const char* call, const char* file, int line) {
  if (status != Status{}) detail::fail("%s failed at %s:%d: %s.", call, file, line, describe(status));
}

}  // namespace heddle::Impl

#ifdef HEDDLE_ENABLE_HIP
#define KOKKOS_IMPL_HIP_SAFE_CALL(call) \
  ::heddle::Impl::require_success(call, hipGetErrorString, #call, __FILE__, __LINE__)
#elif defined(HEDDLE_ENABLE_CUDA)
#define KOKKOS_IMPL_CUDA_SAFE_CALL(call) \
  ::heddle::Impl::require_success(call, cudaGetErrorString, #call, __FILE__, __LINE__)
#endif
