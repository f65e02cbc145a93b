// A few numbers that each operation treats side by side, in one instruction where the processor has it.
#pragma once
#include <heddle/simd/mask.hpp>

namespace heddle {

/// How many `T` fill the widest vector that the source file is compiled for. It is 1 in a build for a GPU.
template <class T>
inline constexpr int simd_width = heddle::max<int>(detail::registers::widest_bytes / sizeof(T), 1);

/// A `basic_simd` of `Width` numbers of type `T`. The default width of zero stands for `simd_width<T>`.
template <class T, int Width = 0>
using simd = basic_simd<T, simd_abi::fixed_size<Width != 0 ? Width : simd_width<T>>>;
/// The `basic_simd_mask` that goes with `simd<T, Width>`.
template <class T, int Width = 0>
using simd_mask = basic_simd_mask<T, simd_abi::fixed_size<Width != 0 ? Width : simd_width<T>>>;

/// The type of Kokkos's alignment flags for loads and stores. Heddle accepts them and ignores them.
template <class... Promises>
struct simd_flags {};

/// Several numbers that each operation works on at once. Name it as `simd<T>`, from `<heddle/simd.hpp>`.
///
/// `T` is an integer, `float` or `double`. It works on the host and in kernels. Operators work lane by lane, and a
/// scalar stands for the same value in every lane. The scalar is converted to `T`, except that a real number beside
/// integer lanes converts the lanes.
///
/// A simd converts to another with as many lanes, as `static_cast` converts each lane. The conversion is implicit among
/// integers and among reals, unless the lanes get narrower.
///
/// No address needs more than the alignment of `T`. A lane that is masked off touches no memory.
/// ```cpp
/// using Pack = heddle::simd<double>;
/// constexpr int width = Pack::size;
/// heddle::parallel_for((n + width - 1) / width, HEDDLE_LAMBDA(int block) {
///   const int i = block * width;
///   const auto inside = Pack::mask_type::first(n - i);
///   const Pack value = Pack::load(&x(i), inside);
///   heddle::select(value < 0, heddle::exp(value + 1), value).store(&y(i), inside);
/// });
/// ```
template <class T, class Abi>
class basic_simd {
  static_assert(std::is_arithmetic_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8,
                "A simd holds integers, floats or doubles. For bools there is simd_mask.");

 public:
  /// The type of a lane, the tag of the width, and the type that comparisons give.
  ///@{
  using value_type = T;
  using abi_type = Abi;
  using mask_type = basic_simd_mask<T, Abi>;
  ///@}
  /// @cond
  using Packed = detail::Packed<T, Abi::width>;
  /// @endcond
  /// The number of lanes. Both `size` and `size()` give it.
  static constexpr std::integral_constant<std::size_t, Abi::width> size{};

  /// Leaves the lanes uninitialised. A value-initialised simd is zero.
  basic_simd() = default;
  /// @cond
  HEDDLE_FORCEINLINE_FUNCTION explicit basic_simd(const Packed& packed) noexcept : packed_(packed) {}
  /// @endcond
  /// Sets every lane to `value`, converted to `T`.
  template <std::convertible_to<T> U>
    requires(!detail::LaneGenerator<U, T>)
  HEDDLE_FORCEINLINE_FUNCTION basic_simd(const U& value) noexcept
      : packed_(Packed::by_lanes([each = static_cast<T>(value)](std::size_t /*lane*/) { return each; })) {}
  /// Sets lane `k` to `make(k)`.
  template <detail::LaneGenerator<T> G>
  HEDDLE_FORCEINLINE_FUNCTION explicit basic_simd(G make) noexcept : packed_(Packed::by_lanes(make)) {}
  /// @cond
  // Doxygen cannot parse this condition, so the comment on the class describes the conversion.
  template <class U>
  HEDDLE_FORCEINLINE_FUNCTION explicit(std::is_integral_v<U> != std::is_integral_v<T> || sizeof(U) > sizeof(T))
      basic_simd(const basic_simd<U, Abi>& other) noexcept
      : packed_(detail::convert<T>(other.packed())) {}
  /// @endcond

  /// Loads `size` consecutive elements, starting at `first`.
  HEDDLE_FORCEINLINE_FUNCTION static basic_simd load(const T* first) {
    return basic_simd(Packed::by_registers([first](int r) {
      if constexpr (Packed::lanes == 1) {
        return first[r];
      } else {
        Register part;
        __builtin_memcpy(&part, first + r * Packed::lanes, sizeof(part));
        return part;
      }
    }));
  }
  /// Loads `first[k]` into each lane `k` where `mask` is true. The other lanes are zero, and read no memory.
  HEDDLE_FORCEINLINE_FUNCTION static basic_simd load(const T* first, const mask_type& mask) {
    if (Abi::width > 1 && heddle::all_of(mask)) return load(first);
    return basic_simd([&](std::size_t lane) { return mask[lane] ? first[lane] : T(); });
  }
  /// Stores the lanes in `size` consecutive elements, starting at `first`.
  HEDDLE_FORCEINLINE_FUNCTION void store(T* first) const {
    for (int r = 0; r < Packed::count; ++r) {
      if constexpr (Packed::lanes == 1)
        first[r] = packed_.part[r];
      else
        __builtin_memcpy(first + r * Packed::lanes, &packed_.part[r], sizeof(Register));
    }
  }
  /// Stores each lane `k` where `mask` is true in `first[k]`. The other elements are not touched.
  HEDDLE_FORCEINLINE_FUNCTION void store(T* first, const mask_type& mask) const {
    if (Abi::width > 1 && heddle::all_of(mask)) return store(first);
    for (int lane = 0; lane < Abi::width; ++lane)
      if (mask[lane]) first[lane] = packed_[lane];
  }

  /// Loads `base[indices[k]]` into each lane `k` where `mask` is true. The other lanes are zero, and read no memory.
  template <std::integral I>
  HEDDLE_FORCEINLINE_FUNCTION static basic_simd gather(const T* base, const basic_simd<I, Abi>& indices,
                                                       const mask_type& mask = true) {
    using detail::registers::masked_gather;
    const auto& where = indices.packed();
    if constexpr (Packed::count == 1 && std::is_signed_v<I> &&
                  requires { masked_gather(base, where.part[0], mask.bits().part[0]); }) {
      return basic_simd(Packed{{masked_gather(base, where.part[0], mask.bits().part[0])}});
    } else {
      if (Abi::width > 1 && heddle::all_of(mask))
        return basic_simd([&](std::size_t lane) { return base[where[lane]]; });
      return basic_simd([&](std::size_t lane) { return mask[lane] ? base[where[lane]] : T(); });
    }
  }
  /// Stores each lane `k` where `mask` is true in `base[indices[k]]`. Of two lanes with one index, the later wins.
  template <std::integral I>
  HEDDLE_FORCEINLINE_FUNCTION void scatter(T* base, const basic_simd<I, Abi>& indices,
                                           const mask_type& mask = true) const {
    for (int lane = 0; lane < Abi::width; ++lane)
      if (mask[lane]) base[indices[lane]] = packed_[lane];
  }

  /// Kokkos's spelling of `load`. The flags are ignored.
  ///@{
  template <class... P>
  HEDDLE_FORCEINLINE_FUNCTION explicit basic_simd(const T* first, simd_flags<P...> /*flags*/ = {})
      : basic_simd(load(first)) {}
  template <class... P>
  HEDDLE_FORCEINLINE_FUNCTION basic_simd(const T* first, const mask_type& mask, simd_flags<P...> /*flags*/ = {})
      : basic_simd(load(first, mask)) {}
  template <class... P>
  HEDDLE_FORCEINLINE_FUNCTION void copy_from(const T* first, simd_flags<P...> /*flags*/) {
    *this = load(first);
  }
  ///@}
  /// Kokkos's spelling of `store`. The flags are ignored.
  template <class... P>
  HEDDLE_FORCEINLINE_FUNCTION void copy_to(T* first, simd_flags<P...> /*flags*/) const {
    store(first);
  }

  /// The value of one lane. The index is never checked.
  HEDDLE_FORCEINLINE_FUNCTION T operator[](std::size_t lane) const { return packed_[lane]; }
  /// @cond
  HEDDLE_FORCEINLINE_FUNCTION const Packed& packed() const { return packed_; }
  /// @endcond

  /// Applies the unary operator to each lane.
  ///@{
  HEDDLE_FORCEINLINE_FUNCTION basic_simd operator+() const { return *this; }
  HEDDLE_FORCEINLINE_FUNCTION basic_simd operator-() const {
    return basic_simd(Packed::by_registers([&](int r) { return -packed_.part[r]; }));
  }
  HEDDLE_FORCEINLINE_FUNCTION basic_simd operator~() const
    requires std::is_integral_v<T>
  {
    return basic_simd(Packed::by_registers([&](int r) { return ~packed_.part[r]; }));
  }
  ///@}

#define HEDDLE_SIMD_OPERATOR(op)                                                                        \
  HEDDLE_FORCEINLINE_FUNCTION basic_simd& operator op##=(const basic_simd & other) {                    \
    packed_ = Packed::by_registers([&](int r) { return packed_.part[r] op other.packed_.part[r]; });    \
    return *this;                                                                                       \
  }                                                                                                     \
  HEDDLE_FORCEINLINE_FUNCTION friend basic_simd operator op(const basic_simd& a, const basic_simd& b) { \
    return basic_simd(a) op## = b;                                                                      \
  }
#define HEDDLE_SIMD_COMPARISON(op)                                                                     \
  HEDDLE_FORCEINLINE_FUNCTION friend mask_type operator op(const basic_simd& a, const basic_simd& b) { \
    return mask_type::where_true([&](int r) { return a.packed_.part[r] op b.packed_.part[r]; });       \
  }

  /// Applies the operator lane by lane. `%`, the bitwise operators and the shifts need integer lanes.
  ///@{
  HEDDLE_SIMD_OPERATOR(+)
  HEDDLE_SIMD_OPERATOR(-)
  HEDDLE_SIMD_OPERATOR(*)
  HEDDLE_SIMD_OPERATOR(/)
  HEDDLE_SIMD_OPERATOR(%)
  HEDDLE_SIMD_OPERATOR(&)
  HEDDLE_SIMD_OPERATOR(|)
  HEDDLE_SIMD_OPERATOR(^)
  HEDDLE_SIMD_OPERATOR(<<)
  HEDDLE_SIMD_OPERATOR(>>)
  ///@}
  /// Compares lane by lane, and returns a mask.
  ///@{
  HEDDLE_SIMD_COMPARISON(==)
  HEDDLE_SIMD_COMPARISON(!=)
  HEDDLE_SIMD_COMPARISON(<)
  HEDDLE_SIMD_COMPARISON(<=)
  HEDDLE_SIMD_COMPARISON(>)
  HEDDLE_SIMD_COMPARISON(>=)
  ///@}

#undef HEDDLE_SIMD_OPERATOR
#undef HEDDLE_SIMD_COMPARISON

 private:
  using Register = typename Packed::Register;

  Packed packed_;
};

// Integer lanes meet a real number as plain integers do. Converting the number instead would drop its fraction.
#define HEDDLE_SIMD_WITH_REAL(op)                                                     \
  template <std::integral T, class Abi, std::floating_point Real>                     \
  HEDDLE_FORCEINLINE_FUNCTION auto operator op(const basic_simd<T, Abi>& a, Real b) { \
    return basic_simd<Real, Abi>(a) op basic_simd<Real, Abi>(b);                      \
  }                                                                                   \
  template <std::integral T, class Abi, std::floating_point Real>                     \
  HEDDLE_FORCEINLINE_FUNCTION auto operator op(Real a, const basic_simd<T, Abi>& b) { \
    return basic_simd<Real, Abi>(a) op basic_simd<Real, Abi>(b);                      \
  }
#define HEDDLE_SIMD_ARITHMETIC_WITH_REAL(op)                                                      \
  HEDDLE_SIMD_WITH_REAL(op)                                                                       \
  template <std::integral T, class Abi, std::floating_point Real>                                 \
  HEDDLE_FORCEINLINE_FUNCTION basic_simd<T, Abi>& operator op##=(basic_simd<T, Abi>& a, Real b) { \
    return a = basic_simd<T, Abi>(a op b);                                                        \
  }

/// Combines or compares integer lanes with a real number, in the real type.
///
/// So `simd<int, 4>` times 0.5 is a `simd<double, 4>`. A compound assignment converts the result back to integers.
///@{
HEDDLE_SIMD_ARITHMETIC_WITH_REAL(+)
HEDDLE_SIMD_ARITHMETIC_WITH_REAL(-)
HEDDLE_SIMD_ARITHMETIC_WITH_REAL(*)
HEDDLE_SIMD_ARITHMETIC_WITH_REAL(/)
HEDDLE_SIMD_WITH_REAL(==)
HEDDLE_SIMD_WITH_REAL(!=)
HEDDLE_SIMD_WITH_REAL(<)
HEDDLE_SIMD_WITH_REAL(<=)
HEDDLE_SIMD_WITH_REAL(>)
HEDDLE_SIMD_WITH_REAL(>=)
///@}

#undef HEDDLE_SIMD_ARITHMETIC_WITH_REAL
#undef HEDDLE_SIMD_WITH_REAL

/// The lanes of `a` where `mask` is true, and those of `b` elsewhere. Both arguments are computed in every lane.
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION basic_simd<T, Abi> select(const basic_simd_mask<T, Abi>& mask,
                                                      const std::type_identity_t<basic_simd<T, Abi>>& a,
                                                      const std::type_identity_t<basic_simd<T, Abi>>& b) {
  return basic_simd<T, Abi>(basic_simd<T, Abi>::Packed::by_registers(
      [&](int r) { return mask.bits().part[r] != 0 ? a.packed().part[r] : b.packed().part[r]; }));
}

}  // namespace heddle
