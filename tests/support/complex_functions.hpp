// Calls each complex function and operator in a kernel, and compares it with std::complex<long double>.
#pragma once
#include <array>
#include <complex>

#include "scalars.hpp"

namespace heddle::test {

using PreciseComplex = std::complex<Precise>;

template <class T>
PreciseComplex precise(const complex<T>& z) {
  return {z.real(), z.imag()};
}

// clang-format off
#define COMPLEX_FUNCTIONS(ROW)                                                                                    \
  ROW(sqrt) ROW(exp) ROW(log) ROW(log10) ROW(sin) ROW(cos) ROW(tan) ROW(sinh) ROW(cosh) ROW(tanh) ROW(asin)       \
  ROW(acos) ROW(atan) ROW(asinh) ROW(acosh) ROW(atanh) ROW(conj) ROW(abs) ROW(arg) ROW(real) ROW(imag)
// clang-format on

/// Each part is judged by its own size, however small beside the other, unless `size` gives it one.
inline void expect_parts(const char* call, PreciseComplex z, PreciseComplex got, PreciseComplex want,
                         const Format& format, Precise ulps, PreciseComplex size = 0) {
  const bool is_finite = std::isfinite(z.real()) && std::isfinite(z.imag());
  // The standard leaves some signs open beside a NaN, and where an infinity gives zero.
  const bool has_signs = is_finite || (!std::isnan(z.real()) && !std::isnan(z.imag()) && !std::isnan(want.real()) &&
                                       !std::isnan(want.imag()));
  for (const auto& [part, wanted, given_size] :
       {std::array{got.real(), want.real(), size.real()}, std::array{got.imag(), want.imag(), size.imag()}}) {
    const bool is_wrong_zero =
        is_finite && std::abs(size) == 0 && wanted == 0 && std::signbit(part) != std::signbit(wanted);
    if (is_wrong_zero || !is_near(has_signs ? part : std::copysign(part, wanted), wanted, format, ulps,
                                  std::fmax(std::fabs(wanted), given_size)))
      ADD_FAILURE() << call << " of " << z << " is " << got << ", not " << want;
  }
}

template <class T>
void check_complex_functions(int ulps) {
  SCOPED_TRACE(__PRETTY_FUNCTION__);
  using Z = complex<T>;
#define NAME_OF(name) #name,
  const std::vector<const char*> names{COMPLEX_FUNCTIONS(NAME_OF)};
#undef NAME_OF
  std::vector<Z> points;
  for (const std::vector<T> parts = edge_values<T>(); const T x : parts)
    for (const T y : parts) points.emplace_back(x, y);
  const std::size_t calls = names.size();
  const Vector<Z> zs = on_device(points), results = results_for<Z>(calls * points.size());
  parallel_for(
      Range<>(0, points.size()), HEDDLE_LAMBDA(int i) {
        std::size_t next = calls * i;
#define COMPUTE(name) results(next++) = heddle::name(zs(i));
        COMPLEX_FUNCTIONS(COMPUTE)
#undef COMPUTE
      });
  const std::vector<Z> got = elements(results);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const PreciseComplex z = precise(points[i]);
#define EXPECTED(name) std::name(z),
    const PreciseComplex want[] = {COMPLEX_FUNCTIONS(EXPECTED)};
#undef EXPECTED
    for (std::size_t k = 0; k < calls; ++k)
      expect_parts(names[k], z, precise(got[calls * i + k]), want[k], format_of<T>(), ulps);
  }
}

/// Quotients of edge values, and of numbers with any exponents.
template <class T>
void check_complex_division() {
  SCOPED_TRACE(__PRETTY_FUNCTION__);
  using Z = complex<T>;
  constexpr int count = 3000;
  const std::vector<T> edges = edge_values<T>();
  Random random(sizeof(T));
  std::vector<Z> operands(2 * count);
  for (int i = 0; i < 2 * count; ++i)
    for (T* part : {&operands[i].real(), &operands[i].imag()})
      *part = i < count ? edges[random.between(0, edges.size() - 1)]
                        : T(std::ldexp(random.between(-999, 999) / 1000.0L,
                                       random.between(min_exponent_v<T> - digits_v<T>, max_exponent_v<T>)));
  const Vector<Z> zs = on_device(operands), results = results_for<Z>(count);
  parallel_for(Range<>(0, count), HEDDLE_LAMBDA(int i) { results(i) = zs(2 * i) / zs(2 * i + 1); });
  const std::vector<Z> quotients = elements(results);
  for (int i = 0; i < count; ++i) {
    const PreciseComplex above = precise(operands[2 * i]), below = precise(operands[2 * i + 1]),
                         got = precise(quotients[i]);
    const Precise a = above.real(), b = above.imag(), c = below.real(), d = below.imag();
    SCOPED_TRACE(below);
    if (const Precise norm = c * c + d * d; std::isfinite(a + b + c + d) && norm != 0) {
      expect_parts("a quotient", above, got, {(a * c + b * d) / norm, (b * c - a * d) / norm}, format_of<T>(), 4,
                   {(std::fabs(a * c) + std::fabs(b * d)) / norm + format_of<T>().least,
                    (std::fabs(b * c) + std::fabs(a * d)) / norm});
    } else {
      // An infinity, a zero or a NaN.
      const Precise size = std::abs(got), want = std::abs(above / below);
      EXPECT_TRUE(size == want || (std::isnan(size) && std::isnan(want))) << above << " gives " << got;
    }
  }
}

}  // namespace heddle::test
