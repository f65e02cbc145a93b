// dot, asum, nrm2 and iamax. Their terms take vectors as rows, which is how sum_rows wants several of them.
#pragma once
#include <heddle/blas/detail/row_sums.hpp>
#include <heddle/parallel/reduce.hpp>

namespace heddle::blas::detail {

template <class X, class Y, class T>
struct Products {
  Matrix<const X> x;
  Matrix<const Y> y;

  bool has(Unit unit) const { return x.has(unit) && y.has(unit); }
  bool runs_down() const { return x.runs_down() && y.runs_down(); }
  HEDDLE_CALLS_USER_CODE
  template <Unit unit>
  HEDDLE_FORCEINLINE_FUNCTION T at(Index row, Index column) const {
    return detail::times<T>(x.template read<unit>(row, column), y.template read<unit>(row, column));
  }
};

template <class X>
struct Magnitudes {
  Matrix<const X> x;

  bool has(Unit unit) const { return x.has(unit); }
  template <Unit unit>
  HEDDLE_FORCEINLINE_FUNCTION real_of<X> at(Index row, Index column) const {
    return detail::magnitude(x.template read<unit>(row, column));
  }
};

/// One if `count` squares that added up to `sum` can be trusted. Otherwise a power of two that brings them into range.
template <class Real>
HEDDLE_FUNCTION Real rescue_scale(Real sum, Index count) {
  using Limits = std::numeric_limits<Real>;
  constexpr int exponent = Limits::max_exponent * 3 / 4;
  // Below this, what underflow took from the terms could add up to a rounding error of the sum.
  const Real least_trusted = Limits::min() * static_cast<Real>(count);
  return sum > Limits::max()   ? heddle::ldexp(Real(1), -exponent)
         : sum < least_trusted ? heddle::ldexp(Real(1), exponent)
                               : 1;
}

/// A second pass, which is given the `plain` sums of the first, reads only the vectors that need rescuing.
template <class X, bool IsSecondPass, class Real = real_of<X>>
struct Squares {
  static constexpr bool is_rare = IsSecondPass;

  Matrix<const X> x;
  const Real* plain = nullptr;

  bool has(Unit unit) const { return x.has(unit); }
  bool runs_down() const { return x.runs_down(); }
  HEDDLE_CALLS_USER_CODE
  template <Unit unit>
  HEDDLE_FORCEINLINE_FUNCTION Real at(Index row, Index column) const {
    const Real scale = IsSecondPass ? detail::rescue_scale(plain[row], x.columns) : 1;
    if (IsSecondPass && scale == 1) return 0;
    const X value = x.template read<unit>(row, column);
    if constexpr (Complex<X>)
      return square(scale * value.real()) + square(scale * value.imag());
    else
      return square(scale * static_cast<Real>(value));
  }
  HEDDLE_FUNCTION static Real square(Real part) { return part * part; }
};

template <class Real>
struct TakeRoots {
  const Real* plain;
  const Real* rescued;
  Index length;
  Matrix<Real> norms;

  HEDDLE_FUNCTION void operator()(Index vector) const {
    const Real scale = detail::rescue_scale(plain[vector], length);
    norms(vector) = scale == 1 ? sqrt(plain[vector]) : sqrt(rescued[vector]) / scale;
  }
};

template <class Term, Unit unit>
struct AddTerm {
  Term term;

  HEDDLE_CALLS_USER_CODE
  template <class T>
  HEDDLE_FUNCTION void operator()(Index i, T& sum) const {
    sum += term.template at<unit>(0, i);
  }
};

/// Sums one vector's terms in the reduction tree.
template <class Queue, class Term, class T>
void sum_terms(std::string_view label, const Queue& queue, const Term& term, Index count, Destination<T> sum) {
  const RangePolicy<Queue> range(detail::sized_for(queue, count), 0, count);
  const auto reduce = [&](const auto& body) {
    if constexpr (!runs_on_host<Queue>)
      if (!sum.on_host) return heddle::parallel_reduce(label, range, body, View<T, Queue>(sum.data));
    heddle::parallel_reduce(label, range, body, *sum.data);
  };
  if constexpr (!Rare<Term>)
    if (term.has(Unit::along)) return reduce(AddTerm<Term, Unit::along>{term});
  reduce(AddTerm<Term, Unit::none>{term});
}

/// Sums the terms of each vector. `sums` is the host's, and waited for, only if `on_host`, which takes one vector.
template <class Queue, class Term, class T>
void sum_each(std::string_view label, const Queue& queue, const Term& term, Index length, const Matrix<T>& sums,
              bool on_host = false) {
  if (sums.rows == 1) return detail::sum_terms(label, queue, term, length, Destination<T>{sums.data, on_host});
  detail::sum_rows(label, queue, term, sums.rows, length, SumsInto<T>{sums});
}

/// Either x or y may be one column, which then meets each of the other's.
template <class Queue, class X, class Y, class T>
void dots(const Queue& queue, Matrix<const X> x, Matrix<const Y> y, Matrix<T> sums, bool on_host) {
  if (x.columns != sums.rows) x = {x.data, x.rows, sums.rows, x.row_stride, 0, x.is_conjugated};
  if (y.columns != sums.rows) y = {y.data, y.rows, sums.rows, y.row_stride, 0, y.is_conjugated};
  detail::sum_each("heddle::blas::dot", queue, Products<X, Y, T>{x.transposed(), y.transposed()}, x.rows, sums,
                   on_host);
}

template <class Queue, class X>
void asum(const Queue& queue, Matrix<const X> x, Destination<real_of<X>> sum) {
  detail::sum_terms("heddle::blas::asum", queue, Magnitudes<X>{x.transposed()}, x.rows, sum);
}

/// One pass, unless the squares overflow or underflow. Then a second scales them by a power of two, which is exact.
/// Where the host is not to wait for the first, the second is launched in any case and decides for itself.
template <class Queue, class X>
void norms(const Queue& queue, Matrix<const X> x, Matrix<real_of<X>> result, bool on_host) {
  using Real = real_of<X>;
  constexpr std::string_view label = "heddle::blas::nrm2";
  const Squares<X, false> squares{x.transposed()};
  const Index count = x.columns;
  if (on_host || runs_on_host<Queue>) {
    detail::sum_each(label, queue, squares, x.rows, result, on_host);
    Index trusted = 0;
    for (; trusted < count && detail::rescue_scale(result(trusted), x.rows) == 1; ++trusted)
      result(trusted) = sqrt(result(trusted));
    if (trusted == count) return;
  }
  const Workspace<Queue, Real> sums(queue, 2 * count);
  const auto plain = Matrix<Real>::packed(sums.data(), count);
  const auto rescued = Matrix<Real>::packed(sums.data() + count, count);
  detail::sum_each(label, queue, squares, x.rows, plain);
  detail::sum_each(label, queue, Squares<X, true>{x.transposed(), plain.data}, x.rows, rescued);
  heddle::parallel_for(label, RangePolicy<Queue>(detail::sized_for(queue, count), 0, count),
                       TakeRoots<Real>{plain.data, rescued.data, x.rows, on_host ? plain : result});
  if (!on_host) return;
  queue.copy(result.data, plain.data, sizeof(Real));
  queue.fence();
}

template <class X>
using Largest = ValLocScalar<real_of<X>, Index>;

template <class X>
struct KeepLargest {
  Matrix<const X> x;

  HEDDLE_FUNCTION void operator()(Index i, Largest<X>& largest) const {
    const real_of<X> size = detail::magnitude(x(i));
    const real_of<X> rank =
        size == size ? size : std::numeric_limits<real_of<X>>::infinity();  // NOLINT(misc-redundant-expression)
    if (rank > largest.val) largest = {rank, i};
  }
};

template <class Queue, class X>
void find_largest(const Queue& queue, Matrix<const X> x, Destination<Largest<X>> largest) {
  constexpr std::string_view label = "heddle::blas::iamax";
  const RangePolicy<Queue> range(detail::sized_for(queue, x.rows), 0, x.rows);
  if constexpr (!runs_on_host<Queue>)
    if (!largest.on_host)
      return heddle::parallel_reduce(label, range, KeepLargest<X>{x},
                                     MaxLoc<real_of<X>, Index, Queue>(View<Largest<X>, Queue>(largest.data)));
  heddle::parallel_reduce(label, range, KeepLargest<X>{x}, MaxLoc<real_of<X>, Index, Queue>(*largest.data));
}

template <class X, class I>
struct StoreLocation {
  const Largest<X>* largest;
  Index length;
  Index first;
  I* location;

  HEDDLE_FUNCTION void operator()(Index /*only*/) const {
    *location = static_cast<I>((length == 0 ? -1 : largest->loc) + first);
  }
};

/// `first` is the index of x's first element.
template <class Queue, class X, class I>
void iamax(const Queue& queue, Matrix<const X> x, Index first, I* location) {
  const Workspace<Queue, Largest<X>> largest(queue, 1);
  detail::find_largest(queue, x, {largest.data(), false});
  heddle::parallel_for("heddle::blas::iamax", RangePolicy<Queue>(queue, 0, 1),
                       StoreLocation<X, I>{largest.data(), x.rows, first, location});
}

}  // namespace heddle::blas::detail
