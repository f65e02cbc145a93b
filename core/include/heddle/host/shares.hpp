// How workers share a count. Each has a block. Under a dynamic schedule it takes that a chunk at a time, and then
// steals chunks from the others' blocks.
#pragma once
#include <heddle/host/task.hpp>

namespace heddle::host {

/// Where the next chunk of one block starts.
struct alignas(64) Cursor {
  Index next;
};

/// A launch's plan, which its workers read.
struct Shares {
  Index count;
  Cursor* cursors = nullptr;  // Null under a static schedule.
  int blocks = 0;
  Index chunk = 0;
};

/// Owns the cursors of a dynamic schedule.
class SharePlan {
 public:
  /// A `chunk` of zero leaves the choice open.
  SharePlan(Index count, int workers, bool is_dynamic, Index chunk = 0) : shares_{count} {
    if (is_dynamic && workers > 1) make_dynamic(workers, chunk);
  }
  SharePlan(const SharePlan&) = delete;
  SharePlan& operator=(const SharePlan&) = delete;
  ~SharePlan() { delete[] shares_.cursors; }

  const Shares& shares() const { return shares_; }

 private:
  void make_dynamic(int workers, Index chunk);

  Shares shares_;
};

/// One worker's way through the shares. An empty interval means that nothing is left.
class ChunkIterator {
 public:
  ChunkIterator(const Shares& shares, Worker worker) : shares_(shares), worker_(worker) {}

  detail::Interval first() {
    return shares_.cursors != nullptr ? take_chunk() : detail::share_of(shares_.count, worker_.rank, worker_.count);
  }
  detail::Interval another() { return shares_.cursors != nullptr ? take_chunk() : detail::Interval{0, 0}; }

 private:
  detail::Interval take_chunk();

  const Shares& shares_;
  Worker worker_;
  int emptied_ = 0;  // How many blocks, from its own on, it has found empty.
};

}  // namespace heddle::host
