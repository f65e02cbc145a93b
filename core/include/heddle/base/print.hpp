#pragma once
#include <heddle/base/error.hpp>
#include <heddle/base/half.hpp>

#include <cstdio>

namespace heddle {

/// Works in a kernel on any device. A GPU's output appears at the next fence. A half prints as a float does.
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

#define HEDDLE_TEXT_OF(token) #token
#define HEDDLE_LINE_TEXT(line) HEDDLE_TEXT_OF(line)

#define HEDDLE_ABORT_UNLESS(text, ...)  \
  ((__VA_ARGS__) ? static_cast<void>(0) \
                 : ::heddle::abort(__FILE__ ":" HEDDLE_LINE_TEXT(__LINE__) ": assertion failed: " text))

/// Like assert, on any device.
#ifdef NDEBUG
#define HEDDLE_ASSERT(...) static_cast<void>(0)
#else
#define HEDDLE_ASSERT(...) HEDDLE_ABORT_UNLESS(#__VA_ARGS__, __VA_ARGS__)
#endif
