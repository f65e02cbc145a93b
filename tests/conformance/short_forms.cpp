#include "support.hpp"

#include <numeric>

namespace heddle::test {

template <class Layout>
void check_own_indices(Index n, Index m, Index l) {
  const View<int***, Layout, Space> visits("visits", n, m, l);
  parallel_for(visits, HEDDLE_LAMBDA(int i, int j, int k) { visits(i, j, k) += 1; });
  parallel_for(interior(visits), HEDDLE_LAMBDA(int i, int j, int k) { visits(i, j, k) += 10; });
  parallel_for(box(Space(), {0, 0, l / 2}, {n, m, l}), HEDDLE_LAMBDA(int i, int j, int k) { visits(i, j, k) += 100; });
  const auto got = on_host(visits);
  for (Index p = 0; p < n * m * l; ++p) {
    const Index i = p % n, j = p / n % m, k = p / n / m;
    const bool is_inside = i > 0 && j > 0 && k > 0 && i < n - 1 && j < m - 1 && k < l - 1;
    ASSERT_EQ(got(i, j, k), 1 + (is_inside ? 10 : 0) + (k >= l / 2 ? 100 : 0)) << n << ' ' << m << ' ' << l;
  }
}

TEST(ShortForms, LoopsFollowAViewsShapeAndLayout) {
  Random random(1);
  for (int round = 0; round < 8; ++round) {
    check_own_indices<LayoutLeft>(random.between(0, 20), random.between(1, 6), random.between(1, 9));
    check_own_indices<LayoutRight>(random.between(1, 6), random.between(0, 9), random.between(1, 20));
  }
  static_assert(decltype(indices(View<int**, LayoutLeft, Space>()))::order == Iterate::Left);
  static_assert(decltype(indices(View<int**, LayoutRight, Space>()))::order == Iterate::Right);
  EXPECT_EQ(box(2, 3U, Index{4}).box().size(), 24);
  EXPECT_TRUE(refuses({"\"u\"", "-1"}, [] { interior(Vector<int>("u", 4), -1); }));
}

KERNEL_TEST(ShortForms, SumsMatchTheLongFormAndDoNotWrap) {
  for (const Index n : {0, 1, 1000, 70001}) {
    double expected = 0;
    parallel_reduce(Range<>(0, n), HEDDLE_LAMBDA(Index i, double& sum) { sum += rough<double>(i); }, expected);
    EXPECT_EQ(parallel_sum(Range<>(0, n), HEDDLE_LAMBDA(Index i) { return rough<double>(i); }), expected);
    EXPECT_EQ(parallel_sum("count", Range<>(0, n), HEDDLE_LAMBDA(int) { return 2000000000; }), 2000000000 * n);
  }
  EXPECT_EQ(parallel_sum(box(Space(), 300, 7), HEDDLE_LAMBDA(int i, int j) { return i > j; }), 300 * 7 - 28);
  EXPECT_EQ(parallel_sum<double>(Range<>(0, 3), HEDDLE_LAMBDA(int i) { return i == 0 ? 0x1p30F : 1.0F; }), 0x1p30 + 2);
  const auto narrow = HEDDLE_LAMBDA(int) { return 1; };
  EXPECT_TRUE(refuses({"\"long\"", "does not fit"}, [&] { parallel_sum("long", Range<>(0, Index{1} << 32), narrow); }));
}

KERNEL_TEST(ShortForms, ExtremesFindTheFirstBestAndNeverHideANaN) {
  const auto term = HEDDLE_LAMBDA(int i, int j) { return static_cast<double>(mix(i * 1000 + j) % 50); };
  Located<double, 2> least{1e9, {}}, most{-1, {}};
  for (int i = -3; i < 90; ++i) {
    for (int j = 5; j < 70; ++j) {
      if (term(i, j) < least.value) least = {term(i, j), {i, j}};
      if (term(i, j) > most.value) most = {term(i, j), {i, j}};
    }
  }
  const MDRangePolicy<Space, Rank<2, Iterate::Left>> left({-3, 5}, {90, 70});
  const MDRangePolicy<Space, Rank<2, Iterate::Right>> right({-3, 5}, {90, 70});
  EXPECT_EQ(parallel_min(left, term), least.value);
  EXPECT_TRUE(parallel_argmin(left, term).index == least.index);
  EXPECT_TRUE(parallel_argmax(right, term).index == most.index);

  const Vector<double> x("x", 5000);
  const auto element = HEDDLE_LAMBDA(int i) { return x(i); };
  deep_copy(x, HUGE_VAL);
  EXPECT_EQ(parallel_argmin(x, element).index, 0);
  deep_copy(subview(x, pair(3333, 4000)), std::nan(""));
  EXPECT_TRUE(std::isnan(parallel_max(x, element)));
  EXPECT_EQ(parallel_argmin(x, element).index, 3333);
  EXPECT_EQ(parallel_max(Range<>(7, 7), element), -HUGE_VAL);
  EXPECT_EQ(parallel_argmin(Range<>(7, 7), element).index, 7);
}

KERNEL_TEST(ShortForms, ReductionsWithinATeamReturnTheirValue) {
  const Checks checks;
  parallel_for(
      Teams<>(3, 5), HEDDLE_LAMBDA(const Team& team) {
        checks.expect(parallel_sum(TeamThreadRange(team, 101), [](int i) { return i; }) == 5050);
        checks.expect(parallel_max(TeamThreadMDRange(team, 4, 9), [](int i, int j) { return i - j + 0.5; }) == 3.5);
      });
  EXPECT_TRUE(checks.all_held());
}

struct Triad {
  template <class A, class B>
  HEDDLE_FUNCTION auto operator()(A a, int scale, B b) const {
    return a + scale * b;
  }
};

template <class T>
Vector<T> small_numbers(Index size, Index seed) {
  const Vector<T> view("numbers", size);
  parallel_for(view, HEDDLE_LAMBDA(Index i) { view(i) = static_cast<T>(mix(seed * 1000 + i) % 50); });
  return view;
}

/// Slices start anywhere, so operands are aligned alike in some rounds and not in others.
template <class Out, class In>
void check_transform_of_slices() {
  Random random(sizeof(Out));
  const Vector<In> a = small_numbers<In>(400, 1), b = small_numbers<In>(400, 2);
  const std::vector<In> first = elements(a), second = elements(b);
  for (int round = 0; round < 24; ++round) {
    const Index n = random.between(0, round % 3 == 0 ? 20 : 300), to = random.between(0, 40);
    const Index from = round % 2 == 0 ? to : random.between(0, 40);
    const Vector<Out> out("out", 400);
    deep_copy(out, 255);
    std::vector<Out> expected = elements(out);
    transform(subview(out, pair(to, to + n)), Triad(), subview(a, pair(from, from + n)), 3,
              subview(b, pair(to, to + n)));
    for (Index i = 0; i < n; ++i) expected[to + i] = static_cast<Out>(first[from + i] + 3 * second[to + i]);
    ASSERT_EQ(elements(out), expected) << n << ' ' << to << ' ' << from;
  }
}

TEST(Transform, TakesAnyLengthAlignmentAndMixOfTypes) {
  check_transform_of_slices<std::uint8_t, std::uint8_t>();
  check_transform_of_slices<double, float>();
}

TEST(Transform, TakesAnyRankAndLayoutAndScalarViews) {
  const Vector<int> numbers = small_numbers<int>(5 * 6 * 7, 3);
  const View<int***, LayoutRight, Space> right(numbers.data(), 5, 6, 7), same("same", 5, 6, 7);
  const View<int***, LayoutTiled<2, 4, 2>, Space> tiled("tiled", 5, 6, 7);
  const View<int, Space> scale("scale");
  deep_copy(scale, 2);
  transform(same, Triad(), right, scale, right);
  transform("tiling", Space(), tiled, Triad(), same, scale, 1);
  const std::vector<int> given = elements(numbers);
  const auto got = on_host(tiled);
  for (int p = 0; p < 5 * 6 * 7; ++p) ASSERT_EQ(got(p / 42, p / 7 % 6, p % 7), 3 * given[p] + 2);
  const View<int***, LayoutRight, Space> other("other", 5, 7, 6);
  EXPECT_TRUE(
      refuses({"\"mix\"", "\"same\"", "\"other\""}, [&] { transform("mix", same, Triad(), other, scale, other); }));
}

TEST(Transform, ReadsOverlappingInputsAsTheyWere) {
  const Vector<int> x = small_numbers<int>(1000, 4);
  std::vector<int> expected = elements(x);
  transform(x, Triad(), x, 1, x);
  transform(subview(x, pair(1, 1000)), Triad(), subview(x, pair(0, 999)), 1, subview(x, 500));
  for (int& value : expected) value *= 2;
  for (int i = 999, added = expected[500]; i > 0; --i) expected[i] = expected[i - 1] + added;
  EXPECT_EQ(elements(x), expected);
}

}  // namespace heddle::test
