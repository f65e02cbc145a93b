#pragma once
#include <Kokkos_Bitset.hpp>
#include <heddle/containers/unordered_map.hpp>

namespace heddle {

inline constexpr unsigned UnorderedMapInvalidIndex = UnorderedMapInsertResult::invalid_index;

}  // namespace heddle
