#include <heddle/random.hpp>
#include <heddle/sort.hpp>

#include <algorithm>
#include <complex>
#include <numeric>

#include "support.hpp"

namespace heddle::test {

template <class T>
Vector<T> from_host(const std::vector<T>& values) {
  const Vector<T> view("values", values.size());
  deep_copy(view, View<const T*, HostSpace>(values.data(), values.size()));
  return view;
}

/// Ties keep the lower index first, as a stable sort does.
template <class I, class Less>
void sort_indices(std::vector<I>& indices, const Less& less) {
  std::ranges::sort(indices, [&](I a, I b) { return less(a, b) || (!less(b, a) && a < b); });
}

struct Falling {
  template <class T>
  HEDDLE_FUNCTION bool operator()(const T& a, const T& b) const {
    return b < a;
  }
};

template <class Key, class Value, class Less>
void check_sorts(Less less) {
  for (const int count : {0, 1, 2, 9, 1000, 40003}) {
    std::vector<Key> keys(count);
    for (int i = 0; i < count; ++i)
      keys[i] = static_cast<Key>(static_cast<int>(mix(i) % 3001) * (i % 3 == 0 ? 70001 : 1) - 1500);
    std::vector<Value> order(count);
    std::iota(order.begin(), order.end(), 0);
    const Vector<Key> sorted = from_host(keys);
    const Vector<Value> moved = from_host(order);
    const auto strided = subview(View<Key**, LayoutRight, Space>("strided", count, 2), ALL, 1);
    deep_copy(strided, sorted);
    heddle::sort(strided, less);
    sort_by_key(Space(), sorted, moved, less);

    sort_indices(order, [&](Value a, Value b) { return less(keys[a], keys[b]); });
    std::ranges::sort(keys, less);
    ASSERT_TRUE(elements(sorted) == keys && elements(strided) == keys)
        << count << " keys of " << sizeof(Key) << " bytes";
    ASSERT_TRUE(elements(moved) == order) << count << " keys of " << sizeof(Key) << " bytes";
  }
}

TEST(Algorithms, SortsAreStable) {
  check_sorts<int, long>(detail::AscendingKeys());
  check_sorts<std::uint64_t, int>(detail::AscendingKeys());
  check_sorts<float, int>(detail::AscendingKeys());
  check_sorts<double, unsigned short>(detail::AscendingKeys());
  check_sorts<short, int>(Falling());
}

TEST(Algorithms, BinSortOrdersRowsByCell) {
  using Points = View<double* [3], Space>;
  const int count = 2000;
  const Points points("points", count);
  fill_random(points, RandomPool<Space>(3), 4.0);
  const auto before = create_mirror(points);
  deep_copy(before, points);
  const auto cell = [&](std::size_t i) {
    return static_cast<int>(before(i, 0)) * 2 + static_cast<int>(before(i, 2) / 2);
  };
  std::vector<std::size_t> want(count);
  std::iota(want.begin(), want.end(), 0);
  sort_indices(want, [&](std::size_t a, std::size_t b) { return cell(a) < cell(b); });

  const int cells[] = {4, 1, 2};
  const double low[] = {0, 0, 0};
  const double high[] = {4, 4, 4};
  BinSort<Points, BinOp3D<Points>> sorter(points, {cells, low, high});
  sorter.create_permute_vector();
  sorter.sort(points);
  EXPECT_TRUE(elements(sorter.get_permute_vector()) == want);
  EXPECT_EQ(on_host(points)(1234, 1), before(want[1234], 1));
  const std::size_t last_offset = elements(sorter.get_bin_offsets())[7];
  EXPECT_EQ(last_offset + elements(sorter.get_bin_count())[7], count);
  EXPECT_TRUE(cell(want[last_offset]) == 7 && cell(want[last_offset - 1]) == 6);

  const Vector<int> keys = from_host(std::vector{99, 9, 3, 7, 0, 4, 8});
  BinSort<Vector<int>, BinOp1D<Vector<int>>> fully(keys, 1, 7, {2, 0, 9}, true);
  fully.create_permute_vector();
  fully.sort(keys, 1, 7);
  EXPECT_EQ(elements(keys), (std::vector{99, 0, 3, 4, 7, 8, 9}));
}

// Known answers published with the Random123 library.
static_assert(philox(0, 0, 0) == Array<std::uint32_t, 4>{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
static_assert(philox(0x299f31d0a4093822, 0x85a308d3243f6a88, 0x0370734413198a2e) ==
              Array<std::uint32_t, 4>{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});

TEST(Algorithms, RandomFillsDependOnTheSeedAlone) {
  const View<float**, LayoutRight, HostSpace> want("want", 50, 70);
  fill_random(Serial(), want, RandomPool<Serial>(42), -1.5, 2.25);
  EXPECT_NEAR(std::accumulate(want.data(), want.data() + 3500, 0.0) / 3500, 0.375, 0.08);
  for (const Space& queue : varied_queues()) {
    const View<float**, LayoutLeft, Space> got("got", 50, 70);
    const RandomPool<Space> pool(42);
    fill_random(queue, got, pool, -1.5, 2.25);
    const auto host = on_host(got);
    for (int k = 0; k < 3500; ++k) ASSERT_EQ(host(k / 70, k % 70), want.data()[k]);
    fill_random(got, pool, -1.5, 2.25);
    EXPECT_NE(on_host(got)(0, 0), want(0, 0));
  }
  const Vector<int> dice("dice", 1000);
  fill_random(dice, RandomPool<Space>(1), -2, 4);
  const auto [least, greatest] = std::ranges::minmax(elements(dice));
  EXPECT_TRUE(least == -2 && greatest == 3);
}

KERNEL_TEST(Algorithms, PoolsHandOutDistinctStreams) {
  constexpr int count = 20000;
  const RandomPool<Space> pool(7);
  const Vector<std::uint64_t> firsts("firsts", count);
  Counts<3> sums;
  parallel_reduce(
      Range<>(0, count),
      HEDDLE_LAMBDA(int i, Counts<3>& sum) {
        RandomGenerator generator = pool.get_state();
        firsts(i) = generator.urand64();
        const double normal = generator.normal(0, 2);
        sum += {{generator.drand(1, 3), normal, normal * normal}};
        pool.free_state(generator);
      },
      sums);
  EXPECT_NEAR(sums.count[0] / count, 2, 0.03);
  EXPECT_NEAR(sums.count[1] / count, 0, 0.1);
  EXPECT_NEAR(sums.count[2] / count, 4, 0.3);
  heddle::sort(firsts);
  const auto sorted = elements(firsts);
  EXPECT_EQ(std::ranges::adjacent_find(sorted), sorted.end());
}

HEDDLE_FUNCTION Array<complex<double>, 10> functions_of(const complex<double>& z) {
  return {sqrt(z),
          exp(z),
          log(z),
          sin(z),
          cos(z),
          tan(z),
          tanh(z),
          pow(z, 1.5),
          (1.0 - z) / conj(z),
          2.0 / z * (z + abs(z))};
}

KERNEL_TEST(Algorithms, ComplexMatchesTheStandardLibrary) {
  using Z = complex<double>;
  const Vector<Array<Z, 10>> results("results", 16);
  const View<Z, Space> added("added");
  Z sum;
  parallel_reduce(
      Range<>(0, 16),
      HEDDLE_LAMBDA(int i, Z& partial) {
        const Z z((i & 3) - 1.25, (i >> 2) - 1.5);
        results(i) = functions_of(z);
        atomic_add(&added(), z);
        partial += z;
      },
      sum);
  EXPECT_TRUE(sum == 4.0 && value_of(added) == sum);
  const auto host = on_host(results);
  for (int i = 0; i < 16; ++i) {
    const std::complex z((i & 3) - 1.25, (i >> 2) - 1.5);
    const std::complex<double> want[] = {sqrt(z),
                                         exp(z),
                                         log(z),
                                         sin(z),
                                         cos(z),
                                         tan(z),
                                         tanh(z),
                                         pow(z, 1.5),
                                         (1.0 - z) / conj(z),
                                         2.0 / z * (z + abs(z))};
    for (int k = 0; k < 10; ++k)
      EXPECT_LT(abs(host(i)[k] - Z(want[k])), 1e-13) << "function " << k << " of " << host(i)[k];
  }
  EXPECT_TRUE(Z(1e300, 1e300) / Z(1e300, -1e300) == Z(0, 1));
}

}  // namespace heddle::test
