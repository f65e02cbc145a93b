#include <heddle/base/timer.hpp>

#include <chrono>

double heddle::Timer::now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}
