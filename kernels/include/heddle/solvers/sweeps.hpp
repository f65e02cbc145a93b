// Preconditioners that solve with a lower triangle and then with an upper one.
#pragma once
#include <heddle/solvers/preconditioner.hpp>
#include <heddle/sparse/graph.hpp>

namespace heddle::solvers {

/// The order in which a preconditioner sweeps the rows.
enum class Ordering {
  /// The matrix's own.
  natural,
  /// Colour by colour. A sweep then takes few steps, which suits a GPU, and the solver needs some more iterations.
  colours
};

namespace detail {

enum class Factors { of_gauss_seidel, lu, cholesky };

[[noreturn]] void fail_pivot(const char* name, Index row, bool must_be_positive);

/// One row of ILU(0), in place, after the rows that it depends on. Every row is sorted, and has its diagonal.
template <class R, class T = typename R::value_type>
struct EliminateRow {
  R a;
  T* values;

  HEDDLE_FUNCTION void operator()(Index row) const {
    for (Index k = a.begin(row); a.column(k) < row; ++k) {
      const Index above = a.column(k), pivot = a.find(above, above);
      const T factor = values[k] /= values[pivot];
      // The shorter of the two rows is walked, so that a dense one costs no more than its length.
      const bool walks_own = a.end(row) - k < a.end(above) - pivot;
      for (Index e = (walks_own ? k : pivot) + 1; e < a.end(walks_own ? row : above); ++e)
        if (const Index other = a.find(walks_own ? above : row, a.column(e)); other >= 0)
          values[walks_own ? e : other] -= factor * values[walks_own ? other : e];
    }
  }
};

/// Returns the first row whose pivot is zero, not finite or of the wrong sign, or the number of rows.
template <class Queue, class R>
Index first_bad_pivot(const Queue& queue, const R& a, bool must_be_positive) {
  Index first = 0;
  heddle::parallel_reduce(
      "heddle::solvers::factorise", sparse::lowered::range_for(queue, a.count),
      HEDDLE_LAMBDA(Index row, Index & bad) {
        const auto pivot = a.values[a.find(row, row)];
        if (!operands::is_finite(pivot) || !operands::is_finite(decltype(pivot)(1) / pivot) ||
            (must_be_positive && operands::real_part(pivot) < 0))
          bad = heddle::min(bad, row);
      },
      Min<Index>(first));
  return heddle::min(first, a.count);
}

/// Throws if a row has no diagonal, and otherwise multiplies that by 1 + `shift`.
template <class Queue, class R, class T>
void shift_diagonal(const char* name, const Queue& queue, const R& a, T* values, operands::real_of<T> shift) {
  Index first = 0;
  heddle::parallel_reduce(
      "heddle::solvers::factorise", sparse::lowered::range_for(queue, a.count),
      HEDDLE_LAMBDA(Index row, Index & bad) {
        if (const Index entry = a.find(row, row); entry >= 0)
          values[entry] += shift * values[entry];
        else
          bad = heddle::min(bad, row);
      },
      Min<Index>(first));
  if (first < a.count) sparse::lowered::fail_missing_diagonal(name, first);
}

struct InLower {
  template <class T>
  HEDDLE_FUNCTION bool operator()(Index row, Index column, const T& /*value*/) const {
    return column <= row;
  }
};

/// The Hermitian matrix of which `a` holds the lower triangle.
template <class Queue, class T, class Offset, class Column>
sparse::CsrMatrix<T, Queue, Offset, Column> mirror_lower(const Queue& queue, const Rows<T, Offset, Column>& a) {
  const auto upper = sparse::transpose(queue, sparse::lowered::select(queue, a, StrictlyIn{blas::Triangle::lower}));
  T* const values = upper.values().data();
  heddle::parallel_for(
      "heddle::solvers::factorise", sparse::lowered::range_for(queue, operands::Complex<T> ? upper.entries() : 0),
      HEDDLE_LAMBDA(Index k) { values[k] = operands::conjugate_if(true, values[k]); });
  return sparse::add(queue, T(1), sparse::lowered::select(queue, a, InLower()), T(1), upper);
}

template <class Column>
struct PlaceRow {
  Column* rows;

  HEDDLE_FUNCTION void operator()(Index row, Index position) const { rows[position] = static_cast<Column>(row); }
};

/// The matrix that sorts a vector's elements by their colours.
template <class Matrix, class Queue>
Matrix sort_by_colour(const Queue& queue, const sparse::Colouring<Queue>& colouring) {
  using Offset = typename Matrix::offset_type;
  using Column = typename Matrix::column_type;
  const auto rows = static_cast<Index>(colouring.colours.size());
  Builder<typename Matrix::value_type, Queue, Offset, Column> permutation(queue, rows, rows);
  heddle::deep_copy(queue, permutation.offsets, 1);
  permutation.allocate(queue);
  heddle::deep_copy(queue, permutation.values, 1);
  const Workspace<Queue, Offset> starts(queue, colouring.count + 1);
  sparse::lowered::group_by_key("heddle::solvers::factorise", queue, rows, colouring.count,
                                KeyAt<int>{colouring.colours.data()}, starts.data(),
                                PlaceRow<Column>{permutation.indices.data()});
  return permutation.matrix();
}

template <class T, class Column, bool Gathers>
struct Permute {
  const Column* order;
  const T* from;
  T* to;

  HEDDLE_FUNCTION void operator()(Index i) const { to[Gathers ? i : order[i]] = from[Gathers ? order[i] : i]; }
};

template <class T, class Space, class Offset, class Column>
class Sweeps : public Preconditioner<Sweeps<T, Space, Offset, Column>, T, Space> {
 public:
  Index impl_workspace_size() const { return static_cast<Index>(order_.size()); }
  void impl_apply(const Space& queue, const T* x, T* y, T* workspace) const;

 protected:
  template <class M>
  Sweeps(const char* name, const M& a, Factors factors, Ordering ordering, double shift)
      : Sweeps::Preconditioner(name, a), factors_(factors) {
    prepare({sparse::unchecked, a.rows(), a.columns(), a.offsets(), a.indices(), a.values()}, ordering, shift);
  }

 private:
  void prepare(const sparse::CsrMatrix<const T, Space, Offset, Column>& given, Ordering ordering, double shift);

  Factors factors_;
  View<const Column*, Space> order_;  // Empty if it is the natural one.
  sparse::TriangularSolver<T, Space, Offset, Column> lower_, upper_;
};

template <class T, class Space, class Offset, class Column>
void Sweeps<T, Space, Offset, Column>::prepare(const sparse::CsrMatrix<const T, Space, Offset, Column>& given,
                                               Ordering ordering, double shift) {
  using Matrix = sparse::CsrMatrix<T, Space, Offset, Column>;
  const Space& queue = this->queue_;
  const bool is_cholesky = factors_ == Factors::cholesky, factorises = factors_ != Factors::of_gauss_seidel;
  if (!(shift >= 0 && operands::is_finite(shift)))
    heddle::detail::fail("%s: the shift is %g, and must be at least 0.", this->name_, shift);
  Matrix a = is_cholesky ? detail::mirror_lower(queue, sparse::lowered::rows_of(given)) : sparse::sorted(queue, given);
  detail::shift_diagonal(this->name_, queue, sparse::lowered::rows_of(a), a.values().data(),
                         static_cast<operands::real_of<T>>(shift));
  if (ordering == Ordering::colours) {
    const auto permutation = detail::sort_by_colour<Matrix>(queue, sparse::colour(queue, a));
    a = sparse::spgemm(queue, permutation, sparse::spgemm(queue, a, sparse::transpose(queue, permutation)));
    order_ = permutation.indices();
  }
  if (factorises)
    Levels<Space>(queue, a, blas::Triangle::lower)
        .for_each_row("heddle::solvers::factorise", queue,
                      EliminateRow<Rows<T, Offset, Column>>{sparse::lowered::rows_of(a), a.values().data()});
  if (const Index bad = detail::first_bad_pivot(queue, sparse::lowered::rows_of(a), is_cholesky); bad < a.rows()) {
    const Index row = order_.size() == 0 ? bad : operands::element_at(queue, order_, bad);
    factorises ? detail::fail_pivot(this->name_, row, is_cholesky) : sparse::lowered::fail_diagonal(this->name_, row);
  }
  lower_ = {a, blas::Triangle::lower, factorises ? blas::Diagonal::unit : blas::Diagonal::stored};
  upper_ = {a, blas::Triangle::upper};
}

template <class T, class Space, class Offset, class Column>
void Sweeps<T, Space, Offset, Column>::impl_apply(const Space& queue, const T* x, T* y, T* workspace) const {
  constexpr std::string_view label = "heddle::solvers::permute";
  const bool permutes = order_.size() != 0;
  const auto rows = sparse::lowered::range_for(queue, this->rows_);
  if (permutes) heddle::parallel_for(label, rows, Permute<T, Column, true>{order_.data(), x, workspace});
  T* const solution = permutes ? workspace : y;
  lower_.impl_solve(queue, permutes ? workspace : x, solution);
  upper_.impl_solve(queue, solution, solution, factors_ != Factors::of_gauss_seidel);
  if (permutes) heddle::parallel_for(label, rows, Permute<T, Column, false>{order_.data(), workspace, y});
}

}  // namespace detail

/// ILU(0): Gaussian elimination that keeps only the entries of the matrix's own pattern.
template <class T, class Space = DefaultExecutionSpace, class Offset = int, class Column = int>
class IncompleteLu : public detail::Sweeps<T, Space, Offset, Column> {
 public:
  /// Factors a copy of `a` whose diagonal is larger by the fraction `shift`. Waits, and throws if a row has no diagonal
  /// or a pivot is zero or not finite.
  template <sparse::AnyCsrMatrix M>
  explicit IncompleteLu(const M& a, Ordering ordering = Ordering::natural, double shift = 0)
      : IncompleteLu::Sweeps("solvers::IncompleteLu", a, detail::Factors::lu, ordering, shift) {}
};

/// IC(0), for a Hermitian, positive definite matrix, of which only the lower triangle is read.
template <class T, class Space = DefaultExecutionSpace, class Offset = int, class Column = int>
class IncompleteCholesky : public detail::Sweeps<T, Space, Offset, Column> {
 public:
  /// Factors a copy of `a` whose diagonal is larger by the fraction `shift`. It waits, and throws if a row has no
  /// diagonal, or a pivot is negative, zero or not finite. A `shift` such as 0.1 often mends a bad pivot.
  template <sparse::AnyCsrMatrix M>
  explicit IncompleteCholesky(const M& a, Ordering ordering = Ordering::natural, double shift = 0)
      : IncompleteCholesky::Sweeps("solvers::IncompleteCholesky", a, detail::Factors::cholesky, ordering, shift) {}
};

/// The preconditioner that makes a Gauss-Seidel sweep forwards from zero, and then one backwards.
template <class T, class Space = DefaultExecutionSpace, class Offset = int, class Column = int>
class SymmetricGaussSeidel : public detail::Sweeps<T, Space, Offset, Column> {
 public:
  /// Copies `a`. Waits, and throws if an element of the diagonal is missing, zero or not finite.
  template <sparse::AnyCsrMatrix M>
  explicit SymmetricGaussSeidel(const M& a, Ordering ordering = Ordering::natural)
      : SymmetricGaussSeidel::Sweeps("solvers::SymmetricGaussSeidel", a, detail::Factors::of_gauss_seidel, ordering,
                                     0) {}
};

/// @cond
template <class M, class... Options>
IncompleteLu(const M&, Options...)->HEDDLE_TYPES_OF_MATRIX(IncompleteLu, M);
template <class M, class... Options>
IncompleteCholesky(const M&, Options...)->HEDDLE_TYPES_OF_MATRIX(IncompleteCholesky, M);
template <class M, class... Options>
SymmetricGaussSeidel(const M&, Options...)->HEDDLE_TYPES_OF_MATRIX(SymmetricGaussSeidel, M);
/// @endcond

}  // namespace heddle::solvers
