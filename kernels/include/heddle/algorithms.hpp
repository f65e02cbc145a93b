// Algorithms over views of rank 1, in the manner of Thrust. Each takes an optional queue first and is ordered on it.
// One that returns a value waits for it. Positions are indices, and "nowhere" is the view's length.
#pragma once
#include <heddle/algorithms/compact.hpp>
#include <heddle/algorithms/modifying.hpp>
#include <heddle/algorithms/numeric.hpp>
#include <heddle/algorithms/search.hpp>
