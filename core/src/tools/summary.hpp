// Totals of time and memory, and the tables that HEDDLE_PROFILE prints.
#pragma once
#include <heddle/base/utility.hpp>

#include <map>

#include "tool.hpp"

namespace heddle::tools {

/// Where work ran: on a host thread, or on a device's queue.
struct Lane {
  const char* device;  // Null on the host.
  std::uint64_t number;

  static Lane of_this_thread() { return {nullptr, static_cast<std::uint64_t>(detail::host_thread_slot())}; }
  std::uint64_t id() const { return 2 * number + (device == nullptr ? 1 : 2); }
  std::string name() const {
    return (device == nullptr ? std::string("host thread ") : device + std::string(" queue ")) + std::to_string(number);
  }
};

/// A kernel or a copy that has finished.
struct Timing {
  std::string name;
  std::string route;  // The spaces of a copy.
  std::size_t bytes;
  Lane lane;
  Stopwatch::Period period;

  bool is_copy() const { return !route.empty(); }
};

class Summary {
 public:
  void add(const Timing& timing);
  void allocated(const Block& block);
  void freed(const Block& block);
  /// Forgets the times. The memory is the child's too.
  void enter_child();
  /// In one piece, so that the summaries of several processes do not mingle.
  std::string text() const;

 private:
  struct Time {
    std::size_t calls = 0;
    double bytes = 0;
    double seconds = 0;
  };
  struct Memory {
    std::size_t allocations = 0;
    std::size_t held = 0;
    std::size_t peak = 0;
  };
  struct Space {
    Memory all;
    std::map<std::string, Memory> by_label;
  };

  std::map<std::string, Time> kernels_;
  std::map<std::string, Time> copies_;
  std::map<std::string, Space> spaces_;
  bool is_in_child_ = false;
};

}  // namespace heddle::tools
