#pragma once
#include <Kokkos_Core.hpp>
#include <Kokkos_Functional.hpp>
#include <heddle/containers/bitset.hpp>
