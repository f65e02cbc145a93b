#include "support.hpp"

namespace heddle::test {

double binned(std::initializer_list<double> terms) {
  BinnedSum sum;
  for (const double term : terms) sum += term;
  return sum.value();
}

TEST(BinnedSums, RoundOnceAndKeepEveryKindOfDouble) {
  constexpr double most = std::numeric_limits<double>::max(), least = std::numeric_limits<double>::denorm_min();
  EXPECT_EQ(binned({}), 0);
  EXPECT_EQ(binned({1e16, 1, -1e16}), 1);
  EXPECT_EQ(binned({1, 0x1p-53}), 1);
  EXPECT_EQ(binned({-1, -0x1p-53, -0x1p-98}), -1 - 0x1p-52);
  EXPECT_EQ(binned({most, most, -most}), most);
  EXPECT_EQ(binned({least, least, -5 * least}), -3 * least);
  EXPECT_EQ(binned({most, most}), HUGE_VAL);
  EXPECT_EQ(binned({1, -HUGE_VAL}), -HUGE_VAL);
  EXPECT_TRUE(std::isnan(binned({HUGE_VAL, -HUGE_VAL})) && std::isnan(binned({std::nan(""), 1})));
  for (int exponent = -1074; exponent < 970; ++exponent) {
    const double term = std::ldexp(static_cast<double>(mix(exponent) >> 11), exponent);
    ASSERT_EQ(binned({-term}), -term);
    ASSERT_EQ(binned({0x1p-40 * term, term, -term}), 0x1p-40 * term);
  }
}

/// Integers of 53 bits, times powers of two below 2^spread.
HEDDLE_FUNCTION double spread_term(Index i, int spread) {
  return ldexp(static_cast<double>(static_cast<Index>(mix(i)) >> 11), static_cast<int>(mix(~i) % spread));
}

KERNEL_TEST(BinnedSums, AreExactOverANarrowRangeAndTheSameInAnyOrder) {
  constexpr Index count = 20011;
  __int128_t exact = 0;
  for (Index i = 0; i < count; ++i) exact += static_cast<__int128_t>(spread_term(i, 46));
  EXPECT_EQ(parallel_sum<BinnedSum>(
                Range<>(0, count), HEDDLE_LAMBDA(Index i) { return spread_term(i, 46); })
                .value(),
            static_cast<double>(exact));

  // The large terms cancel, which leaves what was kept of the small ones.
  const auto term = HEDDLE_LAMBDA(Index i) { return i < 2 ? (i - 0.5) * 0x1p320 : spread_term(i, 200); };
  BinnedSum backwards;
  for (Index i = count - 1; i >= 0; --i) backwards += term(i);
  EXPECT_NE(backwards.value(), 0);
  for (const Space& queue : varied_queues()) {
    BinnedSum sum;
    parallel_reduce(
        Range<>(queue, 0, count), HEDDLE_LAMBDA(Index i, BinnedSum & part) { part += term(i * 7 % count); }, Sum(sum));
    EXPECT_EQ(sum.value(), backwards.value());
    EXPECT_EQ(parallel_sum<BinnedSum>(Range<>(queue, 0, count), term).value(), backwards.value());
  }
  const auto with_infinity = HEDDLE_LAMBDA(Index i) { return i == 777 ? -HUGE_VAL : 1.0; };
  EXPECT_EQ(parallel_sum<BinnedSum>(Range<>(0, count), with_infinity).value(), -HUGE_VAL);
}

}  // namespace heddle::test
