#include <algorithm>
#include <bit>

#include "random_draws.hpp"

namespace heddle::test {

TEST(RandomNumbers, AnyFiniteBoundsWork) {
  check_uniform<double>();
  check_uniform<float>();
  check_uniform<half_t>();
  check_uniform<bhalf_t>();
  check_uniform<std::int8_t>();
  check_uniform<std::int64_t>();
  check_uniform<std::uint64_t>();
}

template <class T, class Bound>
std::vector<T> filled_with(Bound begin, Bound end) {
  const Vector<T> view("noise", 1000);
  fill_random(view, RandomPool<Space>(42), begin, end);
  return elements(view);
}

template <class T, class Bound>
std::uint64_t digest_of_fill(Bound begin, Bound end) {
  std::uint64_t digest = 0;
  for (const T& element : filled_with<T>(begin, end)) {
    const complex<double> value(element);
    digest = mix(mix(digest ^ std::bit_cast<std::uint64_t>(value.real())) ^ std::bit_cast<std::uint64_t>(value.imag()));
  }
  return digest;
}

TEST(RandomNumbers, FillsKeepTheirReleasedValues) {
  EXPECT_EQ(digest_of_fill<float>(-1.5, 2.3), 0xFC1ACD36B449D0C5U);
  EXPECT_EQ(digest_of_fill<double>(-1.5, 2.3), 0x05EE887466C3E5E2U);
  EXPECT_EQ(digest_of_fill<bhalf_t>(-1.5, 2.25), 0xC5E03CEC645A9A64U);
  EXPECT_EQ(digest_of_fill<std::int8_t>(-128, 127), 0xC4E50BEF99C40C86U);
  EXPECT_EQ(digest_of_fill<std::int64_t>(-2.5, 1e15), 0x8AC6C2B4FA9F1D0CU);
  EXPECT_EQ(digest_of_fill<std::uint64_t>(5.0, 1e19), 0x4621CC176A2E8B7AU);
  EXPECT_EQ(digest_of_fill<complex<double>>(complex<double>(-1, 2), complex<double>(3, 4.5)), 0xF1CFB7F6C0823186U);
}

TEST(RandomNumbers, FillsKeepToBoundsThatTheElementsCannotHold) {
  const auto [lowest, highest] = std::ranges::minmax(filled_with<std::int8_t>(120, 128));
  EXPECT_TRUE(lowest == 120 && highest == 127);
  const auto [least, most] = std::ranges::minmax(filled_with<half_t>(0.1, 0.101));
  EXPECT_TRUE(0.1 <= least && least < most && most < 0.101);
  EXPECT_GT(std::ranges::max(filled_with<std::uint64_t>(0.0, 0x1p64)), 0x1p63);
}

TEST(RandomNumbers, FillsRefuseBadBoundsAndUnseededPools) {
  EXPECT_TRUE(refuses({"noise", "[2, 1)", "lower"}, [] { filled_with<double>(2.0, 1.0); }));
  EXPECT_TRUE(refuses({"[2, 1)"}, [] { filled_with<std::int8_t>(2, 1); }));
  EXPECT_TRUE(refuses({"inf", "finite"}, [] { filled_with<double>(0.0, HUGE_VAL); }));
  EXPECT_TRUE(refuses({"nan", "finite"}, [] { filled_with<std::uint64_t>(std::nan(""), 1.0); }));
  EXPECT_TRUE(refuses({"[0, -1)"}, [] { filled_with<complex<double>>(complex<double>(), complex<double>(1, -1)); }));
  EXPECT_TRUE(refuses({"cannot hold", "65504"}, [] { filled_with<half_t>(0.0, 1e5); }));
  EXPECT_TRUE(refuses({"cannot hold"}, [] { filled_with<std::uint64_t>(-1.0, 1.0); }));
  EXPECT_TRUE(refuses({"cannot hold"}, [] { filled_with<std::int8_t>(0, 129); }));
  EXPECT_TRUE(refuses({"cannot hold"}, [] { filled_with<std::int8_t>(128, 128); }));
  EXPECT_TRUE(refuses({"seed"}, [] { fill_random(Vector<double>("noise", 1), RandomPool<Space>(), 1.0); }));
}

KERNEL_TEST(RandomNumbers, EachDrawOfAGeneratorKeepsToItsRange) {
  const Checks checks;
  const RandomPool<Space> pool(3);
  int heads = 0;
  parallel_reduce(
      Range<>(0, 400),
      HEDDLE_LAMBDA(int i, int& sum) {
        RandomGenerator generator = pool.get_state(i);
        const auto is_in = [](double value, double begin, double end) { return begin <= value && value < end; };
        checks.expect(is_in(generator.urand(7), 0, 7) && is_in(generator.urand64(7, 9), 7, 9));
        checks.expect(is_in(generator.rand(-7, -5), -7, -5) && is_in(generator.rand64(-7, 9), -7, 9));
        checks.expect(generator.rand() >= 0 && generator.rand64() >= 0 && generator.urand(0) == 0);
        checks.expect(is_in(generator.frand(), 0, 1) && is_in(generator.drand(), 0, 1) &&
                      is_in(generator.frand(3), 0, 3));
        checks.expect(isfinite(generator.drand(finite_min_v<double>, finite_max_v<double>)));
        checks.expect(generator.normal(2, 0) == 2 && is_in(generator.normal(), -9, 9));
        const auto z = rand<RandomGenerator, complex<half_t>>::draw(generator);
        checks.expect(is_in(z.real(), 0, 1) && is_in(z.imag(), 0, 1));
        sum += rand<RandomGenerator, bool>::draw(generator) ? 1 : 0;
      },
      heads);
  EXPECT_TRUE(checks.all_held());
  EXPECT_NEAR(heads, 200, 50);
}

KERNEL_TEST(RandomNumbers, FillsAreWhatPhiloxGivesInAnyLayout) {
  const View<std::uint64_t***, LayoutLeft, Space> left("left", 37, 3, 29);
  const View<complex<double>***, LayoutRight, Space> right("right", 37, 3, 29);
  const RandomPool<Space> pool(0x123456789ABCDEF);
  fill_random(left, pool, 0.0, 0x1p40);
  fill_random(right, pool, complex<double>(1, 1));
  const auto integers = on_host(left);
  const auto parts = on_host(right);
  const auto joined = [](std::uint64_t low, std::uint64_t high) { return high << 32 | low; };
  for (int k = 0; k < 37 * 3 * 29; ++k) {
    const auto first = philox(pool.seed(), k, 0), second = philox(pool.seed(), k, 1);
    ASSERT_EQ(integers(k / 87, k / 29 % 3, k % 29), joined(first[0], first[1]) >> 24);
    ASSERT_EQ(parts(k / 87, k / 29 % 3, k % 29),
              complex<double>(joined(second[0], second[1]) >> 11, joined(second[2], second[3]) >> 11) * 0x1p-53);
  }
}

/// The share of draws in each of eight equally likely intervals, and how successive draws go together.
KERNEL_TEST(RandomNumbers, NormalDrawsAreNormalAndIndependent) {
  constexpr int count = is_fast ? 400000 : 10000;
  Counts<12> sums;
  parallel_reduce(
      Range<>(0, count),
      HEDDLE_LAMBDA(int i, Counts<12>& part) {
        RandomGenerator generator(5, i, 0);
        const double x = generator.normal(), y = generator.normal(), z = generator.normal();
        for (const double draw : {x, y, z}) ++part.count[static_cast<int>(4 * erfc(draw / numbers::sqrt2))];
        part.count[8] += x * y;
        part.count[9] += (x * x - 1) * (y * y - 1) / 2;
        part.count[10] += z * RandomGenerator(5, i, 1).normal() + x * RandomGenerator(5, i + 1, 0).normal();
        part.count[11] += (x * x * x * x - 3) / 10;
      },
      sums);
  for (int k = 0; k < 8; ++k) EXPECT_NEAR(sums.count[k], 3 * count / 8.0, 3 * std::sqrt(count)) << k;
  for (int k = 8; k < 12; ++k) EXPECT_NEAR(sums.count[k], 0, 5 * std::sqrt(count)) << k;
}

TEST(RandomNumbers, TheZigguratsLayersHaveOneAreaAndTouchTheCurve) {
  using Table = heddle::detail::Ziggurat;
  constexpr Table table = Table::build();
  const double beyond = std::sqrt(numbers::pi / 2) * std::erfc(Table::tail / numbers::sqrt2);
  EXPECT_NEAR(Table::tail * table.height[1] + beyond, Table::area, 1e-16);
  for (int k = 1; k < Table::layers; ++k) {
    EXPECT_NEAR(table.height[k], std::exp(-table.width[k] * table.width[k] / 2), 1e-13) << k;
    EXPECT_NEAR(table.width[k] * (table.height[k + 1] - table.height[k]), Table::area, 1e-13) << k;
  }
}

TEST(RandomNumbers, NormalDrawsFollowTheCurveIntoBothTails) {
  constexpr int count = is_fast ? 4000000 : 200000, bins = 200;
  constexpr double reach = 5, step = 2 * reach / bins;
  std::vector<int> seen(bins);
  RandomGenerator generator(11);
  for (int draw = 0; draw < count; ++draw)
    ++seen[std::clamp(static_cast<int>((generator.normal() + reach) / step), 0, bins - 1)];
  const auto below = [&](int bin) { return count * std::erfc((reach - bin * step) / numbers::sqrt2) / 2; };
  double so_far = 0;
  for (int bin = 0; bin < bins; ++bin) {
    const double wanted = below(bin + 1) - below(bin), rarer_side = std::min(below(bin + 1), count - below(bin + 1));
    EXPECT_NEAR(seen[bin], wanted, 4.5 * std::sqrt(wanted) + 3) << bin;
    EXPECT_NEAR(so_far += seen[bin], below(bin + 1), 4.5 * std::sqrt(rarer_side) + 3) << bin;
  }
}

KERNEL_TEST(RandomNumbers, AGeneratorOfAnIndexAndAStepIsTheSameEverywhere) {
  const Vector<std::uint64_t> drawn = poisoned<std::uint64_t>(500);
  for (const Space& queue : varied_queues()) {
    parallel_for(Range<>(queue, 0, 500), HEDDLE_LAMBDA(int i) { drawn(i) = RandomGenerator(9, i, 4).urand64(); });
    const std::vector<std::uint64_t> got = elements(drawn);
    for (int i = 0; i < 500; ++i) ASSERT_EQ(got[i], RandomGenerator(9, i, 4).urand64());
  }
}

/// Draws in each way that a pool offers. The last third depends on the schedule.
std::vector<std::uint64_t> next_draws(const RandomPool<Space>& pool) {
  constexpr int count = 200;
  const Vector<std::uint64_t> drawn = poisoned<std::uint64_t>(3 * count);
  fill_random(subview(drawn, pair(0, count)), pool, 0.0, 0x1p64);
  parallel_for(
      Range<>(0, count), HEDDLE_LAMBDA(int i) {
        drawn(count + i) = pool.get_state(i).urand64();
        drawn(2 * count + i) = pool.get_state().urand64();
      });
  return elements(drawn);
}

TEST(RandomNumbers, ARestoredPoolGoesOnWhereItWasSaved) {
  const RandomPool<Space> pool(21, 300);
  std::vector<std::uint64_t> all = next_draws(pool);
  const auto saved = pool.save();
  const std::vector<std::uint64_t> wanted = next_draws(pool);
  RandomPool<Space> restored;
  restored.restore(saved);
  const std::vector<std::uint64_t> got = next_draws(restored);
  EXPECT_TRUE(std::equal(got.begin(), got.begin() + 400, wanted.begin()));
  all.insert(all.end(), got.begin(), got.end());
  std::ranges::sort(all);
  EXPECT_TRUE(std::ranges::adjacent_find(all) == all.end());
  EXPECT_TRUE(refuses({"save()"}, [&] { restored.restore(subview(saved, pair(0, 100))); }));
  EXPECT_TRUE(refuses({"save()", "0 words"}, [&] { restored.restore({}); }));
}

}  // namespace heddle::test
