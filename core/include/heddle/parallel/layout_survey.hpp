// A loop whose policy names no order is tiled to suit the views that its body captures. The body is opaque, so they are
// found by copying it.
#pragma once
#include <heddle/launch/box.hpp>
#include <heddle/space/allocation.hpp>
#include <heddle/space/backend.hpp>

namespace heddle::detail {

/// While it lives, it hears of each view that this thread copies.
class LayoutSurvey {
 public:
  /// A smaller box stays in cache, in whatever order.
  static constexpr Index least_points = Index{1} << 16;
  static thread_local constinit LayoutSurvey* current;

  /// The corners are given fastest first.
  LayoutSurvey(bool on_host, bool first_is_fastest, int rank, const Index* begin, const Index* end);
  LayoutSurvey(const LayoutSurvey&) = delete;
  LayoutSurvey& operator=(const LayoutSurvey&) = delete;
  ~LayoutSurvey();

  void count(const Rows& rows);
  bool found_other_layout() const { return found_other_layout_; }
  /// Leaves `tile` alone if the loop already runs along the rows.
  void choose_tile(int concurrency, Index* tile) const;

 private:
  LayoutSurvey* outer_;
  bool on_host_;
  bool first_is_fastest_;
  int rank_;
  const Index* begin_;
  const Index* end_;
  Index points_ = 1;
  bool found_other_layout_ = false;
  // How many large views have rows that lie along the loop's, across them, or perhaps either way.
  int along_ = 0;
  int across_ = 0;
  int unclear_ = 0;
};

/// The copy goes on the stack.
template <class Body>
concept Surveyable = std::is_copy_constructible_v<Body> && sizeof(Body) <= 32768;

template <class Queue, class Box, Surveyable Body>
void tile_for_captures(const Queue& queue, Box& box, const Body& body) {
  // Layouts are part of a body's type, so a few looks are enough. One is not, as its views may be unmanaged.
  static thread_local int looks_left = 3;
  if (box.tile[0] != 0 || box.size() < LayoutSurvey::least_points || looks_left == 0) return;
  LayoutSurvey survey(runs_on_host<Queue>, Box::first_is_fastest, Box::rank, box.begin.data(), box.end.data());
  static_cast<void>(Body(body));
  if (!survey.found_other_layout()) --looks_left;
  survey.choose_tile(queue.limits().concurrency, box.tile.data());
}

}  // namespace heddle::detail
