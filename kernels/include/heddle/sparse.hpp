// Sparse matrices in compressed rows. Each routine takes an optional queue first, and is ordered on it.
#pragma once
#include <heddle/sparse/algebra.hpp>
#include <heddle/sparse/multiply.hpp>
