// Makes the host threads that share a CPU queue take turns on it.
#pragma once

namespace heddle::host {

/// Names a CPU queue. Copies name the same one.
class QueueId {
 public:
  /// The default queues of the back ends that run on one thread and on several.
  static constexpr QueueId sequential() { return QueueId(0); }
  static constexpr QueueId threaded() { return QueueId(1); }
  /// A queue that is independent of the others.
  static QueueId make();

  /// Waits for a kernel that another thread is running on the queue.
  void wait() const;
  static void wait_for_all();

  /// 1 for a default queue, and more for any other.
  unsigned instance() const { return number_ == 0 ? 1 : number_; }

  friend bool operator==(QueueId, QueueId) = default;

 private:
  friend class QueueLock;
  constexpr explicit QueueId(unsigned number) : number_(number) {}

  unsigned number_;
};

/// Holds the queue for one kernel. A launch inside a kernel is a part of that kernel, and so holds nothing.
class QueueLock {
 public:
  explicit QueueLock(QueueId queue);
  QueueLock(const QueueLock&) = delete;
  QueueLock& operator=(const QueueLock&) = delete;
  ~QueueLock();

  struct Slot;

 private:
  Slot* slot_;
  unsigned ticket_ = 0;
};

}  // namespace heddle::host
