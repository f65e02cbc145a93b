// Calls each real function in a kernel, and compares it with the standard library's in long double. A device compiler
// may drop a call that it cannot make, or take it to be zero, so only running each overload shows that it is there.
#pragma once
#include "scalars.hpp"

namespace heddle::test {

// Each row has a call, the units in the last place that it may be off by, and where its result is specified.
// clang-format off
#define UNARY_CALLS(ROW)                                                                                               \
  ROW(lib::fabs(x), 0, true) ROW(lib::sqrt(x), 1, true) ROW(lib::cbrt(x), 16, true) ROW(lib::exp(x), 16, true)         \
  ROW(lib::exp2(x), 16, true) ROW(lib::expm1(x), 16, true) ROW(lib::log(x), 16, true) ROW(lib::log2(x), 16, true)      \
  ROW(lib::log10(x), 16, true) ROW(lib::log1p(x), 16, true) ROW(lib::sin(x), 16, true) ROW(lib::cos(x), 16, true)      \
  ROW(lib::tan(x), 16, true) ROW(lib::asin(x), 16, true) ROW(lib::acos(x), 16, true) ROW(lib::atan(x), 16, true)       \
  ROW(lib::sinh(x), 16, true) ROW(lib::cosh(x), 16, true) ROW(lib::tanh(x), 16, true) ROW(lib::asinh(x), 16, true)     \
  ROW(lib::acosh(x), 16, true) ROW(lib::atanh(x), 16, true) ROW(lib::erf(x), 16, true) ROW(lib::erfc(x), 16, true)     \
  ROW(lib::tgamma(x), 16, true) ROW(lib::lgamma(x) + 0, 16, true) ROW(lib::ceil(x), 0, true)                           \
  ROW(lib::floor(x), 0, true) ROW(lib::trunc(x), 0, true) ROW(lib::round(x), 0, true) ROW(lib::rint(x), 0, true)       \
  ROW(lib::nearbyint(x), 0, true) ROW(lib::lround(x), 0, fits_long) ROW(lib::llround(x), 0, fits_long)                 \
  ROW(lib::lrint(x), 0, fits_long) ROW(lib::llrint(x), 0, fits_long) ROW(lib::logb(x), 0, true)                        \
  ROW(lib::ilogb(x), 0, std::isnormal(x)) ROW(lib::frexp(x, &whole), 0, true) ROW(whole, 0, std::isfinite(x))          \
  ROW(lib::ldexp(x, 3), 0, true) ROW(lib::scalbn(x, -3), 1, true) ROW(lib::scalbln(x, 3L), 0, true)                    \
  ROW(lib::isfinite(x), 0, true) ROW(lib::isinf(x), 0, true) ROW(lib::isnan(x), 0, true)                               \
  ROW(lib::signbit(x), 0, !std::isnan(x)) ROW(lib::rsqrt(x), 4, true) ROW(lib::rcp(x), 1, true)

#define BINARY_CALLS(ROW)                                                                                              \
  ROW(lib::fmod(x, y), 0, true) ROW(lib::remainder(x, y), 0, true) ROW(lib::remquo(x, y, &whole), 0, true)             \
  ROW(whole % 8, 0, std::fabs(x / y) < 1e6 && std::isfinite(y)) ROW(lib::fmax(x, y), 0, x != y)                        \
  ROW(lib::fmin(x, y), 0, x != y) ROW(lib::fdim(x, y), 1, true) ROW(lib::pow(x, y), 16, true)                          \
  ROW(lib::atan2(x, y), 16, true) ROW(lib::copysign(x, y), 0, !std::isnan(y)) ROW(lib::hypot(x, y), 4, true)           \
  ROW(lib::hypot(y, x, y), 8, true) ROW(lib::fma(x, y, x), 1, true)                                                    \
  ROW(lib::isunordered(x, y), 0, true) ROW(lib::isgreater(x, y), 0, true) ROW(lib::isgreaterequal(x, y), 0, true)      \
  ROW(lib::isless(x, y), 0, true) ROW(lib::islessequal(x, y), 0, true) ROW(lib::islessgreater(x, y), 0, true)
// clang-format on

namespace reference {

using namespace std;
inline Precise rsqrt(Precise x) { return 1 / std::sqrt(x); }
inline Precise rcp(Precise x) { return 1 / x; }
inline Precise hypot(Precise x, Precise y) { return std::hypot(x, y); }
/// The standard library's makes NaN of an infinity.
inline Precise hypot(Precise x, Precise y, Precise z) { return std::hypot(x, std::hypot(y, z)); }

}  // namespace reference

struct Expected {
  const char* call;
  Precise value;
  int ulps;
  bool is_specified;
};

#define EXPECTED_ROW(call, ulps, is_specified) {#call, static_cast<Precise>(call), ulps, is_specified},
#define COUNTED_ROW(...) +1
#define COMPUTED_ROW(call, ...) results(next++) = static_cast<Result>(call);

inline std::vector<Expected> expected_of(Precise x) {
  namespace lib = reference;
  const bool fits_long = std::fabs(x) < 0x1p62;
  int whole = 0;
  return {UNARY_CALLS(EXPECTED_ROW)};
}
inline std::vector<Expected> expected_of(Precise x, Precise y) {
  namespace lib = reference;
  int whole = 0;
  return {BINARY_CALLS(EXPECTED_ROW)};
}

template <class Result>
void expect_row(const Result* got, const std::vector<Expected>& row, const Format& format, Precise x, Precise y = 0) {
  for (const auto& [call, want, ulps, is_specified] : row) {
    const Precise value = *got++;
    const bool has_right_sign = want != 0 || value != 0 || std::signbit(value) == std::signbit(want);
    if (is_specified && !(is_near(value, want, format, ulps, std::fabs(want)) && has_right_sign))
      ADD_FAILURE() << call << " of " << x << ", " << y << " is " << value << ", not " << want;
  }
}

/// `Computed` is the type that the functions should work in.
template <class T, class Computed>
void check_unary_functions() {
  SCOPED_TRACE(__PRETTY_FUNCTION__);
  using Result = std::common_type_t<Computed, double>;
  constexpr int calls = 0 UNARY_CALLS(COUNTED_ROW);
  const std::vector<T> values = edge_values<T>();
  const Vector<T> xs = on_device(values);
  const Vector<Result> results = results_for<Result>(calls * values.size());
  parallel_for(
      Range<>(0, values.size()), HEDDLE_LAMBDA(int i) {
        namespace lib = heddle;
        const T x = xs(i);
        int next = calls * i, whole = 0;
        UNARY_CALLS(COMPUTED_ROW)
      });
  const std::vector<Result> got = elements(results);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto x = static_cast<Computed>(values[i]);
    expect_row(&got[calls * i], expected_of(x), format_of<Computed>(), x);
  }
}

template <class A, class B, class Computed>
void check_binary_functions() {
  SCOPED_TRACE(__PRETTY_FUNCTION__);
  using Result = std::common_type_t<Computed, double>;
  constexpr int calls = 0 BINARY_CALLS(COUNTED_ROW);
  const std::vector<A> firsts = edge_values<A>();
  const std::vector<B> seconds = edge_values<B>();
  const Vector<A> xs = on_device(firsts);
  const Vector<B> ys = on_device(seconds);
  const std::size_t width = seconds.size(), count = firsts.size() * width;
  const Vector<Result> results = results_for<Result>(calls * count);
  parallel_for(
      Range<>(0, count), HEDDLE_LAMBDA(int i) {
        namespace lib = heddle;
        const A x = xs(i / width);
        const B y = ys(i % width);
        int next = calls * i, whole = 0;
        BINARY_CALLS(COMPUTED_ROW)
      });
  const std::vector<Result> got = elements(results);
  for (std::size_t i = 0; i < count; ++i) {
    const auto x = static_cast<Computed>(firsts[i / width]), y = static_cast<Computed>(seconds[i % width]);
    expect_row(&got[calls * i], expected_of(x, y), format_of<Computed>(), x, y);
  }
}

}  // namespace heddle::test
