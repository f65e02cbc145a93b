#include <heddle/base/device_failure.hpp>
#include <heddle/base/regions.hpp>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <exception>

namespace heddle::detail {

thread_local constinit std::string_view current_kernel;
constinit std::atomic<bool> is_device_failure_known = false;

void fail(const char* format, ...) {
  std::va_list arguments;
  std::va_list again;
  va_start(arguments, format);
  va_copy(again, arguments);
  std::string text(static_cast<std::size_t>(std::vsnprintf(nullptr, 0, format, arguments)), '\0');
  std::vsnprintf(text.data(), text.size() + 1, format, again);
  va_end(again);
  va_end(arguments);

  std::string place;
  if (current_kernel.data() != nullptr)
    place = current_kernel.empty() ? "in an unnamed kernel: " : "in kernel \"" + std::string(current_kernel) + "\": ";
  if (const std::string regions = region_path(); !regions.empty()) place = "in region \"" + regions + "\": " + place;
  throw Error("heddle: " + place + text);
}

void abort_process(const char* message) {
  std::fflush(stdout);
  std::fprintf(stderr, "%s\n", message);
  std::abort();
}

void postponing_errors(Callback call) noexcept {
  const bool was_known = is_device_failure_known;
  try {
    call();
  } catch (const Error&) {
    is_device_failure_known = was_known;
  }
}

void abort_on_unreported_error(Callback call) noexcept {
  const bool was_known = is_device_failure_known;
  try {
    call();
  } catch (const Error& error) {
    if (!was_known && std::uncaught_exceptions() == 0) abort_process(error.what());
  }
}

}  // namespace heddle::detail
