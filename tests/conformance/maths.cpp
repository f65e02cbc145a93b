#include "real_functions.hpp"

namespace heddle::test {

TEST(Maths, FunctionsOfOneArgument) {
  check_unary_functions<float, float>();
  check_unary_functions<double, double>();
  check_unary_functions<half_t, float>();
  check_unary_functions<bhalf_t, float>();
  check_unary_functions<int, double>();
  check_unary_functions<std::uint64_t, double>();
}

TEST(Maths, FunctionsOfSeveralArguments) {
  check_binary_functions<float, float, float>();
  check_binary_functions<double, double, double>();
  check_binary_functions<float, double, double>();
#ifndef HEDDLE_ENABLE_HIP  // Its pow of these works in float.
  check_binary_functions<float, int, double>();
#endif
  check_binary_functions<double, int, double>();
  check_binary_functions<std::int64_t, std::uint8_t, double>();
  check_binary_functions<half_t, bhalf_t, float>();
  check_binary_functions<half_t, double, double>();
}

KERNEL_TEST(Maths, SuffixedFormsAreTheFloatOverloads) {
  const Checks checks;
  const Vector<float> arguments = on_device<float>({0.75F, 1.75F});
  parallel_for(
      Range<>(0, 2), HEDDLE_LAMBDA(int i) {
        const float x = arguments(i), y = arguments(1 - i);
        int whole = 0;
        float part = 0;
        const auto is_same = [](double a, double b) { return a == b || (isnan(a) && isnan(b)); };
#define SAME(name, ...) checks.expect(is_same(heddle::name##f(__VA_ARGS__), heddle::name(__VA_ARGS__)));
        // clang-format off
        SAME(fabs, x) SAME(sqrt, x) SAME(cbrt, x) SAME(rsqrt, x) SAME(rcp, x) SAME(exp, x) SAME(exp2, x) SAME(expm1, x)
        SAME(log, x) SAME(log2, x) SAME(log10, x) SAME(log1p, x) SAME(sin, x) SAME(cos, x) SAME(tan, x) SAME(asin, x)
        SAME(acos, x) SAME(atan, x) SAME(sinh, x) SAME(cosh, x) SAME(tanh, x) SAME(asinh, x) SAME(acosh, x)
        SAME(atanh, x) SAME(erf, x) SAME(erfc, x) SAME(tgamma, x) SAME(lgamma, x) SAME(ceil, x) SAME(floor, x)
        SAME(trunc, x) SAME(round, x) SAME(rint, x) SAME(nearbyint, x) SAME(lround, x) SAME(llround, x) SAME(lrint, x)
        SAME(llrint, x) SAME(logb, x) SAME(ilogb, x) SAME(frexp, x, &whole) SAME(modf, x, &part) SAME(ldexp, x, 3)
        SAME(scalbn, x, 3) SAME(scalbln, x, 3L) SAME(fmod, x, y) SAME(remainder, x, y) SAME(remquo, x, y, &whole)
        SAME(fmax, x, y) SAME(fmin, x, y) SAME(fdim, x, y) SAME(pow, x, y) SAME(atan2, x, y) SAME(copysign, x, y)
        SAME(hypot, x, y) SAME(nextafter, x, y) SAME(fma, x, y, x) SAME(nan, "")
    // clang-format on
#undef SAME
      });
  EXPECT_TRUE(checks.all_held());
}

/// The traits, and the functions whose results depend on the type's own format.
template <class T>
void check_format() {
  SCOPED_TRACE(__PRETTY_FUNCTION__);
  using Limits = std::numeric_limits<T>;
  const Checks checks;
  const Vector<T> given = on_device<T>({0, Limits::denorm_min(), Limits::min(), 1, Limits::epsilon(), Limits::max(),
                                        Limits::infinity(), Limits::quiet_NaN(), -2.75F});
  parallel_for(
      Range<>(0, 1), HEDDLE_LAMBDA(int) {
        const T zero = given(0), least = given(1), normal = given(2), one = given(3), step = given(4), most = given(5);
        const T infinite = given(6), invalid = given(7), plain = given(8);
        checks.expect(denorm_min_v<T> == least && norm_min_v<T> == normal && epsilon_v<T> == step);
        checks.expect(finite_max<T>::value == most && finite_min_v<T> == -most && infinity_v<T> == infinite);
        checks.expect(isnan(quiet_NaN_v<T>) && isnan(signaling_NaN_v<T>) && 2 * round_error_v<T> == one);
        checks.expect(ldexp(one, 1 - digits_v<T>) == step && ilogb(most) + 1 == max_exponent_v<T> &&
                      ilogb(normal) + 1 == min_exponent_v<T>);
        checks.expect(floor(log10(most)) == max_exponent10_v<T> && ceil(log10(normal)) == min_exponent10_v<T>);
        const T copied = epsilon_v<T>;
        checks.expect(nextafter(one, most) == one + copied && nextafter(-one, zero) == step / 2 - one);
        checks.expect(nextafter(zero, one) == least && nextafter(zero, -one) == -least && nextafter(least, zero) == 0);
        checks.expect(nextafter(most, infinite) == infinite && nextafter(infinite, zero) == most);
        checks.expect(signbit(nextafter(zero, -zero)) && isnan(nextafter(one, invalid)) &&
                      isnan(nextafter(invalid, one)));
        checks.expect(nexttoward(one, 1 + 0x1p-52) == one + step && nexttoward(one, 1) == one);
        checks.expect(fpclassify(-zero) == FP_ZERO && fpclassify(least) == FP_SUBNORMAL &&
                      fpclassify(normal) == FP_NORMAL);
        checks.expect(fpclassify(-infinite) == FP_INFINITE && fpclassify(invalid) == FP_NAN);
        checks.expect(isnormal(-most) && !isnormal(nextafter(normal, zero)) && !isnormal(zero) && !isnormal(infinite));
        T whole = 0;
        checks.expect(modf(plain, &whole) == -0.75F && whole == -2 && abs(plain) == 2.75F && !signbit(abs(-zero)));
        checks.expect(hypot(2 * one, 3 * one, 6 * one) == 7 && isinf(hypot(invalid, one, -infinite)));
        checks.expect(min(plain, one) == plain && max(plain, plain * plain) > 7 && clamp(plain * one, zero, one) == 0);
      });
  EXPECT_TRUE(checks.all_held());
}

TEST(Maths, EachFormatHasItsOwnNeighboursAndLimits) {
  check_format<half_t>();
  check_format<bhalf_t>();
  check_format<float>();
  check_format<double>();
}

KERNEL_TEST(Maths, IntegersAndConstants) {
  const Checks checks;
  const Vector<std::int64_t> given = on_device<std::int64_t>({-3, -INT64_MAX, 0});
  parallel_for(
      Range<>(0, 1), HEDDLE_LAMBDA(int) {
        const auto small = static_cast<int>(given(0));
        checks.expect(abs(small) == 3 && abs(static_cast<signed char>(small)) == 3 && abs(given(1)) == INT64_MAX);
        checks.expect(abs(static_cast<long long>(given(1))) == INT64_MAX && sqrt(small < 0) == 1);
        checks.expect(isnormal(small) && fpclassify(given(2)) == FP_ZERO && nextafter(small, 0) == -3 + 0x1p-51);
        checks.expect(pow(half_t(small), 2) > 8.99F && fmax(half_t(small), 2) == 2);
        checks.expect(min({2, small, 1}) == -3 && max({2, small, 1}) == 2 && minmax({2, small, 1}) == pair(-3, 2));
        auto one = heddle::make_pair(small, half_t(1)), other = heddle::make_pair(0, half_t(2));
        swap_values(one, other);
        checks.expect(one.second == 2 && other.first == -3);
        checks.expect(((BinnedSum() += given(1)) += 0x1p63).value() == 1);
        const int zero = 0;
        const auto by_size = [](int a, int b) { return a * a < b * b; };
        checks.expect(&minmax(small, zero, by_size).second == &small && max({2, small}, by_size) == -3);
        checks.expect(clamp(small, 0, 2, by_size) == 2 && pair(small, 1) <= pair(small, 1) &&
                      pair(0, 0) > pair(small, 1));
        checks.expect(fabs(acos(small / 3) - numbers::pi) < 1e-15 &&
                      fabs(exp(-small / 3) - numbers::e_v<float>) < 1e-6);
      });
  EXPECT_TRUE(checks.all_held());
}

/// Numbers just off a tie between two halves, by less than a float can show.
template <class Half>
void check_half() {
  const Checks checks;
  const Vector<Half> given = on_device<Half>({2, std::numeric_limits<Half>::epsilon()});
  parallel_for(
      Range<>(0, 1), HEDDLE_LAMBDA(int) {
        Half x = given(0);
        const double step = given(1), tie = 1 + step / 2;
        checks.expect(Half(tie) == 1 && Half(tie + 0x1p-40) == 1 + step && Half(0x1p-40 - tie - step) == -1 - step);
        checks.expect(isinf(Half(step * 1e300)) && Half(step * 1e-300).bits() == 0 &&
                      Half(step * -1e-300).bits() == 0x8000);
        const Array<Half, 4> steps{x++, ++x, x--, --x};
        checks.expect(steps == Array<Half, 4>{2, 4, 4, 2});
        checks.expect((x > 0 ? -x : x) == -2);
        checks.expect((x += 4) == 6 && (x -= given(0)) == 4 && (x *= 0.75F) == 3 && (x /= 3.0) == 1);
        checks.expect((x += step / 2 + 0x1p-40) == 1 + step);
        checks.expect(bhalf_t(static_cast<std::int64_t>(x) * -0x4040000000000001) == -0x1.02p62F);
      });
  EXPECT_TRUE(checks.all_held());
}

TEST(Maths, HalvesRoundOnce) {
  check_half<half_t>();
  check_half<bhalf_t>();
}

KERNEL_TEST(Maths, KernelsPrintEachKindOfNumber) {
  fence();
  testing::internal::CaptureStdout();
  parallel_for(
      Range<>(1, 2), HEDDLE_LAMBDA(int i) {
        heddle::printf("%g %g %g %d %lld", half_t(i), bhalf_t(-2.5), 0.5F, i > 0, static_cast<long long>(i) << 40);
        heddle::printf(" 100%%\n");
      });
  fence();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "1 -2.5 0.5 1 1099511627776 100%\n");
}

}  // namespace heddle::test
