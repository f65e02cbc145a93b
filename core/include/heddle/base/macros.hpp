/// @file
/// Annotations that let one function compile for the host and for a device.
#pragma once
#include <heddle/config.hpp>

#include <cstddef>
#include <cstdint>

/// @defgroup macros Macros
/// Annotations for kernels, and the macros that describe or configure a build.
///
/// Any macro that the reference does not list may change.
///
/// | macro | meaning |
/// |---|---|
/// | `HEDDLE_CHECK_BOUNDS` | Define it to check every index. A `Debug` build defines it |
/// | `HEDDLE_FINE_GRAINED_ATOMICS` | Define it on gfx90a for slower atomic sums that also work on fine-grained memory |
/// | `HEDDLE_VERSION_MAJOR`, `HEDDLE_VERSION_MINOR`, `HEDDLE_VERSION_PATCH` | Heddle's version, as three integers |
/// | `HEDDLE_ENABLE_OPENMP`, `HEDDLE_ENABLE_CUDA`, `HEDDLE_ENABLE_HIP` | Defined if that back end is built |
/// | `HEDDLE_ENABLE_CHECK` | Defined if the `check` back end is built |
/// | `HEDDLE_COPY_KERNELS(Queue)` | For a back end: compiles the kernels of `deep_copy` once |
///
/// A back end writes `extern HEDDLE_COPY_KERNELS(Queue);` in its header, and the same without `extern` in one source.

#ifdef HEDDLE_DEVICE_DIALECT
#include HEDDLE_DEVICE_DIALECT
#else
/// Marks a function that kernels call. It is then compiled for both the host and the device.
/// ```cpp
/// template <class T>
/// HEDDLE_FUNCTION T square(T x) { return x * x; }
/// ```
/// @ingroup macros
#define HEDDLE_FUNCTION
/// @cond
#define HEDDLE_DEVICE
#define HEDDLE_DEVICE_PASS 0
#define HEDDLE_CALLS_USER_CODE
#define HEDDLE_UNROLL(count)
#define HEDDLE_UNROLL_ON_CPU _Pragma("GCC unroll 4")
/// @endcond
#endif

/// @cond
// A GPU's compiler does not know the pragma.
#ifndef HEDDLE_UNROLL_ON_CPU
#define HEDDLE_UNROLL_ON_CPU
#endif

#ifndef HEDDLE_DEDUCTION_GUIDE
#define HEDDLE_DEDUCTION_GUIDE
#endif

// Tells a checking back end what is going on. In any other build it is nothing.
#ifndef HEDDLE_OBSERVE
#define HEDDLE_OBSERVE(...) static_cast<void>(0)
#endif
/// @endcond

/// Marks an inline function that kernels call.
/// @ingroup macros
#define HEDDLE_INLINE_FUNCTION HEDDLE_FUNCTION inline
/// Marks a function that kernels call, and makes the compiler inline it.
/// @ingroup macros
#define HEDDLE_FORCEINLINE_FUNCTION HEDDLE_FUNCTION inline __attribute__((always_inline))
/// The capture list of a kernel's lambda. It captures by value, and compiles for both the host and the device.
/// ```cpp
/// heddle::parallel_for(n, HEDDLE_LAMBDA(int i) { y(i) += a * x(i); });
/// ```
/// @ingroup macros
#define HEDDLE_LAMBDA [=] HEDDLE_FUNCTION
/// The capture list of a kernel's lambda in a member function. It captures by value, and also copies `*this`.
/// @ingroup macros
#define HEDDLE_CLASS_LAMBDA [ =, *this ] HEDDLE_FUNCTION

#if HEDDLE_DEVICE_PASS
#define HEDDLE_ON_HOST(...)
#define HEDDLE_ON_DEVICE(...) __VA_ARGS__
#else
/// Statements that are compiled for the host only, inside a function or lambda that kernels call.
/// ```cpp
/// HEDDLE_INLINE_FUNCTION bool runs_on_host() {
///   HEDDLE_ON_HOST(return true;)
///   HEDDLE_ON_DEVICE(return false;)
/// }
/// ```
/// @ingroup macros
#define HEDDLE_ON_HOST(...) __VA_ARGS__
/// Statements that are compiled for a GPU only, inside a function or lambda that kernels call.
/// @ingroup macros
#define HEDDLE_ON_DEVICE(...)
#endif

namespace heddle {

/// The signed 64-bit type of counts, indices and strides.
using Index = std::int64_t;

}  // namespace heddle
