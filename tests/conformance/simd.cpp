// Each operation of a simd against the same on plain numbers, lane by lane.
#include <heddle/simd.hpp>

#include "support.hpp"

namespace heddle::test::vectors {

template <class T>
HEDDLE_FUNCTION T small_number(std::uint64_t seed) {
  const int whole = static_cast<int>(mix(seed) % 21) - (std::is_signed_v<T> ? 10 : 0);
  return static_cast<T>(std::is_integral_v<T> ? whole : whole / 4.0);
}

template <class V>
struct CheckOperations {
  using T = typename V::value_type;
  using Mask = typename V::mask_type;
  using Indices = simd<int, V::size>;
  static constexpr int width = V::size;

  Checks checks;
  View<T**, LayoutRight, Space> rows;

  HEDDLE_FUNCTION void operator()(int trial) const {
    const V a([&](int k) { return small_number<T>(200 * trial + k); });
    const V b([&](int k) { return small_number<T>(200 * trial + 100 + k); });
    const Mask less = a < b, head = Mask::first(trial % (width + 3) - 1);
    const V sum = 2 * a + b - 1, quotient = a / select(b == 0, 3, b), least = min(a, b), size = abs(-a);
    const simd<double, width> wide(a);
    bool holds = true, any = false, all = true;
    T total = 0, masked_total = 0, lowest = a[0], masked_highest = reduction_identity<T>::max();
    for (int k = 0; k < width; ++k) {
      const T x = a[k], y = b[k];
      holds = holds && x == small_number<T>(200 * trial + k) && less[k] == (x < y) && (a >= b)[k] == (x >= y) &&
              head[k] == (k < trial % (width + 3) - 1) && (less && !head)[k] == (x < y && !head[k]) &&
              sum[k] == static_cast<T>(2 * x + y - 1) && quotient[k] == static_cast<T>(x / (y == 0 ? 3 : y)) &&
              least[k] == heddle::min(x, y) && (std::is_unsigned_v<T> || size[k] == heddle::max<T>(x, -x)) &&
              wide[k] == static_cast<double>(x) && simd_mask<double, width>(less)[k] == less[k] &&
              floor(a)[k] == std::floor(wide[k]) && ceil(a)[k] == std::ceil(wide[k]) &&
              round(a)[k] == std::rint(wide[k]) && rint(a)[k] == std::rint(wide[k]);
      if constexpr (std::is_integral_v<T>) holds = holds && ((a ^ ~b) >> 1)[k] == static_cast<T>(x ^ ~y) >> 1;
      any = any || x < y;
      all = all && x < y;
      total += x;
      lowest = heddle::min(lowest, x);
      masked_total += x < y ? x : 0;
      masked_highest = x < y ? heddle::max(masked_highest, x) : masked_highest;
    }
    checks.expect(holds && any_of(less) == any && all_of(less) == all && none_of(less) != any);
    checks.expect(reduce(a) == total && reduce(a, less) == masked_total);
    checks.expect(reduce_min(a) == lowest && reduce_max(a, less) == masked_highest);
    check_memory(&rows(trial, 1), a, b, head);
  }

  /// Lanes that are masked off have indices far outside the view.
  HEDDLE_FUNCTION void check_memory(T* row, const V& a, const V& b, const Mask& head) const {
    const Indices reversed([](int k) { return width - 1 - k; });
    const Indices wild = select(typename Indices::mask_type(head), reversed, 1 << 30);
    a.store(row);
    b.store(row, head);
    const V stored = V::load(row), partly = V::load(row, head), gathered = V::gather(row, reversed);
    const V partly_gathered = V::gather(row, wild, head);
    a.scatter(row, wild, head);
    bool holds = row[-1] == 77 && row[width] == 77;
    for (int k = 0; k < width; ++k) {
      const int mirror = width - 1 - k;
      holds = holds && stored[k] == (head[k] ? b[k] : a[k]) && partly[k] == (head[k] ? b[k] : 0) &&
              gathered[k] == stored[mirror] && partly_gathered[k] == (head[k] ? stored[mirror] : 0) &&
              row[mirror] == (head[k] ? a[k] : stored[mirror]);
    }
    checks.expect(holds);
  }
};

template <class V>
void check_operations() {
  constexpr int trials = 60;
  const CheckOperations<V> body{{}, decltype(CheckOperations<V>::rows)("rows", trials, V::size + 2)};
  deep_copy(body.rows, 77);
  parallel_for(Range<>(0, trials), body);
  EXPECT_TRUE(body.checks.all_held()) << __PRETTY_FUNCTION__;
}

TEST(Simd, LanesActAsPlainNumbers) {
  check_operations<simd<double>>();
  check_operations<simd<float>>();
  check_operations<simd<double, 3>>();
  check_operations<simd<int, 4>>();
  check_operations<simd<std::uint64_t, 2 * simd_width<std::uint64_t>>>();
}

KERNEL_TEST(Simd, IntegerLanesKeepTheFractionOfARealNumber) {
  const Checks checks;
  parallel_for(
      Range<>(0, 1), HEDDLE_LAMBDA(int) {
        simd<int, 4> cells([](int k) { return k; });
        const simd<double, 4> places = 1.5 + cells * 0.5;
        checks.expect(places[3] == 3 && (cells / 2.0F)[1] == 0.5F && (cells - 0.25)[1] == 0.75);
        checks.expect((cells < 2.5)[2] && (2.5 > cells)[2] && none_of(cells == 2.5) && all_of(2.5 != cells));
        cells *= 1.5;
        checks.expect(cells[3] == 4);
      });
  EXPECT_TRUE(checks.all_held());
}

KERNEL_TEST(Simd, ExtremesPassOverANaN) {
  const Checks checks;
  const double lost = std::numeric_limits<double>::quiet_NaN();
  parallel_for(
      Range<>(0, 3), HEDDLE_LAMBDA(int lane) {
        const simd<double, 4> rising([&](int k) { return k == lane ? lost : k; });
        checks.expect(reduce_max(rising) == 3 && reduce_min(-rising) == -3);
      });
  EXPECT_TRUE(checks.all_held());
}

template <class T>
struct Evaluate {
  using V = simd<T>;
  Vector<T> x;
  View<T* [6], LayoutLeft, Space> y;

  HEDDLE_FUNCTION void operator()(int block) const {
    const int i = block * simd_width<T>;
    const V given = V::load(&x(i)),
            results[] = {exp(given), exp2(given), log(given), sin(given), cos(given), sqrt(given)};
    for (int f = 0; f < 6; ++f) results[f].store(&y(i, f));
  }
};

template <class T>
void check_functions() {
  using Extremes = std::numeric_limits<T>;
  std::vector<T> given;
  for (const T special : {T(0), Extremes::denorm_min(), Extremes::min(), T(1), Extremes::max(), Extremes::infinity(),
                          Extremes::quiet_NaN(), std::log(Extremes::max()), -std::log(Extremes::denorm_min())})
    for (const T sign : {T(1), T(-1)}) given.insert(given.end(), 16, sign * special);
  const int count = is_fast ? 4096 : 64;
  for (const double scale : {1e-3, 1.0, 20.0, 150.0, 1100.0, 5e3, 1e6, 1e12})
    for (int k = 0; k < count; ++k)
      given.push_back(
          static_cast<T>(scale * (static_cast<double>(mix(k) >> 11) * 0x1p-53) * (k / 32 % 2 == 0 ? 1 : -1)));
  for (int k = 0; k < count; ++k) given.push_back(static_cast<T>(k * numbers::pi / 2));
  const Evaluate<T> body{Vector<T>("x", given.size()), decltype(Evaluate<T>::y)("y", given.size())};
  deep_copy(body.x, View<const T*, HostSpace>(given.data(), given.size()));
  deep_copy(body.y, 77);
  parallel_for(Range<>(0, given.size() / simd_width<T>), body);
  const auto got = on_host(body.y);
  for (std::size_t i = 0; i < given.size(); ++i) {
    const long double x = given[i];
    const long double exact[] = {std::exp(x), std::exp2(x), std::log(x), std::sin(x), std::cos(x), std::sqrt(x)};
    for (int f = 0; f < 6; ++f) {
      const auto wanted = static_cast<T>(exact[f]);
      const T unit = std::nextafter(std::fabs(wanted), Extremes::infinity()) - std::fabs(wanted);
      const bool is_right = std::isnan(wanted) ? std::isnan(got(i, f))
                                               : std::signbit(wanted) == std::signbit(got(i, f)) &&
                                                     (got(i, f) == wanted || std::fabs(got(i, f) - wanted) <= 2 * unit);
      ASSERT_TRUE(is_right) << "function " << f << " of " << given[i] << " gave " << got(i, f) << ", not " << wanted;
    }
  }
}

TEST(Simd, FunctionsAreWithinTwoUnitsInTheLastPlace) {
  check_functions<float>();
  check_functions<double>();
}

}  // namespace heddle::test::vectors
