/// @file
/// Printing and assertions in kernels.
#pragma once
#include <heddle/base/error.hpp>
#include <heddle/base/half.hpp>

#include <cstdio>

namespace heddle {

/// Prints as `std::printf` does, on the host and in kernels.
///
/// A GPU's output appears at the next fence. The arguments must be numbers or pointers. A `half_t` or `bhalf_t` prints
/// as a `float` does.
template <class... Arguments>
HEDDLE_FUNCTION void printf(const char* format, Arguments... arguments) {
  static_assert(((std::is_scalar_v<Arguments> || detail::Half<Arguments>) && ...),
                "printf takes numbers and pointers. Pass a complex number's parts, and cast an atomic element.");
  if constexpr (sizeof...(Arguments) == 0)
    ::printf(format, 0);  // The spare argument keeps compilers from suspecting the format.
  else
    ::printf(format, static_cast<detail::computed_in<Arguments>>(arguments)...);
}

}  // namespace heddle

/// @cond
#define HEDDLE_TEXT_OF(token) #token
#define HEDDLE_LINE_TEXT(line) HEDDLE_TEXT_OF(line)

#define HEDDLE_ABORT_UNLESS(text, ...)  \
  ((__VA_ARGS__) ? static_cast<void>(0) \
                 : ::heddle::abort(__FILE__ ":" HEDDLE_LINE_TEXT(__LINE__) ": assertion failed: " text))
/// @endcond

#ifdef NDEBUG
#define HEDDLE_ASSERT(...) static_cast<void>(0)
#else
/// Checks a condition as `assert` does, on the host and in kernels.
///
/// If the condition is false, it calls `heddle::abort` with the file, the line and the condition's text. Where `NDEBUG`
/// is defined, the condition is not evaluated.
/// @ingroup macros
#define HEDDLE_ASSERT(...) HEDDLE_ABORT_UNLESS(#__VA_ARGS__, __VA_ARGS__)
#endif
