// A source of generators for the iterations of a kernel. It keeps only counts of how many it has handed out.
#pragma once
#include <heddle/random/generators.hpp>
#include <heddle/view/mirror.hpp>

namespace heddle {

/// A source of random generators for the iterations of a kernel, and of the values of `fill_random`.
///
/// Each call of `get_state` gives a new `RandomGenerator`, which has the calls that draw numbers. Capture the pool by
/// value: its copies are the same pool. `Space` is where the kernels run.
///
/// ```cpp
/// heddle::RandomPool<> pool(seed);
/// heddle::parallel_for(n, HEDDLE_LAMBDA(int i) {
///   auto generator = pool.get_state();
///   x(i) = generator.drand(-1.0, 1.0);
///   v(i) = generator.normal();
/// });
/// ```
///
/// These numbers can differ from run to run. For the same numbers on any back end and thread count, use
/// `RandomGenerator(seed, i, step)` or `fill_random`.
template <class Space = DefaultExecutionSpace>
class RandomPool {
 public:
  /// What `get_state` returns.
  using generator_type = RandomGenerator;
  /// The execution space and memory space of the pool's counters.
  using device_type = typename Space::device_type;

  /// Makes a pool with no seed. Using it before `init` or `restore` is an error.
  RandomPool() = default;
  /// Makes a pool from a seed. `streams` is the number of indices that `get_state(stream)` keeps apart. It is raised to
  /// at least 256 on a CPU and 65,536 on a GPU.
  RandomPool(std::uint64_t seed, Index streams = 0) { init(seed, streams); }
  /// Makes a pool from a seed, on the device of `queue`. `streams` is the number of indices that `get_state(stream)`
  /// keeps apart.
  template <ExecutionSpace Given>
  RandomPool(const Given& queue, std::uint64_t seed, Index streams = 0) {
    start(detail::device_of_queue(queue), seed, heddle::max(streams, +least_rows));
  }

  /// Starts the pool again from `seed`, on the same device. It takes new memory, so earlier copies keep the old pool.
  void init(std::uint64_t seed, Index streams = 0) { start(own_device(), seed, heddle::max(streams, +least_rows)); }

  /// Gives a new generator, inside a kernel. It takes no lock, and the generator need not be given back. Which
  /// iteration gets which generator depends on the schedule.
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
  /// Gives the next generator of stream number `stream`, inside a kernel. Pass the iteration's index.
  ///
  /// The generator does not depend on the schedule, so long as no two iterations of a kernel give indices that are
  /// equal modulo the pool's number of streams. So construct the pool with at least as many streams as iterations.
  HEDDLE_FUNCTION generator_type get_state(Index stream) const {
    expect_seed();
    auto row = static_cast<std::size_t>(stream);
    if (row >= by_index_.extent(0)) row %= by_index_.extent(0);
    return generator_at(stream, heddle::atomic_fetch_inc(&by_index_(row, 0)));
  }
  /// Does nothing, as a generator holds nothing of the pool's. It is here for code written for Kokkos.
  HEDDLE_FUNCTION void free_state(const generator_type& /*generator*/) const {}

  /// Gives the pool's state as 64-bit words on the host, to write to a checkpoint. It waits for all work.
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

  /// Goes on from where a pool of any back end was saved. Throws `Error` unless `words` is the whole of what `save`
  /// gave.
  ///
  /// Later fills are the same as if the program had not stopped, and `get_state` repeats no generator that it gave
  /// before the checkpoint. The pool takes new memory, so make its copies afterwards.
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

  /// The seed that the pool was given.
  std::uint64_t seed() const { return seed_; }
  /// @cond
  std::uint64_t next_fill() const {
    expect_seed();
    return heddle::atomic_fetch_inc(&fills_());
  }
  /// @endcond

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
    origin_ = detail::mix64(seed);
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
