// All of Heddle's core. What Kokkos lacks is added here, so that its names cannot clash with a Kokkos program's.
#pragma once
#include <heddle/base/binned_sum.hpp>
#include <heddle/core.hpp>
#include <heddle/parallel/fold.hpp>
#include <heddle/parallel/graph.hpp>
#include <heddle/parallel/tile_range.hpp>
#include <heddle/parallel/transform.hpp>
#include <heddle/policy/boxes.hpp>
