// The GPU back end, for whichever vendor this build has.
#pragma once
#include <heddle/base/macros.hpp>

#ifndef HEDDLE_DEVICE_DIALECT
#error \
    "This Heddle is built for a GPU, so the GPU's compiler must compile this file. Linking Heddle::heddle sees to it."
#endif

#include <heddle/gpu/for_each.hpp>
#include <heddle/gpu/reduce.hpp>
#include <heddle/gpu/scan.hpp>
#include <heddle/gpu/team.hpp>
#include <heddle/view/layouts.hpp>
#include <heddle/view/strided_copy.hpp>

namespace heddle {

class Gpu;

namespace gpu {

template <Memory Kind>
struct Space : detail::LabelledAllocation<Space<Kind>> {
  using memory_space = Space;
  using device_space = Space<Memory::device>;
  using pinned_space = Space<Memory::pinned>;
  using execution_space = std::conditional_t<Kind == Memory::pinned, DefaultHostExecutionSpace, Gpu>;
  using device_type = heddle::Device<execution_space, Space>;
  using size_type = std::size_t;
  static constexpr bool host_accessible = Kind != Memory::device;

  static constexpr const char* name() {
    return Kind == Memory::device   ? HEDDLE_GPU_NAME
           : Kind == Memory::pinned ? HEDDLE_GPU_NAME "HostPinned"
                                    : HEDDLE_GPU_NAME "Shared";
  }
  using detail::LabelledAllocation<Space>::allocate, detail::LabelledAllocation<Space>::deallocate;
  static void* allocate(std::size_t bytes, int device = any_device) { return gpu::allocate(Kind, bytes, device); }
  static void deallocate(void* data, std::size_t /*bytes*/) noexcept { gpu::deallocate(data); }
};

}  // namespace gpu

/// The memory space of a GPU's own memory, which only its kernels reach. Each back end has another name for it:
/// `CudaSpace`, `HIPSpace` or `CheckSpace`.
using GpuSpace = gpu::Space<gpu::Memory::device>;
/// The memory space of pinned host memory, which kernels reach over the bus and copies move at full speed. Its other
/// names are `SharedHostPinnedSpace`, and `CudaHostPinnedSpace` or `HIPHostPinnedSpace`.
using GpuPinnedSpace = gpu::Space<gpu::Memory::pinned>;
/// The memory space of managed memory, whose pages move to whichever side touches them. Its other names are
/// `SharedSpace`, and `CudaUVMSpace` or `HIPManagedSpace`.
using GpuSharedSpace = gpu::Space<gpu::Memory::shared>;

/// Memory that the host and every GPU reach, and whose pages move. With no GPU back end it is HostSpace. Fence before
/// the host touches what a kernel wrote.
using SharedSpace = GpuSharedSpace;
/// Memory that the host and every GPU reach, and that stays on the host. With no GPU back end it is HostSpace. Fence
/// before the host touches what a kernel wrote.
using SharedHostPinnedSpace = GpuPinnedSpace;

/// The GPU back end, which is also called `Cuda`, `HIP` or `Check`, whichever this build has.
///
/// An object is a queue: one stream of one GPU, which its copies share. Its work runs in order, and a launch may return
/// before the work is done. Its views are in `GpuSpace`, with LayoutLeft by default.
///
/// Beside the members here, a queue has:
/// - `fence(label = {})`, which waits for its work. It throws an Error if a kernel has failed.
/// - `device_id()`, its GPU's number in CUDA or HIP.
/// - `free_memory()`, the bytes that new views on its GPU could take.
/// - `limits()`, which returns its Limits.
/// - `==`, which says whether two objects name the same queue.
///
/// ```cpp
/// const auto queue = heddle::Gpu::on_device(0);
/// const heddle::View<double*> x(heddle::view_alloc("x", queue), n);
/// heddle::parallel_for(heddle::RangePolicy<>(queue, 0, n), HEDDLE_LAMBDA(int i) { x(i) = i; });
/// queue.fence();
/// ```
class Gpu : public gpu::Queue, public BackendBase<Gpu, GpuSpace, LayoutLeft> {
 public:
  /// The handle that a team's kernel gets: see TeamMemberBase.
  using team_member = gpu::TeamMember<Gpu>;

  /// The default queue of the default GPU.
  Gpu() = default;
  /// A queue on your `cudaStream_t` or `hipStream_t`, and on that stream's GPU. The stream must outlive every copy of
  /// the queue.
  __attribute__((always_inline)) explicit Gpu(vendor::NativeStream stream) : gpu::Queue(vendor::unambiguous(stream)) {}
  /// The default queue of one of the `device_count()` GPUs, numbered from 0.
  static Gpu on_device(int index) { return Gpu(of_visible_device(index)); }
  /// A queue with a new stream on the same GPU, as partition_space makes them.
  Gpu split(double /*share*/) const { return Gpu(with_new_stream()); }

  /// The queue's stream, for your own CUDA or HIP calls. It never changes. Throws an Error while a graph is being
  /// recorded.
  ///@{
  vendor::NativeStream cuda_stream() const { return static_cast<vendor::NativeStream>(stream()); }
  vendor::NativeStream hip_stream() const { return cuda_stream(); }
  ///@}
  /// The number of the queue's GPU in CUDA or HIP, as `device_id()` gives it.
  ///@{
  int cuda_device() const { return device_id(); }
  int hip_device() const { return device_id(); }
  ///@}

  /// The name in errors and profiles.
  static constexpr const char* name() { return HEDDLE_GPU_NAME; }
  /// @cond
  static void apply_settings() { gpu::select_default_device(); }
  static int device_count() { return gpu::device_count(); }
  static int device_of(const void* data) { return gpu::device_of(data); }
  static Gpu default_on(int id) { return Gpu(of_device(id)); }
  /// @endcond

  /// Writes a line with the back end's name, the GPU's name and its concurrency to `out`.
  template <class Output>
  void print_configuration(Output& out, bool /*verbose*/ = false) const {
    out << name() << " on " << properties().name << ", concurrency " << limits().concurrency << '\n';
  }

  /// @cond
  template <class Body>
  void launch_teams(const TeamShape& shape, const Body& body) const {
    gpu::launch_teams<Gpu>(*this, shape, body);
  }
  template <class Body>
  TeamSizes team_sizes(const TeamShape& shape, const Body& /*body*/) const {
    return gpu::team_sizes(properties(), shape, gpu::LeagueKernel<Gpu, Body>::limits(*this));
  }

  template <class Box, class Body>
  void for_each(const Box& box, const Body& body) const {
    gpu::for_each(*this, box, vendor::observed(box, body));
  }
  template <class Box, class Body, gpu::FitsReduce R, class T>
  void reduce(const Box& box, const Body& body, const R& reducer, Destination<T> destination) const {
    gpu::reduce(*this, box, vendor::observed(box, body), reducer, destination);
  }
  template <class Range, class Body, gpu::FitsScan R, class Total>
  void scan(const Range& range, const Body& body, const R& reducer, Total total) const {
    gpu::scan(*this, range, vendor::observed(range, body), reducer, total);
  }

  template <class Job>
    requires(vendor::has_radix_sort && std::is_same_v<Job, RadixSort>)
  void radix_sort(const Job& job) const {
    gpu::radix_sort(*this, job);
  }
  /// @endcond

 private:
  explicit Gpu(const gpu::Queue& queue) : gpu::Queue(queue) {}
};

}  // namespace heddle

/// @cond
extern HEDDLE_COPY_KERNELS(heddle::Gpu);
/// @endcond
