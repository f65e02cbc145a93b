// Where a kernel that has no label was launched, so that tools can tell such kernels apart.
#pragma once
#include <heddle/base/operation.hpp>

namespace heddle::detail {

struct CallSite {
  const char* file;
  int line;
};

/// "file:line" while a tool is watching kernels. Otherwise it is empty, and costs a launch one test.
class SiteLabel {
 public:
  explicit SiteLabel(CallSite site) : length_(is_watched(topic::kernels) ? write(site) : 0) {}

  std::string_view text() const { return {text_, length_}; }

 private:
  std::size_t write(CallSite site);

  char text_[96];
  std::size_t length_;
};

}  // namespace heddle::detail

/// The last parameter of a call that takes no label.
#define HEDDLE_CALL_SITE ::heddle::detail::CallSite site = {__builtin_FILE(), __builtin_LINE()}
