#pragma once
#include <Kokkos_Core.hpp>
#include <heddle/containers/unordered_map.hpp>
