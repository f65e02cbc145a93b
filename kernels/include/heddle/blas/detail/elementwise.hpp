// The kernels that treat each element on its own.
#pragma once
#include <heddle/blas/detail/tuned.hpp>
#include <heddle/parallel/for.hpp>

namespace heddle::blas::detail {

/// A CPU's thread takes a piece of a column.
template <class Step>
struct PiecesOfColumns {
  static constexpr Index length = 2048;

  Step step;
  Index rows;

  void operator()(Index piece, Index column) const {
    step.plainly(piece * length, heddle::min(piece * length + length, rows), column);
  }
};

/// A CPU's thread takes the band's part of a column from each end, so that a triangle is shared evenly.
template <class Step>
struct ColumnsOfBand {
  Step step;
  Index rows;
  Index columns;

  void operator()(Index pair) const {
    for (Index column = pair; column < columns - pair; column += heddle::max<Index>(columns - 1 - 2 * pair, 1)) {
      const Index top = heddle::max<Index>(column - step.band.highest, 0);
      const Index bottom = heddle::min(column - step.band.lowest + 1, rows);
      if (step.is_plain())
        step.plainly(top, bottom, column);
      else
        for (Index row = top; row < bottom; ++row) step(row, column);
    }
  }
};

/// Calls `step(row, column)` for each element of `output`, in the order of its memory. A step may have a `band`, beyond
/// which it does nothing, and then also `plainly(top, bottom, column)`, a loop that a CPU vectorises if it `is_plain`.
template <class Queue, class Step, class T>
void for_each_element(std::string_view label, const Queue& whole_queue, const Matrix<T>& output, const Step& given) {
  const bool down = output.runs_down();
  const Step step = down ? given : given.transposed();
  const Index rows = down ? output.rows : output.columns, columns = down ? output.columns : output.rows;
  const Queue queue = detail::sized_for(whole_queue, output.size());
  using Box = MDRangePolicy<Queue, Rank<2, Iterate::Left>, IndexType<Index>>;
  if constexpr (runs_on_host<Queue> && requires { step.band; }) {
    if (!step.band.is_whole())
      return heddle::parallel_for(label, RangePolicy<Queue>(queue, 0, ceil_div(columns, 2)),
                                  ColumnsOfBand<Step>{step, rows, columns});
    if (step.is_plain())
      return heddle::parallel_for(
          label, Box(queue, {0, 0}, {heddle::detail::ceil_div(rows, PiecesOfColumns<Step>::length), columns}),
          PiecesOfColumns<Step>{step, rows});
  }
  heddle::parallel_for(label, Box(queue, {0, 0}, {rows, columns}), step);
}

/// y = alpha * x + beta * y. An operand whose coefficient is zero is not read.
template <class X, class Y = X, class T = widened<Y>>
struct Axpby {
  /// Wide enough for both, so that the result is rounded once.
  using Sum = product_of<T, X>;

  Coefficient<T> alpha;
  Matrix<const X> x;
  Coefficient<T> beta;
  Matrix<Y> y;
  Band band = {};
  bool has_real_diagonal = false;

  Axpby transposed() const {
    return {alpha.transposed(), x.transposed(),    beta.transposed(),
            y.transposed(),     band.transposed(), has_real_diagonal};
  }

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index row, Index column) const {
    if (!band.holds(row, column)) return;
    const bool is_real = has_real_diagonal && (column - row == band.lowest || column - row == band.highest);
    const T a = alpha(row, column);
    const T b = beta(row, column);
    const Sum from_y = b == T() ? Sum() : scaled(b, detail::real_part_if(is_real, y(row, column)));
    const Sum from_x = a == T() ? Sum() : scaled(a, detail::real_part_if(is_real, x.read(row, column)));
    y(row, column) = static_cast<Y>(b == T() ? from_x : a == T() ? from_y : from_y + from_x);
  }

  bool is_plain() const { return !Complex<Y> && y.has(Unit::down) && x.data != nullptr && x.has(Unit::down); }
  void plainly(Index top, Index bottom, Index column) const {
    for (Index row = top; row < bottom; ++row) {
      const T a = alpha(row, column);
      const T b = beta(row, column);
      const X from = x.template read<Unit::down>(row, column);
      Y& to = y.data[row + column * y.column_stride];
      const Y before = to;
      to = static_cast<Y>(b * (b == T() ? Y() : before) + a * (a == T() ? X() : from));
    }
  }

  /// A complex one times an infinity would be NaN.
  HEDDLE_CALLS_USER_CODE
  template <class U>
  HEDDLE_FORCEINLINE_FUNCTION static Sum scaled(const T& factor, const U& value) {
    if constexpr (Complex<T>)
      if (factor == T(1)) return static_cast<Sum>(value);
    return static_cast<Sum>(factor * value);
  }
};

/// The same over plain arrays, so that it vectorises.
template <class X, class Y, class T, bool ReadsX, bool ReadsY>
struct FlatAxpby {
  T alpha;
  const X* x;
  T beta;
  Y* y;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index i) const {
    using Step = Axpby<X, Y>;
    if constexpr (ReadsX && ReadsY)
      y[i] = static_cast<Y>(Step::scaled(beta, y[i]) + Step::scaled(alpha, x[i]));
    else
      y[i] = static_cast<Y>(ReadsX ? Step::scaled(alpha, x[i]) : Step::scaled(beta, y[i]));
  }
};

template <class Queue, class X, class Y, class T>
void axpby(const Queue& queue, const Axpby<X, Y, T>& given) {
  constexpr std::string_view label = "heddle::blas::axpby";
  const auto& [alpha, x, beta, y, band, has_real_diagonal] = given.y.runs_down() ? given : given.transposed();
  const bool reads_x = !alpha.is_number() || !(alpha.value == T());
  const bool reads_y = !beta.is_number() || !(beta.value == T());
  if (!reads_x && beta.is_number() && beta.value == T(1) && !has_real_diagonal) return;
  const bool is_flat = alpha.is_number() && beta.is_number() && band.is_whole() && y.is_packed() &&
                       (reads_x ? x.is_packed() && !x.is_conjugated : reads_y);
  if (!is_flat) return detail::for_each_element(label, queue, given.y, given);
  const RangePolicy<Queue> range(detail::sized_for(queue, y.size()), 0, y.size());
  if (!reads_x)
    return heddle::parallel_for(label, range, FlatAxpby<X, Y, T, false, true>{alpha.value, x.data, beta.value, y.data});
  if (!reads_y)
    return heddle::parallel_for(label, range, FlatAxpby<X, Y, T, true, false>{alpha.value, x.data, beta.value, y.data});
  heddle::parallel_for(label, range, FlatAxpby<X, Y, T, true, true>{alpha.value, x.data, beta.value, y.data});
}

template <class Queue, class X, class Y>
void assign(const Queue& queue, const Matrix<Y>& to, const Matrix<const X>& from, Band band = {}) {
  detail::axpby(queue, Axpby<X, Y>{{widened<Y>(1)}, from, {}, to, band});
}

template <class Queue, class Y>
void scale(const Queue& queue, const widened<Y>& beta, const Matrix<Y>& y) {
  detail::axpby(queue, Axpby<Y>{{}, {}, {beta}, y});
}

/// Each of x and y is repeated, by a stride of zero, to fill the shape of a.
template <class X, class Y, class T>
struct AddOuterProduct : OuterProduct<X, Y, T> {
  using Base = OuterProduct<X, Y, T>;
  using Base::alpha, Base::x, Base::y, Base::a, Base::band, Base::is_hermitian, Base::is_twofold;

  AddOuterProduct transposed() const {
    return {{alpha, x.transposed(), y.transposed(), a.transposed(), band.transposed(), is_hermitian, is_twofold}};
  }

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION auto term(Index i, Index j) const {
    const auto own = alpha * x.read(i, j) * y.read(i, j);
    return is_twofold ? own + detail::conjugate_if(is_hermitian, alpha * x.read(j, i) * y.read(j, i)) : own;
  }

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index row, Index column) const {
    if (!band.holds(row, column)) return;
    const T sum = a(row, column) + term(row, column);
    a(row, column) = detail::real_part_if(is_hermitian && row == column, sum);
  }

  bool is_plain() const {
    return a.has(Unit::down) && x.row_stride + x.column_stride == 1 && y.row_stride + y.column_stride == 1;
  }
  void plainly(Index top, Index bottom, Index column) const {
    T* const to = a.data + column * a.column_stride;
    if (x.row_stride == 1)
      add_to_column(to, top, bottom, column, x, y.transposed());
    else
      add_to_column(to, top, bottom, column, y, x.transposed());
    if (is_hermitian) to[column] = detail::real_part_if(true, to[column]);
  }

 private:
  /// Adds alpha * u * v(column), and its mirror image if it is twofold.
  template <class U, class V>
  void add_to_column(T* __restrict to, Index top, Index bottom, Index column, Matrix<U> u, Matrix<V> v) const {
    const auto factor = alpha * v.read(column);
    if (!is_twofold) {
      for (Index row = top; row < bottom; ++row) to[row] += u.template read<Unit::down>(row) * factor;
      return;
    }
    const auto mirror = detail::conjugate_if(is_hermitian, alpha * u.read(column));
    v = v.conjugated(is_hermitian);
    for (Index row = top; row < bottom; ++row)
      to[row] += u.template read<Unit::down>(row) * factor + v.template read<Unit::down>(row) * mirror;
  }
};

template <class Queue, class X, class Y, class T>
void add_outer_product(const Queue& queue, const OuterProduct<X, Y, T>& product) {
  if (product.alpha == widened<T>() || product.a.size() == 0 || detail::goes_to_vendor<X, Y, T>(queue, product)) return;
  AddOuterProduct<X, Y, T> step{product};
  step.x.column_stride = 0;
  step.y.row_stride = 0;
  detail::for_each_element("heddle::blas::ger", queue, step.a, step);
}

template <class X, class Y>
struct Swap {
  Matrix<X> x;
  Matrix<Y> y;

  Swap transposed() const { return {x.transposed(), y.transposed()}; }

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index row, Index column) const {
    const X held = x(row, column);
    x(row, column) = static_cast<X>(y(row, column));
    y(row, column) = static_cast<Y>(held);
  }
};

template <class Queue, class X, class Y>
void swap_elements(const Queue& queue, const Swap<X, Y>& step) {
  detail::for_each_element("heddle::blas::swap", queue, step.y, step);
}

}  // namespace heddle::blas::detail
