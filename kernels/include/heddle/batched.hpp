// Dense linear algebra on many small matrices: one at a time inside a kernel, or a whole batch from the host.
#pragma once
#include <heddle/batched/factorisations.hpp>
#include <heddle/batched/products.hpp>
#include <heddle/batched/whole_batch.hpp>

/// @namespace heddle::batched
/// @details Include `<heddle/batched.hpp>` and link `Heddle::kernels`. The routines suit matrices of up to a few dozen
/// rows. To solve one problem inside a kernel, see @ref heddle::batched::one.
///
/// **Rules for every routine**
///
/// - The host calls it, with an optional queue first. It does not wait.
/// - The first index of each view counts the problems. So a batch of matrices has rank 3, and one of vectors rank 2.
/// - Any layout with strides works. `LayoutRight`, which keeps each matrix together, is the one that is tuned.
/// - A right-hand side `b` is a vector or a matrix for each problem. The solution replaces it.
/// - The solvers take floating-point and complex elements. They write a `Status` for each problem to the view
///   `statuses`, and do not throw for a problem that fails.
/// - Shapes that do not fit throw a `heddle::Error`. So does an output that shares an element with another operand, or
///   whose strides repeat an element.
/// - No result depends on the thread count.

/// @namespace heddle::batched::one
/// @details Each routine works on the views of one problem, and a solver returns its `Status`.
///
/// ```cpp
/// const auto status = batched::one::solve(team, heddle::subview(a, cell, ALL, ALL), heddle::subview(b, cell, ALL));
/// ```
///
/// - The first argument says who does the work: `batched::Thread()` for the calling thread alone, or a team's handle.
/// - With a team, every thread and lane makes the call with the same arguments. All get the result, and may use the
///   output at once.
/// - A right-hand side `b` is a vector or a matrix. The solution replaces it.
/// - On a CPU, shapes and overlap are always checked. A GPU checks them only when bounds are checked, and finds an
///   overlap only where two operands start together.
