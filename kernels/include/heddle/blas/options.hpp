// How a BLAS call is told to read a matrix: transposed, conjugated, or one triangle of it.
#pragma once
#include <heddle/view/view.hpp>

namespace heddle::blas {

/// The part of a square matrix that holds its elements, as the call sees it: after any `transposed`.
enum class Triangle { lower, upper };
/// A triangular matrix's diagonal is either stored, or all ones and never read.
enum class Diagonal { stored, unit };
/// Which side of the product the symmetric or triangular matrix stands on.
enum class Side { left, right };

/// Returns the other triangle, which is where `triangle` lies in the transpose.
HEDDLE_INLINE_FUNCTION Triangle opposite(Triangle triangle) {
  return triangle == Triangle::lower ? Triangle::upper : Triangle::lower;
}

/// The layout that `transposed` gives to a view whose own layout, `Nested`, has no strides.
template <class Nested>
struct LayoutTransposed {
  /// @cond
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
  /// @endcond
};

/// Returns a view of the same elements with its two indices swapped. Nothing is copied, so it can be an output too. A
/// kernel may call it.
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

/// An input matrix and how to read it, as `conjugated`, `conjugate_transposed` and `adjusted` return it.
template <class V>
struct Adjusted {
  /// The matrix as it is stored.
  V view;
  /// Whether a routine uses the transpose.
  bool is_transposed = false;
  /// Whether a routine conjugates the elements.
  bool is_conjugated = false;
};

/// Has a routine conjugate the elements of an input matrix. Nothing is copied.
template <class... Properties>
Adjusted<View<Properties...>> conjugated(const View<Properties...>& matrix) {
  return {.view = matrix, .is_conjugated = true};
}

/// Has a routine use the conjugate transpose of an input matrix. Nothing is copied.
template <class... Properties>
Adjusted<View<Properties...>> conjugate_transposed(const View<Properties...>& matrix) {
  return {.view = matrix, .is_transposed = true, .is_conjugated = true};
}

}  // namespace heddle::blas
