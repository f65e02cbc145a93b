// BLAS operands: transposed and conjugated views, and the plain forms that the kernels take.
#pragma once
#include <heddle/blas/checks.hpp>
#include <heddle/heddle.hpp>

namespace heddle::blas {

/// The transpose of a layout that has no strides.
template <class Nested>
struct LayoutTransposed {
  template <class Shape>
  class mapping {
    using NestedMapping = typename Nested::template mapping<Extents<2>>;

   public:
    mapping() = default;
    HEDDLE_FUNCTION explicit mapping(const Shape& extents)
        : extents_(extents), nested_(Extents<2>(Array<Index, 2>{extents.extent(1), extents.extent(0)}.data())) {}

    HEDDLE_FUNCTION const Shape& extents() const { return extents_; }
    HEDDLE_FUNCTION Index required_span_size() const { return nested_.required_span_size(); }
    HEDDLE_FUNCTION Index operator()(Index row, Index column) const { return nested_(column, row); }

   private:
    Shape extents_;
    NestedMapping nested_;
  };
};

/// A view of the same elements with its two indices swapped. Nothing is copied.
template <class... Properties>
HEDDLE_FUNCTION auto transposed(const View<Properties...>& matrix) {
  using Given = View<Properties...>;
  using From = typename Given::array_layout;
  static_assert(Given::rank == 2, "transposed takes a view of rank 2.");
  constexpr bool is_strided = StridedMapping<typename Given::mapping_type>;
  using To =
      std::conditional_t<std::is_same_v<From, LayoutLeft>, LayoutRight,
                         std::conditional_t<std::is_same_v<From, LayoutRight>, LayoutLeft,
                                            std::conditional_t<is_strided, LayoutStride, LayoutTransposed<From>>>>;
  using Result = View<typename Given::value_type**, To, typename Given::device_type, typename Given::memory_traits>;
  const Index swapped[] = {matrix.extents().extent(1), matrix.extents().extent(0)};
  if constexpr (is_strided) {
    const Index strides[] = {matrix.mapping().stride(1), matrix.mapping().stride(0)};
    return Result(matrix.allocation(), matrix.data(), {Extents<2>(swapped), strides});
  } else {
    return Result(matrix.allocation(), matrix.data(), typename Result::mapping_type(Extents<2>(swapped)));
  }
}

/// An input matrix whose elements are read as their complex conjugates.
template <class V>
struct Conjugated {
  V view;
};

template <class... Properties>
Conjugated<View<Properties...>> conjugated(const View<Properties...>& matrix) {
  return {matrix};
}

template <class... Properties>
auto conjugate_transposed(const View<Properties...>& matrix) {
  return conjugated(transposed(matrix));
}

namespace detail {

template <class T>
concept Complex = !std::is_arithmetic_v<T> && requires(const T& value) { value.imag(); };

template <class T>
struct RealOf : std::conditional<std::is_integral_v<T>, double, T> {};
template <Complex T>
struct RealOf<T> : std::type_identity<typename T::value_type> {};
template <class T>
using real_of = typename RealOf<T>::type;

HEDDLE_CALLS_USER_CODE
template <class T>
HEDDLE_FUNCTION T conjugate(const T& value) {
  if constexpr (Complex<T>)
    return T(value.real(), -value.imag());
  else
    return value;
}

template <class T>
struct Vector {
  T* data;
  Index size;
  Index stride;

  HEDDLE_FORCEINLINE_FUNCTION T& operator[](Index i) const { return data[i * stride]; }
};

/// A Vector whose stride is known to be one, so that loops over it vectorise.
template <class T>
struct Contiguous {
  T* data;

  HEDDLE_FORCEINLINE_FUNCTION T& operator[](Index i) const { return data[i]; }
};

template <class T>
struct Matrix {
  T* data;
  Index rows;
  Index columns;
  Index row_stride;
  Index column_stride;
  bool is_conjugated;
};

/// A view as the kernels want it. One without strides is packed into a copy, and `write_back` unpacks that.
template <class Queue, class V, int Rank>
class Lowered {
  static_assert(V::rank == Rank, "A BLAS vector is a view of rank 1, and a matrix one of rank 2.");
  static_assert(SpaceAccessibility<Queue, typename V::memory_space>::accessible,
                "Every operand of a BLAS call must be in memory that its queue can reach.");
  static constexpr bool is_packed = !StridedMapping<typename V::mapping_type>;
  using T = typename V::non_const_value_type;
  using Copy = View<std::conditional_t<Rank == 1, T*, T**>, Queue>;

 public:
  Lowered(const Queue& queue, const V& view) : queue_(queue), view_(view) {
    if constexpr (is_packed) {
      copy_ = Copy(view_alloc(queue, view.label()), typename Copy::array_layout(view.extent(0), view.extent(1)));
      deep_copy(queue, copy_, view);
    }
  }

  Vector<const T> input() const { return {strided().data(), extent(0), strided().mapping().stride(0)}; }
  Vector<T> output() const {
    static_assert(!std::is_const_v<typename V::value_type>, "A BLAS call cannot write to a view of const.");
    return {strided().data(), extent(0), strided().mapping().stride(0)};
  }
  Matrix<const T> matrix(bool is_conjugated) const {
    return {strided().data(), extent(0), extent(1), strided().mapping().stride(0), strided().mapping().stride(1),
            is_conjugated};
  }
  void write_back() const {
    if constexpr (is_packed) deep_copy(queue_, view_, copy_);
  }

 private:
  Index extent(int r) const { return view_.extents().extent(r); }
  const auto& strided() const {
    if constexpr (is_packed)
      return copy_;
    else
      return view_;
  }

  const Queue& queue_;
  const V& view_;
  std::conditional_t<is_packed, Copy, std::nullptr_t> copy_{};
};

}  // namespace detail
}  // namespace heddle::blas
