// Writes Chrome's trace JSON as events arrive, so that a long run takes no more memory than a short one.
#pragma once
#include <heddle/base/timer.hpp>

#include <cstdio>
#include <set>

#include "summary.hpp"

namespace heddle::tools {

class Trace {
 public:
  /// Each process of an MPI job writes its own: run.json, run.1.json, and so on.
  explicit Trace(const std::string& path);

  void add(const Timing& timing);
  void region(const std::string& name, bool opens);
  /// Leaves the file to the parent. The child's first event starts another, named after its process id.
  void enter_child();
  void close();

 private:
  void open();
  /// Writes an event up to its optional members.
  void open_event(std::string_view name, const char* category, char phase, double time, const Lane& lane);

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  int process_;
  double origin_ = Timer::now();
  std::set<std::uint64_t> named_lanes_;
};

}  // namespace heddle::tools
