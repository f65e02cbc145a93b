// Fixes some of a system's unknowns, and keeps a symmetric matrix symmetric.
#pragma once
#include <heddle/sparse/multiply.hpp>

namespace heddle::sparse {
namespace detail {

/// `places` holds each unknown's place in the list of fixed ones, or -1.
struct CouplesToFixed {
  const Index* places;

  template <class T>
  HEDDLE_FUNCTION bool operator()(Index row, Index column, const T& /*value*/) const {
    return places[row] < 0 && places[column] >= 0;
  }
};

template <class Queue, class Fixed>
void note_places(const Queue& queue, const Fixed& fixed, const View<Index*, Queue>& places) {
  heddle::deep_copy(queue, places, -1);
  heddle::parallel_for(
      "heddle::sparse::Dirichlet", operands::indices_of(queue, fixed),
      HEDDLE_LAMBDA(Index k) { heddle::atomic_max(&places(fixed(k)), k); });
}

/// Returns the first fixed row that has no entry on the diagonal, or the number of rows.
template <class Queue, class R>
Index first_without_diagonal(const Queue& queue, const R& a, const Index* places) {
  Index first = 0;
  heddle::parallel_reduce(
      "heddle::sparse::Dirichlet", lowered::range_for(queue, a.count),
      HEDDLE_LAMBDA(Index row, Index & bad) {
        bool is_valid = places[row] < 0;
        for (Index k = a.begin(row); !is_valid && k < a.end(row); ++k) is_valid = a.column(k) == row;
        if (!is_valid) bad = heddle::min(bad, row);
      },
      Min<Index>(first));
  return heddle::min(first, a.count);
}

template <class Queue, class R, class T>
void eliminate(const Queue& queue, const R& a, T* values, const Index* places, T* diagonal) {
  heddle::parallel_for(
      "heddle::sparse::Dirichlet", lowered::range_of_rows(queue, a), HEDDLE_LAMBDA(Index row) {
        T own{};
        Index last = -1;
        for (Index k = a.begin(row); k < a.end(row); ++k) {
          if (a.column(k) == row) own += values[k], last = k;
          if (places[row] >= 0 || places[a.column(k)] >= 0) values[k] = T();
        }
        if (places[row] >= 0) diagonal[places[row]] = values[last] = own == T() ? T(1) : own;
      });
}

template <class Queue, class R, class B, class Values>
void lift(const Queue& queue, const R& coupling, const Index* places, const typename R::value_type* diagonal,
          const B& b, const Values& values) {
  heddle::parallel_for(
      "heddle::sparse::Dirichlet", lowered::range_for(queue, coupling.count), HEDDLE_LAMBDA(Index row) {
        if (places[row] >= 0) b(row) = diagonal[places[row]] * values(places[row]);
        for (Index k = coupling.begin(row); k < coupling.end(row); ++k)
          b(row) -= coupling.values[k] * values(places[coupling.column(k)]);
      });
}

}  // namespace detail

/// Dirichlet conditions. Making them takes the fixed unknowns' rows and columns out of the matrix, and `apply` then
/// puts their values into a right-hand side, as often as those change.
///
/// ```cpp
/// const sparse::Dirichlet boundary(a, fixed);
/// boundary.apply(b, fixed_values);
/// ```
template <class T, class Space = DefaultExecutionSpace, class Offset = int, class Column = int>
class Dirichlet {
 public:
  /// Zeroes the rows and columns that `fixed` lists, apart from the diagonal, which becomes one only if it is zero.
  /// After assembling `a` again, make another. Waits, and leaves `a` as it was if it throws.
  template <AnyCsrMatrix M, operands::VectorView Fixed>
  Dirichlet(const M& a, const Fixed& fixed) {
    lowered::require_square("sparse::Dirichlet", a.rows(), a.columns());
    const auto queue = heddle::detail::queue_at<Space>(a.offsets().data());
    detail::require_on_device(queue, a);
    heddle::fence();
    detail::require_within(queue, "row", fixed, a.rows());
    places_ = lowered::uninitialised<Index>(queue, "places of the fixed", a.rows());
    diagonal_ = lowered::uninitialised<T>(queue, "diagonal of the fixed", fixed.size());
    detail::note_places(queue, fixed, places_);
    if (const Index row = detail::first_without_diagonal(queue, lowered::rows_of(a), places_.data()); row < a.rows())
      lowered::fail_missing_diagonal("sparse::Dirichlet", row);
    coupling_ = lowered::select(queue, lowered::rows_of(a), detail::CouplesToFixed{places_.data()});
    detail::eliminate(queue, lowered::rows_of(a), a.values().data(), places_.data(), diagonal_.data());
    queue.fence();
  }

  /// Changes `b` so that the solution has values(k) at fixed(k). Of an unknown that is listed twice, the last value
  /// counts. It does not wait.
  template <ExecutionSpace Queue, operands::VectorView B, operands::VectorView Values>
  void apply(const Queue& queue, const B& b, const Values& values) const {
    const Dirichlet& self = *this;
    HEDDLE_RECORDABLE(queue, self.apply(queue, b, values));
    const operands::Require require("Dirichlet::apply", "sparse");
    require.length({"b", b}, coupling_.rows());
    require.length({"the values", values}, static_cast<Index>(diagonal_.size()));
    require.disjoint({"b", b}, {"the values", values});
    operands::require_distinct_elements({"b", b});
    operands::indices_of(queue, b, values, places_);
    detail::lift(queue, lowered::rows_of(coupling_), places_.data(), diagonal_.data(), b, values);
  }
  /// Puts the fixed `values` into the right-hand side `b`, on the default queue of the matrix's device.
  template <operands::VectorView B, operands::VectorView Values>
  void apply(const B& b, const Values& values) const {
    apply(detail::queue_for(coupling_), b, values);
  }

 private:
  View<Index*, Space> places_;
  View<T*, Space> diagonal_;
  CsrMatrix<T, Space, Offset, Column> coupling_;
};

/// @cond
template <class M, class Fixed>
Dirichlet(const M&, const Fixed&)->HEDDLE_TYPES_OF_MATRIX(Dirichlet, M);
/// @endcond

}  // namespace heddle::sparse
