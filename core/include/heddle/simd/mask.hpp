// A bool for each lane of a simd.
#pragma once
#include <heddle/simd/registers.hpp>

namespace heddle {

/// Tags that give a `basic_simd` its number of lanes.
namespace simd_abi {
/// The tag of a simd with `Width` lanes on any machine.
template <int Width>
struct fixed_size {
  static_assert(Width > 0, "A simd has at least one lane.");
  static constexpr int width = Width;  ///< The number of lanes.
};
/// The tag of a simd with one lane.
using scalar = fixed_size<1>;
}  // namespace simd_abi

template <class T, class Abi>
class basic_simd;

namespace detail {

/// Has one lane's number, for each lane, as a constant.
template <class G, class T>
concept LaneGenerator = requires(G& make) {
  { make(std::integral_constant<std::size_t, 0>()) } -> std::convertible_to<T>;
};

template <std::size_t Bytes>
using SignedOfSize = std::conditional_t<
    Bytes == 8, std::int64_t,
    std::conditional_t<Bytes == 4, std::int32_t, std::conditional_t<Bytes == 2, std::int16_t, std::int8_t>>>;

/// `Width` values of T in registers. Loops over them are folds, so that none outlives inlining.
template <class T, int Width>
struct Packed {
  static constexpr int lanes = registers::lanes_for<T>(Width);
  static constexpr int count = Width / lanes;
  using Register = registers::Register<T, lanes>;

  Register part[count];

  HEDDLE_FORCEINLINE_FUNCTION T operator[](std::size_t lane) const {
    return registers::lane_of(part[lane / lanes], static_cast<int>(lane % lanes));
  }

  /// Of `make(r)` for each register.
  template <class Make>
  HEDDLE_FORCEINLINE_FUNCTION static Packed by_registers(const Make& make) {
    return by_registers(make, std::make_integer_sequence<int, count>());
  }
  /// Of `make(lane)` for each lane in turn.
  template <class Make>
  HEDDLE_FORCEINLINE_FUNCTION static Packed by_lanes(Make&& make) {
    return by_lanes(make, std::make_index_sequence<count>());
  }

 private:
  template <class Make, int... R>
  HEDDLE_FORCEINLINE_FUNCTION static Packed by_registers(const Make& make, std::integer_sequence<int, R...> /*all*/) {
    return {{static_cast<Register>(make(R))...}};
  }
  template <class Make, std::size_t... R>
  HEDDLE_FORCEINLINE_FUNCTION static Packed by_lanes(Make& make, std::index_sequence<R...> /*all*/) {
    return {{register_from<R * lanes>(make, std::make_index_sequence<lanes>())...}};
  }
  HEDDLE_CALLS_USER_CODE
  template <std::size_t First, class Make, std::size_t... L>
  HEDDLE_FORCEINLINE_FUNCTION static Register register_from(Make& make, std::index_sequence<L...> /*all*/) {
    return Register{static_cast<T>(make(std::integral_constant<std::size_t, First + L>()))...};
  }
};

template <class To, class From, int Width>
HEDDLE_FORCEINLINE_FUNCTION Packed<To, Width> convert(const Packed<From, Width>& from) {
  using Result = Packed<To, Width>;
#ifndef HEDDLE_DEVICE_DIALECT
  if constexpr (Result::lanes > 1 && Result::lanes == Packed<From, Width>::lanes)
    return Result::by_registers(
        [&](int r) { return __builtin_convertvector(from.part[r], typename Result::Register); });
  else
#endif
    return Result::by_lanes([&](std::size_t lane) { return from[lane]; });
}

}  // namespace detail

/// A `bool` for each lane of a simd. Name it as `simd_mask<T>`, from `<heddle/simd.hpp>`.
///
/// Comparing two simds gives one. It chooses lanes in `select`, loads, stores and reductions. Test it with `any_of`,
/// `all_of` or `none_of`.
///
/// A `bool` converts to a mask that has its value in every lane. Other integers do so explicitly.
template <class T, class Abi>
class basic_simd_mask {
  using Word = detail::SignedOfSize<sizeof(T)>;

 public:
  /// The type of a lane, the tag of the width, and the simd that this is a mask for.
  ///@{
  using value_type = bool;
  using abi_type = Abi;
  using simd_type = basic_simd<T, Abi>;
  ///@}
  /// @cond
  /// All ones in a lane that is true.
  using Bits = detail::Packed<Word, Abi::width>;
  /// @endcond
  /// The number of lanes. Both `size` and `size()` give it.
  static constexpr std::integral_constant<std::size_t, Abi::width> size{};

  /// Leaves the lanes uninitialised. A value-initialised mask is all false.
  basic_simd_mask() = default;
  /// @cond
  HEDDLE_FORCEINLINE_FUNCTION explicit basic_simd_mask(const Bits& bits) noexcept : bits_(bits) {}
  template <std::integral Bool>
  HEDDLE_FORCEINLINE_FUNCTION explicit(!std::is_same_v<Bool, bool>) basic_simd_mask(Bool value) noexcept
      : bits_(Bits::by_lanes([value](std::size_t /*lane*/) { return value ? -1 : 0; })) {}
  /// @endcond
  /// Sets lane `k` to `make(k)`.
  HEDDLE_CALLS_USER_CODE
  template <detail::LaneGenerator<bool> G>
  HEDDLE_FORCEINLINE_FUNCTION explicit basic_simd_mask(const G& make) noexcept
      : bits_(Bits::by_lanes([&](auto lane) { return make(lane) ? -1 : 0; })) {}
  /// Converts from the mask of another element type with as many lanes.
  template <class U>
  HEDDLE_FORCEINLINE_FUNCTION basic_simd_mask(const basic_simd_mask<U, Abi>& other) noexcept
      : bits_(detail::convert<Word>(other.bits())) {}

  /// A mask that is true in the first `count` lanes, for the end of a loop. `count` may be negative or exceed `size`.
  HEDDLE_FORCEINLINE_FUNCTION static basic_simd_mask first(Index count) {
    const auto limit = static_cast<Word>(heddle::clamp<Index>(count, 0, Index{Abi::width}));
    const Bits numbers = Bits::by_lanes([](std::size_t lane) { return lane; });
    return where_true([&](int r) { return numbers.part[r] < limit; });
  }
  /// @cond
  /// From `compare(r)`, which compares registers.
  template <class Compare>
  HEDDLE_FORCEINLINE_FUNCTION static basic_simd_mask where_true(const Compare& compare) {
    return basic_simd_mask(Bits::by_registers([&](int r) {
      if constexpr (Bits::lanes == 1)
        return compare(r) ? -1 : 0;
      else
        return heddle::bit_cast<typename Bits::Register>(compare(r));
    }));
  }
  /// @endcond

  /// The value of one lane. The index is never checked.
  HEDDLE_FORCEINLINE_FUNCTION bool operator[](std::size_t lane) const { return bits_[lane] != 0; }
  /// @cond
  HEDDLE_FORCEINLINE_FUNCTION const Bits& bits() const { return bits_; }
  /// @endcond

  /// Negates each lane.
  ///@{
  HEDDLE_FORCEINLINE_FUNCTION basic_simd_mask operator!() const {
    return basic_simd_mask(Bits::by_registers([&](int r) { return ~bits_.part[r]; }));
  }
  HEDDLE_FORCEINLINE_FUNCTION basic_simd_mask operator~() const { return !*this; }
  ///@}

#define HEDDLE_MASK_OPERATOR(op, result)                                                                               \
  HEDDLE_FORCEINLINE_FUNCTION friend basic_simd_mask operator op(const basic_simd_mask& a, const basic_simd_mask& b) { \
    return result;                                                                                                     \
  }
#define HEDDLE_MASK_BITWISE(op)                                                                \
  HEDDLE_FORCEINLINE_FUNCTION basic_simd_mask& operator op##=(const basic_simd_mask & other) { \
    bits_ = Bits::by_registers([&](int r) { return bits_.part[r] op other.bits_.part[r]; });   \
    return *this;                                                                              \
  }                                                                                            \
  HEDDLE_MASK_OPERATOR(op, basic_simd_mask(a) op## = b)

  /// Combines or compares two masks lane by lane. `&&` and `||` evaluate both operands.
  ///@{
  HEDDLE_MASK_BITWISE(&)
  HEDDLE_MASK_BITWISE(|)
  HEDDLE_MASK_BITWISE(^)
  HEDDLE_MASK_OPERATOR(&&, (a & b))
  HEDDLE_MASK_OPERATOR(||, (a | b))
  HEDDLE_MASK_OPERATOR(!=, (a ^ b))
  HEDDLE_MASK_OPERATOR(==, !(a ^ b))
  HEDDLE_MASK_OPERATOR(<, (~a & b))
  HEDDLE_MASK_OPERATOR(>, (a & ~b))
  HEDDLE_MASK_OPERATOR(<=, (~a | b))
  HEDDLE_MASK_OPERATOR(>=, (a | ~b))
  ///@}

#undef HEDDLE_MASK_BITWISE
#undef HEDDLE_MASK_OPERATOR

 private:
  Bits bits_;
};

/// Whether any lane of `mask` is true.
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION bool any_of(const basic_simd_mask<T, Abi>& mask) {
  using Bits = typename basic_simd_mask<T, Abi>::Bits;
  typename Bits::Register bits = mask.bits().part[0];
  for (int r = 1; r < Bits::count; ++r) bits |= mask.bits().part[r];
  return detail::registers::any_bit<detail::SignedOfSize<sizeof(T)>, Bits::lanes>(bits);
}
/// Whether no lane of `mask` is true.
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION bool none_of(const basic_simd_mask<T, Abi>& mask) {
  return !heddle::any_of(mask);
}
/// Whether every lane of `mask` is true.
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION bool all_of(const basic_simd_mask<T, Abi>& mask) {
  return !heddle::any_of(!mask);
}

}  // namespace heddle
