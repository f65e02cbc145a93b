// Runs on any number of processes. A failed check lets its test go on, so that no process leaves the others waiting.
#include "support.hpp"

#include <heddle/mpi.hpp>

#include <thread>

namespace heddle::test {

using mpi::world;

int own_rank() { return world().rank(); }
int next_rank() { return (own_rank() + 1) % world().size(); }
int previous_rank() { return (own_rank() + world().size() - 1) % world().size(); }

HEDDLE_FUNCTION int stamp(int rank, Index i, Index j) { return static_cast<int>(1000000 * rank + 1000 * i + j); }

template <class V>
void write_stamps(const V& view, int rank) {
  parallel_for(view, HEDDLE_LAMBDA(int i, int j) { view(i, j) = stamp(rank, i, j); });
}

/// Counts the elements that differ from `expected(i, j)`.
template <class V, class Expected>
int count_wrong(const V& view, const Expected& expected) {
  const auto got = on_host(view);
  int wrong = 0;
  for (int i = 0; i < got.extent_int(0); ++i)
    for (int j = 0; j < got.extent_int(1); ++j) wrong += got(i, j) == expected(i, j) ? 0 : 1;
  return wrong;
}

template <class Layout = Space::array_layout, class Where = Space>
View<int**, Layout, Where> poisoned_table(Index rows, Index columns) {
  const View<int**, Layout, Where> table("table", rows, columns);
  deep_copy(table, -1);
  return table;
}

template <class Out, class In>
void check_ring(const Out& out, const In& in) {
  write_stamps(out, own_rank());
  mpi::Request arriving = mpi::start_receive(Space(), world(), in, previous_rank(), 5);
  mpi::send(Space(), world(), out, next_rank(), 5);
  while (!arriving.test()) {}
  EXPECT_EQ(count_wrong(in, [](int i, int j) { return stamp(previous_rank(), i, j); }), 0);
}

// This is built before MPI starts, and so is destroyed after everything that starting it registers.
const struct ReducesAtExit {
  ~ReducesAtExit() {
    if (mpi::all_reduce(world(), 1, mpi::sum) != world().size()) std::_Exit(1);
  }
} reduces_at_exit;

TEST(Processes, KeepTheirShareOfTheCoresThroughInitialize) {
  world().barrier();
  const int share = DefaultHostExecutionSpace().concurrency();
  initialize();
  EXPECT_EQ(DefaultHostExecutionSpace().concurrency(), share);
}

// This is what picks a process's GPU. The tests run on one machine.
TEST(Processes, KnowTheirLocalRank) { EXPECT_EQ(detail::local_rank(), own_rank()); }

TEST(Messages, CrossLayoutsStridesAndSpaces) {
  for (const auto& [n, m] : {pair(0, 4), pair(1, 1), pair(7, 5), pair(1, 9), pair(200, 190)}) {
    check_ring(poisoned_table<LayoutLeft>(n, m), poisoned_table<LayoutLeft>(n, m));
    check_ring(poisoned_table<LayoutLeft>(n, m), poisoned_table<LayoutRight, HostSpace>(n, m));
    check_ring(poisoned_table<LayoutTiled<4, 2>>(n, m),
               subview(poisoned_table<LayoutLeft>(n + 3, m + 1), pair(2, n + 2), pair(1, m + 1)));
  }
}

TEST(Messages, ARequestKeepsItsViewAlive) {
  mpi::Request leaving;
  {
    const auto passing = poisoned_table(300, 300);
    write_stamps(passing, own_rank());
    leaving = mpi::start_send(world(), passing, next_rank());
  }
  const auto in = poisoned_table(300, 300);
  EXPECT_EQ(mpi::receive(world(), in, MPI_ANY_SOURCE), previous_rank());
  EXPECT_EQ(count_wrong(in, [](int i, int j) { return stamp(previous_rank(), i, j); }), 0);
  mpi::send(world(), in, MPI_PROC_NULL);
}

TEST(Messages, AMismatchIsAnError) {
  const auto is_refused = [](const auto& out, const char* words) {
    // What lies beyond the view must stay as it is.
    const auto roomy = poisoned_table<LayoutRight>(900, 200);
    mpi::Request arriving = mpi::start_receive(world(), subview(roomy, pair(0, 300), ALL), previous_rank());
    mpi::send(world(), out, next_rank());
    return refuses({words, "\"table\"", "300 x 200"}, [&] { arriving.wait(); }) &&
           count_wrong(subview(roomy, pair(300, 900), ALL), [](int, int) { return -1; }) == 0;
  };
  EXPECT_TRUE(is_refused(poisoned_table(200, 300), "200 x 300"));
  EXPECT_TRUE(is_refused(poisoned_table(3, 2), "3 x 2"));
  EXPECT_TRUE(is_refused(View<int**, Space>("long", 600, 200), "600 x 200"));
  EXPECT_TRUE(is_refused(View<float**, Space>("reals", 300, 200), "4-byte reals"));
  EXPECT_TRUE(refuses({"rank 99"}, [] { mpi::send(world(), poisoned_table(1, 1), 99); }));
}

TEST(Messages, AMismatchLeavesLaterMessagesAlone) {
  const auto small = poisoned_table(1, 10), large = poisoned_table(2, 10), later = poisoned_table(1, 10);
  const auto in = poisoned_table(1, 10);
  write_stamps(small, 1);
  write_stamps(later, 2);
  const mpi::Request leaving[] = {mpi::start_send(world(), large, next_rank()),
                                  mpi::start_send(world(), small, next_rank()),
                                  mpi::start_send(world(), later, next_rank())};
  world().barrier();
  EXPECT_TRUE(refuses({"2 x 10"}, [&] { mpi::receive(world(), in, previous_rank()); }));
  for (const int number : {1, 2}) {
    mpi::receive(world(), in, previous_rank());
    EXPECT_EQ(count_wrong(in, [&](int i, int j) { return stamp(number, i, j); }), 0);
  }
}

/// One of many messages round the ring. Its view is followed by a margin that any of the others would fit in.
struct Letter {
  // Some of these share their high bits, and some their low ones.
  static constexpr Index lengths[] = {0, 1, 3, 10000, 16384, 16385, 16387, 32769, 79937};
  static constexpr Index most = 79937;

  int number;
  int tag;
  Index length;
  Index room;
  bool is_dropped;
  View<int**, LayoutRight, Space> storage = poisoned_table<LayoutRight>(1, most + 1);
  mpi::Request leaving{};
  mpi::Request arriving{};

  static auto first(const View<int**, LayoutRight, Space>& table, Index count) {
    return subview(table, 0, pair<Index, Index>(0, count));
  }
  void start_send() {
    const View<int**, LayoutRight, Space> out("out", 1, length);
    write_stamps(out, number);
    leaving = mpi::start_send(world(), first(out, length), next_rank(), tag);
  }
  void start_receive() {
    try {
      mpi::Request started = mpi::start_receive(world(), first(storage, room), previous_rank(), tag);
      if (is_dropped) throw Error("unwinding");
      arriving = std::move(started);
    } catch (const Error&) {
      deep_copy(storage, -1);
    }
  }
  bool fits() const { return is_dropped || length == room; }
  bool is_refused() {
    return refuses({"receives into \"table\""}, [&] { arriving.wait(); });
  }
  /// A dropped message leaves its view alone, and one that does not fit leaves the margin.
  int count_wrong() const {
    const auto got = on_host(storage);
    int wrong = 0;
    for (Index j = fits() ? 0 : room; j <= most; ++j)
      wrong += got.data()[j] == (j < room && !is_dropped ? stamp(number, 0, j) : -1) ? 0 : 1;
    return wrong;
  }
};

TEST(Messages, NoneWritesPastItsViewOrDisturbsAnother) {
  for (int seed = 0; seed < (is_fast ? 40 : 2); ++seed) {
    Random random(seed);
    const auto any_length = [&] { return Letter::lengths[random.between(seed % 2 == 0 ? 0 : 4, 8)]; };
    std::vector<Letter> letters;
    for (int number = 0; number < 8; ++number) {
      const Index length = any_length();
      letters.push_back({number, random.between(0, 3) == 0 ? 32767 : 0, length,
                         random.between(0, 2) == 0 ? any_length() : length, random.between(0, 7) == 0});
    }
    // Some receives come before the sends, some after them, and some only once the others have finished.
    const Index early = random.between(0, 8), late = random.between(early, 8);
    for (Index k = 0; k < early; ++k) letters[k].start_receive();
    world().barrier();
    for (Letter& letter : letters) letter.start_send();
    for (Index k = early; k < late; ++k) letters[k].start_receive();
    for (Index step = 0; step < 8; ++step) {
      Letter& letter = letters[step < late && seed % 3 == 0 ? late - 1 - step : step];
      if (step >= late) letter.start_receive();
      EXPECT_EQ(letter.is_refused(), !letter.fits()) << "seed " << seed << ", message " << letter.number;
    }
    for (Letter& letter : letters) letter.leaving.wait();
    world().barrier();
    for (const Letter& letter : letters)
      EXPECT_EQ(letter.count_wrong(), 0) << "seed " << seed << ", message " << letter.number;
  }
}

TEST(Messages, ArriveWhileTheReceiverIsInACallOfItsOwn) {
  const auto out = poisoned_table(301, 301), in = poisoned_table(301, 301);
  write_stamps(out, own_rank());
  mpi::Request arriving = mpi::start_receive(world(), in, previous_rank());
  for (int turn = 0; turn < world().size(); ++turn) {
    if (turn == own_rank()) mpi::send(world(), out, next_rank());
    MPI_Barrier(MPI_COMM_WORLD);
  }
  arriving.wait();
  EXPECT_EQ(count_wrong(in, [](int i, int j) { return stamp(previous_rank(), i, j); }), 0);
}

TEST(Messages, NeverMeetTheProgramsOwn) {
  const auto out = poisoned_table(1, 1), in = poisoned_table(1, 1);
  write_stamps(out, 7);
  mpi::Request arriving = mpi::start_receive(world(), in, previous_rank());
  std::vector<int> own(50000, 3);
  MPI_Sendrecv_replace(own.data(), 50000, MPI_INT, next_rank(), 0, previous_rank(), MPI_ANY_TAG, world().native(),
                       MPI_STATUS_IGNORE);
  mpi::send(world(), out, next_rank());
  arriving.wait();
  EXPECT_EQ(own, std::vector<int>(50000, 3));
  EXPECT_EQ(on_host(in)(0, 0), stamp(7, 0, 0));
}

TEST(Messages, ARequestMadeDuringUnwindingStillWaits) {
  struct Exchanges {
    View<int**, LayoutRight, Space> in;
    ~Exchanges() {
      const mpi::Request arriving = mpi::start_receive(world(), subview(in, ALL, 0), previous_rank());
      mpi::send(world(), View<int*, Space>("zeros", 2), next_rank());
    }
  };
  const auto in = poisoned_table<LayoutRight>(2, 2);
  EXPECT_TRUE(refuses({"unwinding"}, [&] {
    const Exchanges exchanges{in};
    throw Error("unwinding");
  }));
  EXPECT_EQ(count_wrong(in, [](int, int j) { return -j; }), 0);
}

/// Has a second thread call while the first is in a reduction.
struct Meddler {
  static inline bool was_refused = false;

  static void meddle() {
    std::thread([] { was_refused = refuses({"two threads"}, [] { world().barrier(); }); }).join();
  }
  HEDDLE_FUNCTION void operator+=(const Meddler& /*other*/) const { HEDDLE_ON_HOST(meddle();) }
};

TEST(Processes, RefuseASecondThread) {
  if (world().size() == 1) GTEST_SKIP();
  (void)mpi::all_reduce(world(), Meddler(), mpi::sum);
  EXPECT_TRUE(mpi::all_reduce(world(), Meddler::was_refused, mpi::logical_or));
}

TEST(Messages, NumbersOfOneSizeAreToldApart) {
  const mpi::Request leaving = mpi::start_send(world(), View<half_t, HostSpace>("half"), next_rank());
  EXPECT_TRUE(
      refuses({"brain floats"}, [] { mpi::receive(world(), View<bhalf_t, HostSpace>("brain"), previous_rank()); }));
  const mpi::Request byte = mpi::start_send(world(), View<std::uint8_t, HostSpace>("byte"), next_rank());
  EXPECT_TRUE(refuses({"booleans"}, [] { mpi::receive(world(), View<bool, HostSpace>("flag"), previous_rank()); }));
}

TEST(Collectives, BroadcastAndReduce) {
  const int size = world().size(), last = size - 1;
  const auto left = poisoned_table<LayoutLeft>(6, 5);
  const auto right = poisoned_table<LayoutRight>(6, 5);
  // The processes' layouts differ.
  View<int**, LayoutStride, Space> table = left;
  if (own_rank() % 2 == 1) table = right;
  write_stamps(table, own_rank());
  mpi::all_reduce(world(), table, mpi::sum);
  EXPECT_EQ(count_wrong(table, [&](int i, int j) { return size * stamp(0, i, j) + stamp(size * last / 2, 0, 0); }), 0);
  write_stamps(table, own_rank());
  mpi::reduce(world(), table, mpi::minimum, last);
  EXPECT_EQ(count_wrong(table, [&](int i, int j) { return stamp(own_rank() == last ? 0 : own_rank(), i, j); }), 0);
  write_stamps(table, own_rank());
  mpi::broadcast(world(), table, last);
  EXPECT_EQ(count_wrong(table, [&](int i, int j) { return stamp(last, i, j); }), 0);

  EXPECT_EQ(mpi::broadcast(world(), own_rank() + 0.5, last), last + 0.5);
  EXPECT_EQ(mpi::all_reduce(world(), complex<float>(1, 2), mpi::sum), complex<float>(size, 2 * size));
  EXPECT_TRUE(std::isnan(mpi::all_reduce(world(), own_rank() == size / 2 ? std::nan("") : 1.0, mpi::maximum)));
  EXPECT_FALSE(mpi::all_reduce(world(), own_rank() != last, mpi::logical_and));
  EXPECT_EQ(mpi::all_reduce(world().split(own_rank() % 2), 1, mpi::sum), (size + 1 - own_rank() % 2) / 2);
}

TEST(Collectives, GatherScatterAndAllToAll) {
  // Rank r has r rows.
  const int size = world().size(), rows = size * (size - 1) / 2, first = own_rank() * (own_rank() - 1) / 2;
  const auto part = poisoned_table(own_rank(), 3), back = poisoned_table(own_rank(), 3),
             whole = poisoned_table(rows, 3);
  const auto stacked = [](int i, int j) {
    int rank = 0;
    while (i >= rank) i -= rank++;
    return stamp(rank, i, j);
  };
  write_stamps(part, own_rank());
  mpi::gather(world(), part, own_rank() == 0 ? whole : decltype(whole)());
  mpi::scatter(world(), whole, back);
  EXPECT_EQ(count_wrong(back, [](int i, int j) { return stamp(own_rank(), i, j); }), 0);
  const auto in_place = poisoned_table<LayoutRight, HostSpace>(rows, 3);
  const auto own_rows = subview(in_place, pair(first, first + own_rank()), ALL);
  deep_copy(own_rows, part);
  mpi::all_gather(world(), own_rows, in_place);
  EXPECT_EQ(count_wrong(in_place, stacked), 0);

  const auto blocks = poisoned_table<LayoutRight>(2 * size, 3);
  write_stamps(blocks, own_rank());
  mpi::all_to_all(world(), blocks, blocks);
  EXPECT_EQ(count_wrong(blocks, [](int i, int j) { return stamp(i / 2, 2 * own_rank() + i % 2, j); }), 0);
}

TEST(Collectives, EveryProcessHearsOfAMismatch) {
  const int size = world().size();
  const bool is_odd_one = own_rank() == size - 1;
  EXPECT_TRUE(refuses({"on rank 0", "the parts make"},
                      [] { mpi::gather(world(), poisoned_table(2, 2), poisoned_table(1, 2)); }));
  EXPECT_TRUE(refuses({"root is 77"}, [] { mpi::broadcast(world(), poisoned_table(1, 1), 77); }));
  EXPECT_TRUE(refuses({"colour"}, [&] { world().split(is_odd_one ? MPI_UNDEFINED : 0); }));
  using Fixed = View<int[2], HostSpace>;
  EXPECT_TRUE(refuses({"not been allocated"}, [&] { mpi::broadcast(world(), is_odd_one ? Fixed() : Fixed("pair")); }));
  EXPECT_TRUE(refuses({"cannot be recorded"}, [] { record([] { world().barrier(); }); }));
  EXPECT_TRUE(refuses({"cannot give each"}, [] { mpi::Decomposition<2>(world(), {5, 0}); }));
  const mpi::Decomposition<2> grid(world(), {8, 8});
  const auto field = poisoned_table(grid.extent(0) + 2, grid.extent(1) + (is_odd_one ? 3 : 2));
  EXPECT_TRUE(refuses({"\"table\"", "block and halo"}, [&] { mpi::Halo(grid, field); }));
  EXPECT_TRUE(refuses({"dimensions 0 to 1"}, [&] { (void)grid.extent(2); }));
  if (size == 1) return;
  const auto fitting = poisoned_table(grid.extent(0) + 2, grid.extent(1) + 2);
  EXPECT_TRUE(refuses({"barrier", "a halo"}, [&] { is_odd_one ? world().barrier() : void(mpi::Halo(grid, fitting)); }));
  const auto table = is_odd_one ? poisoned_table(2, 3) : poisoned_table(3, 2);
  EXPECT_TRUE(refuses({"2 x 3", "3 x 2"}, [&] { mpi::all_reduce(world(), table, mpi::sum); }));
  EXPECT_TRUE(
      refuses({"root 1", "root 0"}, [&] { mpi::broadcast(world(), poisoned_table(1, 1), is_odd_one ? 1 : 0); }));
  EXPECT_TRUE(refuses({"9 x 8"}, [&] { mpi::Decomposition<2>(world(), {is_odd_one ? 9 : 8, 8}); }));
}

KERNEL_TEST(Collectives, TheGlobalSumIsTheSameOnAnyNumberOfProcesses) {
  constexpr Index count = 30011;
  const mpi::Decomposition<1> line(world(), {count});
  BinnedSum alone;
  for (Index i = count - 1; i >= 0; --i) alone += rough<double>(i) / 3;
  EXPECT_EQ(mpi::global_sum(
                world(), Range<>(line.offset(0), line.offset(0) + line.extent(0)),
                HEDDLE_LAMBDA(Index i) { return rough<double>(i) / 3; }),
            alone.value());
}

/// The field has one more dimension than the decomposition, or up to three more with extents of two.
template <int N, class Layout>
void check_random_halo(int seed) {
  Random random(seed);
  Array<Index, N> global{};
  Array<bool, N> periodic{};
  mpi::Widths<N> widths = 0;
  for (int d = 0; d < N; ++d) {
    global[d] = d == seed % N ? random.between(4, 9) : random.between(1, seed % 7 == 0 ? 40 : 6);
    periodic[d] = random.between(0, 1) == 1;
    widths[d] = random.between(0, seed % 3 == 0 ? 7 : 2);
  }
  const auto corners = seed % 2 == 0 ? mpi::Corners::yes : mpi::Corners::no;
  const mpi::Decomposition<N> grid(world(), global, periodic);
  Array<Index, 4> extents{2, 2, 2, 2};
  for (int d = 0; d < N; ++d) extents[d] = grid.extent(d) + 2 * widths[d];
  const View<int****, Layout, Space> field("field", extents[0], extents[1], extents[2], extents[3]);

  // Each point's global place, wrapped, or -1 where the exchange must not write.
  const auto expected_at = [&](const Array<Index, 4>& at, bool is_exchanged) {
    Index place = 0, beyond = 0;
    for (int d = 0; d < 4; ++d) {
      Index point = d < N ? at[d] - widths[d] + grid.offset(d) : at[d];
      if (d < N && (at[d] < widths[d] || at[d] >= extents[d] - widths[d])) ++beyond;
      if (d < N && !periodic[d] && (point < 0 || point >= global[d])) return -1;
      if (d < N) point = (point + 8 * global[d]) % global[d];
      place = 50 * place + point;
    }
    return beyond == 0 || (is_exchanged && (beyond == 1 || corners == mpi::Corners::yes)) ? static_cast<int>(place)
                                                                                          : -1;
  };
  const IndexBox<4> all{.end = extents};
  const auto host = create_mirror(field);
  for (Index p = 0; p < all.size(); ++p) {
    const auto at = all.point_at(p);
    host(at[0], at[1], at[2], at[3]) = expected_at(at, false);
  }
  deep_copy(field, host);
  mpi::Halo halo(grid, field, widths, corners);
  halo.exchange(field);
  halo.exchange(field);
  deep_copy(host, field);
  int wrong = 0;
  for (Index p = 0; p < all.size(); ++p) {
    const auto at = all.point_at(p);
    wrong += host(at[0], at[1], at[2], at[3]) == expected_at(at, true) ? 0 : 1;
  }
  EXPECT_EQ(wrong, 0) << N << " dimensions, seed " << seed;

  Index covered = halo.inner().box().size();
  for (const auto& slab : halo.rim()) covered += slab.box().size();
  EXPECT_EQ(covered, halo.owned().box().size());
}

TEST(Halo, AnyWidthCornersPeriodAndSplit) {
  for (int seed = 0; seed < (is_fast ? 42 : 7); ++seed) {
    check_random_halo<1, LayoutLeft>(seed);
    check_random_halo<2, LayoutRight>(seed);
    check_random_halo<3, LayoutLeft>(seed);
  }
}

TEST(Halo, MisuseIsRefused) {
  const mpi::Decomposition<2> grid(world(), {8, 8}, {true, false}, {0, 1});
  EXPECT_EQ(grid.neighbour({1, 0}), next_rank());
  EXPECT_EQ(grid.neighbour({0, 1}), MPI_PROC_NULL);
  const auto field = poisoned_table(grid.extent(0) + 2, 8);
  mpi::Halo halo(grid, field, {1, 0});
  EXPECT_TRUE(refuses({"not been started"}, [&] { halo.finish(); }));
  EXPECT_TRUE(refuses({"was made for"}, [&] { halo.start(poisoned_table(1, 1)); }));
  halo.start(field);
  EXPECT_TRUE(refuses({"not been finished"}, [&] { halo.start(field); }));
  halo.finish();
}

#ifdef HEDDLE_GPU_NAME
TEST(Devices, MessagesAndHalosRunOnTheirViewsGpu) {
  if (mpi::all_reduce(world(), device_count(), mpi::minimum) < 2) GTEST_SKIP() << "there is only one GPU";
  const Space far = Space::on_device(Space::on_device(0) == Space() ? 1 : 0);
  const mpi::Decomposition<2> grid(world(), {Index{2} * world().size(), 8}, {true, false}, {0, 1});
  const decltype(poisoned_table(0, 0)) field(view_alloc(far, "field"), 4, 8);
  write_stamps(field, own_rank());
  mpi::Halo halo(grid, field, {1, 0});
  halo.exchange(field);
  EXPECT_EQ(on_host(field)(0, 5), stamp(previous_rank(), 2, 5));
  mpi::broadcast(world(), field);
  EXPECT_EQ(on_host(field)(1, 5), stamp(0, 1, 5));
  EXPECT_TRUE(
      refuses({"field", "another GPU"}, [&] { mpi::broadcast(own_rank() == 0 ? Space() : far, world(), field); }));
  EXPECT_TRUE(refuses({"table", "is on GPU"}, [&] { halo.start(poisoned_table(4, 8)); }));
}
#endif

}  // namespace heddle::test
