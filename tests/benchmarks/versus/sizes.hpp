// Times one call at several sizes, from where its overhead is all to where memory sets its speed.
#pragma once
#include "measure.hpp"

/// Names a row for its call, its elements and their count.
struct Row {
  std::string type;
  int count;

  template <class Work, class Checksum>
  void operator()(const std::string& call, Work work, Checksum checksum) const {
    timed(call + '/' + type + '/' + std::to_string(count), 0, work, checksum);
  }
};

/// VERSUS_LARGEST in the environment replaces the largest size, for a small machine.
template <class Cases>
int run_sizes(int argc, char** argv, Cases cases) {
  const char* const largest = std::getenv("VERSUS_LARGEST");
  return run_cases(argc, argv, [&] {
    for (const int count : {100, 100'000, largest != nullptr ? std::atoi(largest) : 100'000'000}) cases(count);
  });
}
