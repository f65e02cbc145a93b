#include "support.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace heddle::test {

constexpr int contenders = 6000;

template <class T>
void check_arithmetic() {
  const Vector<T> cells("cells", 5);
  deep_copy(subview(cells, pair(2, 5)), T(50));
  parallel_for(
      Range<>(0, contenders), HEDDLE_LAMBDA(int i) {
        atomic_add(&cells(0), 3);
        atomic_sub(&cells(0), 3);
        if (i % 100 == 0) atomic_inc(&cells(1));
        atomic_min(&cells(2), static_cast<T>(7 + i % 90));
        atomic_max(&cells(3), static_cast<T>(7 + i % 90));
        if (i == 77) atomic_mul(&cells(4), 2);
        if (i == 5000) atomic_div(&cells(4), 5);
      });
  EXPECT_EQ(elements(cells), (std::vector<T>{0, 60, 7, 96, 20})) << sizeof(T) << " bytes";
}

TEST(Atomics, ArithmeticOnEveryWidth) {
  check_arithmetic<signed char>();
  check_arithmetic<unsigned short>();
  check_arithmetic<int>();
  check_arithmetic<long>();
  check_arithmetic<unsigned long long>();
  check_arithmetic<float>();
  check_arithmetic<double>();
}

KERNEL_TEST(Atomics, BitwiseAndSigned) {
  const Vector<long> cells("cells", 4);
  deep_copy(subview(cells, 1), -1);
  parallel_for(
      Range<>(0, 41 * 101), HEDDLE_LAMBDA(int i) {
        atomic_or(&cells(0), 1L << (i % 41));
        atomic_and(&cells(1), ~(1L << (i % 41)));
        atomic_xor(&cells(2), 1L << (i % 41));
        atomic_min(&cells(3), -i);
      });
  const long bits = (1L << 41) - 1;
  EXPECT_EQ(elements(cells), (std::vector{bits, ~bits, bits, -4140L}));
}

KERNEL_TEST(Atomics, ShiftsAndNand) {
  const Vector<std::uint64_t> cells("cells", 3);
  const View<std::uint64_t*, Space, MemoryTraits<Atomic>> shared = cells;
  deep_copy(cells, std::uint64_t{5} << 20);
  parallel_for(
      Range<>(0, 11), HEDDLE_LAMBDA(int) {
        atomic_lshift(&cells(0), 2);
        shared(0) <<= 1;
        atomic_fetch_rshift(&cells(1), 1U);
        atomic_nand_fetch(&cells(2), ~std::uint64_t{0});
      });
  EXPECT_EQ(elements(cells), (std::vector<std::uint64_t>{5ULL << 53, 5 << 9, ~(5ULL << 20)}));
}

/// Has neither `+=` nor `<`.
struct FewOperators {
  int value;

  HEDDLE_FUNCTION FewOperators operator+(FewOperators other) const { return {value + other.value}; }
  HEDDLE_FUNCTION bool operator>(FewOperators other) const { return value > other.value; }
};

KERNEL_TEST(Atomics, VolatileObjectsAndClasses) {
  const Checks checks;
  const Vector<FewOperators> few("few", 2);
  const Vector<double> reals("reals", 50);
  const View<complex<float>*, Space, MemoryTraits<Atomic>> numbers("numbers", 50);
  parallel_for(
      Range<>(0, 50), HEDDLE_LAMBDA(int i) {
        atomic_add(&few(0), {i});
        atomic_max(&few(1), {i});
        volatile double* const own = &reals(i);
        atomic_store(own, i);
        checks.expect(atomic_inc_fetch(own) == i + 1 && atomic_exchange(own, 0.5F) == i + 1);
        checks.expect(atomic_compare_exchange(own, 0.5, 7) == 0.5 && atomic_load(own) == 7);
        numbers(i) = {0, 1};
        checks.expect(numbers(i) * numbers(i) == -1 && numbers(i).exchange(2).imag() == 1);
      });
  EXPECT_TRUE(checks.all_held());
  EXPECT_TRUE(elements(few)[0].value == 49 * 25 && elements(few)[1].value == 49);
}

KERNEL_TEST(Atomics, ReturnEachValueOnce) {
  const Vector<int> cells("cells", 4);
  const View<int* [4], LayoutLeft, Space> seen("seen", contenders);
  deep_copy(subview(cells, 2), contenders - 1);
  parallel_for(
      Range<>(0, contenders), HEDDLE_LAMBDA(int i) {
        seen(i, 0) = atomic_fetch_add(&cells(0), 1);
        seen(i, 1) = atomic_add_fetch(&cells(1), 1) - 1;
        seen(i, 2) = i == 0 ? 0 : atomic_fetch_dec(&cells(2));
        int guess = atomic_load(&cells(3));
        for (int held = 0; (held = atomic_compare_exchange(&cells(3), guess, guess + 1)) != guess;) guess = held;
        seen(i, 3) = guess;
      });
  std::vector<int> all(contenders);
  std::iota(all.begin(), all.end(), 0);
  for (int column = 0; column < 4; ++column) {
    std::vector<int> values = elements(subview(seen, ALL, column));
    std::ranges::sort(values);
    EXPECT_TRUE(values == all) << "column " << column;
  }
}

/// A count in the first part of a value, and its negative in the last. Returns -1 if they disagree.
template <class T>
int count_in(const T& value) {
  if constexpr (std::is_integral_v<T>)
    return value;
  else if constexpr (requires { value.imag(); })
    return value.real() == -value.imag() ? static_cast<int>(value.real()) : -1;
  else
    return value.count[0] == -value.count[2] ? static_cast<int>(value.count[0]) : -1;
}

KERNEL_TEST(Atomics, ExchangeLosesNothing) {
  const View<double, Space> cell("cell");
  double taken = 0;
  parallel_reduce(
      Range<>(1, contenders + 1), HEDDLE_LAMBDA(int i, double& sum) { sum += atomic_exchange(&cell(), i); }, taken);
  EXPECT_EQ(taken + value_of(cell), 0.5 * contenders * (contenders + 1));

  const View<complex<double>, Space> wide("wide");
  complex<double> both;
  parallel_reduce(
      Range<>(1, contenders + 1),
      HEDDLE_LAMBDA(int i, complex<double>& sum) { sum += atomic_exchange(&wide(), complex<double>(i, -i)); }, both);
  EXPECT_EQ(count_in(both + value_of(wide)), contenders * (contenders + 1) / 2);
}

KERNEL_TEST(Atomics, NotANumberEnds) {
  const View<float, Space> cell("cell");
  deep_copy(cell, std::numeric_limits<float>::quiet_NaN());
  parallel_for(Range<>(0, 100), HEDDLE_LAMBDA(int) { atomic_mul(&cell(), 2); });
  EXPECT_TRUE(std::isnan(value_of(cell)));
}

KERNEL_TEST(Atomics, ObjectsWiderThanAWord) {
  const Vector<Counts<3>> cells("cells", 2);
  parallel_for(Range<>(0, 600), HEDDLE_LAMBDA(int i) { atomic_add(&cells(i % 2), Counts<3>{{1, 2, 3}}); });
  for (const Counts<3>& cell : elements(cells)) EXPECT_TRUE(cell.count[0] == 300 && cell.count[2] == 900);
}

/// Its copies leave out its padding.
struct alignas(16) Padded {
  float x = 0, y = 0, z = 0;

  Padded() = default;
  HEDDLE_FUNCTION explicit Padded(float all) : x(all), y(all), z(all) {}
  HEDDLE_FUNCTION Padded(const Padded& other) : x(other.x), y(other.y), z(other.z) {}  // NOLINT(*-use-equals-default)
  HEDDLE_FUNCTION Padded& operator=(const Padded& other) {  // NOLINT(*-use-equals-default, *-self-assignment)
    x = other.x, y = other.y, z = other.z;
    return *this;
  }
  HEDDLE_FUNCTION Padded operator+(const Padded& other) const { return Padded(x + other.x); }
};

KERNEL_TEST(Atomics, PaddingMayHoldAnything) {
  const Vector<float> memory("memory", 4);
  deep_copy(subview(memory, 3), 7.0F);
  auto* const cell = reinterpret_cast<Padded*>(memory.data());
  parallel_for(Range<>(0, 600), HEDDLE_LAMBDA(int) { atomic_add(cell, Padded(1)); });
  EXPECT_EQ(elements(memory)[2], 600);
}

KERNEL_TEST(Atomics, AWideObjectMayBeAThreadsOwn) {
  const Vector<double> sums = poisoned<double>(64);
  parallel_for(
      Range<>(0, 64), HEDDLE_LAMBDA(int i) {
        complex<double> two_words(1, 0);
        Counts<3> three_words{{2, 0, 0}};
        atomic_add(&two_words, complex<double>(i, 0));
        atomic_add(&three_words, Counts<3>{{2.0 * i, 0, 0}});
        sums(i) = atomic_exchange(&two_words, complex<double>(4, 0)).real() + three_words.count[0] + two_words.real();
      });
  const std::vector<double> got = elements(sums);
  for (int i = 0; i < 64; ++i) EXPECT_EQ(got[i], 3 * i + 7);
}

/// Some threads take no part, and a wave's others meet on a few addresses in an irregular pattern.
template <class T>
void check_tickets(T one) {
  constexpr int addresses = 3, count = is_fast ? 60000 : 900;
  const Vector<T> cells("cells", addresses), seen = poisoned<T>(count);
  parallel_for(
      Range<>(0, count), HEDDLE_LAMBDA(int i) {
        if (const int cell = static_cast<int>(mix(i) % 4); cell < addresses)
          seen(i) = atomic_fetch_add(&cells(cell), one);
      });
  const std::vector<T> tickets = elements(seen), totals = elements(cells);
  for (int cell = 0; cell < addresses; ++cell) {
    std::vector<int> drawn;
    for (int i = 0; i < count; ++i)
      if (static_cast<int>(mix(i) % 4) == cell) drawn.push_back(count_in(tickets[i]));
    std::ranges::sort(drawn);
    std::vector<int> all(drawn.size());
    std::iota(all.begin(), all.end(), 0);
    EXPECT_TRUE(drawn == all && count_in(totals[cell]) == static_cast<int>(all.size())) << sizeof(T) << " bytes";
  }
}

TEST(Atomics, ContendedUpdatesOfEveryWidthSeeEachValueOnce) {
  check_tickets(short{1});
  check_tickets(complex<float>(1, -1));
  check_tickets(complex<double>(1, -1));
  check_tickets(Counts<3>{{1, 0, -1}});
}

template <class T>
void check_real_extremes() {
  constexpr T infinity = std::numeric_limits<T>::infinity(), nan = std::numeric_limits<T>::quiet_NaN();
  const std::vector<T> values{-infinity, -3, -1, -std::numeric_limits<T>::denorm_min(), 0, 2, 5, infinity, nan, -nan};
  const int n = static_cast<int>(values.size());
  const Vector<T> given("given", n), least("least", n * n), most("most", n * n);
  deep_copy(given, View<const T*, HostSpace>(values.data(), n));
  parallel_for(
      Range<>(0, n * n), HEDDLE_LAMBDA(int k) {
        least(k) = most(k) = given(k / n);
        atomic_min(&least(k), given(k % n));
        atomic_max(&most(k), given(k % n));
      });
  const std::vector<T> low = elements(least), high = elements(most);
  for (int k = 0; k < n * n; ++k) {
    const T held = values[k / n], offered = values[k % n];
    EXPECT_TRUE(std::isnan(held) ? std::isnan(low[k]) && std::isnan(high[k])
                                 : low[k] == std::min(held, offered) && high[k] == std::max(held, offered))
        << held << " and " << offered;
  }
}

TEST(Atomics, ExtremesOfRealsOfEitherSign) {
  check_real_extremes<float>();
  check_real_extremes<double>();
}

KERNEL_TEST(Atomics, ThroughAViewsTrait) {
  const Vector<int> bins("bins", 3);
  const View<int*, Space, MemoryTraits<Atomic>> shared = bins;
  parallel_for(
      Range<>(0, contenders), HEDDLE_LAMBDA(int i) {
        shared(i % 2) += 2;
        shared(i % 2)--;
        shared(2) = 9;
      });
  EXPECT_EQ(elements(bins), (std::vector{3000, 3000, 9}));
}

}  // namespace heddle::test
