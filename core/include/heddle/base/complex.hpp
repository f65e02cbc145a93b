// Complex numbers for any device, laid out as std::complex is.
#pragma once
#include <heddle/base/math.hpp>

namespace heddle {

template <class T>
class alignas(2 * sizeof(T)) complex {
  /// std::complex, recognised without the cost of including it.
  template <class Z>
  static constexpr bool is_foreign =
      requires(Z z) { z.imag(z.real()); } && !requires { typename Z::is_heddle_complex; };

 public:
  using value_type = T;
  using is_heddle_complex = void;

  complex() = default;
  HEDDLE_FUNCTION constexpr complex(T real, T imaginary = T()) : real_(real), imag_(imaginary) {}
  template <class U>
  HEDDLE_FUNCTION constexpr complex(const complex<U>& other)
      : real_(static_cast<T>(other.real())), imag_(static_cast<T>(other.imag())) {}
  template <template <class> class Z, class U>
    requires is_foreign<Z<U>>
  constexpr complex(const Z<U>& other) : real_(static_cast<T>(other.real())), imag_(static_cast<T>(other.imag())) {}
  template <class Z>
    requires(is_foreign<Z> && std::is_same_v<typename Z::value_type, T>)
  constexpr operator Z() const {
    return Z(real_, imag_);
  }

  HEDDLE_FUNCTION constexpr T& real() { return real_; }
  HEDDLE_FUNCTION constexpr T& imag() { return imag_; }
  HEDDLE_FUNCTION constexpr T real() const { return real_; }
  HEDDLE_FUNCTION constexpr T imag() const { return imag_; }
  HEDDLE_FUNCTION constexpr void real(T value) { real_ = value; }
  HEDDLE_FUNCTION constexpr void imag(T value) { imag_ = value; }

  HEDDLE_FUNCTION constexpr complex& operator+=(const complex& z) { return *this = {real_ + z.real_, imag_ + z.imag_}; }
  HEDDLE_FUNCTION constexpr complex& operator-=(const complex& z) { return *this = {real_ - z.real_, imag_ - z.imag_}; }
  HEDDLE_FUNCTION constexpr complex& operator*=(const complex& z) {
    return *this = {real_ * z.real_ - imag_ * z.imag_, real_ * z.imag_ + imag_ * z.real_};
  }
  /// Smith's method, which does not square the divisor's parts and so does not overflow.
  HEDDLE_FUNCTION constexpr complex& operator/=(const complex& z) {
    if (z.imag_ == T()) return *this /= z.real_;
    const bool real_leads = (z.real_ < 0 ? -z.real_ : z.real_) >= (z.imag_ < 0 ? -z.imag_ : z.imag_);
    const T ratio = real_leads ? z.imag_ / z.real_ : z.real_ / z.imag_;
    *this = real_leads ? complex(real_ + imag_ * ratio, imag_ - real_ * ratio)
                       : complex(real_ * ratio + imag_, imag_ * ratio - real_);
    return *this /= real_leads ? z.real_ + z.imag_ * ratio : z.real_ * ratio + z.imag_;
  }
  HEDDLE_FUNCTION constexpr complex& operator+=(T x) { return *this = {real_ + x, imag_}; }
  HEDDLE_FUNCTION constexpr complex& operator-=(T x) { return *this = {real_ - x, imag_}; }
  HEDDLE_FUNCTION constexpr complex& operator*=(T x) { return *this = {real_ * x, imag_ * x}; }
  HEDDLE_FUNCTION constexpr complex& operator/=(T x) { return *this = {real_ / x, imag_ / x}; }

  HEDDLE_FUNCTION constexpr complex operator+() const { return *this; }
  HEDDLE_FUNCTION constexpr complex operator-() const { return {-real_, -imag_}; }
  HEDDLE_FUNCTION friend constexpr bool operator==(const complex& a, const complex& b) {
    return a.real_ == b.real_ && a.imag_ == b.imag_;
  }

  template <class Stream>
    requires requires(Stream& out) { out.precision(); }
  friend Stream& operator<<(Stream& out, const complex& z) {
    out << '(' << z.real_ << ',' << z.imag_ << ')';
    return out;
  }

 private:
  T real_{};
  T imag_{};
};

#define HEDDLE_COMPLEX_OPERATOR(op, compound, from_real)                                 \
  template <class A, class B>                                                            \
  HEDDLE_FUNCTION constexpr auto operator op(const complex<A>& a, const complex<B>& b) { \
    complex<std::common_type_t<A, B>> z = a;                                             \
    return z compound decltype(z)(b);                                                    \
  }                                                                                      \
  template <class A, class B>                                                            \
    requires std::is_arithmetic_v<B>                                                     \
  HEDDLE_FUNCTION constexpr auto operator op(const complex<A>& a, B b) {                 \
    complex<std::common_type_t<A, B>> z = a;                                             \
    return z compound static_cast<std::common_type_t<A, B>>(b);                          \
  }                                                                                      \
  template <class A, class B>                                                            \
    requires std::is_arithmetic_v<A>                                                     \
  HEDDLE_FUNCTION constexpr auto operator op(A a, const complex<B>& b) {                 \
    return from_real;                                                                    \
  }

HEDDLE_COMPLEX_OPERATOR(+, +=, b + a)
HEDDLE_COMPLEX_OPERATOR(-, -=, -b + a)
HEDDLE_COMPLEX_OPERATOR(*, *=, b* a)
HEDDLE_COMPLEX_OPERATOR(/, /=, (complex<std::common_type_t<A, B>>(a) / b))

#undef HEDDLE_COMPLEX_OPERATOR

template <class T>
HEDDLE_FUNCTION constexpr T real(const complex<T>& z) {
  return z.real();
}
template <class T>
HEDDLE_FUNCTION constexpr T imag(const complex<T>& z) {
  return z.imag();
}
template <class T>
HEDDLE_FUNCTION constexpr complex<T> conj(const complex<T>& z) {
  return {z.real(), -z.imag()};
}
template <class T>
HEDDLE_FUNCTION constexpr T norm(const complex<T>& z) {
  return z.real() * z.real() + z.imag() * z.imag();
}
template <class T>
HEDDLE_FUNCTION T abs(const complex<T>& z) {
  return hypot(z.real(), z.imag());
}
template <class T>
HEDDLE_FUNCTION T arg(const complex<T>& z) {
  return atan2(z.imag(), z.real());
}
template <class T>
HEDDLE_FUNCTION complex<T> polar(T radius, T angle = T()) {
  return {radius * cos(angle), radius * sin(angle)};
}

template <class T>
HEDDLE_FUNCTION complex<T> exp(const complex<T>& z) {
  return heddle::polar(exp(z.real()), z.imag());
}
template <class T>
HEDDLE_FUNCTION complex<T> log(const complex<T>& z) {
  return {log(abs(z)), arg(z)};
}

template <class T>
HEDDLE_FUNCTION complex<T> sqrt(const complex<T>& z) {
  if (z == T()) return {T(), z.imag()};
  // The larger part first, so that nothing cancels.
  const T larger = sqrt(abs(z) / 2 + fabs(z.real()) / 2);
  const T smaller = z.imag() / (2 * larger);
  return z.real() >= 0 ? complex<T>(larger, smaller) : complex<T>(fabs(smaller), copysign(larger, z.imag()));
}

template <class T, class Exponent>
HEDDLE_FUNCTION complex<T> pow(const complex<T>& z, const Exponent& exponent) {
  if (z == T()) return exponent == Exponent() ? T(1) : T();
  return exp(exponent * log(z));
}

template <class T>
HEDDLE_FUNCTION complex<T> sinh(const complex<T>& z) {
  return {sinh(z.real()) * cos(z.imag()), cosh(z.real()) * sin(z.imag())};
}
template <class T>
HEDDLE_FUNCTION complex<T> cosh(const complex<T>& z) {
  return {cosh(z.real()) * cos(z.imag()), sinh(z.real()) * sin(z.imag())};
}
template <class T>
HEDDLE_FUNCTION complex<T> tanh(const complex<T>& z) {
  const complex<T> ratio(tanh(z.real()), tan(z.imag()));
  return ratio / complex<T>(1, ratio.real() * ratio.imag());
}
template <class T>
HEDDLE_FUNCTION complex<T> sin(const complex<T>& z) {
  return {sin(z.real()) * cosh(z.imag()), cos(z.real()) * sinh(z.imag())};
}
template <class T>
HEDDLE_FUNCTION complex<T> cos(const complex<T>& z) {
  return cosh(complex<T>(-z.imag(), z.real()));
}
template <class T>
HEDDLE_FUNCTION complex<T> tan(const complex<T>& z) {
  const complex<T> turned = tanh(complex<T>(-z.imag(), z.real()));
  return {turned.imag(), -turned.real()};
}

}  // namespace heddle
