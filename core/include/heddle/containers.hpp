#pragma once
#include <heddle/core.hpp>

#include <heddle/containers/dual_view.hpp>
#include <heddle/containers/scatter_view.hpp>
#include <heddle/containers/static_crs_graph.hpp>
#include <heddle/containers/unordered_map.hpp>
