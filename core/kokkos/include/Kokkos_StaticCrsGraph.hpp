#pragma once
#include <Kokkos_Core.hpp>
#include <heddle/containers/static_crs_graph.hpp>
