// How the views in an opaque closure are found: it is copied, and each view of several dimensions speaks up.
#pragma once
#include <heddle/base/macros.hpp>

namespace heddle::detail {

/// The runs of neighbouring elements in a view.
struct Rows {
  bool host_reaches;
  bool device_reaches;
  bool first_is_fastest;
  Index length;
  Index elements;  // In all of them.
};

/// While it lives, it hears of each such view that this thread copies.
class CopyListener {
 public:
  static thread_local constinit CopyListener* current;

  CopyListener() : outer_(current) { current = this; }
  CopyListener(const CopyListener&) = delete;
  CopyListener& operator=(const CopyListener&) = delete;

  virtual void on_copy(Rows rows) noexcept = 0;

 protected:
  ~CopyListener() { current = outer_; }

 private:
  CopyListener* outer_;
};

}  // namespace heddle::detail
