// Notices a whole team adding a nested reduction's result, which no race reveals if it adds atomically or to its
// accumulator.
#pragma once
#include <heddle/check/observer.hpp>

namespace heddle::check {

/// Called as each thread begins a team.
void forget_sums(const TeamThread& team);

}  // namespace heddle::check
