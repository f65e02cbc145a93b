// Kokkos's names for bits, small aggregates, numbers and traits.
#include <Kokkos_Core.hpp>
#include <bit>

#include "scalars.hpp"

namespace heddle::test {

/// Every function of <bit> at `x`, from namespace `from`.
#define BIT_RESULTS(from, x, distance)  \
  {std::uint64_t(from::popcount(x)),    \
   std::uint64_t(from::bit_width(x)),   \
   std::uint64_t(from::countl_zero(x)), \
   std::uint64_t(from::countl_one(x)),  \
   std::uint64_t(from::countr_zero(x)), \
   std::uint64_t(from::countr_one(x)),  \
   from::has_single_bit(x),             \
   from::bit_floor(x),                  \
   from::bit_ceil(T(x / 2)),            \
   from::rotl(x, distance),             \
   from::rotr(x, distance)}

template <class T>
void check_bit_functions() {
  using Results = Array<std::uint64_t, 11>;
  std::vector<T> words{0, 1, T(~T{0})};
  for (int i = 0; i < 200; ++i) words.push_back(static_cast<T>((mix(i) >> i % 64 << i % 7) ^ (i % 3 == 0 ? ~0ULL : 0)));
  const Vector<T> given = on_device(words);
  const Vector<Results> results = poisoned<Results>(given.size());
  const Vector<T> swapped = poisoned<T>(given.size());
  parallel_for(
      Range<>(0, given.size()), HEDDLE_LAMBDA(int i) {
        results(i) = BIT_RESULTS(Kokkos, given(i), i - 100);
        swapped(i) = Kokkos::Experimental::byteswap_builtin(given(i));
      });
  const std::vector<Results> got = elements(results);
  const std::vector<T> got_swapped = elements(swapped);
  for (int i = 0; i < std::ssize(words); ++i) {
    EXPECT_TRUE(got[i] == Results(BIT_RESULTS(std, words[i], i - 100))) << +words[i];
    auto bytes = Kokkos::bit_cast<Array<char, sizeof(T)>>(words[i]);
    std::reverse(begin(bytes), end(bytes));
    EXPECT_TRUE(got_swapped[i] == std::bit_cast<T>(bytes)) << +words[i];
  }
}

TEST(KokkosScalars, BitFunctionsAreTheStandardOnes) {
  check_bit_functions<std::uint8_t>();
  check_bit_functions<std::uint16_t>();
  check_bit_functions<std::uint32_t>();
  check_bit_functions<std::uint64_t>();
}

static_assert(Kokkos::popcount(0xF0F1U) == 9 && Kokkos::countl_zero(1UL) == 63 && Kokkos::countr_zero(8U) == 3 &&
              Kokkos::bit_ceil(~0U) == 0 && Kokkos::rotr(1U, INT_MIN) == 1 && Kokkos::byteswap(short{0x80}) == -0x8000);

/// Knows whether it was swapped by its own function.
struct SwapsItself {
  bool was_asked = false;

  HEDDLE_FUNCTION friend void kokkos_swap(SwapsItself& a, SwapsItself& b) noexcept { a.was_asked = b.was_asked = true; }
};

KERNEL_TEST(KokkosScalars, ArraysAndPairs) {
  const Checks checks;
  parallel_for(
      Range<>(1, 2), HEDDLE_LAMBDA(int one) {
        auto [x, y] = Kokkos::to_array({one, 2});
        checks.expect(x == 1 && y == 2 && Kokkos::get<1>(Kokkos::Array{0.5, 1.5}) == 1.5);
        Kokkos::tie(x, y) = Kokkos::make_pair(3L, short{4});
        int u = 0, v = 0;
        auto both = Kokkos::tie(u, v);
        const auto others = Kokkos::tie(x, y);
        both = others;
        checks.expect(u == 3 && v == 4 && Kokkos::pair<long, long>(both) == Kokkos::pair<long, long>(3, 4));
        ++y;
        checks.expect(both < others && both != others);
        both = Kokkos::tie(x, y);
        checks.expect(v == 5);

        const int plain[2] = {one, 2};
        checks.expect(Kokkos::bit_cast<Array<unsigned, 2>>(plain) == Array{1U, 2U});

        Kokkos::Array<SwapsItself[2], 3> left, right;
        Kokkos::kokkos_swap(left, right);
        const Kokkos::Array<int, 0> none{};
        checks.expect(left[2][1].was_asked && right[0][0].was_asked && begin(none) == end(none));
      });
  EXPECT_TRUE(checks.all_held());
}

static_assert(std::is_trivially_copyable_v<Kokkos::pair<int, double>> &&
              std::is_copy_assignable_v<Kokkos::pair<int&, int>> &&
              !std::is_convertible_v<Kokkos::pair<int, int*>, Kokkos::pair<int, int>>);

template <class T>
using value_type_in = typename T::value_type;
static_assert(Kokkos::is_detected_exact_v<int, value_type_in, Array<int, 2>> &&
              Kokkos::is_detected_convertible_v<long, value_type_in, Array<int, 2>> &&
              !Kokkos::is_detected_v<value_type_in, int> &&
              std::is_same_v<Kokkos::detected_or_t<char, value_type_in, int>, char>);

KERNEL_TEST(KokkosScalars, OlderAtomicsAndAssertions) {
  using Odd = Array<short, 3>;
  const Checks checks;
  const Vector<Odd> odd("odd", 2);
  const Vector<double> real("real", 1);
  parallel_for(
      Range<>(1, 2), HEDDLE_LAMBDA(short one) {
        KOKKOS_ASSERT(one == 1)
        KOKKOS_EXPECTS(one > 0);
        int sides = 0;
        KOKKOS_IF_ON_HOST(++sides;)
        KOKKOS_IF_ON_DEVICE((const int a = 1, b = 0; sides += a + b;))
        checks.expect(sides == 1);
        Kokkos::volatile_store(&odd(0), Odd{one, 2, 3});
        Kokkos::volatile_store(&odd(1), &odd(0));
        checks.expect(Kokkos::volatile_load(&odd(1)) == Odd{1, 2, 3} && Kokkos::safe_load(&odd(1))[2] == 3);
        Kokkos::atomic_assign(&real(0), -0.0);
        checks.expect(!Kokkos::atomic_compare_exchange_strong(&real(0), 0, 1) &&
                      Kokkos::atomic_compare_exchange_strong(&real(0), -0.0, 2) && real(0) == 2);
      });
  EXPECT_TRUE(checks.all_held());
}

TEST(KokkosScalars, SpecialFunctionsAndComplexNumbers) {
  using Z = Kokkos::complex<double>;
  const Z z(2, 1);
  EXPECT_EQ((Kokkos::Experimental::cyl_bessel_y1<Z, double, int>(z, 25, 70)), bessel_y<1>(z));
  EXPECT_EQ(Kokkos::Experimental::cyl_bessel_h20(z), hankel2<0>(z));
  EXPECT_EQ(Kokkos::exp(std::complex<double>(2, 1)), Kokkos::exp(z));
  static_assert(std::is_same_v<decltype(Kokkos::get<1>(std::declval<const Z>())), const double&&>);
}

TEST(KokkosScalars, TypesHaveNames) {
  EXPECT_EQ(Kokkos::Impl::TypeInfo<SwapsItself>::name(), "heddle::test::SwapsItself");
  EXPECT_EQ(Kokkos::Impl::TypeInfo<double>::name(), "double");
}

}  // namespace heddle::test
