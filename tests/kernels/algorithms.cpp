// Each algorithm against the standard library's, on seeded lengths and strides.
#include <Kokkos_StdAlgorithms.hpp>

#include "support.hpp"

namespace heddle::test {

namespace own = algorithms;
using Numbers = std::vector<int>;
using Strided = View<int*, LayoutStride, Space>;

struct IsMultiple {
  int of;
  HEDDLE_FUNCTION bool operator()(int x) const { return x % of == 0; }
};
struct Square {
  HEDDLE_FUNCTION int operator()(int x) const { return x * x; }
};
struct Greater {
  HEDDLE_FUNCTION bool operator()(int a, int b) const { return a > b; }
};
struct Smaller {
  HEDDLE_FUNCTION int operator()(int a, int b) const { return heddle::min(a, b); }
};
/// Associative, but neither commutative nor with zero as its identity.
struct FirstOdd {
  HEDDLE_FUNCTION int operator()(int a, int b) const { return a % 2 != 0 ? a : b; }
};

/// Calls `check(numbers, place)`, where `place` puts numbers in a view that may be strided or misaligned.
template <class Check>
void for_each_case(const Check& check) {
  int seed = 0;
  for (const Index length : {0, 1, 2, 31, 257, 1000, 4099, is_fast ? 300'007 : 9001}) {
    for (const Index most : {1, 40}) {
      SCOPED_TRACE(testing::Message() << "length " << length << ", values up to " << most);
      Random random(++seed);
      Numbers numbers(length);
      for (int& number : numbers) number = static_cast<int>(random.between(-most, most));
      check(numbers, [&](const Numbers& given) {
        const Index stride = seed % 3 == 0 ? 3 : 1;
        const Index offset = seed % 4 == 0 ? 1 : 0;
        Strided view = subview(View<int**, LayoutRight, Space>("placed", given.size() + offset, stride),
                               pair<Index, Index>(offset, given.size() + offset), 0);
        deep_copy(view, View<const int*, HostSpace>(given.data(), given.size()));
        return view;
      });
    }
  }
}

Numbers poison_for(const Numbers& numbers) {
  Numbers poison(numbers.size(), -77777);
  return poison;
}

Numbers first_of(const Strided& view, Index count) { return elements(subview(view, pair<Index, Index>(0, count))); }

TEST(Algorithms, Histogram) {
  for_each_case([](const Numbers& numbers, const auto& place) {
    for (const int bins : {0, 3, 1000, 70'000}) {
      Numbers wanted(bins);
      for (const int number : numbers)
        if (number * number < bins) ++wanted[number * number];
      const Strided counts = place(poison_for(wanted));
      own::histogram(place(numbers), counts, Square());
      ASSERT_EQ(elements(counts), wanted);
    }
  });
  const Vector<int> negative = poisoned<int>(300);
  const Vector<std::int64_t> counts = poisoned<std::int64_t>(2);
  own::histogram(negative, counts);
  EXPECT_EQ(elements(counts), std::vector<std::int64_t>(2));
  EXPECT_TRUE(
      refuses({"cannot count up to 300"}, [&] { own::histogram(negative, Vector<std::uint8_t>("narrow", 2)); }));
}

TEST(Algorithms, ElementByElement) {
  for_each_case([](Numbers numbers, const auto& place) {
    const Strided in = place(numbers), out = place(poison_for(numbers));
    own::transform(in, out, Square());
    own::transform(Space(), out, in, out, own::Plus());
    own::reverse(out);
    std::ranges::transform(numbers, numbers.begin(), [](int x) { return x * x + x; });
    std::ranges::reverse(numbers);
    ASSERT_EQ(elements(out), numbers);
    const Vector<double> wide = poisoned<double>(numbers.size());
    own::copy(out, wide);
    ASSERT_EQ(elements(wide), std::vector<double>(numbers.begin(), numbers.end()));
    own::fill(out, 5);
    own::copy(out, in);
    ASSERT_EQ(elements(in), Numbers(numbers.size(), 5));
  });
}

TEST(Algorithms, ReductionsAndScans) {
  for_each_case([](const Numbers& numbers, const auto& place) {
    const Strided in = place(numbers), out = place(poison_for(numbers));
    ASSERT_EQ(own::reduce(in), std::accumulate(numbers.begin(), numbers.end(), 0));
    ASSERT_EQ(own::transform_reduce(in, 900, Smaller(), Square()),
              std::transform_reduce(numbers.begin(), numbers.end(), 900, Smaller(), Square()));
    ASSERT_EQ(own::transform_reduce(in, in, 0.5),
              std::inner_product(numbers.begin(), numbers.end(), numbers.begin(), 0.5));
    ASSERT_EQ(own::count_if(in, IsMultiple{3}), std::ranges::count_if(numbers, IsMultiple{3}));
    Numbers wanted(numbers.size());
    own::inclusive_scan(in, out, FirstOdd());
    std::inclusive_scan(numbers.begin(), numbers.end(), wanted.begin(), FirstOdd());
    ASSERT_EQ(elements(out), wanted);
    own::inclusive_scan(in, out, own::Plus(), -3);
    std::inclusive_scan(numbers.begin(), numbers.end(), wanted.begin(), std::plus(), -3);
    ASSERT_EQ(elements(out), wanted);
    own::exclusive_scan(in, in, 7);
    std::exclusive_scan(numbers.begin(), numbers.end(), wanted.begin(), 7);
    ASSERT_EQ(elements(in), wanted);
  });
}

TEST(Algorithms, SearchesFindTheFirst) {
  for_each_case([](Numbers numbers, const auto& place) {
    if (!numbers.empty()) numbers[numbers.size() * 7 / 8] = 1009;
    const Strided in = place(numbers), out = place(poison_for(numbers));
    ASSERT_EQ(own::min_element(in), std::ranges::min_element(numbers) - numbers.begin());
    ASSERT_EQ(own::max_element(in, Greater()), std::ranges::max_element(numbers, Greater()) - numbers.begin());
    Numbers shifted = numbers;
    for (int& number : shifted) number += number == 1009 ? 0 : 100;
    for (const int divisor : {7, 1009, 2003})
      ASSERT_EQ(own::find_if(place(shifted), IsMultiple{divisor}),
                std::ranges::find_if(shifted, IsMultiple{divisor}) - shifted.begin());
    std::ranges::sort(shifted);
    for (int& number : shifted) number -= 100;
    const Strided sorted = place(shifted);
    own::lower_bound(sorted, in, out);
    for (int& number : numbers) number = static_cast<int>(std::ranges::lower_bound(shifted, number) - shifted.begin());
    ASSERT_EQ(elements(out), numbers);
    ASSERT_EQ(own::lower_bound(sorted, 1), std::ranges::lower_bound(shifted, 1) - shifted.begin());
  });
}

TEST(Algorithms, CompactionKeepsTheOrder) {
  for_each_case([](const Numbers& numbers, const auto& place) {
    Numbers chosen, others, run_keys, run_values;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      (numbers[i] % 2 == 0 ? chosen : others).push_back(numbers[i]);
      if (i == 0 || numbers[i] != numbers[i - 1]) {
        run_keys.push_back(numbers[i]);
        run_values.push_back(0);
      }
      run_values.back() = FirstOdd()(run_values.back(), static_cast<int>(i));
    }
    Numbers indices(numbers.size());
    std::iota(indices.begin(), indices.end(), 0);
    const Strided in = place(numbers), out = place(poison_for(numbers)), values = place(poison_for(numbers));
    ASSERT_EQ(first_of(out, own::copy_if(in, out, IsMultiple{2})), chosen);
    const Index runs = own::reduce_by_key(in, place(indices), out, values, own::Equal(), FirstOdd());
    ASSERT_EQ(first_of(out, runs), run_keys);
    ASSERT_EQ(first_of(values, runs), run_values);
    own::copy(in, out);
    ASSERT_EQ(first_of(out, own::unique(out)), run_keys);
    ASSERT_EQ(own::partition(in, IsMultiple{2}), static_cast<Index>(chosen.size()));
    chosen.insert(chosen.end(), others.begin(), others.end());
    ASSERT_EQ(elements(in), chosen);
  });
}

TEST(Algorithms, RunsOfManyTilesAreFoldedInOrder) {
  Numbers keys(70'000), values(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    keys[i] = i < 3000 ? 0 : i < 65'536 ? 1 : 2;
    values[i] = static_cast<int>(2 * i + (i > 40'000 && i % 999 == 0 ? 1 : 0));
  }
  const auto place = [](const Numbers& given) -> Strided {
    return create_mirror_view_and_copy(Memory(), View<int*, HostSpace>(const_cast<int*>(given.data()), given.size()));
  };
  const Strided keys_out = poisoned<int>(3), values_out = poisoned<int>(3);
  EXPECT_EQ(own::reduce_by_key(place(keys), place(values), keys_out, values_out, own::Equal(), FirstOdd()), 3);
  EXPECT_EQ(elements(values_out), (Numbers{2 * 2999, 2 * 41 * 999 + 1, 2 * 66 * 999 + 1}));
}

TEST(Algorithms, MisuseIsRefusedByName) {
  const Strided zeros = Vector<int>("zeros", 9), small = Vector<int>("small", 4);
  EXPECT_TRUE(refuses({"transform", "zeros", "small"}, [&] { own::transform(zeros, small, Square()); }));
  EXPECT_TRUE(
      refuses({"copy_if", "small", "length 4", "9 elements"}, [&] { own::copy_if(zeros, small, IsMultiple{2}); }));
  EXPECT_TRUE(refuses({"copy_if", "overlaps"}, [&] { own::copy_if(zeros, zeros, IsMultiple{2}); }));
  EXPECT_TRUE(refuses({"overlaps"}, [&] { own::copy(subview(zeros, pair(0, 4)), subview(zeros, pair(1, 5))); }));
  EXPECT_TRUE(refuses({"narrow", "300"},
                      [&] { own::lower_bound(Vector<int>("sorted", 300), small, Vector<std::uint8_t>("narrow", 4)); }));
}

TEST(Algorithms, ExtremesPassOverNaN) {
  const View<float*, HostSpace> numbers("numbers", 5000);
  for (int i = 0; i < 5000; ++i) numbers(i) = i % 100 == 99 ? static_cast<float>(mix(i) % 1000) : NAN;
  numbers(3333) = -1;
  numbers(4444) = 1000;
  const Vector<float> view = create_mirror_view_and_copy(Memory(), numbers);
  EXPECT_EQ(own::min_element(view), 3333);
  EXPECT_EQ(own::max_element(view), 4444);
  own::fill(view, NAN);
  EXPECT_EQ(own::min_element(view), 0);
}

TEST(Algorithms, KokkosNamesTakeLabelsAndIterators) {
  namespace KE = Kokkos::Experimental;
  const Strided view = Vector<int>("view", 6), out = Vector<int>("out", 8);
  const Space space;
  KE::fill("label", space, view, 3);
  EXPECT_EQ(KE::exclusive_scan(space, view, view, 1), KE::end(view));
  KE::reverse(space, KE::begin(view) + 3, KE::end(view));
  EXPECT_EQ(elements(view), (Numbers{1, 4, 7, 16, 13, 10}));
  EXPECT_EQ(KE::distance(KE::begin(view), KE::max_element(space, KE::begin(view) + 1, KE::end(view), Greater())), 1);
  EXPECT_EQ(KE::find_if("label", space, KE::begin(view), KE::end(view), IsMultiple{5}), KE::cend(view) - 1);
  EXPECT_EQ(KE::copy_if(space, KE::begin(view), KE::end(view), KE::begin(out) + 5, IsMultiple{2}), KE::end(out));
  EXPECT_EQ(KE::transform(space, KE::begin(view), KE::begin(view) + 2, KE::begin(out), Square()) - KE::begin(out), 2);
  EXPECT_EQ(elements(out), (Numbers{1, 16, 0, 0, 0, 4, 16, 10}));
  EXPECT_EQ(KE::unique(space, out) - KE::begin(out), 6);
  EXPECT_EQ(KE::reduce(space, view), 51);
  EXPECT_EQ(KE::transform_reduce(space, KE::begin(view), KE::begin(view) + 2, KE::begin(view) + 1, 0.5), 32.5);

  const auto least = KE::min_element(space, KE::begin(view) + 3, KE::begin(view) + 5);
  EXPECT_EQ(KE::reduce(space, least - 2, least + 2), 46);
  EXPECT_TRUE(refuses({"[4, 7)", "length 6"}, [&] { KE::reduce(space, least, least + 3); }));
  EXPECT_TRUE(refuses({"[4, 3)"}, [&] { KE::reduce(space, least, least - 1); }));
  EXPECT_TRUE(
      refuses({"8 elements", "only 6"}, [&] { KE::copy(space, KE::begin(out), KE::end(out), KE::begin(view)); }));
}

}  // namespace heddle::test
