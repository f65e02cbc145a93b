// Krylov solvers for a * x = b, and preconditioners for them.
#pragma once
#include <heddle/solvers/krylov.hpp>
#include <heddle/solvers/preconditioners.hpp>
