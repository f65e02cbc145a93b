// Keeps the first reports that kernels make, and counts the rest.
#pragma once
#include <Kokkos_Core.hpp>

namespace heddle::Experimental {

template <class Report, class Space = DefaultExecutionSpace::device_type>
class ErrorReporter {
 public:
  using report_type = Report;
  using device_type = Space;
  using execution_space = typename Space::execution_space;

  ErrorReporter(const std::string& label, int capacity)
      : attempts_(label + " attempts"), reporters_(label + " reporters", capacity), reports_(label, capacity) {}
  ErrorReporter(int capacity) : ErrorReporter("ErrorReporter", capacity) {}

  /// Returns whether there was room.
  HEDDLE_FUNCTION bool add_report(int reporter, const Report& report) const {
    const Index place = heddle::atomic_fetch_inc(&attempts_());
    if (place >= capacity()) return false;
    reporters_(place) = reporter;
    reports_(place) = report;
    return true;
  }

  HEDDLE_FUNCTION int capacity() const { return reports_.extent_int(0); }
  /// Stops at INT_MAX.
  int num_report_attempts() const {
    Index attempts = 0;
    heddle::deep_copy(attempts, attempts_);
    return static_cast<int>(heddle::min<Index>(attempts, INT_MAX));
  }
  int num_reports() const { return heddle::min(num_report_attempts(), capacity()); }
  bool full() const { return num_report_attempts() >= capacity(); }

  /// The reporters and their reports, in the order in which they came.
  std::pair<std::vector<int>, std::vector<Report>> get_reports() const {
    const auto reporters = on_host(reporters_);
    const auto reports = on_host(reports_);
    return {{reporters.data(), reporters.data() + reporters.size()}, {reports.data(), reports.data() + reports.size()}};
  }

  void clear() const { heddle::deep_copy(attempts_, 0); }

  /// Keeps the reports that fit. Growing forgets the attempts that failed, so that they leave no gap.
  void resize(std::size_t new_capacity) {
    const Index attempts = new_capacity > reports_.size() ? num_reports() : num_report_attempts();
    heddle::resize(reporters_, new_capacity);
    heddle::resize(reports_, new_capacity);
    // Other copies keep the old reports, and so the old count.
    attempts_ = View<Index, Space>(attempts_.label());
    heddle::deep_copy(attempts_, attempts);
  }

  // The names before Kokkos 5.
  int getCapacity() const { return capacity(); }
  int getNumReports() const { return num_reports(); }
  int getNumReportAttempts() const { return num_report_attempts(); }
  void getReports(std::vector<int>& reporters, std::vector<Report>& reports) const {
    std::tie(reporters, reports) = get_reports();
  }
  void getReports(typename View<int*, Space>::host_mirror_type& reporters,
                  typename View<Report*, Space>::host_mirror_type& reports) const {
    reporters = on_host(reporters_);
    reports = on_host(reports_);
  }

 private:
  template <class V>
  auto on_host(const V& all) const {
    const auto made = heddle::subview(all, pair<int, int>(0, num_reports()));
    auto copy = heddle::create_mirror(made);
    heddle::deep_copy(copy, made);
    return copy;
  }

  View<Index, Space> attempts_;
  View<int*, Space> reporters_;
  View<Report*, Space> reports_;
};

}  // namespace heddle::Experimental
