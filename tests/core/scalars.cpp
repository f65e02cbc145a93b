// What only a CPU can do with scalars: long double, streams and std::complex. Also the types that add nothing on a
// device.
#include <algorithm>
#include <iomanip>
#include <sstream>

#include "complex_functions.hpp"
#include "random_draws.hpp"
#include "real_functions.hpp"

/// A type of the user's, which takes more bits than one block of Philox has.
template <class Generator>
struct heddle::rand<Generator, heddle::test::Counts<5>> {
  static test::Counts<5> draw(Generator& generator, test::Counts<5> begin, const test::Counts<5>& end) {
    for (double& part : begin.count) part = rand<Generator, double>::draw(generator, part, end.count[0]);
    return begin;
  }
};

namespace heddle::test {

TEST(Scalars, FillsTakeTheUsersOwnTypes) {
  const Vector<Counts<5>> view("view", 200);
  fill_random(view, RandomPool<Space>(1), Counts<5>{{8}});
  std::vector<Precise> parts;
  for (const Counts<5>& element : elements(view)) parts.insert(parts.end(), element.count, element.count + 5);
  expect_uniform(parts, 0, 8, true);
  std::ranges::sort(parts);
  EXPECT_EQ(std::ranges::adjacent_find(parts), parts.end());
}

TEST(Scalars, LongDouble) {
  check_unary_functions<long double, long double>();
  check_binary_functions<long double, half_t, long double>();
  check_complex_functions<long double>(16);
  check_uniform<long double>();
  using Z = complex<long double>;
  constexpr long double most = finite_max_v<long double>, least = denorm_min_v<long double>;
  EXPECT_EQ(Z(most, most) / Z(4, 4), most / 4);
  EXPECT_EQ(Z(least, least) / Z(least, -least), Z(0, 1));
  EXPECT_EQ(heddle::rsqrtl(4) + heddle::rcpl(4) + heddle::hypotl(3, 4), 5.75L);
}

TEST(Scalars, NarrowTypes) {
  check_unary_functions<bool, double>();
  check_unary_functions<std::int8_t, double>();
  check_complex_functions<bhalf_t>(1);
  check_complex_division<half_t>();
  check_uniform<std::uint16_t>();
  const Vector<bool> coins("coins", 400);
  fill_random(coins, RandomPool<Space>(1), 2);
  EXPECT_NEAR(std::count(coins.data(), coins.data() + 400, true), 200, 50);
}

/// Each tie between neighbours, and the nearest numbers of a wider type on either side of it.
template <class Half>
void check_ties() {
  for (std::uint16_t bits = 0; bits + 1 < Half::infinity_bits; ++bits) {
    const double tie = (double{Half::from_bits(bits)} + Half::from_bits(bits + 1)) / 2;
    ASSERT_EQ(Half(tie).bits(), bits + bits % 2);
    ASSERT_EQ(Half(std::nextafter(tie, 0)).bits(), bits);
    ASSERT_EQ(Half(-std::nextafter(Precise{tie}, HUGE_VALL)).bits(), 0x8000 + bits + 1);
    if (tie < 0x1p12 || tie > 0x1p63) continue;
    const auto whole = static_cast<std::int64_t>(tie);
    ASSERT_EQ(Half(-whole).bits(), 0x8000 + bits + bits % 2);
    ASSERT_EQ(Half(1 - whole).bits(), 0x8000 + bits);
    ASSERT_EQ(Half(-1 - whole).bits(), 0x8000 + bits + 1);
    ASSERT_EQ(Half(static_cast<std::uint64_t>(whole) + 1).bits(), bits + 1);
  }
}

TEST(Scalars, HalvesRoundOnceFromAnyType) {
  check_ties<half_t>();
  check_ties<bhalf_t>();
  EXPECT_EQ(bhalf_t(UINT64_MAX), 0x1p64F);
  EXPECT_EQ(bhalf_t(INT64_MIN), -0x1p63F);
  EXPECT_TRUE(std::isnan(half_t(std::nan(""))) && half_t(-HUGE_VAL) == -HUGE_VAL);
}

TEST(Scalars, PrintAsTheStandardTypesDo) {
  std::ostringstream got, want;
  got << std::showpos << std::setprecision(3) << std::setw(20) << complex(1.2345, -0.0)
      << complex<half_t>(1.5, HUGE_VAL) << complex(1e-4000L) << bhalf_t(-2.5);
  want << std::showpos << std::setprecision(3) << std::setw(20) << std::complex(1.2345, -0.0)
       << std::complex(1.5, HUGE_VAL) << std::complex(1e-4000L) << -2.5;
  EXPECT_EQ(got.str(), want.str());
  EXPECT_EQ((std::wostringstream() << complex(1, 2)).str(), L"(1,2)");

  testing::internal::CaptureStdout();
  heddle::printf("%g %g %d %Lg %s", half_t(1.5), bhalf_t(-2), true, 1e-4000L, "end");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "1.5 -2 1 1e-4000 end");
}

TEST(Scalars, ReadAsTheStandardTypesDo) {
  for (const char* text : {"(3,4)", " ( 3 , -4e2 ) ", "(3)", "3", "(3,4", "(3;4)", "(,4)", "(", "x", ""}) {
    complex<double> got(7, 7);
    std::complex<double> want(7, 7);
    EXPECT_EQ((std::istringstream(text) >> got).fail(), (std::istringstream(text) >> want).fail()) << text;
    EXPECT_EQ(got, want) << text;
  }
  half_t half;
  EXPECT_TRUE(std::istringstream("0.1") >> half && half == half_t(0.1));
  EXPECT_FALSE(std::istringstream("1e5") >> half);
}

TEST(Scalars, ComplexMixesWithTheStandardOne) {
  const std::complex<double> standard(1, 2);
  const complex<float> own(3, 4);
  EXPECT_TRUE(standard * own == std::complex(-5.0, 10.0) && own + standard == complex(4, 6));
  EXPECT_TRUE(standard - own == complex(-2, -2) && own / standard == complex(2.2, -0.4));
  EXPECT_TRUE(std::complex(0.1) != complex(0.1F));
  static_assert(1.0 / complex(0.0, 2.0) == complex(0.0, -0.5));

  const Vector<std::complex<double>> theirs("theirs", 1);
  const Vector<complex<double>> ours("ours", 1);
  fill_random(theirs, RandomPool<Space>(1), standard);
  fill_random(ours, RandomPool<Space>(1), {0, 0}, {1, 2});
  EXPECT_EQ(ours(0), theirs(0));
}

template <template <class> class Trait, class T>
constexpr bool has_trait = requires { Trait<T>::value; };
static_assert(has_trait<epsilon, const half_t> && !has_trait<epsilon, complex<double>> && !has_trait<infinity, int>);

TEST(Scalars, BinnedSumsKeepEveryDigitOfWideTerms) {
  BinnedSum integers, reals;
  ((integers += INT64_MAX) += INT64_MIN) += UINT64_MAX;
  EXPECT_EQ((integers += -0x1p64).value(), -2);
  EXPECT_EQ((((reals += 1 + 0x1p-60L) += half_t(-2)) += true).value(), 0x1p-60);
  EXPECT_EQ((reals += -HUGE_VALL).value(), -HUGE_VAL);
}

template <class T>
void check_identities() {
  SCOPED_TRACE(__PRETTY_FUNCTION__);
  for (const T value : edge_values<T>()) {
    const auto joined = [value](const auto& combiner) {
      T result{};
      combiner.init(result);
      combiner.join(result, value);
      return result;
    };
    if (std::isnan(static_cast<Precise>(value))) {
      EXPECT_TRUE(joined(combine::Min<T>()) > 0 && std::isinf(static_cast<Precise>(joined(combine::Max<T>()))));
      continue;
    }
    EXPECT_TRUE(joined(combine::Sum<T>()) == value && joined(combine::Prod<T>()) == value);
    EXPECT_TRUE(joined(combine::Min<T>()) == value && joined(combine::Max<T>()) == value);
    EXPECT_TRUE(joined(combine::LAnd<T>()) == T(value != 0) && joined(combine::LOr<T>()) == T(value != 0));
    if constexpr (std::is_integral_v<T>) {
      EXPECT_TRUE(joined(combine::BAnd<T>()) == value && joined(combine::BOr<T>()) == value);
    }
  }
}

TEST(Scalars, JoiningAnIdentityChangesNothing) {
  []<class... T>(T...) { (check_identities<T>(), ...); }(bool(), std::int8_t(), std::uint16_t(), int(), std::uint64_t(),
                                                         half_t(), bhalf_t(), 0.0F, 0.0, 0.0L);
  EXPECT_TRUE(reduction_identity<complex<half_t>>::sum() == 0 && reduction_identity<complex<half_t>>::prod() == 1);
}

// On a GPU these end the kernel, and the process's use of the device with it.
TEST(Scalars, DrawsRefuseBadBoundsAndUnseededPools) {
  RandomGenerator generator(1);
  EXPECT_TRUE(refuses({"[5, 2)", "lower"}, [&] { generator.urand(5, 2); }));
  EXPECT_TRUE(refuses({"[0, -1)"}, [&] { generator.drand(-1); }));
  EXPECT_TRUE(refuses({"inf"}, [&] { generator.frand(-INFINITY, 0); }));
  EXPECT_TRUE(refuses({"inf"}, [&] { generator.drand(HUGE_VAL, HUGE_VAL); }));
  EXPECT_TRUE(refuses({"nan"}, [&] { rand<RandomGenerator, half_t>::draw(generator, NAN); }));
  EXPECT_TRUE(refuses({"walk", "seed"}, [pool = RandomPool<Space>()] {
    parallel_for("walk", Range<>(0, 1), [=](int) { pool.get_state(); });
  }));
}

}  // namespace heddle::test
