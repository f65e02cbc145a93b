// Krylov solvers for a * x = b, and preconditioners for them.
#pragma once
#include <heddle/solvers/jacobi.hpp>
#include <heddle/solvers/precompiled.hpp>
#include <heddle/sparse.hpp>
