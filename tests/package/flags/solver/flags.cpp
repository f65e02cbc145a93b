static_assert(sizeof(std::int8_t) == 1, "from the precompiled header");

#include <imported.hpp>
#include <string_view>
#include <target.hpp>
#include <which.hpp>

#include "language.hpp"

static_assert(FROM_FLAGS + FROM_CONFIGURATION + FROM_COMPILE_FLAGS + FROM_DIRECTORY + FROM_COMPILER_ID + FROM_WP == 6);
static_assert(FROM_SOURCE + FROM_SOURCE_OPTION + FROM_IMPORTED_DEFINITION + FROM_IMPORTED_OPTION == 4);
static_assert(from_forced + from_target + from_imported + first_found == 4);
static_assert(LARGER);
static_assert(std::string_view(TEXT) == "a, b");
static_assert(std::string_view(SHELL_TEXT) == "\t$HOME `a` 'b'");
static_assert(std::string_view(__DATE__) == "Jan  1 1970", "from the launcher");
static_assert(std::string_view(__FILE__) == "a folder/flags.cpp");

constexpr int pair[] = {PAIR};
static_assert(pair[1] == 2);

#if defined(REMOVED) || defined(UNWANTED) || defined(NDEBUG)
#error "This has a flag that it would not have as C++."
#endif
#if !defined(__OPTIMIZE_SIZE__) || !defined(__FAST_MATH__)
#error "An option did not reach the compiler."
#endif
#if IS_CLANG != defined(__clang__)
#error "The host's compiler is not the C++ compiler."
#endif
#if defined(HEDDLE_ENABLE_OPENMP) && !defined(_OPENMP) && !defined(__HIP_DEVICE_COMPILE__)
#error "OpenMP's flags did not reach the compiler."
#endif
