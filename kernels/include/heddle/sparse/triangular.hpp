// Solves with a sparse triangle.
#pragma once
#include <heddle/blas.hpp>
#include <heddle/sparse/levels.hpp>

namespace heddle::sparse {
namespace lowered {

/// Writes the inverse of each row's diagonal. Waits, and throws if one is missing, zero or not finite.
template <class Queue, class R, class T>
void invert_diagonal(const char* routine, const Queue& queue, const R& a, T* inverses) {
  Index fault = 0;  // Twice the row, and one more if the row has a diagonal.
  heddle::parallel_reduce(
      "heddle::sparse::diagonal", lowered::range_of_rows(queue, a),
      HEDDLE_LAMBDA(Index row, Index & first) {
        T diagonal{};
        bool is_there = false;
        for (Index k = a.begin(row); k < a.end(row); ++k)
          if (a.column(k) == row) diagonal += a.values[k], is_there = true;
        inverses[row] = T(1) / diagonal;
        if (!operands::is_finite(diagonal) || !operands::is_finite(inverses[row]))
          first = heddle::min(first, 2 * row + (is_there ? 1 : 0));
      },
      Min<Index>(fault));
  if (fault / 2 < a.count)
    (fault % 2 == 0 ? lowered::fail_missing_diagonal : lowered::fail_diagonal)(routine, fault / 2);
}

struct StrictlyIn {
  blas::Triangle triangle;

  template <class T>
  HEDDLE_FUNCTION bool operator()(Index row, Index column, const T& /*value*/) const {
    return triangle == blas::Triangle::lower ? column < row : column > row;
  }
};

/// Solves one row. A null `inverses` is a diagonal of ones.
template <class R, class T = typename R::value_type>
struct Substitute {
  R strict;
  const T* inverses;
  bool scales_b;
  bool is_lower;
  const T* b;
  T* x;

  HEDDLE_FUNCTION void operator()(Index row) const {
    T sum = scales_b ? b[row] : T();
    // The nearest unknown comes last, as a CPU has to wait for it.
    const Index first = strict.begin(row), length = strict.end(row) - first;
    for (Index n = 0; n < length; ++n) {
      const Index k = first + (is_lower ? n : length - 1 - n);
      sum -= strict.values[k] * x[strict.column(k)];
    }
    if (inverses != nullptr) sum *= inverses[row];
    x[row] = scales_b ? sum : b[row] + sum;
  }
};

/// The same on a triangle that holds its diagonal, for a caller whose values may change between solves.
template <class R, class B, class X>
struct SubstituteAsStored {
  R a;
  B b;
  X x;

  HEDDLE_FUNCTION void operator()(Index row) const {
    typename X::non_const_value_type sum = b(row), diagonal{};
    for (Index k = a.begin(row); k < a.end(row); ++k)
      a.column(k) == row ? diagonal += a.values[k] : sum -= a.values[k] * x(a.column(k));
    x(row) = sum / diagonal;
  }
};

/// Calls `apply(x, y)` with pointers to contiguous elements of type T: the views' own where they are so, and else
/// copies.
template <class T, class Queue, class X, class Y, class Apply>
void with_plain_vectors(const operands::Require& require, const Queue& queue, Index rows, const X& x, const Y& y,
                        bool may_be_same, const Apply& apply) {
  require.length({"the input", x}, rows);
  require.length({"the output", y}, rows);
  if (may_be_same)
    require.disjoint_or_same({"the output", y}, {"the input", x});
  else
    require.disjoint({"the output", y}, {"the input", x});
  operands::require_distinct_elements({"the output", y});
  operands::indices_of(queue, x, y);
  if constexpr (std::is_same_v<operands::value_of<X>, T> && std::is_same_v<typename Y::value_type, T>)
    if (x.span_is_contiguous() && y.span_is_contiguous()) return apply(static_cast<const T*>(x.data()), y.data());
  const Workspace<Queue, T> copies(queue, 2 * rows);
  const View<T*, Queue> input(copies.data(), rows), output(copies.data() + rows, rows);
  blas::copy(queue, x, input);
  apply(static_cast<const T*>(input.data()), output.data());
  blas::copy(queue, output, y);
}

}  // namespace lowered

/// Solves with one triangle of a square matrix. Making it copies the triangle and finds which rows can be solved at
/// once, so keep it for several solves. Its bits do not depend on the thread count.
///
/// ```cpp
/// const sparse::TriangularSolver forward(a, blas::Triangle::lower);
/// forward.solve(b, x);
/// ```
template <class T, class Space = DefaultExecutionSpace, class Offset = int, class Column = int>
class TriangularSolver {
  static_assert(!std::is_integral_v<T>, "A triangular solve needs floating-point or complex elements.");

 public:
  /// Makes a solver for a matrix with no rows.
  TriangularSolver() = default;
  /// Copies `triangle` of the square matrix `a`, and analyses it on the host. Entries beyond the triangle are ignored,
  /// and so is the diagonal if it is `unit`. It waits, and throws if an element of a stored diagonal is missing, zero
  /// or not finite.
  template <AnyCsrMatrix M>
  TriangularSolver(const M& a, blas::Triangle triangle, blas::Diagonal diagonal = blas::Diagonal::stored)
      : is_lower_(triangle == blas::Triangle::lower) {
    constexpr const char* routine = "sparse::TriangularSolver";
    lowered::require_square(routine, a.rows(), a.columns());
    const auto queue = heddle::detail::queue_at<Space>(a.offsets().data());
    detail::require_on_device(queue, a);
    heddle::fence();
    if (diagonal == blas::Diagonal::stored) {
      inverses_ = lowered::uninitialised<T>(queue, "inverse of the diagonal", a.rows());
      lowered::invert_diagonal(routine, queue, lowered::rows_of(a), inverses_.data());
    }
    strict_ = lowered::select(queue, lowered::rows_of(a), lowered::StrictlyIn{triangle});
    levels_ = {queue, strict_, triangle};
  }

  /// The order of the matrix.
  Index rows() const { return strict_.rows(); }
  /// How many steps a solve takes, each of which waits for the one before.
  Index levels() const { return levels_.count(); }

  /// Sets x, which may be b, to the solution. It does not wait.
  template <ExecutionSpace Queue, operands::VectorView B, operands::VectorView X>
  void solve(const Queue& queue, const B& b, const X& x) const {
    const TriangularSolver& self = *this;
    HEDDLE_RECORDABLE(queue, self.solve(queue, b, x));
    detail::require_on_device(queue, strict_);
    lowered::with_plain_vectors<T>(operands::Require("TriangularSolver", "sparse"), queue, rows(), b, x, true,
                                   [&](const T* from, T* to) { impl_solve(queue, from, to); });
  }
  /// Sets `x`, which may be `b`, to the solution, on the default queue of the matrix's device. It does not wait.
  template <operands::VectorView B, operands::VectorView X>
  void solve(const B& b, const X& x) const {
    solve(detail::queue_for(strict_), b, x);
  }

  /// Unless it `scales_b`, the right-hand side is the diagonal times b.
  template <class Queue>
  void impl_solve(const Queue& queue, const T* b, T* x, bool scales_b = true) const {
    levels_.for_each_row("heddle::sparse::triangular_solve", queue,
                         lowered::Substitute<lowered::Rows<T, Offset, Column>>{
                             lowered::rows_of(strict_), inverses_.data(), scales_b, is_lower_, b, x});
  }

 private:
  bool is_lower_ = true;
  CsrMatrix<T, Space, Offset, Column> strict_;
  View<T*, Space> inverses_;
  lowered::Levels<Space> levels_;
};

/// @cond
template <class M, class... Options>
TriangularSolver(const M&, blas::Triangle, Options...)->HEDDLE_TYPES_OF_MATRIX(TriangularSolver, M);
/// @endcond

}  // namespace heddle::sparse
