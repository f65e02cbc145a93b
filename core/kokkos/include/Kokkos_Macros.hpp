// Kokkos's macros, as Heddle's.
#pragma once
#include <heddle/base/macros.hpp>

// A macro, because programs reopen namespace Kokkos to specialise and overload, which an alias would not allow.
#define Kokkos heddle

// The level of Kokkos's API that Heddle matches.
#define KOKKOS_VERSION 50000
#define KOKKOS_VERSION_MAJOR 5
#define KOKKOS_VERSION_MINOR 0
#define KOKKOS_VERSION_PATCH 0
#define KOKKOS_VERSION_LESS(major, minor, patch) (KOKKOS_VERSION < (major) * 10000 + (minor) * 100 + (patch))
#define KOKKOS_VERSION_GREATER_EQUAL(major, minor, patch) (!KOKKOS_VERSION_LESS(major, minor, patch))

#define KOKKOS_FUNCTION HEDDLE_FUNCTION
#define KOKKOS_INLINE_FUNCTION HEDDLE_INLINE_FUNCTION
#define KOKKOS_FORCEINLINE_FUNCTION HEDDLE_FORCEINLINE_FUNCTION
#define KOKKOS_DEFAULTED_FUNCTION
#define KOKKOS_LAMBDA HEDDLE_LAMBDA
#define KOKKOS_CLASS_LAMBDA HEDDLE_CLASS_LAMBDA

#define KOKKOS_ENABLE_SERIAL
#ifdef HEDDLE_ENABLE_OPENMP
#define KOKKOS_ENABLE_OPENMP
#endif
#ifdef HEDDLE_ENABLE_CUDA
#define KOKKOS_ENABLE_CUDA
#define KOKKOS_ENABLE_CUDA_LAMBDA
#endif
#ifdef HEDDLE_ENABLE_HIP
#define KOKKOS_ENABLE_HIP
#endif
