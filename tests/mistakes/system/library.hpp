// A library in a system folder, where nvcc gives no warnings.
#pragma once
#include <heddle/base/macros.hpp>

template <class Function>
HEDDLE_FUNCTION double call_in_system_header(const Function& function) {
  return function(1);
}
