#include "reference_trees.hpp"
#include "support.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace heddle::test {

template <class T>
void check_tree(Index count) {
  const T want = reference_sum(rough_terms<T>(count));
  for (const Space& queue : varied_queues()) {
    T sum = -1;
    parallel_reduce(
        Range<>(queue, 5, count + 5), HEDDLE_LAMBDA(int i, T& partial) { partial += rough<T>(i - 5); }, sum);
    EXPECT_EQ(sum, want) << count << " terms, concurrency " << queue.limits().concurrency;
  }
}

TEST(Reductions, FollowTheDocumentedTree) {
  for (const Index count : {0, 1, 2, 33, 255, 256, 257, 1000, 4097, 70001, 600001, 2100003}) {
    check_tree<float>(count);
    check_tree<double>(count);
  }
  if (is_fast) check_tree<double>(70000001);
}

KERNEL_TEST(Reductions, BoxesFollowTheTreeInIterationOrder) {
  for (int seed = 0; seed < 12; ++seed) {
    Random random(seed);
    Array<Index, 3> n{random.between(1, 9), random.between(1, 9), random.between(1, 9)};
    n[seed % 3] = random.between(30, seed < 9 ? 300 : 40000);
    const float want = reference_sum(rough_terms<float>(n[0] * n[1] * n[2]));
    for (const Space& queue : varied_queues()) {
      float left = -1;
      float right = -1;
      parallel_reduce(
          MDRangePolicy<Space, Rank<3, Iterate::Left>>(queue, {0, 0, 0}, n, {2, 2, 2}),
          HEDDLE_LAMBDA(int i, int j, int k, float& sum) { sum += rough<float>(i + n[0] * (j + n[1] * k)); }, left);
      parallel_reduce(
          MDRangePolicy<Space, Rank<3, Iterate::Right>>(queue, {-1, 0, 0}, {n[0] - 1, n[1], n[2]}),
          HEDDLE_LAMBDA(int i, int j, int k, float& sum) { sum += rough<float>(k + n[2] * (j + n[1] * (i + 1))); },
          right);
      EXPECT_EQ(left, want) << "seed " << seed;
      EXPECT_EQ(right, want) << "seed " << seed;
    }
  }
}

#ifdef HEDDLE_TEST_STRICT_FP
KERNEL_TEST(Reductions, StrictBuildsRoundEveryProduct) {
  constexpr int count = 2000003;
  std::vector<float> products(count);
  for (int i = 0; i < count; ++i) products[i] = rough<float>(i) * rough<float>(i + count);
  float dot = 0;
  parallel_reduce(
      Range<>(0, count), HEDDLE_LAMBDA(int i, float& sum) { sum += rough<float>(i) * rough<float>(i + count); }, dot);
  EXPECT_EQ(dot, reference_sum(products));
}
#endif

KERNEL_TEST(Reductions, CountBeyond32Bits) {
  if (!is_fast) GTEST_SKIP() << "too slow";
  const Index count = (Index{1} << 32) + 5;
  std::uint64_t sum = 0;
  parallel_reduce(Range<>(0, count), HEDDLE_LAMBDA(Index i, std::uint64_t& partial) { partial += i; }, sum);
  EXPECT_EQ(sum, static_cast<std::uint64_t>(count) * ((count - 1) / 2));
}

/// Reduces `term(i)` with the reducer's own join, as a careful user would.
template <class R, class Term>
struct JoinTerm {
  R reducer;
  Term term;
  HEDDLE_FUNCTION void operator()(int i, typename R::value_type& value) const { reducer.join(value, term(i)); }
};

template <class R, class Term>
typename R::value_type reduced(int count, const Term& term) {
  typename R::value_type result{};
  const R reducer(result);
  parallel_reduce(Range<>(0, count), JoinTerm<R, Term>{reducer, term}, reducer);
  return result;
}

template <class T>
struct Small {
  HEDDLE_FUNCTION T operator()(int i) const { return static_cast<T>(mix(i) % 101 + 3); }
};
template <class T>
struct Constant {
  T value;
  HEDDLE_FUNCTION T operator()(int /*i*/) const { return value; }
};
template <class T>
struct OnlyAt {
  int where;
  T there;
  T elsewhere;
  HEDDLE_FUNCTION T operator()(int i) const { return i == where ? there : elsewhere; }
};

TEST(Reductions, BuiltInReducers) {
  const int n = 3000;
  std::vector<int> terms(n);
  for (int i = 0; i < n; ++i) terms[i] = Small<int>()(i);
  EXPECT_EQ(reduced<Sum<std::uint8_t>>(n, Small<std::uint8_t>()), std::accumulate(terms.begin(), terms.end(), 0) % 256);
  EXPECT_EQ(reduced<Min<short>>(n, Small<short>()), std::ranges::min(terms));
  EXPECT_EQ(reduced<Max<double>>(n, Small<double>()), std::ranges::max(terms));
  EXPECT_EQ(reduced<Prod<double>>(60, Constant<double>{2}), 0x1p60);
  EXPECT_EQ(reduced<BAnd<unsigned>>(n, OnlyAt<unsigned>{2999, 0xF0F, 0xFF}), 0xFU);
  EXPECT_EQ(reduced<BOr<unsigned>>(n, OnlyAt<unsigned>{700, 0xF00, 0xF}), 0xF0FU);
  for (const int where : {-1, 0, 1234, n - 1}) {
    EXPECT_EQ(reduced<LAnd<bool>>(n, OnlyAt<bool>{where, false, true}), where < 0);
    EXPECT_EQ(reduced<LOr<bool>>(n, OnlyAt<bool>{where, true, false}), where >= 0);
  }
  const auto bounds = reduced<MinMax<float>>(n, OnlyAt<MinMaxScalar<float>>{9, {-4, 8}, {1, 2}});
  EXPECT_TRUE(bounds.min_val == -4 && bounds.max_val == 8);
}

TEST(Reductions, IdentitiesChangeNothing) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  EXPECT_EQ(reduced<Max<double>>(0, Small<double>()), -infinity);
  EXPECT_EQ(reduced<Max<double>>(500, Constant<double>{-infinity}), -infinity);
  EXPECT_EQ(reduced<Min<double>>(500, Constant<double>{infinity}), infinity);
  EXPECT_EQ(reduced<Prod<double>>(0, Constant<double>{2}), 1);
  EXPECT_EQ(reduced<Min<short>>(0, Small<short>()), 32767);
}

KERNEL_TEST(Reductions, TiesGoToTheLowestLocation) {
  for (const int count : {700, 100000}) {
    int first_least = 0;
    int first_greatest = 0;
    const Small<double> value;
    for (int i = 0; i < count; ++i) {
      if (value(i) < value(first_least)) first_least = i;
      if (value(i) > value(first_greatest)) first_greatest = i;
    }
    ValLocScalar<double, int> least{};
    ValLocScalar<double, int> greatest{};
    MinMaxLocScalar<double, int> both{};
    parallel_reduce(
        Range<>(0, count),
        HEDDLE_LAMBDA(int i, ValLocScalar<double, int>& best) {
          if (value(i) < best.val) best = {value(i), i};
        },
        MinLoc<double, int>(least));
    parallel_reduce(
        Range<>(0, count),
        HEDDLE_LAMBDA(int i, ValLocScalar<double, int>& best) {
          if (value(i) > best.val) best = {value(i), i};
        },
        MaxLoc<double, int>(greatest));
    parallel_reduce(
        Range<>(0, count),
        HEDDLE_LAMBDA(int i, MinMaxLocScalar<double, int>& best) {
          if (value(i) < best.min_val) best = {value(i), best.max_val, i, best.max_loc};
          if (value(i) > best.max_val) best = {best.min_val, value(i), best.min_loc, i};
        },
        MinMaxLoc<double, int>(both));
    EXPECT_EQ((std::vector{least.loc, both.min_loc, greatest.loc, both.max_loc}),
              (std::vector{first_least, first_least, first_greatest, first_greatest}));
  }
}

template <int N>
void check_value_size() {
  for (const int count : {0, 7, 50 * N}) {
    Counts<N> result;
    result.count[0] = -1;
    parallel_reduce(Range<>(0, count), HEDDLE_LAMBDA(int i, Counts<N>& counts) { counts.count[i % N] += 1; }, result);
    for (int k = 0; k < N; ++k) ASSERT_EQ(result.count[k], (count + N - 1 - k) / N) << N << " doubles, count " << count;
  }
}

TEST(Reductions, ValuesOfAnySize) {
  check_value_size<3>();
  check_value_size<16>();
  check_value_size<181>();
}

/// The counts are too small for the value's size to deepen the tree.
template <int N>
void check_bulky_tree() {
  for (const int count : {1, 300, 8000}) {
    const double want = reference_sum(rough_terms<double>(count));
    Counts<N> got;
    parallel_reduce(
        Range<>(0, count),
        HEDDLE_LAMBDA(int i, Counts<N>& sums) {
          sums.count[0] += rough<double>(i);
          sums.count[N - 1] -= rough<double>(i);
        },
        got);
    EXPECT_TRUE(got.count[0] == want && got.count[N - 1] == -want) << N << " doubles, count " << count;
  }
}

TEST(Reductions, BulkyValuesFollowTheTree) {
  check_bulky_tree<17>();
  check_bulky_tree<128>();
}

/// Its first element counts the joins on the longest path, and so sees even those with the identity.
template <int N>
struct JoinDepth {
  HEDDLE_FUNCTION void operator()(int /*i*/, Counts<N>& /*depth*/) const {}
  HEDDLE_FUNCTION static void init(Counts<N>& depth) { depth.count[0] = 0; }
  HEDDLE_FUNCTION static void join(Counts<N>& into, const Counts<N>& other) {
    into.count[0] = max(into.count[0], other.count[0]) + 1;
  }
};

template <int N>
double join_depth(int count) {
  Counts<N> depth;
  parallel_reduce(Range<>(0, count), JoinDepth<N>(), depth);
  return depth.count[0];
}

TEST(Reductions, ValuesOfEverySizeJoinAsOften) {
  EXPECT_EQ((std::vector{join_depth<1>(3), join_depth<41>(3), join_depth<181>(3)}), std::vector(3, 8.0));
  EXPECT_EQ((std::vector{join_depth<1>(600), join_depth<41>(600), join_depth<181>(600)}), std::vector(3, 17.0));
}

/// A user's reducer, whose result is a view.
struct GreatestCommonDivisor {
  using reducer = GreatestCommonDivisor;
  using value_type = int;
  View<int, Space> result;

  HEDDLE_FUNCTION static void init(int& value) { value = 0; }
  HEDDLE_FUNCTION static void join(int& into, int other) {
    while (other != 0) {
      const int rest = into % other;
      into = other;
      other = rest;
    }
  }
  View<int, Space> view() const { return result; }
};

struct RootOfLargest {
  HEDDLE_FUNCTION void operator()(int i, double& value) const { join(value, i * 1.0 * i); }
  HEDDLE_FUNCTION static void init(double& value) { value = 4; }
  HEDDLE_FUNCTION static void join(double& into, double other) { into = other > into ? other : into; }
  HEDDLE_FUNCTION static void final(double& value) { value = sqrt(value); }
};

KERNEL_TEST(Reductions, UserReducersAndFunctorSteps) {
  const GreatestCommonDivisor divisor{View<int, Space>("divisor")};
  parallel_reduce(
      Range<>(1, 2000), HEDDLE_LAMBDA(int i, int& value) { GreatestCommonDivisor::join(value, 42 * (i + 5)); },
      divisor);
  EXPECT_EQ(value_of(divisor.result), 42);
  double root = 0;
  parallel_reduce(Range<>(0, 1000), RootOfLargest(), root);
  EXPECT_EQ(root, 999);
  parallel_reduce(Range<>(0, 0), RootOfLargest(), root);
  EXPECT_EQ(root, 2);
}

KERNEL_TEST(Reductions, ResultsGoToViewsOnEitherSide) {
  const auto add = HEDDLE_LAMBDA(int i, long& sum) { sum += i; };
  const Vector<long> own = poisoned<long>(4);
  const View<long, HostSpace> host("host");
  parallel_reduce(Range<>(0, 1000), add, subview(own, 1));
  parallel_reduce(Range<>(0, 0), add, subview(own, 2));
  parallel_reduce(Range<>(0, 5), add, Sum<long, Space>(subview(own, 3)));
  parallel_reduce(Range<>(0, 10), add, host);
  EXPECT_EQ(host(), 45);
  EXPECT_EQ(elements(own), (std::vector<long>{-1, 499500, 0, 10}));
  EXPECT_TRUE(refuses({"poisoned", "one element"}, [&] { parallel_reduce(Range<>(0, 5), add, own); }));
}

}  // namespace heddle::test
