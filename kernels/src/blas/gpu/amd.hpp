// AMD's matrix cores, from CDNA 2 on.
#pragma once
#include "atoms.hpp"

namespace heddle::blas::detail::gpu_gemm {

template <class T>
using Four [[gnu::vector_size(4 * sizeof(T))]] = T;

/// `Atom::step` is the instruction.
template <class Atom, class Sum>
struct Mfma {
  static constexpr int lanes = 64, rows = 16, columns = 16, depth = 4;
  static constexpr int a_count = 1, b_count = 1, sum_count = 4, a_run = 1, b_run = 1;

  HEDDLE_INTRINSIC static int depth_of(int lane) { return lane / 16; }
  HEDDLE_INTRINSIC static int a_row(int lane, int /*i*/) { return lane % 16; }
  HEDDLE_INTRINSIC static int b_column(int lane, int /*i*/) { return lane % 16; }
  // The instruction is given b first, so that neighbouring lanes hold neighbouring rows.
  HEDDLE_INTRINSIC static int sum_row(int lane, int /*i*/) { return lane % 16; }
  HEDDLE_INTRINSIC static int sum_column(int lane, int i) {
    return sizeof(Sum) == 8 ? 4 * i + lane / 16 : lane / 16 * 4 + i;
  }

  template <class Element>
  HEDDLE_INTRINSIC static void multiply(const Element* a, const Element* b, Sum* sums) {
    const Four<Sum> after = Atom::step(*b, *a, Four<Sum>{sums[0], sums[1], sums[2], sums[3]});
    for (int i = 0; i < sum_count; ++i) sums[i] = after[i];
  }
};

template <>
struct MatrixInstruction<double> : Mfma<MatrixInstruction<double>, double> {
  HEDDLE_DEVICE static Four<double> step(double first, double second, Four<double> sums) {
    return __builtin_amdgcn_mfma_f64_16x16x4f64(first, second, sums, 0, 0, 0);
  }
};

template <>
struct MatrixInstruction<float> : Mfma<MatrixInstruction<float>, float> {
  HEDDLE_DEVICE static Four<float> step(float first, float second, Four<float> sums) {
    return __builtin_amdgcn_mfma_f32_16x16x4f32(first, second, sums, 0, 0, 0);
  }
};

template <class Half>
struct MatrixInstruction<Packet<Half>> : Mfma<MatrixInstruction<Packet<Half>>, float> {
  HEDDLE_DEVICE static Four<float> step(const Packet<Half>& first, const Packet<Half>& second, Four<float> sums) {
    struct Halves {
      Four<std::conditional_t<std::is_same_v<Half, half_t>, _Float16, short>> part[2];
    };
    const auto x = __builtin_bit_cast(Halves, first);
    const auto y = __builtin_bit_cast(Halves, second);
    for (int k = 0; k < 2; ++k) {
      if constexpr (std::is_same_v<Half, half_t>)
        sums = __builtin_amdgcn_mfma_f32_16x16x16f16(x.part[k], y.part[k], sums, 0, 0, 0);
      else
        sums = __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(x.part[k], y.part[k], sums, 0, 0, 0);
    }
    return sums;
  }
};

}  // namespace heddle::blas::detail::gpu_gemm
