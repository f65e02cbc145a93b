#include "support.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace heddle::test {

template <int Bytes>
struct Blob {
  unsigned char byte[Bytes];
  friend bool operator==(const Blob&, const Blob&) = default;
};

template <class T>
T element_for(std::uint64_t key) {
  std::array<unsigned char, sizeof(T)> bytes{};
  for (std::size_t k = 0; k < sizeof(T); ++k) bytes[k] = static_cast<unsigned char>(mix(key * 64 + k) >> 32);
  T value;
  std::memcpy(&value, bytes.data(), sizeof(T));
  return value;
}

constexpr int copied_rank = 4;
constexpr Index arena_size = 30000;

/// A strided block in an arena: any order of dimensions, any gaps, any start.
struct Placement {
  Index start;
  LayoutStride layout;

  Placement(Random& random, const std::array<Index, copied_rank>& extents) : start(random.between(0, 40)) {
    std::array<int, copied_rank> order{};
    std::iota(order.begin(), order.end(), 0);
    if (random.between(0, 2) != 0)
      for (int k = copied_rank - 1; k > 0; --k) std::swap(order[k], order[random.between(0, k)]);
    const bool has_gaps = random.between(0, 1) == 1;
    Index stride = has_gaps ? random.between(1, 2) : 1;
    for (const int r : order) {
      layout.dimension[r] = extents[r];
      layout.stride[r] = stride;
      stride *= extents[r] + (has_gaps ? random.between(0, 2) : 0);
    }
  }

  std::vector<Index> offsets() const {
    std::vector<Index> all{start};
    for (int r = 0; r < copied_rank; ++r) {
      std::vector<Index> longer;
      for (const Index offset : all)
        for (std::size_t i = 0; i < layout.dimension[r]; ++i)
          longer.push_back(offset + static_cast<Index>(i * layout.stride[r]));
      all = longer;
    }
    return all;
  }

  template <class Arena>
  auto in(const Arena& arena) const {
    return View<typename Arena::value_type****, LayoutStride, typename Arena::memory_space>(arena.data() + start,
                                                                                            layout);
  }
};

template <class T, class Where>
View<T*, Where> make_arena(std::uint64_t seed) {
  const View<T*, HostSpace> host("arena", arena_size);
  for (Index i = 0; i < arena_size; ++i) host(i) = element_for<T>(seed * arena_size + i);
  return create_mirror_view_and_copy(Where(), host);
}

/// The whole destination arena is compared, so a stray write fails too.
template <class T, class To, class From>
void check_random_copies(bool same_arena = false) {
  const auto to = make_arena<T, To>(1);
  const auto from = make_arena<T, From>(2);
  for (int seed = 0; seed < 25; ++seed) {
    Random random(seed);
    std::array<Index, copied_rank> extents{};
    for (Index& extent : extents) extent = random.between(0, 2) == 0 ? 1 : random.between(2, 5);
    extents[random.between(0, copied_rank - 1)] = random.between(0, 37);
    const Placement target(random, extents);
    const Placement source(random, extents);

    std::vector<T> want = elements(to);
    const std::vector<T> given = same_arena ? want : elements(from);
    const std::vector<Index> reads = source.offsets();
    const std::vector<Index> writes = target.offsets();
    for (std::size_t k = 0; k < writes.size(); ++k) want[writes[k]] = given[reads[k]];
    if (same_arena)
      deep_copy(Space(), target.in(to), source.in(to));
    else
      deep_copy(target.in(to), source.in(from));
    ASSERT_TRUE(elements(to) == want) << "copy, seed " << seed << ", element size " << sizeof(T);

    const T value = element_for<T>(seed);
    for (const Index offset : writes) want[offset] = value;
    deep_copy(Space(), target.in(to), value);
    ASSERT_TRUE(elements(to) == want) << "fill, seed " << seed << ", element size " << sizeof(T);
  }
}

template <class T>
void check_every_direction() {
  check_random_copies<T, Memory, Memory>();
  check_random_copies<T, Memory, Memory>(true);
  check_random_copies<T, Memory, HostSpace>();
  check_random_copies<T, HostSpace, Memory>();
}

TEST(Copies, AnyStridesSpacesAndOverlap) {
  check_every_direction<unsigned char>();
  check_every_direction<std::uint64_t>();
  check_every_direction<Blob<12>>();
}

TEST(Copies, ChangeLayoutSpaceAndTypeAtOnce) {
  const int rows = 67;
  const int columns = 45;
  const View<float**, LayoutRight, HostSpace> start("start", rows, columns);
  std::iota(start.data(), start.data() + start.size(), 0.F);
  const View<double**, LayoutTiled<8, 4>, Space> tiled("tiled", rows, columns);
  const View<double**, LayoutLeft, Space> left("left", rows, columns);
  const View<double**, LayoutRight, Space> right("right", rows, columns);
  const View<int**, LayoutTiled<3, 5>, HostSpace> end("end", rows, columns);
  deep_copy(tiled, start);
  deep_copy(left, tiled);
  deep_copy(right, left);
  deep_copy(end, right);
  for (int i = 0; i < rows; ++i)
    for (int j = 0; j < columns; ++j) ASSERT_EQ(end(i, j), i * columns + j);
  deep_copy(tiled, 3);
  EXPECT_EQ(on_host(tiled)(66, 44), 3);
}

TEST(Copies, TransposeWithDimensionsBetween) {
  const View<short****, LayoutRight, HostSpace> start("start", 70, 3, 2, 33);
  std::iota(start.data(), start.data() + start.size(), 0);
  const View<short****, LayoutLeft, Space> left("left", 70, 3, 2, 33);
  deep_copy(left, start);
  const auto end = on_host(left);
  for (int i = 0; i < 70 * 3 * 2 * 33; ++i) ASSERT_EQ(end(i / 198, i / 66 % 3, i / 33 % 2, i % 33), i);
}

TEST(Copies, OverlapWithoutStrides) {
  const Vector<int> arena("arena", 32);
  const View<int*, HostSpace> host("host", 32);
  std::iota(host.data(), host.data() + 32, 0);
  deep_copy(arena, host);
  deep_copy(View<int**, LayoutTiled<2, 2>, Space>(arena.data(), 4, 4),
            View<int**, LayoutRight, Space>(arena.data() + 1, 4, 4));
  const std::vector<int> result = elements(arena);
  EXPECT_EQ(std::vector(result.begin(), result.begin() + 8), (std::vector{1, 2, 5, 6, 3, 4, 7, 8}));
}

TEST(Copies, ScalarsAndEmptyViews) {
  const View<double, Space> scalar("scalar");
  deep_copy(scalar, 4.5);
  double read = 0;
  deep_copy(read, scalar);
  EXPECT_EQ(read, 4.5);
  EXPECT_NO_THROW(deep_copy(View<int**, Space>("empty", 0, 3), View<int**, HostSpace>("empty", 0, 3)));
  EXPECT_NO_THROW(deep_copy(Vector<int>(), Vector<int>()));
  EXPECT_NO_THROW(deep_copy(Vector<int>(), 1));
}

TEST(Copies, MismatchesAreRefusedByName) {
  EXPECT_TRUE(refuses({"density", "10 x 2", "pressure", "2 x 10"},
                      [] { deep_copy(View<int**, Space>("density", 10, 2), View<int**, Space>("pressure", 2, 10)); }));
  EXPECT_TRUE(refuses({"not been allocated"}, [] { deep_copy(View<int, Space>(), 1); }));
}

// Long enough for a GPU to stage them in pieces, the last of which is short, and repeated until it pins them.
KERNEL_TEST(Copies, LongOnesArriveWhole) {
  for (const Index n : {Index{300'001}, is_fast ? Index{5'000'003} : 1}) {
    const View<Index*, HostSpace> sent("sent", n), back("back", n);
    for (Index i = 0; i < n; ++i) sent(i) = static_cast<Index>(mix(i));
    const Vector<Index> there = poisoned<Index>(n);
    for (Index round = 0; round < (is_fast ? 7 : 1); ++round) {
      sent(n - 1) = round;
      deep_copy(Space(), there, sent);
      sent(n - 1) = -1;
      deep_copy(Serial(), back, -1);
      deep_copy(back, there);
      ASSERT_EQ(back(n - 1), round);
      ASSERT_EQ(std::memcmp(back.data(), sent.data(), (n - 1) * sizeof(Index)), 0);
    }
  }
}

}  // namespace heddle::test
