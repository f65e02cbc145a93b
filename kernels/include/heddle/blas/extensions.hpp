// Variants of the standard routines, for faces that give another library's semantics.
#pragma once
#include <heddle/blas.hpp>

namespace heddle::blas::detail {

template <class Step, class Out, class X, class Y>
struct ApplyStep {
  Step step;
  Matrix<Out> out;
  Matrix<const X> x;
  Matrix<const Y> y;

  ApplyStep transposed() const { return {step, out.transposed(), x.transposed(), y.transposed()}; }
  HEDDLE_FUNCTION void operator()(Index i, Index j) const { step(out(i, j), x(i, j), y(i, j)); }
};

template <class Reduction, class T, class X, class Y>
struct ReduceColumn {
  using value_type = T;

  Matrix<const X> x;
  Matrix<const Y> y;

  HEDDLE_FUNCTION void init(T& total) const { total = T(); }
  HEDDLE_FUNCTION void operator()(Index i, T& total) const { join(total, T(Reduction::term(x(i), y(i)))); }
  HEDDLE_FUNCTION void join(T& total, const T& part) const { Reduction::join(total, part); }
  HEDDLE_FUNCTION void final(T& total) const { Reduction::finish(total); }
};

template <class Reduction, class Queue, class X, class Y, class T>
void reduce_column(const Queue& queue, const Matrix<const X>& x, const Matrix<const Y>& y, Destination<T> total) {
  constexpr std::string_view label = "heddle::blas::reduce";
  const RangePolicy<Queue> range(detail::sized_for(queue, x.rows), 0, x.rows);
  const ReduceColumn<Reduction, T, X, Y> body{x, y};
  if constexpr (!runs_on_host<Queue>)
    if (!total.on_host) return heddle::parallel_reduce(label, range, body, View<T, Queue>(total.data));
  heddle::parallel_reduce(label, range, body, *total.data);
}

template <class Reduction, class X, class Y>
using term_of =
    decltype(Reduction::term(std::declval<widened<element_of<X>>>(), std::declval<widened<element_of<Y>>>()));

}  // namespace heddle::blas::detail

namespace heddle::blas::extensions {

/// Calls `step(out(i, j), x(i, j), y(i, j))` for each element. A `y` of rank 1 meets each column.
template <class Queue, class Step, operands::Vectors Out, operands::Vectors X, operands::Vectors Y>
void elementwise(const char* routine, const Queue& queue, const Step& step, const Out& out, const X& x, const Y& y) {
  HEDDLE_RECORDABLE(queue, extensions::elementwise(routine, queue, step, out, x, y));
  using operands::element_of;
  const operands::Require require(routine);
  const operands::Lowered to(queue, "the result", out);
  const operands::Lowered first(queue, "x", x);
  const operands::Lowered second(queue, "the other input", y);
  require.same_shape(first, to);
  require.fit(second, to, second.rows == to.rows && (Y::rank == 1 || second.columns == to.columns));
  require.disjoint_or_same(to, first);
  require.disjoint_or_same(to, second);
  auto repeated = second.input();
  if (Y::rank == 1) repeated.column_stride = 0;
  const detail::ApplyStep<Step, element_of<Out>, element_of<X>, element_of<Y>> apply{step, to.output(), first.input(),
                                                                                     repeated};
  detail::for_each_element("heddle::blas::elementwise", operands::lower(queue), apply.out, apply);
  to.write_back();
}

/// From zero, `Reduction::join(total, Reduction::term(x(i), y(i)))` for each i, and then `Reduction::finish(total)`.
template <class Reduction, class Queue, operands::VectorView X, operands::VectorView Y>
auto reduce(const char* routine, const Queue& queue, const X& x, const Y& y) {
  const operands::Lowered first(queue, "x", x);
  const operands::Lowered second(queue, "the other input", y);
  operands::Require(routine).same_shape(first, second);
  using T = detail::term_of<Reduction, X, Y>;
  T total{};
  detail::reduce_column<Reduction>(operands::lower(queue), first.input(), second.input(), Destination<T>{&total, true});
  return total;
}

/// The same for each column, into a view.
template <class Reduction, class Queue, operands::Vectors X, operands::Vectors Y, AnyView R>
void reduce(const char* routine, const Queue& queue, const X& x, const Y& y, const R& result) {
  HEDDLE_RECORDABLE(queue, extensions::reduce<Reduction>(routine, queue, x, y, result));
  const operands::Require require(routine);
  const operands::Lowered first(queue, "x", x);
  const operands::Lowered second(queue, "the other input", y);
  require.same_shape(first, second);
  require.disjoint({"the result", result}, second);
  using T = typename detail::SumOf<detail::term_of<Reduction, X, Y>, R>::type;
  detail::reduce_into<T>(require, queue, first, result, [&](const operands::Matrix<T>& totals) {
    for (Index j = 0; j < first.columns; ++j)
      detail::reduce_column<Reduction>(operands::lower(queue), first.input().some_columns(j, 1),
                                       second.input().some_columns(j, 1), Destination<T>{&totals(j), false});
  });
}

/// The sum of the squares of each vector's parts.
template <class Queue, class X, class R>
void nrm2_squared(const Queue& queue, const X& x, const R& result) {
  HEDDLE_RECORDABLE(queue, extensions::nrm2_squared(queue, x, result));
  using T = operands::element_of<X>;
  const operands::Lowered from(queue, "x", x);
  detail::reduce_into<operands::real_of<T>>(
      operands::Require("nrm2_squared"), queue, from, result, [&](const auto& sums) {
        detail::sum_each("heddle::blas::nrm2", operands::lower(queue),
                         detail::Squares<T, false>{from.input().transposed()}, from.rows, sums);
      });
}

/// `iamax`, with indices that count from `first`.
template <class Queue, class X, class R>
void iamax_from(const Queue& queue, Index first, const X& x, const R& result) {
  detail::checked_iamax(queue, x, first, result);
}

/// `syr`, or if it `conjugates`, `her` with an alpha that may be complex.
template <class Queue, class X, class A>
void syr(const Queue& queue, bool conjugates, Triangle triangle, const typename A::value_type& alpha, const X& x,
         const A& a) {
  detail::checked_outer_product(operands::Require("syr"), {conjugates, detail::Band::of(triangle)}, queue, alpha, x, x,
                                a);
}

}  // namespace heddle::blas::extensions
