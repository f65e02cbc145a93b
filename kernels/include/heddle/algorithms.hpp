// Algorithms over views of rank 1, in the manner of Thrust. Each takes an optional queue first and is ordered on it.
// One that returns a value waits for it. Inside a kernel, each takes a team in place of the queue. Positions are
// indices, and "nowhere" is the view's length.
#pragma once
#include <heddle/algorithms/compact.hpp>
#include <heddle/algorithms/extremes.hpp>
#include <heddle/algorithms/histogram.hpp>
#include <heddle/algorithms/modifying.hpp>
#include <heddle/algorithms/numeric.hpp>
#include <heddle/algorithms/order.hpp>
#include <heddle/algorithms/reduce_by_key.hpp>
#include <heddle/algorithms/reorder.hpp>
#include <heddle/algorithms/search.hpp>
