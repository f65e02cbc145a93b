// Portable BLAS on views of any layout. Each routine takes an optional queue first, and is ordered on it.
#pragma once
#include <heddle/blas/banded.hpp>
#include <heddle/blas/letters.hpp>
#include <heddle/blas/level1.hpp>
#include <heddle/blas/level2.hpp>
#include <heddle/blas/level3.hpp>
