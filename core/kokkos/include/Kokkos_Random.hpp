// Kokkos's pools and generators. They all give Heddle's numbers, but are distinct types, as programs overload on them.
#pragma once
#include <Kokkos_Core.hpp>
#include <heddle/random.hpp>

namespace heddle {

#define HEDDLE_KOKKOS_RANDOM(Name)                                                                                \
  template <class Space>                                                                                          \
  struct Name##_Pool;                                                                                             \
  template <class Space>                                                                                          \
  struct Name : RandomGenerator {                                                                                 \
    using pool_type = Name##_Pool<Space>;                                                                         \
    using device_type = Space;                                                                                    \
    HEDDLE_FUNCTION Name(std::uint64_t seed, int index = 0) : RandomGenerator(seed, index) {}                     \
    HEDDLE_FUNCTION Name(const RandomGenerator& generator) : RandomGenerator(generator) {}                        \
  };                                                                                                              \
  template <class Space = DefaultExecutionSpace>                                                                  \
  struct Name##_Pool : RandomPool<Space> {                                                                        \
    using generator_type = Name<Space>;                                                                           \
    using RandomPool<Space>::RandomPool;                                                                          \
    HEDDLE_FUNCTION generator_type get_state() const { return RandomPool<Space>::get_state(); }                   \
    HEDDLE_FUNCTION generator_type get_state(Index stream) const { return RandomPool<Space>::get_state(stream); } \
  };                                                                                                              \
  template <class... Arguments>                                                                                   \
  Name##_Pool(std::uint64_t, Arguments...)->Name##_Pool<>

HEDDLE_KOKKOS_RANDOM(Random_XorShift64);
HEDDLE_KOKKOS_RANDOM(Random_XorShift1024);

#undef HEDDLE_KOKKOS_RANDOM

}  // namespace heddle
