// Complex numbers for any device, laid out as std::complex is. complex_math.hpp has their elementary functions.
#pragma once
#include <heddle/base/complex_division.hpp>

#include <iosfwd>

namespace heddle {
namespace detail {

/// std::complex, recognised without the cost of including it.
template <class Z>
concept ForeignComplex = requires(Z z) { z.imag(z.real()); } && !requires { typename Z::is_heddle_complex; };

/// Formats a value apart and then writes it, so that the stream's width applies to the whole.
template <class Char>
std::basic_ostream<Char>& write_whole(std::basic_ostream<Char>& out, const void* value,
                                      void (*format)(std::basic_ostream<Char>&, const void*));

}  // namespace detail

/// A complex number that works on the host and in kernels.
///
/// It has the layout of `std::complex<T>`, and converts to and from it on the host. It is aligned to its whole size.
/// `T` is any real type, including `half_t` and `bhalf_t`. It supports structured bindings.
///
/// Division does not overflow or underflow on the way to a result that fits. Multiplication is the plain formula, so an
/// infinite factor may give NaN.
/// ```cpp
/// const heddle::complex<double> z(3, 4);
/// const auto [x, y] = z * heddle::conj(z);  // 25 and 0
/// ```
template <class T>
class alignas(2 * sizeof(T)) complex {
 public:
  using value_type = T;  ///< The type of each part.
  /// @cond
  using is_heddle_complex = void;
  /// @endcond

  /// Zero.
  complex() = default;
  /// Makes a number from its real and imaginary parts.
  HEDDLE_FUNCTION constexpr complex(T real, T imaginary = T()) : real_(real), imag_(imaginary) {}
  /// Converts each part of `other` as `static_cast` does.
  template <class U>
  HEDDLE_FUNCTION constexpr complex(const complex<U>& other)
      : real_(static_cast<T>(other.real())), imag_(static_cast<T>(other.imag())) {}
  /// Converts from a `std::complex`, on the host only.
  template <template <class> class Z, class U>
    requires detail::ForeignComplex<Z<U>>
  constexpr complex(const Z<U>& other) : real_(static_cast<T>(other.real())), imag_(static_cast<T>(other.imag())) {}
  /// Converts to `std::complex<T>`, on the host only.
  template <class Z>
    requires(detail::ForeignComplex<Z> && std::is_same_v<typename Z::value_type, T>)
  constexpr operator Z() const {
    return Z(real_, imag_);
  }

  /// The real or the imaginary part.
  ///@{
  HEDDLE_FUNCTION constexpr T& real() { return real_; }
  HEDDLE_FUNCTION constexpr T& imag() { return imag_; }
  HEDDLE_FUNCTION constexpr T real() const { return real_; }
  HEDDLE_FUNCTION constexpr T imag() const { return imag_; }
  ///@}
  /// Sets the real or the imaginary part.
  ///@{
  HEDDLE_FUNCTION constexpr void real(T value) { real_ = value; }
  HEDDLE_FUNCTION constexpr void imag(T value) { imag_ = value; }
  ///@}
  /// The real part if `Part` is 0, and the imaginary part if it is 1.
  ///@{
  template <std::size_t Part>
  HEDDLE_FUNCTION constexpr T& get() & {
    return Part == 0 ? real_ : imag_;
  }
  template <std::size_t Part>
  HEDDLE_FUNCTION constexpr const T& get() const& {
    return Part == 0 ? real_ : imag_;
  }
  template <std::size_t Part>
  HEDDLE_FUNCTION constexpr T&& get() && {
    return static_cast<T&&>(get<Part>());
  }
  template <std::size_t Part>
  HEDDLE_FUNCTION constexpr const T&& get() const&& {
    return static_cast<const T&&>(get<Part>());
  }
  ///@}

  /// Compound assignment with a complex or a real number.
  ///@{
  HEDDLE_FUNCTION constexpr complex& operator+=(const complex& z) { return *this = {real_ + z.real_, imag_ + z.imag_}; }
  HEDDLE_FUNCTION constexpr complex& operator-=(const complex& z) { return *this = {real_ - z.real_, imag_ - z.imag_}; }
  HEDDLE_FUNCTION constexpr complex& operator*=(const complex& z) {
    return *this = {real_ * z.real_ - imag_ * z.imag_, real_ * z.imag_ + imag_ * z.real_};
  }
  HEDDLE_FUNCTION constexpr complex& operator/=(const complex& z) {
    if (z.imag_ == T()) return *this /= z.real_;
    const auto [x, y] = detail::divide_complex<detail::computed_in<T>>(real_, imag_, z.real_, z.imag_);
    return *this = complex(x, y);
  }
  HEDDLE_FUNCTION constexpr complex& operator+=(T x) { return *this = {real_ + x, imag_}; }
  HEDDLE_FUNCTION constexpr complex& operator-=(T x) { return *this = {real_ - x, imag_}; }
  HEDDLE_FUNCTION constexpr complex& operator*=(T x) { return *this = {real_ * x, imag_ * x}; }
  HEDDLE_FUNCTION constexpr complex& operator/=(T x) { return *this = {real_ / x, imag_ / x}; }
  ///@}

  /// Unary plus and minus.
  ///@{
  HEDDLE_FUNCTION constexpr complex operator+() const { return *this; }
  HEDDLE_FUNCTION constexpr complex operator-() const { return {-real_, -imag_}; }
  ///@}
  /// Whether both parts are equal.
  HEDDLE_FUNCTION friend constexpr bool operator==(const complex& a, const complex& b) {
    return a.real_ == b.real_ && a.imag_ == b.imag_;
  }

  /// Writes `(x,y)`. The width of the stream applies to the whole.
  template <class Char>
  friend std::basic_ostream<Char>& operator<<(std::basic_ostream<Char>& out, const complex& z) {
    return detail::write_whole<Char>(out, &z, [](std::basic_ostream<Char>& text, const void* value) {
      const complex& number = *static_cast<const complex*>(value);
      text << '(' << number.real_ << ',' << number.imag_ << ')';
    });
  }
  /// Reads `x`, `(x)` or `(x,y)`.
  template <class Char>
  friend std::basic_istream<Char>& operator>>(std::basic_istream<Char>& in, complex& z) {
    complex read;
    Char mark{};
    if (!(in >> mark)) return in;
    if (mark == '(') {
      if (in >> read.real_ >> mark && mark == ',') in >> read.imag_ >> mark;
      if (mark != ')') in.setstate(in.failbit);
    } else {
      in.putback(mark) >> read.real_;
    }
    if (in) z = read;
    return in;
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
    requires detail::Real<B>                                                             \
  HEDDLE_FUNCTION constexpr auto operator op(const complex<A>& a, B b) {                 \
    complex<std::common_type_t<A, B>> z = a;                                             \
    return z compound static_cast<std::common_type_t<A, B>>(b);                          \
  }                                                                                      \
  template <class A, class B>                                                            \
    requires detail::Real<A>                                                             \
  HEDDLE_FUNCTION constexpr auto operator op(A a, const complex<B>& b) {                 \
    return from_real;                                                                    \
  }                                                                                      \
  template <class A, detail::ForeignComplex Z>                                           \
  constexpr auto operator op(const complex<A>& a, const Z& b) {                          \
    return a op complex<typename Z::value_type>(b);                                      \
  }                                                                                      \
  template <detail::ForeignComplex Z, class B>                                           \
  constexpr auto operator op(const Z& a, const complex<B>& b) {                          \
    return complex<typename Z::value_type>(a) op b;                                      \
  }

/// Arithmetic between a `complex` and another `complex`, a real number or a `std::complex`.
///
/// Mixed arguments give the wider type. An integer takes the type of the other argument. The forms with a
/// `std::complex` are for the host only.
///@{
HEDDLE_COMPLEX_OPERATOR(+, +=, b + a)
HEDDLE_COMPLEX_OPERATOR(-, -=, -b + a)
HEDDLE_COMPLEX_OPERATOR(*, *=, b* a)
HEDDLE_COMPLEX_OPERATOR(/, /=, (complex<std::common_type_t<A, B>>(a) / b))
///@}

#undef HEDDLE_COMPLEX_OPERATOR

/// Compares a `complex` with another, a real number or a `std::complex`. Mixed types are compared in the wider one.
///@{
template <class A, class B>
HEDDLE_FUNCTION constexpr bool operator==(const complex<A>& a, const complex<B>& b) {
  return a.real() == b.real() && a.imag() == b.imag();
}
template <class A, detail::Real B>
HEDDLE_FUNCTION constexpr bool operator==(const complex<A>& a, B b) {
  return a.real() == b && a.imag() == 0;
}
template <class A, detail::ForeignComplex Z>
constexpr bool operator==(const complex<A>& a, const Z& b) {
  return a.real() == b.real() && a.imag() == b.imag();
}
///@}

/// The real part of `z`.
template <class T>
HEDDLE_FUNCTION constexpr T real(const complex<T>& z) {
  return z.real();
}
/// The imaginary part of `z`.
template <class T>
HEDDLE_FUNCTION constexpr T imag(const complex<T>& z) {
  return z.imag();
}
/// The complex conjugate of `z`.
template <class T>
HEDDLE_FUNCTION constexpr complex<T> conj(const complex<T>& z) {
  return {z.real(), -z.imag()};
}
/// The squared magnitude of `z`.
template <class T>
HEDDLE_FUNCTION constexpr T norm(const complex<T>& z) {
  return z.real() * z.real() + z.imag() * z.imag();
}
/// The magnitude of `z`.
template <class T>
HEDDLE_FUNCTION T abs(const complex<T>& z) {
  return heddle::hypot(z.real(), z.imag());
}
/// The phase of `z`, in radians from -pi to pi.
template <class T>
HEDDLE_FUNCTION T arg(const complex<T>& z) {
  return std::atan2(z.imag(), z.real());
}

/// Treats a real number as a complex one with no imaginary part. An integer counts as a `double`.
///@{
template <detail::Real T>
HEDDLE_FUNCTION constexpr detail::promoted<T> real(T x) {
  return x;
}
template <detail::Real T>
HEDDLE_FUNCTION constexpr detail::promoted<T> imag(T /*x*/) {
  return 0;
}
template <detail::Real T>
HEDDLE_FUNCTION constexpr auto conj(T x) {
  return heddle::conj(complex<detail::promoted<T>>(x));
}
template <detail::Real T>
HEDDLE_FUNCTION constexpr auto norm(T x) {
  return heddle::norm(complex<detail::promoted<T>>(x));
}
template <detail::Real T>
HEDDLE_FUNCTION auto arg(T x) {
  return heddle::arg(complex<detail::promoted<T>>(x));
}
///@}

/// The real part of a `complex` if `Part` is 0, and its imaginary part if `Part` is 1.
template <std::size_t Part, class Z>
  requires(Part < 2 && requires { typename std::remove_cvref_t<Z>::is_heddle_complex; })
HEDDLE_FUNCTION constexpr decltype(auto) get(Z&& z) noexcept {
  return static_cast<Z&&>(z).template get<Part>();
}

}  // namespace heddle

/// @cond
template <class T>
struct std::tuple_size<heddle::complex<T>> : std::integral_constant<std::size_t, 2> {};
template <std::size_t Part, class T>
struct std::tuple_element<Part, heddle::complex<T>> : std::type_identity<T> {};
/// @endcond
