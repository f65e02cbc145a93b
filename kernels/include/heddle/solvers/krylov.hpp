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
