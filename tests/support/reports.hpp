#pragma once
#include "support.hpp"

/// `program(true)` has a bug, and must stop with a report that matches. `program(false)` is its repair, and must run.
#define EXPECT_REPORT(program, pattern)   \
  do {                                    \
    EXPECT_DEATH(program(true), pattern); \
    program(false);                       \
  } while (false)

namespace heddle::test {

inline Vector<double> counting(const char* label, int size) {
  const Vector<double> view(label, size);
  parallel_for(size, HEDDLE_LAMBDA(int i) { view(i) = i; });
  fence();
  return view;
}

}  // namespace heddle::test
