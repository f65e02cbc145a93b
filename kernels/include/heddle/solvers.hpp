// Krylov solvers for a * x = b, and preconditioners for them.
#pragma once
#include <heddle/solvers/jacobi.hpp>
#include <heddle/solvers/precompiled.hpp>
#include <heddle/sparse.hpp>

/// @namespace heddle::solvers
/// @details Include `<heddle/solvers.hpp>` and link `Heddle::kernels`.
///
/// ```cpp
/// const auto report = solvers::cg(a, b, x, {.tolerance = 1e-10}, solvers::Multigrid(a));
/// if (!report.converged()) std::puts(name_of(report.stop));
/// ```
///
/// **Rules for `cg`, `bicgstab` and `gmres`**
///
/// - Each improves the guess in `x`, waits, and returns a `Report`. A failure to converge is reported, not thrown.
/// - The operator `a` is a `sparse::CsrMatrix`, a view of rank 2, or a callable that takes `(x, y)` or `(queue, x, y)`
///   and sets `y` to the product. With an operator from `heddle::distributed`, the solve spans several processes.
/// - The preconditioner applies an approximate inverse. It is one of the classes here, or anything that `a` may be.
/// - `x` never comes back with a greater residual than it had.
/// - Shapes that do not fit throw a `heddle::Error`. So does an `x` that overlaps `b` or a matrix.
/// - The bits do not depend on the thread count.
/// - A GPU is given up to 32 iterations at a time. So a callable may be called a few more times than the report counts.
///
/// **Preconditioners**
///
/// Each class here is made from a square `sparse::CsrMatrix`, which gives it its template arguments. To apply one
/// yourself, call `preconditioner(queue, x, y)`, which sets `y` to the approximate inverse times `x`. All but
/// `BlockJacobi` also have `rows()`, the order of the matrix.
