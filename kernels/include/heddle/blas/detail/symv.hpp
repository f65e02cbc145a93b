// A symmetric matrix times a vector on a CPU, in one pass: each stored element serves its row and its column.
#pragma once
#include <heddle/blas/detail/row_sums.hpp>

namespace heddle::blas::detail {

/// A task takes every so-manyth group of columns, and adds into a vector of its own. The columns and x are contiguous.
template <class A, class X, class T>
struct SymmetricColumns {
  static constexpr int group = 4, lanes = 64 / heddle::clamp<int>(sizeof(T), 4, 32);

  Matrix<const A> a;
  Matrix<const X> x;
  Triangle triangle;
  bool is_hermitian;
  Matrix<T> sums;  // A column for each task.

  void operator()(Index task) const {
    T* const y = &sums(0, task);
    for (Index row = 0; row < a.rows; ++row) y[row] = T();
    const bool is_lower = triangle == Triangle::lower;
    for (Index left = task * group; left < a.rows; left += sums.columns * group) {
      const Index right = heddle::min(left + group, a.rows);
      // The rows beside the diagonal's block that fill whole vectors.
      const Index height = right - left < group ? 0 : (is_lower ? a.rows - right : left) / lanes * lanes;
      add_block(y, is_lower ? a.rows - height : 0, height, left);
      for (Index j = left; j < right; ++j) {
        T sum = detail::times<T>(detail::real_part_if(is_hermitian, a.read(j, j)), x.read(j));
        for (Index i = is_lower ? j + 1 : height; i < (is_lower ? a.rows - height : j); ++i)
          add(y[i], sum, i, j, x.read(j));
        y[j] += sum;
      }
    }
  }

 private:
  [[gnu::always_inline]] void add(T& of_row, T& of_column, Index i, Index j, const X& x_j) const {
    const A element = a.template read<Unit::down>(i, j);
    of_row += detail::times<T>(element, x_j);
    of_column += detail::times<T>(detail::conjugate_if(is_hermitian, element), x.template read<Unit::down>(i));
  }

  void add_block(T* __restrict y, Index top, Index height, Index left) const {
    if (height == 0) return;
    const X factors[group] = {x.read(left), x.read(left + 1), x.read(left + 2), x.read(left + 3)};
    T dots[group][lanes] = {};
    for (Index row = top; row < top + height; row += lanes) {
      for (int lane = 0; lane < lanes; ++lane) {
        T sum = y[row + lane];
        add(sum, dots[0][lane], row + lane, left, factors[0]);
        add(sum, dots[1][lane], row + lane, left + 1, factors[1]);
        add(sum, dots[2][lane], row + lane, left + 2, factors[2]);
        add(sum, dots[3][lane], row + lane, left + 3, factors[3]);
        y[row + lane] = sum;
      }
    }
    for (int k = 0; k < group; ++k) {
      heddle::detail::halve<lanes / 2>(heddle::detail::Plus<T>(), dots[k]);
      y[left + k] += dots[k][0];
    }
  }
};

/// Returns false, having done nothing, unless the matrix is dense and the operands are contiguous.
template <class Queue, class A, class X, class T>
bool try_symv_in_one_pass(const Queue& queue, const SymmetricProduct<A, X, T>& p) {
  const bool runs_down = p.a.has(Unit::down);
  if (p.reach != Band::far || !p.b.has(Unit::down) || !(runs_down || p.a.has(Unit::along))) return false;
  constexpr std::string_view label = "heddle::blas::symv";
  const Index order = p.a.rows, tasks = order < 256 ? 1 : heddle::min<Index>(order / 128, 32) * 2;
  const Workspace<Queue, T> storage(queue, order * tasks);
  const auto sums = Matrix<T>::packed(storage.data(), order, tasks);
  heddle::parallel_for(
      label, RangePolicy<Queue>(queue, 0, tasks),
      SymmetricColumns<A, X, T>{runs_down ? p.a : p.a.transposed().conjugated(p.is_hermitian), p.b,
                                runs_down ? p.triangle : blas::opposite(p.triangle), p.is_hermitian, sums});
  detail::sum_rows(label, queue, Elements<T>{sums.input()}, order, tasks, SumsInto<T>{p.c, p.alpha, p.beta});
  return true;
}

}  // namespace heddle::blas::detail
