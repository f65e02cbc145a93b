// A device fails long after the call that caused it. These see to it that the program hears of that, and only once.
#pragma once
#include <heddle/base/recording.hpp>

#include <atomic>

namespace heddle::detail {

/// Set by a back end that throws an Error for a device's failure.
extern constinit std::atomic<bool> is_device_failure_known;

/// For clean-up, which cannot throw. A device that has failed says so again at the next call.
void postponing_errors(Callback call) noexcept;

/// For the last wait of a program or a scope. An Error that nothing else will tell of ends the program.
void abort_on_unreported_error(Callback call) noexcept;

}  // namespace heddle::detail
