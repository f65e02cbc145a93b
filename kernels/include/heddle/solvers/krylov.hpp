// Each method improves the guess in x. The operator, and a preconditioner, which applies an approximate inverse, are
// each a CsrMatrix, a view of rank 2, or a callable that takes (x, y) or (queue, x, y) and sets y.
#pragma once
#include <heddle/solvers/driver.hpp>

#include <vector>

namespace heddle::solvers {
namespace detail {

template <class C>
struct Cg {
  static constexpr bool recovers = false;

  C& cycle;
  typename C::Vector p = cycle.make_vector("direction");
  typename C::Vector w = cycle.make_vector("work");

  Trouble run() {
    const auto& queue = cycle.queue;
    using Real = operands::real_of<typename C::Scalar>;
    Real rho = 0;
    Real curvature = 0;
    // In a definite problem neither ever changes sign.
    const auto renew = [](Real& held, Real value) {
      const bool turns = held != 0 && (held < 0) != (value < 0);
      held = value;
      return turns && std::isfinite(value) ? Trouble::breakdown : detail::judge_divisor(value);
    };
    do {
      cycle.precondition(cycle.r, w);
      const Real previous = rho;
      if (const Trouble trouble = renew(rho, operands::real_part(blas::dot(queue, cycle.r, w)));
          trouble != Trouble::none)
        return trouble;
      blas::axpby(queue, 1, w, previous == 0 ? 0 : rho / previous, p);
      cycle.multiply(p, w);
      if (const Trouble trouble = renew(curvature, operands::real_part(blas::dot(queue, p, w)));
          trouble != Trouble::none)
        return trouble;
      blas::axpy(queue, rho / curvature, p, cycle.d);
      blas::axpy(queue, -rho / curvature, w, cycle.r);
    } while (cycle.should_go_on(blas::nrm2(queue, cycle.r)));
    return Trouble::none;
  }
};

template <class C>
struct Bicgstab {
  /// A new shadow residual usually gets past a breakdown.
  static constexpr bool recovers = true;

  C& cycle;
  typename C::Vector shadow = cycle.make_vector("shadow");
  typename C::Vector p = cycle.make_vector("direction");
  typename C::Vector v = cycle.make_vector("image of direction");
  typename C::Vector z = cycle.make_vector("preconditioned");
  typename C::Vector t = cycle.make_vector("image of residual");

  Trouble run() {
    using T = typename C::Scalar;
    const auto& queue = cycle.queue;
    const auto& r = cycle.r;
    blas::copy(queue, r, shadow);
    blas::copy(queue, r, p);
    for (T rho = blas::dot(queue, shadow, r);;) {
      cycle.precondition(p, z);
      cycle.multiply(z, v);
      const T projection = blas::dot(queue, shadow, v);
      if (detail::judge_divisor(projection) != Trouble::none) return detail::judge_divisor(projection);
      const T alpha = rho / projection;
      blas::axpy(queue, alpha, z, cycle.d);
      blas::axpy(queue, -alpha, v, r);

      cycle.precondition(r, z);
      cycle.multiply(z, t);
      const auto t_norm = blas::nrm2(queue, t);
      const T omega = t_norm == 0 ? T() : blas::dot(queue, t, r) / t_norm / t_norm;
      blas::axpy(queue, omega, z, cycle.d);
      blas::axpy(queue, -omega, t, r);
      if (!cycle.should_go_on(blas::nrm2(queue, r))) return Trouble::none;

      const T previous = std::exchange(rho, blas::dot(queue, shadow, r));
      for (const T& divisor : {omega, rho})
        if (detail::judge_divisor(divisor) != Trouble::none) return detail::judge_divisor(divisor);
      blas::axpy(queue, -omega, v, p);
      blas::axpby(queue, 1, r, rho / previous * (alpha / omega), p);
    }
  }
};

/// Preconditioned on the right, so that what it minimises is the true residual.
template <class C>
struct Gmres {
  using T = operands::canonical<typename C::Scalar>;
  using Queue = typename C::Vector::execution_space;
  static constexpr bool recovers = true;

  C& cycle;
  Index most =
      heddle::min<Index>({cycle.options.restart, cycle.options.most_iterations, static_cast<Index>(cycle.r.size())});
  View<typename C::Scalar**, LayoutLeft, Queue> basis{heddle::view_alloc(cycle.queue, "basis"), cycle.r.extent(0),
                                                      most};
  typename C::Vector w = cycle.make_vector("work");
  typename C::Vector z = cycle.make_vector("preconditioned");
  View<T*, Queue> weights{heddle::view_alloc(cycle.queue, "weights"), most};
  View<T*, HostSpace> host_weights{"weights", most};
  /// The Hessenberg matrix, rotated to a triangle.
  View<T**, LayoutLeft, HostSpace> triangle{"triangle", most, most};

  Trouble run() {
    const auto& queue = cycle.queue;
    std::vector<blas::Rotation<T>> rotations;
    auto length = blas::nrm2(queue, cycle.r);
    std::vector<T> goal{T(length)};
    blas::copy(queue, cycle.r, w);
    Trouble trouble = Trouble::none;
    Index size = 0;
    for (bool goes_on = true; goes_on && size < most && length != 0; ++size) {
      blas::scal(queue, 1 / length, w);
      blas::copy(queue, w, heddle::subview(basis, ALL, size));
      cycle.precondition(w, z);
      cycle.multiply(z, w);
      const auto before = blas::nrm2(queue, w);
      T* const column = &triangle(0, size);
      length = orthogonalise(size + 1, column);
      for (Index i = 0; i < size; ++i) turn(rotations[i], column[i], column[i + 1]);
      const blas::Rotation<T> last = rotations.emplace_back(blas::rotg(column[size], T(length)));
      // A direction that adds nothing but rounding errors means that the operator is singular.
      trouble = abs(last.r) <= epsilon_v<decltype(length)> * before && std::isfinite(before)
                    ? Trouble::breakdown
                    : detail::judge_divisor(last.r);
      if (trouble != Trouble::none) break;
      column[size] = last.r;
      goal.push_back(T());
      turn(last, goal[size], goal[size + 1]);
      goes_on = cycle.should_go_on(abs(goal[size + 1]));
    }

    const pair<Index, Index> used(0, size);
    const View<T*, HostSpace> solution(goal.data(), size);
    blas::trsv(blas::Triangle::upper, blas::Diagonal::stored, heddle::subview(triangle, used, used), solution);
    heddle::deep_copy(queue, heddle::subview(weights, used), solution);
    blas::gemv(queue, 1, heddle::subview(basis, ALL, used), heddle::subview(weights, used), 0, w);
    cycle.precondition(w, cycle.d);
    return trouble;
  }

  static void turn(const blas::Rotation<T>& by, T& x, T& y) {
    const T first = x;
    x = by.c * first + by.s * y;
    y = by.c * y - operands::conjugate_if(true, by.s) * first;
  }

  /// Classical Gram-Schmidt, twice, which is as sound as the modified form and reads the basis in four sweeps.
  auto orthogonalise(Index count, T* column) const {
    const auto& queue = cycle.queue;
    const pair<Index, Index> used(0, count);
    for (int pass = 0; pass < 2; ++pass) {
      blas::gemv(queue, 1, blas::conjugate_transposed(heddle::subview(basis, ALL, used)), w, 0,
                 heddle::subview(weights, used));
      blas::gemv(queue, -1, heddle::subview(basis, ALL, used), heddle::subview(weights, used), 1, w);
      heddle::deep_copy(queue, host_weights, weights);
      queue.fence();
      for (Index i = 0; i < count; ++i) column[i] = pass == 0 ? host_weights(i) : column[i] + host_weights(i);
    }
    return blas::nrm2(queue, w);
  }
};

}  // namespace detail

#define HEDDLE_KRYLOV_METHOD(name, Method)                                                                            \
  template <ExecutionSpace Queue, class Operator, operands::VectorView B, operands::VectorView X,                     \
            class Preconditioner = None>                                                                              \
  Report name(const Queue& queue, const Operator& a, const B& b, const X& x, const Options& options = {},             \
              const Preconditioner& preconditioner = {}) {                                                            \
    return detail::drive<detail::Method>(#name, queue, a, b, x, preconditioner, options);                             \
  }                                                                                                                   \
  template <class Operator, operands::VectorView B, operands::VectorView X, class Preconditioner = None>              \
    requires(!ExecutionSpace<Operator>)                                                                               \
  Report name(const Operator& a, const B& b, const X& x, const Options& options = {},                                 \
              const Preconditioner& preconditioner = {}) {                                                            \
    return solvers::name(operands::queue_among<typename X::execution_space>(x, b), a, b, x, options, preconditioner); \
  }

/// Conjugate gradients, for an operator and a preconditioner that are Hermitian and definite.
HEDDLE_KRYLOV_METHOD(cg, Cg)
/// For any operator. An iteration applies it twice.
HEDDLE_KRYLOV_METHOD(bicgstab, Bicgstab)
/// For any operator. Its residual never grows.
HEDDLE_KRYLOV_METHOD(gmres, Gmres)

#undef HEDDLE_KRYLOV_METHOD

}  // namespace heddle::solvers
