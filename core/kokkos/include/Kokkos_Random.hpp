#pragma once
#include <Kokkos_Core.hpp>
#include <heddle/random.hpp>

namespace heddle {

template <class Space = DefaultExecutionSpace>
using Random_XorShift64_Pool = RandomPool<Space>;
template <class Space = DefaultExecutionSpace>
using Random_XorShift1024_Pool = RandomPool<Space>;
template <class Space>
using Random_XorShift64 = RandomGenerator;
template <class Space>
using Random_XorShift1024 = RandomGenerator;

}  // namespace heddle
