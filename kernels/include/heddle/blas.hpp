// Portable BLAS on views of any layout. Each routine takes an optional queue first, and is ordered on it.
#pragma once
#include <heddle/blas/banded.hpp>
#include <heddle/blas/letters.hpp>
#include <heddle/blas/level1.hpp>
#include <heddle/blas/level2.hpp>
#include <heddle/blas/level3.hpp>

/// @namespace heddle::blas
/// @details Include `<heddle/blas.hpp>` and link `Heddle::kernels`.
///
/// ```cpp
/// blas::gemm(1.0, blas::transposed(basis), basis, 0.0, gram);
/// blas::trsm(queue, blas::Side::right, blas::Triangle::upper, blas::Diagonal::stored, 1.0, r, basis);
/// ```
///
/// **Rules for every routine**
///
/// - The host calls it, with an optional queue first. Without one it uses the default queue of its operands.
/// - It is ordered on that queue, and may return before the work is done. It waits only if it returns a value, or
///   writes one to memory that the queue cannot reach.
/// - Operands are views of any layout, stride and alignment. A view whose layout has no strides is copied first.
/// - An operand whose `alpha` or `beta` is zero has no effect, even if it holds NaN.
/// - Shapes that do not fit throw a `heddle::Error` that names the views. So does an output that shares an element with
///   an input, or whose strides repeat an element. Disjoint blocks of one matrix are fine.
/// - As an exception, `x` may be `y` itself in `copy`, `swap`, `axpy` and `axpby`.
/// - `float`, `double` and their complex forms are compiled into the library. Other and mixed types are compiled where
///   they are used. A term is formed in its factors' type, or in the output's if that is wider.
/// - An output of integers takes only integers as coefficients and terms. A solve for it needs `Diagonal::unit`.
/// - With Heddle's own kernels, no result depends on the thread count or the run. A call that goes to a vendor's
///   library (`HEDDLE_VENDOR_BLAS`) has that library's rounding, and a CBLAS's may change with its thread count.
///
/// **Level 1**
///
/// - Except in the rotations, a view of rank 2 is several vectors, one in each column.
/// - A coefficient is a number, a view of rank 0, or a view with a number for each column.
/// - A reduction's `result` is a view of rank 0 for one vector, or of rank 1 with an element for each column. The value
///   is converted to the view's type.
///
/// **Levels 2 and 3**
///
/// - An input matrix is a view, `transposed(view)`, `conjugated(view)` or `conjugate_transposed(view)`.
/// - `triangle` names a part of the matrix as it is passed, after any `transposed`. The other part is never touched.
/// - In the formulas, `a^T` is the transpose and `a^H` is the conjugate transpose.
