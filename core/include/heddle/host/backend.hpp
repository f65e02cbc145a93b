// A whole CPU back end, given a way to run a task on several threads.
#pragma once
#include <heddle/host/reduce.hpp>
#include <heddle/host/reduce_teams.hpp>
#include <heddle/host/scan.hpp>
#include <heddle/host/team.hpp>
#include <heddle/launch/dispatch.hpp>
#include <heddle/launch/radix_sort.hpp>
#include <heddle/view/layouts.hpp>

namespace heddle::host {

/// @cond
/// A job whose threads each copy or zero a block, and so are the first to touch the pages that they will work on.
struct MoveBytes {
  static constexpr Index grain = Index{1} << 16;

  void* to;
  const void* from;  // Null to write zeros.
  std::size_t bytes;

  void run(const detail::AnyBody& unused, Worker worker) const;
};

/// A queue's `fork`, with its type erased.
struct Fork {
  const void* queue;
  void (*call)(const void* queue, int workers, const Task& task);

  template <class Queue>
  static Fork of(const Queue& queue) {
    return {&queue, [](const void* erased, int workers, const Task& task) {
              static_cast<const Queue*>(erased)->fork(workers, task);
            }};
  }

  void operator()(int workers, const Task& task) const { call(queue, workers, task); }
};

void radix_sort(const RadixSort& job, int threads, Fork fork);
/// @endcond

/// The base of a back end on CPU threads, which gives it Heddle's CPU algorithms. Every operation has finished when it
/// returns.
///
/// `Self` supplies `name()`, `split(share)`, `thread_count()` and `fork(workers, task)`. `fork` runs `task({rank,
/// count})` for each rank of some count no greater than `workers`, waits, and rethrows the first exception. It may be
/// called from several threads at once, and from inside a task.
template <class Self>
class BackendBase : public heddle::BackendBase<Self, HostSpace, LayoutRight> {
 public:
  /// The handle that a team's kernel gets: see TeamMemberBase.
  using team_member = TeamMember<Self>;

  /// The queue's thread count, longest vector and scratch sizes.
  Limits limits() const {
    return {.concurrency = self().thread_count(), .max_vector_length = 64, .max_scratch = {1 << 18, 1 << 30}};
  }
  /// @cond
  static void* allocate(std::size_t bytes) { return HostSpace::allocate(bytes); }
  static void deallocate(void* data, std::size_t bytes) noexcept { HostSpace::deallocate(data, bytes); }
  void copy(void* to, const void* from, std::size_t bytes) const { move({to, from, bytes}); }
  void zero(void* data, std::size_t bytes) const { move({data, nullptr, bytes}); }
  /// @endcond
  /// Has nothing to wait for. Throws an Error while a graph is being recorded.
  static void fence(std::string_view /*label*/ = {}) { detail::refuse_recording_a_wait(); }

  /// @cond
  template <class Body>
  void launch_teams(const TeamShape& shape, const Body& body) const {
    host::launch_teams<Self>(self(), shape, body);
  }

  template <class Box, class Body>
  void for_each(const Box& box, const Body& body) const {
    host::for_each(self(), box, body);
  }

  template <class Box, class Body, FitsLanes R, class T>
  void reduce(const Box& box, const Body& body, const R& reducer, Destination<T> destination) const {
    T total = [&] {
      if constexpr (detail::AnyOrder<R>)
        return host::reduce_in_any_order(self(), box, body, reducer);
      else
        return host::reduce(self(), box, body, reducer);
    }();
    detail::finish(reducer, total);
    *destination.data = total;
  }

  template <class Each, FitsLanes R, class T>
  void reduce_teams(const TeamShape& shape, Index slot_count, const Each& each, const R& reducer,
                    Destination<T> destination) const {
    T total = host::reduce_teams<Self>(self(), shape, slot_count, each, reducer);
    detail::finish(reducer, total);
    *destination.data = total;
  }

  template <class Range, class Body, class R, class Total>
  void scan(const Range& range, const Body& body, const R& reducer, Total total) const {
    host::scan(self(), range, body, reducer, total);
  }

  void radix_sort(const RadixSort& job) const { host::radix_sort(job, self().thread_count(), Fork::of(self())); }
  /// @endcond

 private:
  const Self& self() const { return static_cast<const Self&>(*this); }
  void move(const MoveBytes& job) const {
    const auto bytes = static_cast<Index>(job.bytes);
    self().fork(host::workers_for(self(), bytes, bytes, MoveBytes::grain), Task::of(job, detail::AnyBody()));
  }
};

}  // namespace heddle::host
