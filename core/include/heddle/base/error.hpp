// How misuse is reported: an exception on the host, and on a device a record that the host throws when it next waits.
#pragma once
#include <heddle/base/macros.hpp>

#include <stdexcept>
#include <string>
#include <string_view>

namespace heddle {

/// The exception that Heddle throws for misuse and for failures.
///
/// Its message names the regions and the kernel that it happened in. A failure in a GPU kernel is thrown when the host
/// next waits for the device.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace detail {

/// Throws an Error with a printf-style message, naming the kernel that this thread is launching or running.
[[noreturn, gnu::format(printf, 1, 2)]] void fail(const char* format, ...);
[[noreturn]] void abort_process(const char* message);

/// The label of the kernel that this thread is launching or running; null data outside any.
extern thread_local constinit std::string_view current_kernel;

/// The label of the kernels that copy and fill views.
inline constexpr std::string_view copy_label = "heddle::deep_copy";

class KernelScope {
 public:
  explicit KernelScope(std::string_view label) : outer_(current_kernel) { current_kernel = label; }
  KernelScope(const KernelScope&) = delete;
  KernelScope& operator=(const KernelScope&) = delete;
  ~KernelScope() { current_kernel = outer_; }

 private:
  std::string_view outer_;
};

#ifdef HEDDLE_CHECK_BOUNDS
inline constexpr bool checks_bounds = true;
#else
inline constexpr bool checks_bounds = false;
#endif

}  // namespace detail

/// Prints `message` and ends the program.
///
/// In a GPU kernel it ends the kernel instead. The host then throws the message as an Error when it next waits.
[[noreturn]] HEDDLE_INLINE_FUNCTION void abort(const char* message) {
  HEDDLE_ON_HOST(detail::abort_process(message);)
  HEDDLE_ON_DEVICE(vendor::trap(message);)
}

}  // namespace heddle

// HEDDLE_REQUIRE is a check that is always made. HEDDLE_EXPECT is one that would slow a GPU's inner loops, so a device
// thread makes it only when bounds are checked.
#if HEDDLE_DEVICE_PASS
#define HEDDLE_REQUIRE(condition, device_message, host_failure) \
  (__builtin_expect(!(condition), 0) ? ::heddle::abort(device_message) : void())
#define HEDDLE_EXPECT(condition, device_message, host_failure) \
  HEDDLE_REQUIRE(!::heddle::detail::checks_bounds || (condition), device_message, host_failure)
#else
#define HEDDLE_REQUIRE(condition, device_message, host_failure) \
  (__builtin_expect(!(condition), 0) ? (HEDDLE_OBSERVE(end_body()), host_failure) : void())
#define HEDDLE_EXPECT HEDDLE_REQUIRE
#endif
