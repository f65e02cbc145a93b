#pragma once
#include <heddle/core.hpp>

#include <heddle/containers/bitset.hpp>
#include <heddle/containers/dual_view.hpp>
#include <heddle/containers/dyn_rank_view.hpp>
#include <heddle/containers/dynamic_view.hpp>
#include <heddle/containers/memory_pool.hpp>
#include <heddle/containers/offset_view.hpp>
#include <heddle/containers/scatter_view.hpp>
#include <heddle/containers/static_crs_graph.hpp>
#include <heddle/containers/unordered_map.hpp>
