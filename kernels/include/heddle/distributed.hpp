// Operators whose vectors are spread over MPI's processes. The Krylov solvers take them as they take any other.
// Link both Heddle::kernels and Heddle::mpi.
#pragma once
#include <heddle/distributed/matrix.hpp>
#include <heddle/distributed/stencil.hpp>
#include <heddle/solvers.hpp>
