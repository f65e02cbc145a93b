#include "complex_functions.hpp"

namespace heddle::test {

TEST(Complex, FunctionsMatchTheStandardLibraryAtTheEdges) {
  check_complex_functions<double>(16);
  check_complex_functions<float>(16);
  check_complex_functions<half_t>(1);
}

TEST(Complex, QuotientsOverflowOnlyWhereTheyMust) {
  check_complex_division<double>();
  check_complex_division<float>();
  check_complex_division<bhalf_t>();
}

template <class T>
void check_complex_powers() {
  using Z = complex<T>;
  constexpr T most = finite_max_v<T>, least = denorm_min_v<T>;
  const std::vector<Z> bases{{0.5, 2}, {-3, 0}, {-3, -0.0}, {2, 0}, {most, most}, {least, -least}, {1e-10, 1e9}};
  const std::vector<Z> exponents{{0.5, 0}, {-0.25, 0}, {0.25, 1}, {0, -2}, {-0.5, 0.5}};
  const std::size_t width = exponents.size(), count = bases.size() * width;
  const Vector<Z> zs = on_device(bases), ws = on_device(exponents), results = results_for<Z>(count);
  parallel_for(Range<>(0, count), HEDDLE_LAMBDA(int i) { results(i) = pow(zs(i / width), ws(i % width)); });
  const std::vector<Z> got = elements(results);
  for (std::size_t i = 0; i < count; ++i) {
    const PreciseComplex z = precise(bases[i / width]), w = precise(exponents[i % width]);
    const PreciseComplex want = std::exp(w * std::log(z));
    expect_parts("pow", z, precise(got[i]), want, format_of<T>(), 8 + 4 * std::abs(w * std::log(z)),
                 {std::abs(want), std::abs(want)});
  }
}

TEST(Complex, PowersOfExtremes) {
  check_complex_powers<double>();
  check_complex_powers<float>();
}

KERNEL_TEST(Complex, MixedArgumentsTakeTheWiderType) {
  using Z = complex<double>;
  const Checks checks;
  const Vector<Z> given = on_device<Z>({{3, 4}, {0, 0}, {0.1, 0}});
  parallel_for(
      Range<>(0, 1), HEDDLE_LAMBDA(int) {
        const Z z = given(0), zero = given(1), tenth = given(2);
        const complex<float> single = z;
        const complex<half_t> half = z;
        const auto is_about = [](Z a, Z b) { return abs(a - b) <= 1e-14 * abs(b); };
        checks.expect(single == z && half == single && complex<float>(tenth) != tenth && complex<float>(tenth) != 0.1);
        checks.expect(single + tenth == z + tenth && 1 - single == Z(-2, -4) && half * z == Z(-7, 24) && +z == -(-z));
        checks.expect(half_t(2) * z == Z(6, 8) && half / 2 == Z(1.5, 2) && 25 / single == conj(z) && zero == 0);
        checks.expect(single * 1e300 == z * 1e300 && norm(half) == 25 && half + half == 2 * z);
        checks.expect(complex<int>(z * z) / complex<int>(z) == z);
        checks.expect(pow(z, 2) == Z(-7, 24) && pow(single, 3U) == Z(-117, 44) && is_about(pow(z, -2), 1 / (z * z)));
        checks.expect(pow(zero, 0) == 1 && pow(zero, 2.5) == 0 && isinf(abs(pow(zero, -1))) &&
                      isinf(abs(pow(zero, -0.5))));
        checks.expect(is_about(pow(single, 0.5), Z(2, 1)) && is_about(pow(2, z - Z(0, 4)), 8) &&
                      isinf(pow(z * 1e200, 2).imag()));
        checks.expect(is_about(polar(5.0, arg(z)), z) && polar(infinity_v<double>, zero.real()).imag() == 0);
        const auto [x, y] = z;
        checks.expect(x == 3 && y == 4 && heddle::get<1>(z) == 4);
        checks.expect(real(x) == 3 && imag(x) == 0 && conj(x) == 3 && norm(half_t(x)) == 9 &&
                      arg(static_cast<int>(x)) == 0);
      });
  EXPECT_TRUE(checks.all_held());
}

}  // namespace heddle::test
