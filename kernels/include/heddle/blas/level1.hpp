// Level 1: vectors. Where a routine takes a view of rank 2, each column is a vector.
#pragma once
#include <heddle/blas/detail/coefficients.hpp>
#include <heddle/blas/detail/modified_rotations.hpp>
#include <heddle/blas/detail/precompiled.hpp>

namespace heddle::blas {
namespace detail {

template <class Queue, class Alpha, class X, class Beta, class Y>
void checked_axpby(const Require& require, const Queue& queue, const Alpha& alpha, const X& x, const Beta& beta,
                   const Y& y) {
  HEDDLE_RECORDABLE(queue, detail::checked_axpby(require, queue, alpha, x, beta, y));
  using T = widened<element_of<Y>>;
  const Lowered from(queue, "x", x);
  const Lowered to(queue, "y", y);
  require.same_shape(from, to);
  require.disjoint_or_same(to, from);
  const LoweredCoefficient<T, Queue, Alpha> a(queue, require, "alpha", alpha, to);
  const LoweredCoefficient<T, Queue, Beta> b(queue, require, "beta", beta, to);
  detail::axpby(detail::lower(queue), Axpby<element_of<X>, element_of<Y>>{a.get(), from.input(), b.get(), to.output()});
  to.write_back();
}

/// Checks that `result` has room for a T for each of x's vectors, and has `compute` find them.
template <class T, class Queue, class R, class Compute>
void reduce_into(const Require& require, const Queue& queue, const Operand& x, const R& result,
                 const Compute& compute) {
  using Stored = element_of<R>;
  static_assert(R::rank <= 1, "The result is a view of rank 0, or of rank 1 for several vectors.");
  static_assert((Complex<Stored> || !Complex<T>) && !(std::is_integral_v<Stored> && Wider<T, Stored>),
                "The result's type cannot hold what the routine returns.");
  const Operand given("the result", result);
  require.fit(x, given, x.columns == given.rows);
  require.disjoint(given, x);
  detail::compute_into(queue, result, [&](const auto& lowered) {
    if constexpr (std::is_same_v<Stored, T>) {
      compute(lowered.output());
    } else {
      const Workspace<Queue, T> storage(queue, given.rows);
      const auto found = Matrix<T>::packed(storage.data(), given.rows);
      compute(found);
      detail::assign(detail::lower(queue), lowered.output(), found.input());
    }
  });
}

/// The type to sum terms of T in: that of the result, if there is one and it is the wider.
template <class T, class... Result>
struct SumOf : std::type_identity<T> {};
template <class T, class Result>
  requires(Wider<element_of<Result>, T> && (Complex<element_of<Result>> || !Complex<T>))
struct SumOf<T, Result> : std::type_identity<element_of<Result>> {};

template <class Queue, class X, class Y, class... Result>
auto checked_dot(const Require& require, bool conjugates, const Queue& queue, const X& x, const Y& y,
                 const Result&... result) {
  using T = typename SumOf<product_of<element_of<X>, element_of<Y>>, Result...>::type;
  const Lowered left(queue, "x", x);
  const Lowered right(queue, "y", y);
  require.fit(left, right,
              left.rows == right.rows && (left.columns == right.columns || left.columns == 1 || right.columns == 1));
  const auto compute = [&](const Matrix<T>& sums) {
    detail::dots(detail::lower(queue), left.input().conjugated(conjugates), right.input(), sums,
                 sizeof...(Result) == 0);
  };
  if constexpr (sizeof...(Result) == 0) {
    T sum{};
    compute(Matrix<T>::packed(&sum, 1));
    return static_cast<product_of<value_of<X>, value_of<Y>>>(sum);
  } else {
    require.disjoint(Operand("the result", result...), left.columns == 1 ? static_cast<const Operand&>(left) : right);
    detail::reduce_into<T>(require, queue, left.columns == 1 ? static_cast<const Operand&>(right) : left, result...,
                           compute);
  }
}

template <class Queue, class X, class R>
void checked_iamax(const Queue& queue, const X& x, Index first, const R& result) {
  HEDDLE_RECORDABLE(queue, detail::checked_iamax(queue, x, first, result));
  static_assert(std::is_integral_v<value_of<R>>, "iamax's result is a view of integers.");
  const Lowered from(queue, "x", x);
  const Require require("iamax");
  require.room_for_index(from, first + from.rows - 1, {"the result", result}, std::numeric_limits<value_of<R>>::max());
  detail::reduce_into<value_of<R>>(require, queue, from, result, [&](const auto& locations) {
    for (Index j = 0; j < from.columns; ++j)
      detail::iamax(detail::lower(queue), from.input().some_columns(j, 1), first, &locations(j));
  });
}

}  // namespace detail

/// Sets every element of `x` to `value`. The rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::Vectors X>
void fill(const Queue& queue, const X& x, const typename X::value_type& value) {
  heddle::detail::require_on_device(queue, x);
  heddle::deep_copy(queue, x, value);
}

/// Copies `x` to `y`, converting the elements if their types differ. The two have one shape, and may be the same view.
/// The rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::Vectors X, detail::Vectors Y>
void copy(const Queue& queue, const X& x, const Y& y) {
  if constexpr (std::is_same_v<detail::value_of<X>, detail::value_of<Y>> && X::rank() == Y::rank()) {
    const detail::Require require("copy");
    require.same_shape({"x", x}, {"y", y});
    require.disjoint_or_same({"y", y}, {"x", x});
    detail::require_distinct_elements({"y", y});
    heddle::detail::require_on_device(queue, x, y);
    heddle::deep_copy(queue, y, x);
  } else {
    detail::checked_axpby(detail::Require("copy"), queue, 1, x, 0, y);
  }
}

/// Exchanges the elements of `x` and `y`. The two have one shape, and may be the same view. The rules of
/// @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::Vectors X, detail::Vectors Y>
void swap(const Queue& queue, const X& x, const Y& y) {
  HEDDLE_RECORDABLE(queue, blas::swap(queue, x, y));
  const detail::Require require("swap");
  const detail::Lowered first(queue, "x", x);
  const detail::Lowered second(queue, "y", y);
  require.same_shape(first, second);
  require.disjoint_or_same(second, first);
  detail::swap_elements(detail::lower(queue),
                        detail::Swap<detail::element_of<X>, detail::element_of<Y>>{first.output(), second.output()});
  first.write_back();
  second.write_back();
}

/// Computes `y = alpha * x + beta * y`. `x` and `y` have one shape, and may be the same view. Each coefficient is a
/// number, a view of rank 0, or a view with a number for each column. The rules of @ref heddle::blas apply.
///
/// ```cpp
/// blas::dot(x, y, overlaps);  // one for each column, left on the device
/// blas::axpby(overlaps, x, -1, y);
/// ```
template <ExecutionSpace Queue, class Alpha, detail::Vectors X, class Beta, detail::Vectors Y>
void axpby(const Queue& queue, const Alpha& alpha, const X& x, const Beta& beta, const Y& y) {
  detail::checked_axpby(detail::Require("axpby"), queue, alpha, x, beta, y);
}

/// Computes `y += alpha * x`. `x` and `y` have one shape, and may be the same view. `alpha` is a number, a view of rank
/// 0, or a view with a number for each column. The rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, class Alpha, detail::Vectors X, detail::Vectors Y>
void axpy(const Queue& queue, const Alpha& alpha, const X& x, const Y& y) {
  detail::checked_axpby(detail::Require("axpy"), queue, alpha, x, 1, y);
}

/// Computes `x *= alpha`. `alpha` is a number, a view of rank 0, or a view with a number for each column. An `alpha` of
/// zero gives zeros, even where `x` held NaN. The rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, class Alpha, detail::Vectors X>
void scal(const Queue& queue, const Alpha& alpha, const X& x) {
  HEDDLE_RECORDABLE(queue, blas::scal(queue, alpha, x));
  using T = detail::element_of<X>;
  const detail::Lowered to(queue, "x", x);
  const detail::LoweredCoefficient<detail::widened<T>, Queue, Alpha> factor(queue, detail::Require("scal"), "alpha",
                                                                            alpha, to);
  detail::axpby(detail::lower(queue), detail::Axpby<T>{{}, {}, factor.get(), to.output()});
  to.write_back();
}

/// Returns the sum of `conj(x(i)) * y(i)` for two vectors of one length. It waits for the result. The rules of
/// @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::VectorView X, detail::VectorView Y>
auto dot(const Queue& queue, const X& x, const Y& y) {
  return detail::checked_dot(detail::Require("dot"), true, queue, x, y);
}
/// Writes the sum of `conj(x(i)) * y(i)` for each column to the view `result`. Either `x` or `y` may be a single
/// vector, which is then paired with each column of the other. It sums in the type of `result` if that is wider. The
/// rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::Vectors X, detail::Vectors Y, AnyView R>
void dot(const Queue& queue, const X& x, const Y& y, const R& result) {
  HEDDLE_RECORDABLE(queue, blas::dot(queue, x, y, result));
  detail::checked_dot(detail::Require("dot"), true, queue, x, y, result);
}

/// Returns the sum of `x(i) * y(i)`, with no conjugation, for two vectors of one length. It waits for the result. The
/// rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::VectorView X, detail::VectorView Y>
auto dotu(const Queue& queue, const X& x, const Y& y) {
  return detail::checked_dot(detail::Require("dotu"), false, queue, x, y);
}
/// Writes the sum of `x(i) * y(i)`, with no conjugation, for each column to the view `result`. Either `x` or `y` may be
/// a single vector, which is then paired with each column of the other. It sums in the type of `result` if that is
/// wider. The rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::Vectors X, detail::Vectors Y, AnyView R>
void dotu(const Queue& queue, const X& x, const Y& y, const R& result) {
  HEDDLE_RECORDABLE(queue, blas::dotu(queue, x, y, result));
  detail::checked_dot(detail::Require("dotu"), false, queue, x, y, result);
}

/// Returns the Euclidean norm of the vector `x`. It is right even where the squares would overflow or underflow. It
/// waits for the result. The rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::VectorView X>
auto nrm2(const Queue& queue, const X& x) {
  using Real = detail::real_of<detail::element_of<X>>;
  Real norm{};
  detail::norms(detail::lower(queue), detail::Lowered(queue, "x", x).input(), detail::Matrix<Real>::packed(&norm, 1),
                true);
  return norm;
}
/// Writes the Euclidean norm of each column of `x` to the view `result`. It is right even where the squares would
/// overflow or underflow. The rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::Vectors X, AnyView R>
void nrm2(const Queue& queue, const X& x, const R& result) {
  HEDDLE_RECORDABLE(queue, blas::nrm2(queue, x, result));
  const detail::Lowered from(queue, "x", x);
  detail::reduce_into<detail::real_of<detail::element_of<X>>>(
      detail::Require("nrm2"), queue, from, result,
      [&](const auto& norms) { detail::norms(detail::lower(queue), from.input(), norms, false); });
}

/// Returns the sum of `|real| + |imaginary|` over the vector `x`. It waits for the result. The rules of
/// @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::VectorView X>
auto asum(const Queue& queue, const X& x) {
  detail::real_of<detail::element_of<X>> sum{};
  detail::asum(detail::lower(queue), detail::Lowered(queue, "x", x).input(), {&sum, true});
  return sum;
}
/// Writes the sum of `|real| + |imaginary|` over each column of `x` to the view `result`. The rules of
/// @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::Vectors X, AnyView R>
void asum(const Queue& queue, const X& x, const R& result) {
  HEDDLE_RECORDABLE(queue, blas::asum(queue, x, result));
  const detail::Lowered from(queue, "x", x);
  detail::reduce_into<detail::real_of<detail::element_of<X>>>(
      detail::Require("asum"), queue, from, result, [&](const auto& sums) {
        for (Index j = 0; j < from.columns; ++j)
          detail::asum(detail::lower(queue), from.input().some_columns(j, 1), {&sums(j), false});
      });
}

/// Returns the first index, from 0, at which `|real| + |imaginary|` is greatest in the vector `x`. NaN counts as
/// infinite, and an empty `x` gives -1. It waits for the result. The rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::VectorView X>
Index iamax(const Queue& queue, const X& x) {
  detail::Largest<detail::element_of<X>> largest{};
  detail::find_largest(detail::lower(queue), detail::Lowered(queue, "x", x).input(), {&largest, true});
  return x.size() == 0 ? -1 : largest.loc;
}
/// Writes to the view `result` the first index, from 0, at which `|real| + |imaginary|` is greatest in each column of
/// `x`. NaN counts as infinite. It throws if the integer type of `result` cannot hold the last index. The rules of
/// @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::Vectors X, AnyView R>
void iamax(const Queue& queue, const X& x, const R& result) {
  detail::checked_iamax(queue, x, 0, result);
}

/// Applies a plane rotation: `(x, y) = (c * x + s * y, c * y - conj(s) * x)`. The vectors have one length and one
/// element type. The cosine `c` is real. It and the sine `s` are numbers or views of rank 0. The rules of
/// @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::VectorView X, detail::VectorView Y, class Cosine, class Sine>
void rot(const Queue& queue, const X& x, const Y& y, const Cosine& c, const Sine& s) {
  HEDDLE_RECORDABLE(queue, blas::rot(queue, x, y, c, s));
  using T = detail::element_of<X>;
  static_assert(std::is_same_v<T, detail::element_of<Y>>, "rot takes two vectors of one type.");
  const detail::Require require("rot");
  const detail::Lowered first(queue, "x", x);
  const detail::Lowered second(queue, "y", y);
  require.same_shape(first, second);
  require.disjoint(second, first);
  const detail::LoweredCoefficient<detail::real_of<T>, Queue, Cosine> cosine(queue, require, "c", c, first);
  const detail::LoweredCoefficient<detail::widened<T>, Queue, Sine> sine(queue, require, "s", s, first);
  if constexpr (AnyView<Cosine>) require.disjoint(second, {"c", c});
  if constexpr (AnyView<Sine>) require.disjoint(second, {"s", s});
  detail::rotate(detail::lower(queue), detail::Rotate<T>{cosine.get(), sine.get(), first.output(), second.output()});
  first.write_back();
  second.write_back();
}

/// Makes the plane rotation that takes `(a, b)` to `(r, 0)`, and writes its cosine to `c` and its sine to `s`. All four
/// are views of rank 0. As in BLAS, `a` becomes `r`, and a real `b` becomes the number from which `c` and `s` can be
/// rebuilt. The rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, AnyView A, AnyView B, AnyView Cosine, AnyView Sine>
void rotg(const Queue& queue, const A& a, const B& b, const Cosine& c, const Sine& s) {
  HEDDLE_RECORDABLE(queue, blas::rotg(queue, a, b, c, s));
  static_assert(A::rank == 0 && B::rank == 0 && Cosine::rank == 0 && Sine::rank == 0, "rotg takes views of rank 0.");
  const detail::Lowered first(queue, "a", a);
  const detail::Lowered second(queue, "b", b);
  const detail::Lowered cosine(queue, "c", c);
  const detail::Lowered sine(queue, "s", s);
  detail::make_rotation(detail::lower(queue),
                        detail::MakeRotation<detail::element_of<A>>{first.output().data, second.output().data,
                                                                    cosine.output().data, sine.output().data});
  first.write_back();
  sine.write_back();
}

/// Applies a modified plane rotation: `(x, y) = (h11 * x + h12 * y, h21 * x + h22 * y)`. The vectors have one length
/// and one real type. `parameters` is the view of five numbers that `rotmg` wrote. The rules of @ref heddle::blas
/// apply.
template <ExecutionSpace Queue, detail::VectorView X, detail::VectorView Y, detail::VectorView Parameters>
void rotm(const Queue& queue, const X& x, const Y& y, const Parameters& parameters) {
  HEDDLE_RECORDABLE(queue, blas::rotm(queue, x, y, parameters));
  using T = detail::element_of<X>;
  static_assert(std::is_floating_point_v<T> && std::is_same_v<T, detail::element_of<Y>> &&
                    std::is_same_v<T, detail::element_of<Parameters>>,
                "rotm takes views of one real type.");
  const detail::Require require("rotm");
  const detail::Lowered first(queue, "x", x);
  const detail::Lowered second(queue, "y", y);
  const detail::Lowered five(queue, "the parameters", parameters);
  require.same_shape(first, second);
  require.length(five, 5);
  require.disjoint(second, first);
  require.disjoint(first, five);
  require.disjoint(second, five);
  detail::rotate(detail::lower(queue), detail::RotateModified<T>{five.input(), first.output(), second.output()});
  first.write_back();
  second.write_back();
}

/// Makes the modified plane rotation that zeroes the second part of `(sqrt(d1) * x1, sqrt(d2) * y1)`. Those four are
/// real views of rank 0, and it updates `d1`, `d2` and `x1`. The five elements of `parameters` get BLAS's flag, and
/// then h11, h21, h12 and h22. The rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, AnyView D1, AnyView D2, AnyView X1, AnyView Y1, detail::VectorView Parameters>
void rotmg(const Queue& queue, const D1& d1, const D2& d2, const X1& x1, const Y1& y1, const Parameters& parameters) {
  HEDDLE_RECORDABLE(queue, blas::rotmg(queue, d1, d2, x1, y1, parameters));
  using T = detail::element_of<D1>;
  static_assert(D1::rank == 0 && D2::rank == 0 && X1::rank == 0 && Y1::rank == 0 && std::is_floating_point_v<T>,
                "rotmg takes real views of rank 0, and then the five parameters.");
  const detail::Lowered first_scale(queue, "d1", d1);
  const detail::Lowered second_scale(queue, "d2", d2);
  const detail::Lowered first(queue, "x1", x1);
  const detail::Lowered second(queue, "y1", y1);
  const detail::Lowered five(queue, "the parameters", parameters);
  detail::Require("rotmg").length(five, 5);
  detail::make_rotation(detail::lower(queue),
                        detail::MakeModifiedRotation<T>{first_scale.output().data, second_scale.output().data,
                                                        first.output().data, second.input().data, five.output()});
  five.write_back();
}

HEDDLE_ON_DEFAULT_QUEUE(fill)
HEDDLE_ON_DEFAULT_QUEUE(copy)
HEDDLE_ON_DEFAULT_QUEUE(swap)
HEDDLE_ON_DEFAULT_QUEUE(axpby)
HEDDLE_ON_DEFAULT_QUEUE(axpy)
HEDDLE_ON_DEFAULT_QUEUE(scal)
HEDDLE_ON_DEFAULT_QUEUE(dot)
HEDDLE_ON_DEFAULT_QUEUE(dotu)
HEDDLE_ON_DEFAULT_QUEUE(nrm2)
HEDDLE_ON_DEFAULT_QUEUE(asum)
HEDDLE_ON_DEFAULT_QUEUE(iamax)
HEDDLE_ON_DEFAULT_QUEUE(rot)
HEDDLE_ON_DEFAULT_QUEUE(rotg)
HEDDLE_ON_DEFAULT_QUEUE(rotm)
HEDDLE_ON_DEFAULT_QUEUE(rotmg)

}  // namespace heddle::blas
