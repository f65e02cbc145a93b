// The loop that every Krylov method runs in, which judges it by the true residual.
#pragma once
#include <heddle/solvers/operators.hpp>

namespace heddle::solvers::detail {

void check_options(const char* method, const Options& options);

/// Zero if the norm is, whatever b is.
double relative_residual(Norm norm, Norm b_norm);

/// Runs `check`. If it throws on any process, then so do all, as the others would wait for that one for ever.
void check_together(const char* method, const std::function<void(std::span<Norm>)>& add_up,
                    const std::function<void()>& check);

/// The norm of finite elements may overflow their type. It is then taken of a smaller copy in `spare`.
template <class Queue, class V, class Vector>
Norm norm_of(const Queue& queue, const V& v, const Vector& spare) {
  const Norm norm = blas::nrm2(queue, v);
  if (std::isfinite(norm)) return norm;
  blas::axpby(queue, 0x1p-32, v, 0, spare);
  return 0x1p32L * blas::nrm2(queue, spare);
}

/// A method's own residual drifts from the true one. So each run is followed by the true residual, which alone decides,
/// and from which the next run starts. x takes a correction only if that lowers it.
template <template <class, class> class Method, class Queue, class Operator, class B, class X, class Preconditioner>
Report drive(const char* name, const Queue& queue, const Operator& a, const B& b, const X& x,
             const Preconditioner& preconditioner, const Options& options) {
  using T = typename X::non_const_value_type;
  static_assert(!std::is_integral_v<T>, "A solver needs an x of floating-point or complex elements.");
  Cycle<Queue, T> cycle(queue, options, static_cast<Index>(x.extent(0)));
  if constexpr (Distributed<Operator>) cycle.add_up = [&](std::span<Norm> numbers) { a.sum_over_processes(numbers); };
  detail::check_together(name, cycle.add_up, [&] {
    detail::check_options(name, options);
    const operands::Require require(name, "solvers");
    require.same_shape({"b", b}, {"x", x});
    require.disjoint({"x", x}, {"b", b});
    operands::require_distinct_elements({"x", x});
    heddle::detail::require_on_device(queue, b, x);
    detail::check_operator(name, "A", a, x);
    detail::check_operator(name, "the preconditioner", preconditioner, x);
    detail::set_operators(cycle, a, preconditioner);
  });
  Method<Queue, T> method{cycle};
  // Leaves the residual of the candidate in d in r, and returns its norm.
  const auto try_candidate = [&]() -> Norm {
    cycle.multiply(cycle.d, cycle.r);
    blas::axpby(queue, 1, b, -1, cycle.r);
    const Norm norm = blas::nrm2(queue, cycle.r);
    return cycle.norm_over_processes(
        std::isfinite(norm) ? norm : detail::norm_of(queue, cycle.r, cycle.make_vector("smaller residual")));
  };

  const Norm b_norm = cycle.norm_over_processes(detail::norm_of(queue, b, cycle.r));
  if (b_norm == 0) blas::fill(queue, x, T());
  blas::copy(queue, x, cycle.d);
  Norm norm = try_candidate();
  const auto stop = [&](Stop why) {
    queue.fence();
    return Report{why, cycle.iterations, detail::relative_residual(norm, b_norm)};
  };
  if (!std::isfinite(norm) || !std::isfinite(b_norm)) return stop(Stop::not_finite);
  Failure failure = Failure::none;
  for (bool has_gained = true;;) {
    if (detail::relative_residual(norm, b_norm) <= options.tolerance) return stop(Stop::converged);
    if (failure == Failure::not_finite) return stop(Stop::not_finite);
    if (cycle.iterations >= options.most_iterations) return stop(Stop::iteration_limit);
    if (failure == Failure::breakdown && !(method.recovers && has_gained)) return stop(Stop::breakdown);
    if (!has_gained) return stop(Stop::stagnation);

    // A power of two changes no digit, and keeps the method's inner products in range.
    using Real = operands::real_of<T>;
    using Limits = std::numeric_limits<Real>;
    const Real scale =
        std::ldexp(Real(1), heddle::clamp(std::ilogb(norm), +Limits::min_exponent, Limits::max_exponent - 2));
    blas::scal(queue, 1 / scale, cycle.r);
    blas::fill(queue, cycle.d, T());
    cycle.relative = scale / b_norm;
    failure = method.run();

    blas::axpby(queue, 1, x, scale, cycle.d);
    // An element that A never reads would not show in the residual.
    const Norm reached =
        std::isfinite(cycle.norm_over_processes(detail::norm_of(queue, cycle.d, cycle.r))) ? try_candidate() : NAN;
    if (!std::isfinite(reached)) failure = Failure::not_finite;
    has_gained = reached < norm;
    if (has_gained) {
      norm = reached;
      blas::copy(queue, cycle.d, x);
    }
  }
}

}  // namespace heddle::solvers::detail
