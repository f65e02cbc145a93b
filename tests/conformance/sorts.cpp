// Sorts under comparisons that are no order, and bins at their edges.
#include <heddle/sort.hpp>

#include <algorithm>
#include <numeric>

#include "support.hpp"

namespace heddle::test::sorts {

template <class T>
Vector<T> view_of(const std::vector<T>& values) {
  const Vector<T> view("keys", values.size());
  deep_copy(view, View<const T*, HostSpace>(values.data(), values.size()));
  return view;
}

std::vector<int> indices(int count) {
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

template <class T>
bool is_permutation(std::vector<T> order) {
  std::ranges::sort(order);
  return std::ranges::equal(order, indices(static_cast<int>(order.size())));
}

/// Compares the numbers from 0 up.
struct Unruly {
  enum Kind { less_or_equal, always, with_nans, arbitrary, changing, throwing, kinds };
  int kind;
  Vector<int> calls{"calls", 1};
  int last_call = 0;

  HEDDLE_FUNCTION bool operator()(int a, int b) const {
    if (kind == less_or_equal) return mix(a) % 50 <= mix(b) % 50;
    if (kind == always) return true;
    if (kind == with_nans) return a % 100 != 7 && b % 100 != 7 && mix(a) > mix(b);
    if (kind == arbitrary) return mix(mix(a) + b) % 2 == 0;
    const int call = atomic_fetch_inc(&calls(0));
    if (kind == changing) return mix(call) % 2 == 0;
    HEDDLE_ON_HOST(if (call == last_call) detail::fail("no more");)
    return mix(a) < mix(b);
  }
};

TEST(Sorts, AnyComparisonGivesAPermutation) {
  for (const int count : {7, 70, detail::runs_on_host<Space> || is_fast ? 20011 : 4003}) {
    for (int kind = 0; kind < Unruly::throwing; ++kind) {
      SCOPED_TRACE(testing::Message() << count << " keys, comparison " << kind);
      const auto alone = view_of(indices(count)), keys = view_of(indices(count)), values = view_of(indices(count));
      const Unruly less{kind};
      heddle::sort(alone, less);
      sort_by_key(keys, values, less);
      EXPECT_TRUE(is_permutation(elements(alone)));
      EXPECT_TRUE(is_permutation(elements(keys)));
      EXPECT_TRUE(elements(keys) == elements(values));
      if (kind == Unruly::less_or_equal) {
        EXPECT_TRUE(std::ranges::is_sorted(elements(alone), {}, [](int key) { return mix(key) % 50; }));
      }
    }
  }
  const int calls = detail::runs_on_host<Space> ? 1500 : 0;  // A GPU has no exceptions.
  for (int last_call = 3; last_call < calls; last_call += 97) {
    const auto keys = view_of(indices(300));
    EXPECT_TRUE(
        refuses({"no more"}, [&] { heddle::sort(keys, Unruly{.kind = Unruly::throwing, .last_call = last_call}); }));
    EXPECT_TRUE(is_permutation(elements(keys))) << last_call;
  }
}

template <class Key>
void check_stable_sort(const std::vector<Key>& given, int kind) {
  const auto count = static_cast<int>(given.size());
  const auto keys = view_of(given), alone = view_of(given);
  const auto order = view_of(indices(count));
  sort_by_key(keys, order);
  sort(alone);
  std::vector<int> wanted = indices(count);
  std::ranges::sort(wanted, {}, [&](int i) { return std::pair(given[i], i); });
  const std::vector<Key> sorted = elements(keys);
  EXPECT_TRUE(elements(order) == wanted && std::ranges::is_sorted(sorted) && elements(alone) == sorted)
      << count << " of kind " << kind;
}

/// Each kind of keys takes another way through a radix sort.
TEST(Sorts, LongKeysThatShareTheirLeadingBits) {
  for (const int count : {39, 40, 700, is_fast ? 70001 : 1501}) {
    const int clusters[] = {count, count / 3, count / 16, 2, 2, 1, 1}, spreads[] = {99, 99, 99, 99, 1, 99999, 1};
    for (int kind = 0; kind < 7; ++kind) {
      std::vector<std::int64_t> integers(count);
      std::vector<double> reals(count);
      for (int i = 0; i < count; ++i) {
        integers[i] = static_cast<std::int64_t>(mix(mix(i) % clusters[kind]) ^ mix(~i) % spreads[kind] << 10);
        reals[i] = static_cast<double>(integers[i]);
      }
      check_stable_sort(integers, kind);
      check_stable_sort(reals, kind);
    }
  }
}

template <class Key>
void check_special_keys() {
  const std::vector<float> given{1, NAN, 0.0F, -INFINITY, -NAN, -0.0F, INFINITY, -2, 0.0F, NAN, -NAN};
  const auto order = view_of(indices(11));
  sort_by_key(view_of(std::vector<Key>(given.begin(), given.end())), order);
  EXPECT_EQ(elements(order), (std::vector{4, 10, 3, 7, 2, 5, 8, 0, 6, 1, 9})) << sizeof(Key) << " bytes";
}

TEST(Sorts, NaNsGoToTheEndsAndZerosTie) {
  check_special_keys<float>();
  check_special_keys<half_t>();
}

TEST(Sorts, KeysAndValuesMayInterleaveButNotOverlap) {
  using Column = View<int*, LayoutStride, Space>;
  const auto all = view_of(std::vector{3, 30, 1, 10, 2, 20, 0, 0, 0, 0});
  const auto every = [&](int first, int step) {
    return Column(all.allocation(), all.data() + first, Column(nullptr, LayoutStride(3, step)).mapping());
  };
  sort_by_key(every(0, 2), every(1, 2));
  EXPECT_EQ(elements(all), (std::vector{1, 10, 2, 20, 3, 30, 0, 0, 0, 0}));
  for (int pairing = 0; pairing < 144; ++pairing) {
    const int a = pairing % 4, a_step = pairing / 4 % 3 + 1, b = pairing / 12 % 4, b_step = pairing / 48 + 1;
    bool meet = false;
    for (int k = 0; k < 9; ++k) meet = meet || a + k / 3 * a_step == b + k % 3 * b_step;
    EXPECT_EQ(bool(refuses({"overlap"}, [&] { sort_by_key(every(a, a_step), every(b, b_step)); })), meet) << pairing;
  }
}

template <class Key>
std::vector<int> bins_of(int count, Key least, Key greatest, std::vector<Key> keys) {
  using Keys = View<Key*, HostSpace>;
  const BinOp1D<Keys> op(count, least, greatest);
  std::vector<int> bins(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) bins[i] = op.bin(Keys(keys.data(), keys.size()), i);
  return bins;
}

TEST(Sorts, BinsHoldTheirBoundsAndNothingBeyond) {
  using Bins = std::vector<int>;
  constexpr double most = std::numeric_limits<double>::max(), tiny = std::numeric_limits<double>::denorm_min();
  for (int count = 1; count < 200; ++count)
    for (const double high : {0.1, 3.0, 49.0, most})
      ASSERT_EQ(
          bins_of(count, 0.0, high, {-tiny, 0, std::nextafter(high, 0), high, std::nextafter(high, INFINITY), NAN}),
          (Bins{-1, 0, count - 1, count, -1, -1}));
  EXPECT_EQ(bins_of(4, -most, most, {-most, -most / 4, most / 4, most * 0.75, most}), (Bins{0, 1, 2, 3, 4}));
  EXPECT_EQ(bins_of(2, 0.0, 8 * tiny, {0, 3 * tiny, 5 * tiny}), (Bins{0, 0, 1}));
  EXPECT_EQ(bins_of(3, 2.0, 2.0, {1, 2, 3}), (Bins{-1, 3, -1}));
  EXPECT_EQ(bins_of<half_t>(2, -1, 1, {-2, -0.5, 0.5, 1, NAN}), (Bins{-1, 0, 1, 2, -1}));

  using Wide = std::int64_t;
  EXPECT_EQ(bins_of(12, -1, 2, {-2, -1, 0, 2, 3}), (Bins{-1, 0, 1, 3, -1}));
  EXPECT_EQ(bins_of(2, INT32_MIN, INT32_MAX, {INT32_MIN, -9, 9, INT32_MAX}), (Bins{0, 0, 1, 2}));
  EXPECT_EQ(bins_of<Wide>(2, INT64_MIN, INT64_MAX, {INT64_MIN, INT64_MAX - 1, INT64_MAX}), (Bins{0, 1, 2}));
  EXPECT_EQ(bins_of<Wide>(9, INT64_MAX - 2, INT64_MAX, {0, INT64_MAX - 1, INT64_MAX}), (Bins{-1, 1, 2}));

  EXPECT_TRUE(refuses({"BinOp1D", "[2, 1]"}, [] { bins_of(3, 2.0, 1.0, {}); }));
  EXPECT_TRUE(refuses({"BinOp1D", "finite"}, [] { bins_of<double>(3, 0, INFINITY, {}); }));
  EXPECT_TRUE(refuses({"BinOp1D", "not 0"}, [] { bins_of(0, 0.0, 1.0, {}); }));
  EXPECT_TRUE(refuses({"BinOp1D", "2147483648"}, [] { bins_of(INT32_MAX, 0.0, 1.0, {}); }));
}

TEST(Sorts, BinSortChecksEachAxis) {
  using Points = View<double* [3], Space>;
  const int cells[] = {2, 3, 4};
  const double low[] = {0, 0, 0}, high[] = {1, 1, 1};
  const Points points("points", 3);
  const auto host = create_mirror_view(points);
  BinSort<Points, BinOp3D<Points>> sorter(points, {cells, low, high});
  EXPECT_TRUE(refuses({"points", "create_permute_vector"}, [&] { sorter.sort(points); }));
  for (int d = 0; d < 3; ++d) {
    for (const double outside : {-0.01, 1.01, 1e300, double{NAN}}) {
      host(1, d) = outside;
      deep_copy(points, host);
      EXPECT_TRUE(refuses({"key 1", "points"}, [&] { sorter.create_permute_vector(); })) << d << ": " << outside;
    }
    host(1, d) = 1;
  }
  deep_copy(points, host);
  sorter.create_permute_vector();
  EXPECT_EQ(elements(sorter.get_bin_count())[23], 1);
}

TEST(Sorts, SparseAndCrowdedBinsAreSortedStably) {
  std::vector<int> given(1000);
  for (int i = 0; i < 1000; ++i) given[i] = static_cast<int>(mix(i) % 400);
  std::vector<std::size_t> wanted(990);
  std::iota(wanted.begin(), wanted.end(), 10);
  std::ranges::sort(wanted, {}, [&](std::size_t i) { return std::pair(given[i], i); });
  for (const int bins : {3, 100}) {
    BinSort<Vector<int>, BinOp1D<Vector<int>>> sorter(view_of(given), 10, 1000, {bins, 0, 399}, true);
    sorter.create_permute_vector();
    EXPECT_TRUE(elements(sorter.get_permute_vector()) == wanted) << bins << " bins";
  }
}

}  // namespace heddle::test::sorts
