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

using GpuSpace = gpu::Space<gpu::Memory::device>;
/// Host memory that kernels reach over the bus, and that copies move at full speed.
using GpuPinnedSpace = gpu::Space<gpu::Memory::pinned>;
/// Managed memory, whose pages move to whichever side touches them.
using GpuSharedSpace = gpu::Space<gpu::Memory::shared>;

using SharedSpace = GpuSharedSpace;
using SharedHostPinnedSpace = GpuPinnedSpace;

class Gpu : public gpu::Queue, public BackendBase<Gpu, GpuSpace, LayoutLeft> {
 public:
  using team_member = gpu::TeamMember<Gpu>;

  Gpu() = default;
  /// Works on the caller's stream, which must outlive every copy of this queue, and on that stream's device.
  __attribute__((always_inline)) explicit Gpu(vendor::NativeStream stream) : gpu::Queue(vendor::unambiguous(stream)) {}
  /// The default queue of one of the `device_count()` GPUs, numbered from 0.
  static Gpu on_device(int index) { return Gpu(of_visible_device(index)); }
  Gpu split(double /*share*/) const { return Gpu(with_new_stream()); }

  vendor::NativeStream cuda_stream() const { return static_cast<vendor::NativeStream>(stream()); }
  vendor::NativeStream hip_stream() const { return cuda_stream(); }
  int cuda_device() const { return device_id(); }
  int hip_device() const { return device_id(); }

  static constexpr const char* name() { return HEDDLE_GPU_NAME; }
  static void apply_settings() { gpu::select_default_device(); }
  static int device_count() { return gpu::device_count(); }
  static int device_of(const void* data) { return gpu::device_of(data); }
  static Gpu default_on(int id) { return Gpu(of_device(id)); }

  template <class Output>
  void print_configuration(Output& out, bool /*verbose*/ = false) const {
    out << name() << " on " << properties().name << ", concurrency " << limits().concurrency << '\n';
  }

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

 private:
  explicit Gpu(const gpu::Queue& queue) : gpu::Queue(queue) {}
};

}  // namespace heddle

extern HEDDLE_COPY_KERNELS(heddle::Gpu);
