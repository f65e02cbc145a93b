// What the Krylov methods share: their options and report, and the loop that judges them by the true residual.
#pragma once
#include <heddle/sparse.hpp>

#include <functional>

namespace heddle::solvers {

struct Options {
  /// The goal for |b - a * x| / |b|.
  double tolerance = 1e-8;
  Index most_iterations = 10000;
  /// GMRES's basis holds this many vectors.
  int restart = 30;
  /// Called after each iteration with its number and an estimate of the relative residual.
  std::function<void(Index, double)> monitor = {};
};

enum class Stop {
  converged,
  iteration_limit,
  /// The method would divide by zero, or CG found that the problem is not definite.
  breakdown,
  /// Starting afresh brought no gain, as when the tolerance is beyond the precision.
  stagnation,
  not_finite
};

const char* name_of(Stop stop);

struct [[nodiscard]] Report {
  Stop stop;
  Index iterations;
  /// |b - a * x| / |b|, computed from the x that is returned. It is never above the guess's.
  double residual;

  bool converged() const { return stop == Stop::converged; }
};

/// The preconditioner that does nothing.
struct None {};

namespace detail {

void check_options(const char* method, const Options& options);
void check_order(const char* method, const char* role, Index rows, Index columns, Index length);

/// Wide enough for the norm of any vector, and for the ratio of two.
using Norm = long double;

/// Zero if the norm is, whatever b is.
double relative_residual(Norm norm, Norm b_norm);

/// A matrix must fit x, and share no memory with it. Nothing is known of a callable.
template <class Operator, class X>
void check_operator(const char* method, [[maybe_unused]] const char* role, [[maybe_unused]] const Operator& a,
                    const X& x) {
  const auto length = static_cast<Index>(x.extent(0));
  if constexpr (sparse::AnyCsrMatrix<Operator>) {
    detail::check_order(method, role, a.rows(), a.columns(), length);
    operands::require_apart_from_sparse("solvers", method, {"x", x}, a);
  } else if constexpr (operands::MatrixView<Operator>) {
    detail::check_order(method, role, a.extents().extent(0), a.extents().extent(1), length);
    operands::Require(method, "solvers").apart({"x", x}, {role, a});
  } else if constexpr (operands::MatrixInput<Operator>) {
    detail::check_operator(method, role, a.view, x);
  }
}

/// The norm of finite elements may overflow their type. It is then taken of a smaller copy in `spare`.
template <class Queue, class V, class Vector>
Norm norm_of(const Queue& queue, const V& v, const Vector& spare) {
  const Norm norm = blas::nrm2(queue, v);
  if (std::isfinite(norm)) return norm;
  blas::axpby(queue, 0x1p-32, v, 0, spare);
  return 0x1p32L * blas::nrm2(queue, spare);
}

/// y = a * x, for a sparse or dense matrix or a callable.
template <class Queue, class Operator, class Vector>
void apply(const Queue& queue, const Operator& a, const Vector& x, const Vector& y) {
  if constexpr (std::is_same_v<Operator, None>) {
    heddle::deep_copy(queue, y, x);
  } else if constexpr (sparse::AnyCsrMatrix<Operator>) {
    sparse::spmv(queue, 1, a, x, 0, y);
  } else if constexpr (operands::MatrixInput<Operator>) {
    blas::gemv(queue, 1, a, x, 0, y);
  } else if constexpr (std::is_invocable_v<const Operator&, const Queue&, const Vector&, const Vector&>) {
    a(queue, x, y);
  } else {
    static_assert(
        std::is_invocable_v<const Operator&, const Vector&, const Vector&>,
        "An operator is a CsrMatrix, a view of rank 2, or a callable that takes (x, y) or (queue, x, y) and sets y.");
    // It launches on a queue of its own choosing.
    if (!(queue == Queue())) queue.fence();
    a(x, y);
    if (!(queue == Queue())) heddle::fence();
  }
}

/// One run of a method, from zero, on a * d = r.
template <class Queue, class T, class Operator, class Preconditioner>
struct Cycle {
  using Scalar = T;
  using Vector = View<T*, Queue>;

  const Queue& queue;
  const Operator& a;
  const Preconditioner& preconditioner;
  const Options& options;
  Vector r;
  Vector d;
  /// Turns a norm of r into a relative residual.
  Norm relative = 0;
  Index iterations = 0;

  Vector make_vector(const char* label) const { return Vector(heddle::view_alloc(queue, label), r.extent(0)); }
  void multiply(const Vector& x, const Vector& y) const { detail::apply(queue, a, x, y); }
  void precondition(const Vector& x, const Vector& y) const { detail::apply(queue, preconditioner, x, y); }

  /// Counts an iteration that left a residual of this norm, and says whether to go on.
  bool should_go_on(Norm norm) {
    ++iterations;
    if (options.monitor) options.monitor(iterations, static_cast<double>(norm * relative));
    return std::isfinite(norm) && norm * relative > options.tolerance && iterations < options.most_iterations;
  }
};

/// Why a run ended, if not by `should_go_on`.
enum class Trouble { none, breakdown, not_finite };

/// For a number that is about to be divided by.
template <class T>
Trouble judge_divisor(const T& value) {
  return !std::isfinite(operands::magnitude(value)) ? Trouble::not_finite
         : value == T()                             ? Trouble::breakdown
                                                    : Trouble::none;
}

/// A method's own residual drifts from the true one. So each run is followed by the true residual, which alone decides,
/// and from which the next run starts. x takes a correction only if that lowers it.
template <template <class> class Method, class Queue, class Operator, class B, class X, class Preconditioner>
Report drive(const char* name, const Queue& queue, const Operator& a, const B& b, const X& x,
             const Preconditioner& preconditioner, const Options& options) {
  using T = typename X::non_const_value_type;
  static_assert(!std::is_integral_v<T>, "A solver needs an x of floating-point or complex elements.");
  detail::check_options(name, options);
  const operands::Require require(name, "solvers");
  require.same_shape({"b", b}, {"x", x});
  require.apart({"x", x}, {"b", b});
  operands::require_distinct_elements({"x", x});
  heddle::detail::require_on_device(queue, b, x);
  detail::check_operator(name, "A", a, x);
  detail::check_operator(name, "the preconditioner", preconditioner, x);
  const auto make = [&](const char* label) { return View<T*, Queue>(heddle::view_alloc(queue, label), x.extent(0)); };
  Cycle<Queue, T, Operator, Preconditioner> cycle{
      queue, a, preconditioner, options, make("residual"), make("correction")};
  Method<decltype(cycle)> method{cycle};
  // Leaves the residual of the candidate in d in r, and returns its norm.
  const auto try_candidate = [&]() -> Norm {
    cycle.multiply(cycle.d, cycle.r);
    blas::axpby(queue, 1, b, -1, cycle.r);
    const Norm norm = blas::nrm2(queue, cycle.r);
    return std::isfinite(norm) ? norm : detail::norm_of(queue, cycle.r, make("smaller residual"));
  };

  const Norm b_norm = detail::norm_of(queue, b, cycle.r);
  if (b_norm == 0) blas::fill(queue, x, T());
  blas::copy(queue, x, cycle.d);
  Norm norm = try_candidate();
  const auto stop = [&](Stop why) {
    queue.fence();
    return Report{why, cycle.iterations, detail::relative_residual(norm, b_norm)};
  };
  if (!std::isfinite(norm) || !std::isfinite(b_norm)) return stop(Stop::not_finite);
  Trouble trouble = Trouble::none;
  for (bool has_gained = true;;) {
    if (detail::relative_residual(norm, b_norm) <= options.tolerance) return stop(Stop::converged);
    if (trouble == Trouble::not_finite) return stop(Stop::not_finite);
    if (cycle.iterations >= options.most_iterations) return stop(Stop::iteration_limit);
    if (trouble == Trouble::breakdown && !(method.recovers && has_gained)) return stop(Stop::breakdown);
    if (!has_gained) return stop(Stop::stagnation);

    // A power of two changes no digit, and keeps the method's inner products in range.
    using Real = operands::real_of<T>;
    using Limits = std::numeric_limits<Real>;
    const Real scale =
        std::ldexp(Real(1), heddle::clamp(std::ilogb(norm), +Limits::min_exponent, Limits::max_exponent - 2));
    blas::scal(queue, 1 / scale, cycle.r);
    blas::fill(queue, cycle.d, T());
    cycle.relative = scale / b_norm;
    trouble = method.run();

    blas::axpby(queue, 1, x, scale, cycle.d);
    // An element that A never reads would not show in the residual.
    const Norm reached = std::isfinite(detail::norm_of(queue, cycle.d, cycle.r)) ? try_candidate() : NAN;
    if (!std::isfinite(reached)) trouble = Trouble::not_finite;
    has_gained = reached < norm;
    if (has_gained) {
      norm = reached;
      blas::copy(queue, cycle.d, x);
    }
  }
}

}  // namespace detail
}  // namespace heddle::solvers
