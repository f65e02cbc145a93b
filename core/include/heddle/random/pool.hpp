// A source of generators for the iterations of a kernel. It keeps only counts of how many it has handed out.
#pragma once
#include <heddle/random/generators.hpp>
#include <heddle/view/mirror.hpp>

namespace heddle {

/// Hands out generators that have not been handed out before. Copies of a pool are the same pool.
template <class Space = DefaultExecutionSpace>
class RandomPool {
 public:
  using generator_type = RandomGenerator;
  using device_type = typename Space::device_type;

  RandomPool() = default;
  RandomPool(std::uint64_t seed, Index streams = 0) { init(seed, streams); }
  template <ExecutionSpace Given>
  RandomPool(const Given& queue, std::uint64_t seed, Index streams = 0) {
    start(detail::device_of_queue(queue), seed, heddle::max(streams, +least_rows));
  }

  /// The pool stays on its device.
  void init(std::uint64_t seed, Index streams = 0) { start(own_device(), seed, heddle::max(streams, +least_rows)); }

  /// Which generator an iteration gets depends on the schedule.
  HEDDLE_FUNCTION generator_type get_state() const {
    expect_seed();
    if constexpr (is_host) {
      // A thread has a row to itself, and so needs no locked instruction. Any beyond those share the last.
      const Index shared_row = by_thread_.extent_int(0) - 1, row = heddle::min(detail::thread_hint(), shared_row);
      std::uint64_t& count = by_thread_(row, 0);
      return generator_at(~row, row != shared_row ? count++ : heddle::atomic_fetch_inc(&count));
    } else {
      const Index row = detail::block_hint() & (least_rows - 1);
      return generator_at(~row, heddle::atomic_fetch_inc(&by_thread_(row, 0)));
    }
  }
  /// Given the iteration's index it does not, so long as no two iterations of a kernel give indices that are equal
  /// modulo the number of streams.
  HEDDLE_FUNCTION generator_type get_state(Index stream) const {
    expect_seed();
    auto row = static_cast<std::size_t>(stream);
    if (row >= by_index_.extent(0)) row %= by_index_.extent(0);
    return generator_at(stream, heddle::atomic_fetch_inc(&by_index_(row, 0)));
  }
  /// A generator holds nothing of the pool's, so there is nothing to give back.
  HEDDLE_FUNCTION void free_state(const generator_type& /*generator*/) const {}

  /// Words for a checkpoint. It waits for all work.
  View<std::uint64_t*, HostSpace> save() const {
    expect_seed();
    const auto by_index = heddle::create_mirror_view_and_copy(HostSpace(), by_index_);
    const auto by_thread = heddle::create_mirror_view_and_copy(HostSpace(), by_thread_);
    heddle::fence();
    const View<std::uint64_t*, HostSpace> words(label, header_words + by_index.extent(0));
    words(format_word) = format;
    words(rows_word) = by_index.extent(0);
    words(seed_word) = seed_;
    words(fills_word) = fills_();
    for (std::size_t row = 0; row < by_thread.extent(0); ++row)
      words(threads_word) = heddle::max(words(threads_word), by_thread(row, 0));
    for (std::size_t row = 0; row < by_index.extent(0); ++row) words(header_words + row) = by_index(row, 0);
    return words;
  }

  /// Like `init`, but goes on from where a pool of any back end was saved. Throws if `save` did not give these words.
  void restore(const View<const std::uint64_t*, HostSpace>& words) {
    const Index rows = static_cast<Index>(words.extent(0)) - header_words;
    if (rows < 1 || words(format_word) != format || words(rows_word) != static_cast<std::uint64_t>(rows))
      detail::fail("the %zu words of view \"%s\" are not the whole of what a random pool's save() gave.",
                   words.extent(0), words.allocation().label());
    start(own_device(), words(seed_word), rows);
    fills_() = words(fills_word);
    heddle::deep_copy(by_thread_, words(threads_word));
    const auto by_index = heddle::create_mirror_view(by_index_);
    for (Index row = 0; row < rows; ++row) by_index(row, 0) = words(header_words + row);
    heddle::deep_copy(by_index_, by_index);
  }

  std::uint64_t seed() const { return seed_; }
  std::uint64_t next_fill() const {
    expect_seed();
    return heddle::atomic_fetch_inc(&fills_());
  }

 private:
  using Queue = typename Space::execution_space;
  static constexpr bool is_host = detail::runs_on_host<Queue>;
  static constexpr Index least_rows = is_host ? 256 : 1 << 16;
  /// On a CPU each count has a cache line.
  using Counts = View<std::uint64_t * [is_host ? 8 : 1], LayoutRight, device_type>;
  static constexpr const char* label = "heddle::RandomPool";

  // Saved words start with these. The count of each stream follows.
  enum Word : Index { format_word, rows_word, seed_word, fills_word, threads_word, header_words };
  static constexpr std::uint64_t format = 0x4845'4444'524E'4701;

  int own_device() const { return detail::device_of<Queue>(by_index_.data()); }

  void start(int device, std::uint64_t seed, Index streams) {
    seed_ = seed;
    origin_ = detail::scramble(seed);
    by_index_ = Counts(detail::alloc_on(device, label), streams);
    by_thread_ = Counts(detail::alloc_on(device, label), least_rows + (is_host ? Queue::concurrency() : 0));
    fills_ = View<std::uint64_t, HostSpace>(label);
  }

  HEDDLE_FUNCTION generator_type generator_at(Index stream, std::uint64_t count) const {
    // Multiples of the golden ratio keep apart, so no stream's counts run into another's.
    return generator_type(origin_ + static_cast<std::uint64_t>(stream) * 0x9E3779B97F4A7C15 + count);
  }

  HEDDLE_FUNCTION void expect_seed() const {
    HEDDLE_REQUIRE(
        by_index_.extent(0) != 0, "the random pool has not been given a seed.",
        detail::fail("the random pool has not been given a seed. Construct it with one, or call init(seed)."));
  }

  std::uint64_t seed_ = 0;
  std::uint64_t origin_ = 0;  // Far apart for seeds that are close, as those of MPI's ranks often are.
  Counts by_index_;
  Counts by_thread_;
  View<std::uint64_t, HostSpace> fills_;
};

}  // namespace heddle
