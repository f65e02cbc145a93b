// A loop whose policy names no order is tiled to suit the views that its body captures. The body is opaque, so they are
// found by copying it.
#pragma once
#include <heddle/launch/box.hpp>
#include <heddle/space/backend.hpp>
#include <heddle/view/copy_listener.hpp>

namespace heddle::detail {

/// Where a view's extents cannot tell which index runs along its rows, a CPU times a body's first launches with each of
/// two tiles, and keeps the faster. A loop's result does not depend on that.
struct TileAutotuner {
  static constexpr int timed_launches = 4;

  int launches = 0;
  double seconds_per_point[2] = {};  // The least, with square tiles and with tiles that suit the other order.

  bool wants_other_order() const {
    return launches < timed_launches ? launches % 2 != 0 : seconds_per_point[1] < seconds_per_point[0];
  }
};

/// Times one launch for an autotuner, if it is given one.
class TimedLaunch {
 public:
  TimedLaunch() = default;
  TimedLaunch(TileAutotuner& trial, Index points);
  TimedLaunch(const TimedLaunch&) = delete;
  TimedLaunch& operator=(const TimedLaunch&) = delete;
  ~TimedLaunch() {
    if (trial_ != nullptr) finish();
  }

 private:
  void finish() const;

  TileAutotuner* trial_ = nullptr;
  Index points_ = 0;
  double start_ = 0;
};

class TileChooser final : CopyListener {
 public:
  /// A smaller box stays in cache, in whatever order.
  static constexpr Index least_points = Index{1} << 16;

  /// The corners are given fastest first.
  TileChooser(bool on_host, bool first_is_fastest, int rank, const Index* begin, const Index* end);

  bool found_any() const { return heard_of_any_; }
  /// Leaves `tile` alone if the loop already runs along the rows.
  TimedLaunch choose_tile(int concurrency, TileAutotuner& trial, Index* tile) const;

 private:
  void on_copy(Rows rows) noexcept override;

  bool on_host_;
  bool first_is_fastest_;
  int rank_;
  const Index* begin_;
  const Index* end_;
  Index points_ = 1;
  bool heard_of_any_ = false;
  // How many large views have rows that lie along the loop's, across them, or perhaps either way.
  int along_ = 0;
  int across_ = 0;
  int unclear_ = 0;
};

/// The copy goes on the stack.
template <class Body>
concept RevealsViews = std::is_copy_constructible_v<Body> && sizeof(Body) <= 32768;

/// The result is to last until the loop has run.
template <class Queue, class Box, RevealsViews Body>
TimedLaunch tile_for_captures(const Queue& queue, Box& box, const Body& body) {
  // Even an empty view speaks up, so silence is a fact about the body's type, and its copy may be costly.
  static thread_local bool has_views = true;
  static thread_local TileAutotuner trial;
  if (box.tile[0] != 0 || box.size() < TileChooser::least_points || !has_views) return {};
  TileChooser chooser(runs_on_host<Queue>, Box::first_is_fastest, Box::rank, box.begin.data(), box.end.data());
  const Body copy(body);
  asm volatile("" : : "r"(&copy) : "memory");  // A view whose copy goes nowhere need not speak up.
  has_views = chooser.found_any();
  return chooser.choose_tile(queue.limits().concurrency, trial, box.tile.data());
}

}  // namespace heddle::detail
