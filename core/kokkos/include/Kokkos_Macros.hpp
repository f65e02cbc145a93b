// Kokkos's macros, as Heddle's.
#pragma once
#include <KokkosCore_config.h>

#include <heddle/base/macros.hpp>

// A macro, because programs reopen namespace Kokkos to specialise and overload, which an alias would not allow.
#define Kokkos heddle

#define KOKKOS_HALF_T_IS_FLOAT false
#define KOKKOS_BHALF_T_IS_FLOAT false

#define KOKKOS_VERSION_LESS(major, minor, patch) (KOKKOS_VERSION < (major) * 10000 + (minor) * 100 + (patch))
#define KOKKOS_VERSION_LESS_EQUAL(major, minor, patch) KOKKOS_VERSION_LESS(major, minor, (patch) + 1)
#define KOKKOS_VERSION_EQUAL(major, minor, patch) (KOKKOS_VERSION == (major) * 10000 + (minor) * 100 + (patch))
#define KOKKOS_VERSION_GREATER(major, minor, patch) (!KOKKOS_VERSION_LESS_EQUAL(major, minor, patch))
#define KOKKOS_VERSION_GREATER_EQUAL(major, minor, patch) (!KOKKOS_VERSION_LESS(major, minor, patch))

#define KOKKOS_FUNCTION HEDDLE_FUNCTION
#define KOKKOS_INLINE_FUNCTION HEDDLE_INLINE_FUNCTION
#define KOKKOS_FORCEINLINE_FUNCTION HEDDLE_FORCEINLINE_FUNCTION
#define KOKKOS_DEFAULTED_FUNCTION
#define KOKKOS_LAMBDA HEDDLE_LAMBDA
#define KOKKOS_CLASS_LAMBDA HEDDLE_CLASS_LAMBDA
#define KOKKOS_DEDUCTION_GUIDE HEDDLE_DEDUCTION_GUIDE
#define KOKKOS_RELOCATABLE_FUNCTION HEDDLE_FUNCTION
#define KOKKOS_INLINE_FUNCTION_DELETED
#define KOKKOS_IMPL_FUNCTION HEDDLE_FUNCTION
#define KOKKOS_IMPL_HOST_FUNCTION
#define KOKKOS_IMPL_DEVICE_FUNCTION HEDDLE_DEVICE
#define KOKKOS_IMPL_FORCEINLINE inline __attribute__((always_inline))
#define KOKKOS_IMPL_HOST_FORCEINLINE_FUNCTION KOKKOS_IMPL_FORCEINLINE
#define KOKKOS_RESTRICT __restrict
#define KOKKOS_ATTRIBUTE_NODISCARD [[nodiscard]]
#define KOKKOS_DEPRECATED [[deprecated]]
#define KOKKOS_DEPRECATED_WITH_COMMENT(comment) [[deprecated(comment)]]

// Nothing in Heddle gives these warnings.
#define KOKKOS_IMPL_DISABLE_DEPRECATED_WARNINGS_PUSH()
#define KOKKOS_IMPL_DISABLE_DEPRECATED_WARNINGS_POP()
#define KOKKOS_IMPL_DISABLE_UNREACHABLE_WARNINGS_PUSH()
#define KOKKOS_IMPL_DISABLE_UNREACHABLE_WARNINGS_POP()

#define KOKKOS_INVALID_INDEX (~std::size_t{0})
#define KOKKOS_IMPL_CTOR_DEFAULT_ARG KOKKOS_INVALID_INDEX
#define KOKKOS_MEMORY_ALIGNMENT 64  // NOLINT(modernize-macro-to-enum)
#define KOKKOS_HAS_SHARED_SPACE
#define KOKKOS_HAS_SHARED_HOST_PINNED_SPACE
#define KOKKOS_ENABLE_CXX11_DISPATCH_LAMBDA

// These take their statements in a second pair of parentheses, which programs leave out where there is no comma.
#define KOKKOS_IF_ON_HOST(statements) \
  { HEDDLE_ON_HOST(HEDDLE_UNWRAP(statements)) }
#define KOKKOS_IF_ON_DEVICE(statements) \
  { HEDDLE_ON_DEVICE(HEDDLE_UNWRAP(statements)) }
// The probe expands only before a parenthesis, and then makes HEDDLE_BARE the second argument.
#define HEDDLE_UNWRAP(statements) HEDDLE_SECOND(HEDDLE_PROBE statements, , ) statements
#define HEDDLE_PROBE(...) , HEDDLE_BARE
#define HEDDLE_BARE(...) __VA_ARGS__
#define HEDDLE_SECOND(...) HEDDLE_SECOND_OF(__VA_ARGS__)
#define HEDDLE_SECOND_OF(first, second, ...) second

#ifdef __NVCC__
#define KOKKOS_COMPILER_NVCC (__CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ * 10)
#endif
#ifdef __clang__
#define KOKKOS_COMPILER_CLANG (__clang_major__ * 100 + __clang_minor__ * 10 + __clang_patchlevel__)
#else
#define KOKKOS_COMPILER_GNU (__GNUC__ * 100 + __GNUC_MINOR__ * 10 + __GNUC_PATCHLEVEL__)
#endif
