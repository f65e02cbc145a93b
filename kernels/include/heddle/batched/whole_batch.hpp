// The routines of `one`, called from the host on a whole batch. Each view has one more dimension, the first, which
// counts the problems. A routine that can fail writes a Status for each problem to its last argument.
#pragma once
#include <heddle/batched/batch_gemm.hpp>
#include <heddle/batched/factorisations.hpp>

namespace heddle::batched {
namespace detail {

/// What the checks need to know of a batched operand.
struct Shape : operands::Footprint {
  Index count;
  Index rows;
  Index columns;
};

[[noreturn]] void fail_shapes(const char* routine, const Shape& a, const Shape& b);

template <class Queue, class V>
struct Operand : Shape {
  static_assert(heddle::detail::reaches<Queue, typename V::memory_space>,
                "Every view of a batch must be in memory that its queue can reach.");
  static_assert(V::rank >= 1 && V::rank <= 3 && StridedMapping<typename V::mapping_type>,
                "A batch is a view with strides, indexed by problem, row and column.");
  using T = typename V::value_type;

  Batch<T> batch;

  Operand(const Queue& queue, const char* name, const V& view)
      : Shape{{name, view}, view.extents().extent(0), view.extents().extent(1), view.extents().extent(2)},
        batch{
            {view.data(), view.extent_int(1), view.extent_int(2), V::rank > 1 ? static_cast<Index>(view.stride(1)) : 0,
             V::rank > 2 ? static_cast<Index>(view.stride(2)) : 0},
            static_cast<Index>(view.stride(0))} {
    heddle::detail::require_on_device(queue, view);
  }

  Batch<const T> input() const {
    const Small<T>& m = batch.first;
    return {{m.data, m.rows, m.columns, m.row_stride, m.column_stride}, batch.stride};
  }
  const Batch<T>& output() const {
    static_assert(!std::is_const_v<T>, "A batched routine cannot write to a view of const.");
    return batch;
  }
};

template <class V>
using coefficient_of = operands::given_as<element_of<V>>;

class Require {
 public:
  explicit Require(const char* routine) : routine_(routine) {}

  void fit(const Shape& a, const Shape& b, bool holds = true) const {
    if (!holds || a.count != b.count) fail_shapes(routine_, a, b);
  }
  /// A square matrix, and a right-hand side or a vector of pivots.
  void system(const Shape& matrix, const Shape& other) const {
    fit(matrix, other, matrix.rows == matrix.columns && matrix.rows == other.rows);
  }
  /// The output shares no element with itself, or with any of the others.
  template <class... Others>
  void disjoint(const Shape& output, const Others&... others) const {
    operands::require_distinct("batched", routine_, output);
    (operands::require_disjoint("batched", routine_, output, others), ...);
  }

  template <class Queue, class Statuses, class... Others>
  Batch<Status> statuses(const Queue& queue, const Statuses& view, const Shape& matrix, const Others&... others) const {
    static_assert(Statuses::rank == 1 && std::is_same_v<typename Statuses::value_type, Status>,
                  "The last argument is a view with a Status for each problem.");
    const Operand given(queue, "statuses", view);
    fit(matrix, given);
    disjoint(given, matrix, others...);
    return given.batch;
  }

 private:
  const char* routine_;
};

#define HEDDLE_BATCHED_ROUTINE(Name, routine)                                            \
  struct Name {                                                                          \
    template <class... Arguments>                                                        \
    HEDDLE_FORCEINLINE_FUNCTION Status operator()(const Arguments&... arguments) const { \
      return one::routine(arguments...);                                                 \
    }                                                                                    \
  }

HEDDLE_BATCHED_ROUTINE(Lu, lu);
HEDDLE_BATCHED_ROUTINE(LuSolve, lu_solve);
HEDDLE_BATCHED_ROUTINE(Solve, solve);
HEDDLE_BATCHED_ROUTINE(Cholesky, cholesky);
HEDDLE_BATCHED_ROUTINE(CholeskySolve, cholesky_solve);
HEDDLE_BATCHED_ROUTINE(SolveTridiagonal, solve_tridiagonal);

#undef HEDDLE_BATCHED_ROUTINE

template <class T>
struct Trsm {
  Triangle triangle;
  Diagonal diagonal;
  T alpha;

  template <class ThreadGroup, class A, class B>
  HEDDLE_FORCEINLINE_FUNCTION Status operator()(const ThreadGroup& thread_group, const A& a, const B& b) const {
    return detail::solve_from_left(thread_group, triangle, diagonal, alpha, a, b);
  }
};

template <class Queue, class A, class B, class C>
void checked_gemm(const char* routine, const Queue& queue, const element_of<C>& alpha, const A& a, const B& b,
                  const element_of<C>& beta, const C& c) {
  HEDDLE_RECORDABLE(queue, detail::checked_gemm(routine, queue, alpha, a, b, beta, c));
  const Require require(routine);
  const Operand left(queue, "A", a);
  const Operand right(queue, B::rank == 2 ? "x" : "B", b);
  const Operand result(queue, C::rank == 2 ? "y" : "C", c);
  require.fit(left, right, left.columns == right.rows);
  require.fit(left, result, left.rows == result.rows);
  require.fit(right, result, right.columns == result.columns);
  require.disjoint(result, left, right);
  detail::batch_gemm(queue, Products<element_of<A>, element_of<B>, element_of<C>>{
                                result.count, alpha, left.input(), right.input(), beta, result.output()});
}

}  // namespace detail

/// Returns a view of the same batch with each matrix transposed. Nothing is copied.
template <AnyView V>
  requires(V::extents_type::rank == 3)
auto transposed(const V& batch) {
  using Result = View<typename V::value_type***, LayoutStride, typename V::device_type, typename V::memory_traits>;
  const Index extents[] = {batch.extents().extent(0), batch.extents().extent(2), batch.extents().extent(1)};
  const Index strides[] = {batch.mapping().stride(0), batch.mapping().stride(2), batch.mapping().stride(1)};
  return Result(batch.allocation(), batch.data(), {Extents<3>(extents), strides});
}

/// Computes `c = alpha * a * b + beta * c` for each problem. With `beta` zero, `c` is not read. The rules of
/// @ref heddle::batched apply.
template <ExecutionSpace Queue, AnyView A, AnyView B, AnyView C>
void gemm(const Queue& queue, const detail::coefficient_of<C>& alpha, const A& a, const B& b,
          const detail::coefficient_of<C>& beta, const C& c) {
  detail::checked_gemm("gemm", queue, alpha, a, b, beta, c);
}

/// Computes `y = alpha * a * x + beta * y` for each problem. With `beta` zero, `y` is not read. The rules of
/// @ref heddle::batched apply.
template <ExecutionSpace Queue, AnyView A, AnyView X, AnyView Y>
void gemv(const Queue& queue, const detail::coefficient_of<Y>& alpha, const A& a, const X& x,
          const detail::coefficient_of<Y>& beta, const Y& y) {
  detail::checked_gemm("gemv", queue, alpha, a, x, beta, y);
}

/// Computes `b = alpha * inverse(a) * b` for each problem, where the matrix is `triangle` of `a`. With `Side::right` it
/// computes `alpha * b * inverse(a)`. A zero on a stored diagonal gives `Status::singular`. The rules of
/// @ref heddle::batched apply.
template <ExecutionSpace Queue, AnyView A, AnyView B, AnyView Statuses>
void trsm(const Queue& queue, Side side, Triangle triangle, Diagonal diagonal, const detail::element_of<B>& alpha,
          const A& a, const B& b, const Statuses& statuses) {
  HEDDLE_RECORDABLE(queue, batched::trsm(queue, side, triangle, diagonal, alpha, a, b, statuses));
  const detail::Require require("trsm");
  const detail::Operand matrix(queue, "A", a);
  const detail::Operand result(queue, "B", b);
  const bool is_left = side == Side::left;
  require.fit(matrix, result, matrix.rows == matrix.columns && matrix.rows == (is_left ? result.rows : result.columns));
  require.disjoint(result, matrix);
  detail::for_each_problem(
      "heddle::batched::trsm", queue, matrix.count,
      detail::Trsm<detail::element_of<B>>{is_left ? triangle : blas::opposite(triangle), diagonal, alpha},
      require.statuses(queue, statuses, matrix, result), is_left ? matrix.input() : matrix.input().transposed(),
      is_left ? result.output() : result.output().transposed());
}

/// Replaces each square matrix of `a` by its LU factors, with row exchanges. L lies below the diagonal, and its own
/// diagonal of ones is not stored. Step k of problem p exchanged rows k and `pivots(p, k)`. The rules of
/// @ref heddle::batched apply.
template <ExecutionSpace Queue, AnyView A, AnyView Pivots, AnyView Statuses>
void lu(const Queue& queue, const A& a, const Pivots& pivots, const Statuses& statuses) {
  HEDDLE_RECORDABLE(queue, batched::lu(queue, a, pivots, statuses));
  const detail::Require require("lu");
  const detail::Operand matrix(queue, "A", a);
  const detail::Operand rows(queue, "pivots", pivots);
  require.system(matrix, rows);
  require.disjoint(matrix);
  require.disjoint(rows, matrix);
  detail::for_each_problem("heddle::batched::lu", queue, matrix.count, detail::Lu(),
                           require.statuses(queue, statuses, matrix, rows), matrix.output(), rows.output());
}

/// Solves each problem in place in `b`, from the `factors` and `pivots` that `lu` made. The rules of
/// @ref heddle::batched apply.
template <ExecutionSpace Queue, AnyView A, AnyView Pivots, AnyView B, AnyView Statuses>
void lu_solve(const Queue& queue, const A& factors, const Pivots& pivots, const B& b, const Statuses& statuses) {
  HEDDLE_RECORDABLE(queue, batched::lu_solve(queue, factors, pivots, b, statuses));
  const detail::Require require("lu_solve");
  const detail::Operand matrix(queue, "the factors", factors);
  const detail::Operand rows(queue, "pivots", pivots);
  const detail::Operand result(queue, "B", b);
  require.system(matrix, rows);
  require.system(matrix, result);
  require.disjoint(result, matrix, rows);
  detail::for_each_problem("heddle::batched::lu_solve", queue, matrix.count, detail::LuSolve(),
                           require.statuses(queue, statuses, matrix, rows, result), matrix.input(), rows.input(),
                           result.output());
}

/// Computes `b = inverse(a) * b` for each problem, by elimination with row exchanges. It overwrites `a`. The rules of
/// @ref heddle::batched apply.
///
/// ```cpp
/// const heddle::View<double***, heddle::LayoutRight> a("a", cells, 8, 8);
/// const heddle::View<double**, heddle::LayoutRight> b("b", cells, 8);
/// const heddle::View<batched::Status*> statuses("statuses", cells);
/// heddle::parallel_for(b, HEDDLE_LAMBDA(int cell, int i) { a(cell, i, i) = b(cell, i) = 2; });
/// batched::solve(a, b, statuses);  // b now holds the solutions
/// ```
template <ExecutionSpace Queue, AnyView A, AnyView B, AnyView Statuses>
void solve(const Queue& queue, const A& a, const B& b, const Statuses& statuses) {
  HEDDLE_RECORDABLE(queue, batched::solve(queue, a, b, statuses));
  const detail::Require require("solve");
  const detail::Operand matrix(queue, "A", a);
  const detail::Operand result(queue, "B", b);
  require.system(matrix, result);
  require.disjoint(result, matrix);
  require.disjoint(matrix);
  detail::for_each_problem("heddle::batched::solve", queue, matrix.count, detail::Solve(),
                           require.statuses(queue, statuses, matrix, result), matrix.output(), result.output());
}

/// Replaces the lower triangle of each Hermitian matrix of `a` by L, where the matrix is `L * L^H`. The rest is left as
/// it was. The rules of @ref heddle::batched apply.
template <ExecutionSpace Queue, AnyView A, AnyView Statuses>
void cholesky(const Queue& queue, const A& a, const Statuses& statuses) {
  HEDDLE_RECORDABLE(queue, batched::cholesky(queue, a, statuses));
  const detail::Require require("cholesky");
  const detail::Operand matrix(queue, "A", a);
  require.system(matrix, matrix);
  require.disjoint(matrix);
  detail::for_each_problem("heddle::batched::cholesky", queue, matrix.count, detail::Cholesky(),
                           require.statuses(queue, statuses, matrix), matrix.output());
}

/// Solves each problem in place in `b`, from the `factor` that `cholesky` made. The rules of @ref heddle::batched
/// apply.
template <ExecutionSpace Queue, AnyView A, AnyView B, AnyView Statuses>
void cholesky_solve(const Queue& queue, const A& factor, const B& b, const Statuses& statuses) {
  HEDDLE_RECORDABLE(queue, batched::cholesky_solve(queue, factor, b, statuses));
  const detail::Require require("cholesky_solve");
  const detail::Operand matrix(queue, "the factor", factor);
  const detail::Operand result(queue, "B", b);
  require.system(matrix, result);
  require.disjoint(result, matrix);
  detail::for_each_problem("heddle::batched::cholesky_solve", queue, matrix.count, detail::CholeskySolve(),
                           require.statuses(queue, statuses, matrix, result), matrix.input(), result.output());
}

/// Solves each tridiagonal system in place in `b`, with row exchanges. `middle` holds the main diagonals. `lower` and
/// `upper` hold those beside them, which are one element shorter. All three are overwritten. The rules of
/// @ref heddle::batched apply.
template <ExecutionSpace Queue, AnyView Lower, AnyView Middle, AnyView Upper, AnyView B, AnyView Statuses>
void solve_tridiagonal(const Queue& queue, const Lower& lower, const Middle& middle, const Upper& upper, const B& b,
                       const Statuses& statuses) {
  HEDDLE_RECORDABLE(queue, batched::solve_tridiagonal(queue, lower, middle, upper, b, statuses));
  const detail::Require require("solve_tridiagonal");
  const detail::Operand below(queue, "lower", lower);
  const detail::Operand diagonal(queue, "middle", middle);
  const detail::Operand above(queue, "upper", upper);
  const detail::Operand result(queue, "B", b);
  require.fit(diagonal, below, below.rows == heddle::max<Index>(diagonal.rows - 1, 0));
  require.fit(below, above, below.rows == above.rows);
  require.fit(diagonal, result, diagonal.rows == result.rows);
  require.disjoint(below);
  require.disjoint(diagonal, below);
  require.disjoint(above, below, diagonal);
  require.disjoint(result, below, diagonal, above);
  detail::for_each_problem<true>("heddle::batched::solve_tridiagonal", queue, diagonal.count,
                                 detail::SolveTridiagonal(),
                                 require.statuses(queue, statuses, diagonal, below, above, result), below.output(),
                                 diagonal.output(), above.output(), result.output());
}

HEDDLE_ON_DEFAULT_QUEUE(gemm)
HEDDLE_ON_DEFAULT_QUEUE(gemv)
HEDDLE_ON_DEFAULT_QUEUE(trsm)
HEDDLE_ON_DEFAULT_QUEUE(lu)
HEDDLE_ON_DEFAULT_QUEUE(lu_solve)
HEDDLE_ON_DEFAULT_QUEUE(solve)
HEDDLE_ON_DEFAULT_QUEUE(cholesky)
HEDDLE_ON_DEFAULT_QUEUE(cholesky_solve)
HEDDLE_ON_DEFAULT_QUEUE(solve_tridiagonal)

}  // namespace heddle::batched
