// Kokkos's assertions are blocks or nothing, so programs write them with or without a semicolon.
#pragma once
#include <Kokkos_Macros.hpp>
#include <heddle/base/print.hpp>

#if !defined(NDEBUG) || defined(KOKKOS_ENABLE_DEBUG) || defined(KOKKOS_ENFORCE_CONTRACTS)
#define KOKKOS_ASSERT(...) \
  { HEDDLE_ABORT_UNLESS(#__VA_ARGS__, __VA_ARGS__); }
#elif !defined(KOKKOS_ASSERT)
#define KOKKOS_ASSERT(...)
#endif
#define KOKKOS_EXPECTS KOKKOS_ASSERT
#define KOKKOS_ENSURES KOKKOS_ASSERT
