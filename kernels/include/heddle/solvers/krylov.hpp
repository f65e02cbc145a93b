// Each method improves the guess in x. The operator, and a preconditioner, which applies an approximate inverse, are
// each a CsrMatrix, a view of rank 2, or a callable that takes (x, y) or (queue, x, y) and sets y.
#pragma once
#include <heddle/solvers/bicgstab.hpp>
#include <heddle/solvers/cg.hpp>
#include <heddle/solvers/driver.hpp>
#include <heddle/solvers/gmres.hpp>

namespace heddle::solvers {

#define HEDDLE_KRYLOV_METHOD(name, Method)                                                                            \
  template <ExecutionSpace Queue, class Operator, operands::VectorView B, operands::VectorView X,                     \
            class Preconditioner = None>                                                                              \
  Report name(const Queue& queue, const Operator& a, const B& b, const X& x, const Options& options = {},             \
              const Preconditioner& preconditioner = {}) {                                                            \
    return detail::drive<detail::Method>(#name, queue, a, b, x, preconditioner, options);                             \
  }                                                                                                                   \
  /** Calls the overload that takes a queue first, with the default queue of the device that holds `x`. */            \
  template <class Operator, operands::VectorView B, operands::VectorView X, class Preconditioner = None>              \
    requires(!ExecutionSpace<Operator>)                                                                               \
  Report name(const Operator& a, const B& b, const X& x, const Options& options = {},                                 \
              const Preconditioner& preconditioner = {}) {                                                            \
    return solvers::name(operands::queue_among<typename X::execution_space>(x, b), a, b, x, options, preconditioner); \
  }

/// Solves `a * x = b` by conjugate gradients, from the guess in `x`. The operator and the preconditioner must be
/// Hermitian and definite. The rules of @ref heddle::solvers apply.
///
/// ```cpp
/// const auto report = solvers::cg(a, b, x, {.tolerance = 1e-10}, solvers::Multigrid(a));
/// ```
HEDDLE_KRYLOV_METHOD(cg, Cg)
/// Solves `a * x = b` by BiCGStab, from the guess in `x`. It takes any operator, and applies it twice in an iteration.
/// The rules of @ref heddle::solvers apply.
HEDDLE_KRYLOV_METHOD(bicgstab, Bicgstab)
/// Solves `a * x = b` by restarted GMRES, from the guess in `x`. It takes any operator, and keeps `options.restart`
/// vectors. Its residual never grows. The rules of @ref heddle::solvers apply.
HEDDLE_KRYLOV_METHOD(gmres, Gmres)

#undef HEDDLE_KRYLOV_METHOD

}  // namespace heddle::solvers
