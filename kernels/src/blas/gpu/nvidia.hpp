// NVIDIA's tensor cores and asynchronous copies, from Ampere on.
#pragma once
#include "atoms.hpp"

#define HEDDLE_HAS_ASYNC_COPY

namespace heddle::blas::detail::gpu_gemm {

struct MmaLayout {
  static constexpr int lanes = 32, rows = 16, columns = 8, depth = 4;
  static constexpr int a_count = 2, b_count = 1, sum_count = 4, a_run = 1, b_run = 1;

  HEDDLE_INTRINSIC static int depth_of(int lane) { return lane % 4; }
  HEDDLE_INTRINSIC static int a_row(int lane, int i) { return lane / 4 + 8 * i; }
  HEDDLE_INTRINSIC static int b_column(int lane, int /*i*/) { return lane / 4; }
  HEDDLE_INTRINSIC static int sum_row(int lane, int i) { return a_row(lane, i / 2); }
  HEDDLE_INTRINSIC static int sum_column(int lane, int i) { return lane % 4 * 2 + i % 2; }
};

template <>
struct MatrixInstruction<double> : MmaLayout {
  HEDDLE_INTRINSIC static void multiply(const double* a, const double* b, double* sums) {
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
        : "d"(a[0]), "d"(a[1]), "d"(b[0]));
#else
    for (int i = 0; i < a_count; ++i)
      asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
          : "+d"(sums[2 * i]), "+d"(sums[2 * i + 1])
          : "d"(a[i]), "d"(b[0]));
#endif
  }
};

#define HEDDLE_MMA_16(type)                                                                                         \
  asm("mma.sync.aligned.m16n8k16.row.col.f32." type "." type                                                        \
      ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                                        \
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])                                                  \
      : "r"(a[0].pairs[k]), "r"(a[1].pairs[k]), "r"(a[0].pairs[k + 1]), "r"(a[1].pairs[k + 1]), "r"(b[0].pairs[k]), \
        "r"(b[0].pairs[k + 1]))

/// The instruction numbers a lane's depths otherwise, which does not matter as a and b agree.
template <class Half>
struct MatrixInstruction<Packet<Half>> : MmaLayout {
  HEDDLE_INTRINSIC static void multiply(const Packet<Half>* a, const Packet<Half>* b, float* sums) {
    for (int k = 0; k < 4; k += 2) {
      if constexpr (std::is_same_v<Half, half_t>)
        HEDDLE_MMA_16("f16");
      else
        HEDDLE_MMA_16("bf16");
    }
  }
};

#undef HEDDLE_MMA_16

/// Copies to shared memory, in groups that finish in order.
struct AsyncCopy {
  /// Copies the first `present` of `Width` elements, and writes zeros for the rest.
  template <int Width, class Element>
  HEDDLE_INTRINSIC static void start(Element* to, const Element* from, int present) {
    const auto address = static_cast<unsigned>(__cvta_generic_to_shared(to));
    const int bytes = present * sizeof(Element);
    if constexpr (Width * sizeof(Element) == 16)
      asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address), "l"(from), "r"(bytes) : "memory");
    else
      asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(address), "l"(from), "n"(sizeof(Element)),
                   "r"(bytes)
                   : "memory");
  }
  HEDDLE_INTRINSIC static void close_group() { asm volatile("cp.async.commit_group;"); }
  template <int PendingGroups>
  HEDDLE_INTRINSIC static void wait() {
    asm volatile("cp.async.wait_group %0;" ::"n"(PendingGroups) : "memory");
  }
};

}  // namespace heddle::blas::detail::gpu_gemm
