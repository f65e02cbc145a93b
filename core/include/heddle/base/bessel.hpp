// The Bessel and Hankel functions of orders 0 and 1, for any finite complex argument.
//
// All are rotations and reflections of I and K in the right half-plane. Y, K and the Hankel functions have a cut along
// the negative real axis, where the sign of the imaginary zero picks the side.
#pragma once
#include <heddle/base/special_math.hpp>

namespace heddle {
namespace detail {

/// I and K where the real part is not negative: by power series near zero, by asymptotic series far away, and by
/// Miller's backward recurrences in between.
template <int Order, class T>
struct ModifiedBessel {
  static_assert(Order == 0 || Order == 1, "Only the Bessel functions of orders 0 and 1 are provided.");
  using Z = complex<T>;

  HEDDLE_FUNCTION static Z i(Z z) {
    const T size = heddle::abs(z);
    if (size + z.real() <= series_limit) return power_series(z).first;
    if (size < asymptotic_limit) return i_by_recurrence(z, size);
    const auto [even, odd] = asymptotic_series(z);
    const Z scale = T(numbers::inv_sqrtpi_v<T> / numbers::sqrt2_v<T>) / heddle::sqrt(z);
    // The decaying solution matters near the imaginary axis, and changes sign across the real one.
    const T side = z.imag() == 0 ? 0 : (z.imag() > 0) == (Order == 0) ? 1 : -1;
    return detail::times_exp(scale * (even - odd), z) + detail::times_exp(scale * (even + odd) * Z(0, side), -z);
  }

  HEDDLE_FUNCTION static Z k(Z z) {
    const T size = heddle::abs(z);
    if (size == 0) return T(infinity_v<T>);
    if (size + z.real() <= series_limit) {
      const auto [plain, weighted] = power_series(z);
      const Z regular = weighted - (heddle::log(z) + (numbers::egamma_v<T> - numbers::ln2_v<T>)) * plain;
      return Order == 0 ? regular : 1 / z - regular;
    }
    const Z scale = std::sqrt(numbers::pi_v<T> / 2) / heddle::sqrt(z);
    if (size < asymptotic_limit) return detail::times_exp(scale * scaled_k_by_recurrence(z, size), -z);
    const auto [even, odd] = asymptotic_series(z);
    return detail::times_exp(scale * (even + odd), -z);
  }

 private:
  /// The terms of K's power series exceed their sum by about exp(|z| + Re z).
  static constexpr T series_limit = 4;
  /// The least term of the asymptotic series is about exp(-2 |z|).
  static constexpr T asymptotic_limit = negligible<T> / 2;

  HEDDLE_FUNCTION static bool counts(Z term) { return heddle::norm(term) > epsilon_v<T> * epsilon_v<T> / 16; }

  /// I, and the same series with its terms weighted by harmonic numbers.
  HEDDLE_FUNCTION static pair<Z, Z> power_series(Z z) {
    const Z quarter_square = z * z / 4, first = Order == 0 ? Z(1) : z / 2;
    T weight = T(Order) / 2;
    Z term = T(1), plain = term, weighted = weight;
    for (int k = 1; counts(term); ++k) {
      const T inverse = T(1) / (k * (k + Order));
      term *= quarter_square * inverse;
      weight += (k + T(Order) / 2) * inverse;
      plain += term;
      weighted += weight * term;
    }
    return {first * plain, first * weighted};
  }

  /// The sums of the even and the odd terms of Hankel's expansion.
  HEDDLE_FUNCTION static pair<Z, Z> asymptotic_series(Z z) {
    const Z inverse = T(0.125) / z;
    Z term = T(1), even = term, odd;
    for (int k = 1; k < 2 * asymptotic_limit && counts(term); ++k) {
      term *= inverse * (T(4 * Order - (2 * k - 1) * (2 * k - 1)) / k);
      (k % 2 == 0 ? even : odd) += term;
    }
    return {even, odd};
  }

  /// Recurs down the orders, and takes the scale from I0 + 2 I1 + 2 I2 + ... = exp(z).
  HEDDLE_FUNCTION static Z i_by_recurrence(Z z, T size) {
    const Z step = 2 / z;
    Z above, current = T(1), sum;
    for (int k = static_cast<int>(T(1.5) * size + T(0.6) * negligible<T>); k > 0; --k) {
      sum += current;
      const Z below = k * step * current + above;
      above = current;
      current = below;
    }
    return detail::times_exp((Order == 0 ? current : above) / (current + 2 * sum), z);
  }

  /// K over its leading term, by Temme's recurrence for the ratios of U(k + 1/2, 1, 2z).
  HEDDLE_FUNCTION static Z scaled_k_by_recurrence(Z z, T size) {
    constexpr T reach = negligible<T> / 2;
    Z ratio, sum = T(1);
    for (int k = static_cast<int>(reach * reach / (size + z.real()) + reach / 2); k > 0; --k) {
      const T above = k + T(0.5), below = k - T(0.5);
      const Z divisor = 2 * (z + k) - above * above * ratio;
      ratio = heddle::conj(divisor) * (1 / heddle::norm(divisor));
      sum = 1 + below * below / k * ratio * sum;
    }
    return (Order == 0 ? Z(1) : 1 + (2 - ratio) / (4 * z)) / sum;
  }
};

/// z times i to the power `Turns`, which keeps infinities and signed zeros apart.
template <int Turns, class T>
HEDDLE_FUNCTION complex<T> turned(complex<T> z) {
  if constexpr (Turns % 2 != 0) z = {-z.imag(), z.real()};
  return (Turns & 2) != 0 ? -z : z;
}

}  // namespace detail

/// The modified Bessel function of the first kind, I, of order 0 or 1, for a finite `z`. Kernels may call it.
template <int Order, std::floating_point T>
HEDDLE_FUNCTION complex<T> bessel_i(const complex<T>& z) {
  using Right = detail::ModifiedBessel<Order, T>;
  const auto [x, y] = z.real() < 0 ? detail::turned<2 * Order>(Right::i(-z)) : Right::i(z);
  // On the imaginary axis one part is only rounding error.
  if (z.real() == 0) return {Order == 0 ? x : 0, Order == 0 ? 0 : y};
  return {x, y};
}

/// The modified Bessel function of the second kind, K, of order 0 or 1, for a finite `z`. Kernels may call it.
///
/// It has a branch cut along the negative real axis, where the sign of the imaginary zero picks the side.
template <int Order, std::floating_point T>
HEDDLE_FUNCTION complex<T> bessel_k(const complex<T>& z) {
  using Right = detail::ModifiedBessel<Order, T>;
  if (!(z.real() < 0)) return Right::k(z);
  const T half_turn = std::copysign(T(numbers::pi_v<T>), z.imag());
  return detail::turned<2 * Order>(Right::k(-z)) - detail::turned<1>(Right::i(-z)) * half_turn;
}

/// The Bessel function of the first kind, J, of order 0 or 1, for a finite `z`. Kernels may call it.
/// ```cpp
/// const heddle::complex<double> j0 = heddle::bessel_j<0>(heddle::complex<double>(2.5, 1.0));
/// ```
template <int Order, std::floating_point T>
HEDDLE_FUNCTION complex<T> bessel_j(const complex<T>& z) {
  return detail::turned<Order>(heddle::bessel_i<Order>(detail::turned<-1>(z)));
}

namespace detail {

/// H1 in the upper half-plane, where it decays and so cannot be had from J and Y.
template <int Order, class T>
HEDDLE_FUNCTION complex<T> decaying_hankel(complex<T> z) {
  if (z == T()) return {1 - Order, -infinity_v<T>};
  return detail::turned<-1 - Order>(ModifiedBessel<Order, T>::k(detail::turned<-1>(z))) * (2 * numbers::inv_pi_v<T>);
}

}  // namespace detail

/// The Hankel function of the first kind, J + iY, of order 0 or 1, for a finite `z`. Kernels may call it.
///
/// It has a branch cut along the negative real axis, where the sign of the imaginary zero picks the side. There is no
/// cancellation where it decays.
template <int Order, std::floating_point T>
HEDDLE_FUNCTION complex<T> hankel1(const complex<T>& z) {
  if (!std::signbit(z.imag())) return detail::decaying_hankel<Order>(z);
  return 2 * heddle::bessel_j<Order>(z) - heddle::conj(detail::decaying_hankel<Order>(heddle::conj(z)));
}

/// The Hankel function of the second kind, J - iY, of order 0 or 1, for a finite `z`. Kernels may call it.
///
/// It has a branch cut along the negative real axis, where the sign of the imaginary zero picks the side. There is no
/// cancellation where it decays.
template <int Order, std::floating_point T>
HEDDLE_FUNCTION complex<T> hankel2(const complex<T>& z) {
  return heddle::conj(heddle::hankel1<Order>(heddle::conj(z)));
}

/// The Bessel function of the second kind, Y, of order 0 or 1, for a finite `z`. Kernels may call it.
///
/// It has a branch cut along the negative real axis, where the sign of the imaginary zero picks the side.
template <int Order, std::floating_point T>
HEDDLE_FUNCTION complex<T> bessel_y(const complex<T>& z) {
  const complex<T> upper(z.real(), std::fabs(z.imag())), hankel = detail::decaying_hankel<Order>(upper);
  if (z.imag() == 0 && z.real() >= 0) return hankel.imag();
  const complex<T> result = detail::turned<1>(heddle::bessel_j<Order>(upper) - hankel);
  return std::signbit(z.imag()) ? heddle::conj(result) : result;
}

}  // namespace heddle
