#pragma once
#include <heddle/core.hpp>

#include <heddle/simd/math.hpp>
#include <heddle/simd/reductions.hpp>
