// Sparse matrices in compressed rows. Each routine takes an optional queue first, and is ordered on it.
#pragma once
#include <heddle/sparse/algebra.hpp>
#include <heddle/sparse/dirichlet.hpp>
#include <heddle/sparse/element_schedule.hpp>
#include <heddle/sparse/graph.hpp>
#include <heddle/sparse/multiply.hpp>
#include <heddle/sparse/triangular.hpp>
