#pragma once
#include <Kokkos_Bitset.hpp>
#include <heddle/containers/unordered_map.hpp>
