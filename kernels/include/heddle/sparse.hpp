// Sparse matrices in compressed rows. Each routine takes an optional queue first, and is ordered on it.
#pragma once
#include <heddle/sparse/algebra.hpp>
#include <heddle/sparse/dirichlet.hpp>
#include <heddle/sparse/element_schedule.hpp>
#include <heddle/sparse/graph.hpp>
#include <heddle/sparse/multiply.hpp>
#include <heddle/sparse/triangular.hpp>

/// @namespace heddle::sparse
/// @details Include `<heddle/sparse.hpp>` and link `Heddle::kernels`.
///
/// ```cpp
/// const auto a = sparse::from_triplets(rows, rows, i, j, values);
/// sparse::spmv(1, a, x, 0, y);               // y = a x
/// const auto square = sparse::spgemm(a, a);  // a new matrix
/// ```
///
/// - A function that the host calls takes an optional queue. Without one it runs on the device that holds its operands.
/// - `sorted`, `transpose`, `add`, `spgemm` and `spgemm_pattern` wait. Their results have sorted rows, and an entry
///   whose terms cancel stays as a zero.
/// - No result depends on the thread count or the run, except the atomic sums of `add_element`. The order of a row's
///   entries changes the rounding, and so does the choice of a CPU or a GPU.
