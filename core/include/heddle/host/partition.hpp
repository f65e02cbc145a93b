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
struct Partition {
  Index count;
  Cursor* cursors = nullptr;  // Null under a static schedule.
  int blocks = 0;
  Index chunk = 0;
};

/// Owns the cursors of a dynamic schedule.
class PartitionPlan {
 public:
  /// A `chunk` of zero leaves the choice open.
  PartitionPlan(Index count, int workers, bool is_dynamic, Index chunk = 0) : partition_{count} {
    if (is_dynamic && workers > 1) make_dynamic(workers, chunk);
  }
  PartitionPlan(const PartitionPlan&) = delete;
  PartitionPlan& operator=(const PartitionPlan&) = delete;
  ~PartitionPlan() { delete[] partition_.cursors; }

  const Partition& partition() const { return partition_; }

 private:
  void make_dynamic(int workers, Index chunk);

  Partition partition_;
};

/// One worker's way through the partition. An empty interval means that nothing is left.
class ChunkIterator {
 public:
  ChunkIterator(const Partition& partition, Worker worker) : partition_(partition), worker_(worker) {}

  detail::Interval first() {
    return partition_.cursors != nullptr ? take_chunk()
                                         : detail::share_of(partition_.count, worker_.rank, worker_.count);
  }
  detail::Interval another() { return partition_.cursors != nullptr ? take_chunk() : detail::Interval{0, 0}; }

 private:
  detail::Interval take_chunk();

  const Partition& partition_;
  Worker worker_;
  int emptied_ = 0;  // How many blocks, from its own on, it has found empty.
};

}  // namespace heddle::host
