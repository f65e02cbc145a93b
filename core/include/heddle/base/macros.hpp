// Annotations that let one function compile for the host and for a device.
#pragma once
#include <heddle/config.hpp>

#include <cstddef>
#include <cstdint>

#ifdef HEDDLE_DEVICE_DIALECT
#include HEDDLE_DEVICE_DIALECT
#else
#define HEDDLE_FUNCTION
#define HEDDLE_DEVICE
#define HEDDLE_DEVICE_PASS 0
#define HEDDLE_CALLS_USER_CODE
#define HEDDLE_UNROLL(count)
#define HEDDLE_UNROLL_ON_CPU _Pragma("GCC unroll 4")
#endif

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

#define HEDDLE_INLINE_FUNCTION HEDDLE_FUNCTION inline
#define HEDDLE_FORCEINLINE_FUNCTION HEDDLE_FUNCTION inline __attribute__((always_inline))
#define HEDDLE_LAMBDA [=] HEDDLE_FUNCTION
#define HEDDLE_CLASS_LAMBDA [ =, *this ] HEDDLE_FUNCTION

// Statements for one side only, inside a HEDDLE_FUNCTION.
#if HEDDLE_DEVICE_PASS
#define HEDDLE_ON_HOST(...)
#define HEDDLE_ON_DEVICE(...) __VA_ARGS__
#else
#define HEDDLE_ON_HOST(...) __VA_ARGS__
#define HEDDLE_ON_DEVICE(...)
#endif

namespace heddle {

/// The type of every count, index and stride.
using Index = std::int64_t;

}  // namespace heddle
