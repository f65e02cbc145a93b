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
  /// |b - a * x| / |b|, computed from the x that is returned.
  double residual;

  bool converged() const { return stop == Stop::converged; }
};

/// The preconditioner that does nothing.
struct None {};

namespace detail {

void check_options(const char* method, const Options& options);

/// y = a * x, for a sparse or dense matrix or a callable.
template <class Queue, class Operator, class Vector>
void apply(const Queue& queue, const Operator& a, const Vector& x, const Vector& y) {
  if constexpr (std::is_same_v<Operator, None>) {
    deep_copy(queue, y, x);
  } else if constexpr (sparse::AnyCsrMatrix<Operator>) {
    sparse::spmv(queue, 1, a, x, 0, y);
  } else if constexpr (blas::detail::MatrixInput<Operator>) {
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
    if (!(queue == Queue())) fence();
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
  double relative = 0;
  Index iterations = 0;

  Vector make_vector(const char* label) const { return Vector(view_alloc(queue, label), r.extent(0)); }
  void multiply(const Vector& x, const Vector& y) const { detail::apply(queue, a, x, y); }
  void precondition(const Vector& x, const Vector& y) const { detail::apply(queue, preconditioner, x, y); }

  /// Counts an iteration that left a residual of this norm, and says whether to go on.
  bool should_go_on(double norm) {
    ++iterations;
    if (options.monitor) options.monitor(iterations, norm * relative);
    return std::isfinite(norm) && norm * relative > options.tolerance && iterations < options.most_iterations;
  }
};

/// Why a run ended, if not by `should_go_on`.
enum class Trouble { none, breakdown, not_finite };

/// For a number that is about to be divided by.
template <class T>
Trouble judge_divisor(const T& value) {
  return !std::isfinite(blas::detail::magnitude(value)) ? Trouble::not_finite
         : value == T()                                 ? Trouble::breakdown
                                                        : Trouble::none;
}

/// A method's own residual drifts from the true one. So each run is followed by the true residual, which alone decides,
/// and from which the next run starts. x never takes a correction that is not finite.
template <template <class> class Method, class Queue, class Operator, class B, class X, class Preconditioner>
Report drive(const char* name, const Queue& queue, const Operator& a, const B& b, const X& x,
             const Preconditioner& preconditioner, const Options& options) {
  using T = typename X::non_const_value_type;
  check_options(name, options);
  const blas::detail::Require require(name, "solvers");
  require.same_shape({"b", b}, {"x", x});
  require.apart({"x", x}, {"b", b});
  const double b_norm = blas::nrm2(queue, b);
  if (b_norm == 0) {
    blas::fill(queue, x, T());
    queue.fence();
    return {Stop::converged, 0, 0};
  }
  const auto make = [&](const char* label) { return View<T*, Queue>(view_alloc(queue, label), x.extent(0)); };
  Cycle<Queue, T, Operator, Preconditioner> cycle{
      queue, a, preconditioner, options, make("residual"), make("correction")};
  Method<decltype(cycle)> method{cycle};
  Trouble trouble = Trouble::none;
  for (double previous = HUGE_VAL;;) {
    blas::copy(queue, x, cycle.d);
    cycle.multiply(cycle.d, cycle.r);
    blas::axpby(queue, 1, b, -1, cycle.r);
    const double norm = blas::nrm2(queue, cycle.r);
    const double residual = norm / b_norm;
    const auto stop = [&](Stop why) { return Report{why, cycle.iterations, residual}; };
    if (!std::isfinite(residual) || !std::isfinite(b_norm) || trouble == Trouble::not_finite)
      return stop(Stop::not_finite);
    if (residual <= options.tolerance) return stop(Stop::converged);
    if (cycle.iterations >= options.most_iterations) return stop(Stop::iteration_limit);
    if (trouble == Trouble::breakdown && (!method.recovers || residual >= previous)) return stop(Stop::breakdown);
    if (residual >= previous) return stop(Stop::stagnation);
    previous = residual;

    // A power of two changes no digit, and keeps the method's inner products in range.
    using Limits = std::numeric_limits<blas::detail::real_of<T>>;
    const double scale =
        std::ldexp(1.0, heddle::clamp(std::ilogb(norm), +Limits::min_exponent, Limits::max_exponent - 2));
    blas::scal(queue, 1 / scale, cycle.r);
    blas::fill(queue, cycle.d, T());
    cycle.relative = scale / b_norm;
    trouble = method.run();
    if (std::isfinite(scale * blas::nrm2(queue, cycle.d)))
      blas::axpy(queue, scale, cycle.d, x);
    else
      trouble = Trouble::not_finite;
  }
}

}  // namespace detail
}  // namespace heddle::solvers
