// An atom is one step of a matrix product by a group of lanes: a vendor's matrix instruction, or plain multiply-adds.
//
// It multiplies `rows` x `depth` of a by `depth` x `columns` of b. A lane holds `a_count` elements of a, of which the
// i-th is in row `a_row(lane, i)`, and likewise of b, all at the depth `depth_of(lane)`. It keeps `sum_count` sums,
// which lie at `sum_row(lane, i)` and `sum_column(lane, i)`.
#pragma once
#include <heddle/blas/detail/problems.hpp>

namespace heddle::blas::detail::gpu_gemm {

/// Eight 16-bit numbers that are neighbours in depth. The main loop treats them as one element.
template <Narrow Half>
struct alignas(16) Packet {
  static constexpr int size = 8;
  std::uint32_t pairs[size / 2];

  HEDDLE_FORCEINLINE_FUNCTION float operator[](int k) const {
    // Choosing, unlike indexing, leaves the packet in registers.
    const std::uint32_t pair = k < 4 ? (k < 2 ? pairs[0] : pairs[1]) : (k < 6 ? pairs[2] : pairs[3]);
    return Half::from_bits(static_cast<std::uint16_t>(pair >> (k % 2 * 16)));
  }
};

template <class Element>
struct SumOf : std::type_identity<Element> {};
template <class Half>
struct SumOf<Packet<Half>> : std::type_identity<float> {};
template <class Element>
using sum_of = typename SumOf<Element>::type;

/// For any GPU. 8 x 4 threads each form an outer product, from runs of neighbours that load 16 bytes at a time.
template <class Element, int Rows, int Columns, int ElementBytes = sizeof(Element)>
struct PortableAtom {
  static constexpr int lanes = 32, rows = Rows, columns = Columns, depth = 1;
  static constexpr int a_count = Rows / 8, b_count = Columns / 4, sum_count = a_count * b_count;
  static constexpr int a_run = heddle::min(16 / ElementBytes, a_count), b_run = heddle::min(16 / ElementBytes, b_count);

  HEDDLE_FORCEINLINE_FUNCTION static int depth_of(int /*lane*/) { return 0; }
  HEDDLE_FORCEINLINE_FUNCTION static int a_row(int lane, int i) {
    return (i / a_run * 8 + lane % 8) * a_run + i % a_run;
  }
  HEDDLE_FORCEINLINE_FUNCTION static int b_column(int lane, int i) {
    return (i / b_run * 4 + lane / 8) * b_run + i % b_run;
  }
  HEDDLE_FORCEINLINE_FUNCTION static int sum_row(int lane, int i) { return a_row(lane, i % a_count); }
  HEDDLE_FORCEINLINE_FUNCTION static int sum_column(int lane, int i) { return b_column(lane, i / a_count); }

  HEDDLE_FORCEINLINE_FUNCTION static void multiply(const Element* a, const Element* b, Element* sums) {
    HEDDLE_UNROLL(sum_count)
    for (int i = 0; i < sum_count; ++i) sums[i] += a[i % a_count] * b[i / a_count];
  }
};

/// Packets, a number at a time. The loop stays rolled, or it would take minutes to compile.
template <class FloatAtom, class Half>
struct WideningAtom : FloatAtom {
  using FloatAtom::a_count, FloatAtom::b_count;

  HEDDLE_FORCEINLINE_FUNCTION static void multiply(const Packet<Half>* a, const Packet<Half>* b, float* sums) {
    HEDDLE_UNROLL(1)
    for (int k = 0; k < Packet<Half>::size; ++k) {
      float wide_a[a_count], wide_b[b_count];
      HEDDLE_UNROLL(a_count)
      for (int i = 0; i < a_count; ++i) wide_a[i] = a[i][k];
      HEDDLE_UNROLL(b_count)
      for (int i = 0; i < b_count; ++i) wide_b[i] = b[i][k];
      FloatAtom::multiply(wide_a, wide_b, sums);
    }
  }
};

/// A complex product as four real ones.
template <class RealAtom, class Real>
struct ComplexAtom : RealAtom {
  using RealAtom::a_count, RealAtom::b_count, RealAtom::sum_count;

  HEDDLE_FORCEINLINE_FUNCTION static void multiply(const complex<Real>* a, const complex<Real>* b,
                                                   complex<Real>* sums) {
    Real a_parts[3][a_count], b_parts[2][b_count], sum_parts[2][sum_count];
    split<a_count>(a, a_parts);
    split<b_count>(b, b_parts);
    split<sum_count>(sums, sum_parts);
    HEDDLE_UNROLL(a_count)
    for (int i = 0; i < a_count; ++i) a_parts[2][i] = -a_parts[1][i];
    RealAtom::multiply(a_parts[0], b_parts[0], sum_parts[0]);
    RealAtom::multiply(a_parts[0], b_parts[1], sum_parts[1]);
    RealAtom::multiply(a_parts[2], b_parts[1], sum_parts[0]);
    RealAtom::multiply(a_parts[1], b_parts[0], sum_parts[1]);
    HEDDLE_UNROLL(sum_count)
    for (int i = 0; i < sum_count; ++i) sums[i] = {sum_parts[0][i], sum_parts[1][i]};
  }

 private:
  template <int Count>
  HEDDLE_FORCEINLINE_FUNCTION static void split(const complex<Real>* values, Real (*parts)[Count]) {
    HEDDLE_UNROLL(Count)
    for (int i = 0; i < Count; ++i) {
      parts[0][i] = values[i].real();
      parts[1][i] = values[i].imag();
    }
  }
};

/// A vendor specialises this for each real element that the GPU being compiled for has an instruction for.
template <class Element>
struct MatrixInstruction {
  static constexpr int lanes = 0;
};

}  // namespace heddle::blas::detail::gpu_gemm
