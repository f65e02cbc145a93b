// Chebyshev's iteration, as a preconditioner and as multigrid's smoother.
#pragma once
#include <heddle/solvers/preconditioner.hpp>

namespace heddle::solvers {
namespace detail {

/// One over the root of each diagonal element's size, with its sign, or zero where it has none.
template <class Queue, class R, class Real = operands::real_of<typename R::value_type>>
View<Real*, Queue> inverse_roots_of_diagonal(const Queue& queue, const R& a) {
  const View<Real*, Queue> result = sparse::lowered::uninitialised<Real>(queue, "roots of the diagonal", a.count);
  Real* const inverse_roots = result.data();
  heddle::parallel_for(
      "heddle::solvers::diagonal", sparse::lowered::range_of_rows(queue, a), HEDDLE_LAMBDA(Index row) {
        Real diagonal = 0;
        for (Index k = a.begin(row); k < a.end(row); ++k)
          diagonal += a.column(k) == row ? operands::real_part(a.values[k]) : 0;
        inverse_roots[row] = diagonal == 0 ? 0 : heddle::copysign(1 / heddle::sqrt(abs(diagonal)), diagonal);
      });
  return result;
}

/// Weights that bring every eigenvalue of a definite matrix into (0, 1], by Gershgorin's theorem for the matrix with
/// its diagonal scaled to one. So no eigenvalue has to be estimated, and none can be missed.
template <class Queue, class R, class Real>
void weigh_rows(const Queue& queue, const R& a, const Real* inverse_roots, Real* weights) {
  heddle::parallel_for(
      "heddle::solvers::diagonal", sparse::lowered::range_of_rows(queue, a), HEDDLE_LAMBDA(Index row) {
        Real sum = 0;
        for (Index k = a.begin(row); k < a.end(row); ++k) sum += abs(a.values[k]) * abs(inverse_roots[a.column(k)]);
        weights[row] = sum == 0 ? 0 : inverse_roots[row] / sum;
      });
}

template <class Queue, class Real>
Index first_without_weight(const Queue& queue, const Real* weights, Index rows) {
  Index first = 0;
  heddle::parallel_reduce(
      "heddle::solvers::diagonal", sparse::lowered::range_for(queue, rows),
      HEDDLE_LAMBDA(Index row, Index & bad) {
        if (weights[row] == 0 || !operands::is_finite(weights[row])) bad = heddle::min(bad, row);
      },
      Min<Index>(first));
  return first;
}

[[noreturn]] void fail_not_finite(const char* name, const char* what, Index row);

template <class Queue, class R>
[[noreturn]] void fail_row(const char* name, const Queue& queue, const R& a, Index row) {
  const Workspace<Queue, typename R::value_type> inverses(queue, a.count);
  sparse::lowered::invert_diagonal(name, queue, a, inverses.data());
  detail::fail_not_finite(name, "the matrix", row);
}

/// next = x + momentum * (x - next) + step * weight * (b - a * x), where next holds the iterate before x.
template <class T, class Real = operands::real_of<T>>
struct ChebyshevStep {
  const T *b, *x;
  T* next;
  const Real* weights;
  Real step, momentum;
  bool reads_next;

  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index row, const T& product) const {
    next[row] =
        x[row] + momentum * (reads_next ? x[row] - next[row] : x[row]) + step * weights[row] * (b[row] - product);
  }
  /// From an x of zero.
  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index row) const { next[row] = step * weights[row] * b[row]; }
};

template <class T, class Space, class Offset, class Column>
class ChebyshevIteration {
 public:
  using Real = operands::real_of<T>;

  RowProducts<T, Space, Offset, Column> a;
  View<Real*, Space> inverse_roots;
  View<Real*, Space> weights;

  ChebyshevIteration() = default;
  template <class M>
  ChebyshevIteration(const Space& queue, const M& matrix, const View<Real*, Space>& roots)
      : a(queue, matrix),
        inverse_roots(roots),
        weights(sparse::lowered::uninitialised<Real>(queue, "weights of the rows", matrix.rows())) {
    detail::weigh_rows(queue, a.rows(), inverse_roots.data(), weights.data());
  }
  template <class M>
  ChebyshevIteration(const Space& queue, const M& matrix)
      : ChebyshevIteration(queue, matrix, detail::inverse_roots_of_diagonal(queue, sparse::lowered::rows_of(matrix))) {}

  /// Throws if a value is not finite, or an element of the diagonal is missing or zero.
  void require_valid(const char* name, const Space& queue) const {
    if (const Index row = detail::first_without_weight(queue, weights.data(), a.rows().count); row < a.rows().count)
      detail::fail_row(name, queue, a.rows(), row);
  }

  /// Takes `degree` steps on a * x = b, which damp the eigenvalues from `lowest` to one. If it starts `from_zero`, x is
  /// not read.
  void run(const Space& queue, const T* b, T* x, T* spare, bool from_zero, int degree, double lowest) const {
    constexpr std::string_view label = "heddle::solvers::Chebyshev";
    const Index rows = a.matrix().rows();
    const double centre = (1 + lowest) / 2, radius = (1 - lowest) / 2;
    if (degree % 2 != 0 && !from_zero) queue.copy(spare, x, rows * sizeof(T));
    if (degree % 2 != 0) std::swap(x, spare);
    double ratio = radius / centre;
    for (int k = 0; k < degree; ++k, std::swap(x, spare)) {
      const double previous = k == 0 ? 0 : std::exchange(ratio, 1 / (2 * centre / radius - ratio));
      const ChebyshevStep<T> step{b,
                                  x,
                                  spare,
                                  weights.data(),
                                  static_cast<Real>(k == 0 ? 1 / centre : 2 * ratio / radius),
                                  static_cast<Real>(ratio * previous),
                                  k > (from_zero ? 1 : 0)};
      if (k == 0 && from_zero)
        heddle::parallel_for(label, sparse::lowered::range_for(queue, rows), step);
      else
        a.multiply(label, queue, x, step);
    }
  }
};

}  // namespace detail

/// A polynomial preconditioner for a Hermitian, definite matrix. It needs only products, so it suits a GPU.
template <class T, class Space = DefaultExecutionSpace, class Offset = int, class Column = int>
class Chebyshev : public detail::Preconditioner<Chebyshev<T, Space, Offset, Column>, T, Space> {
 public:
  /// Shares a's arrays. Applying it takes `degree` - 1 products. Waits, and throws if an element of the diagonal is
  /// missing, zero or not finite.
  template <sparse::AnyCsrMatrix M>
  explicit Chebyshev(const M& a, int degree = 4)
      : Chebyshev::Preconditioner("solvers::Chebyshev", a), iteration_(this->queue_, a), degree_(degree) {
    if (degree < 1) heddle::detail::fail("solvers::Chebyshev: the degree is %d, and must be at least 1.", degree);
    iteration_.require_valid(this->name_, this->queue_);
  }

  Index impl_workspace_size() const { return this->rows_; }
  void impl_apply(const Space& queue, const T* x, T* y, T* workspace) const {
    iteration_.run(queue, x, y, workspace, true, degree_, 0.5 / degree_ / degree_);
  }

 private:
  detail::ChebyshevIteration<T, Space, Offset, Column> iteration_;
  int degree_;
};

/// @cond
template <class M, class... Options>
Chebyshev(const M&, Options...)->HEDDLE_TYPES_OF_MATRIX(Chebyshev, M);
/// @endcond

}  // namespace heddle::solvers
