// Small arithmetic and type-list tools.
#pragma once
#include <heddle/base/array.hpp>

#include <concepts>
#include <initializer_list>
#include <type_traits>
#include <utility>

namespace heddle {

namespace detail {

struct Ascending {
  template <class T>
  HEDDLE_FUNCTION constexpr bool operator()(const T& a, const T& b) const {
    return a < b;
  }
};

}  // namespace detail

/// The lesser of `a` and `b`, or `a` if neither is less. It is `std::min` for the host and kernels.
template <class T>
HEDDLE_FUNCTION constexpr const T& min(const T& a, const T& b) {
  return b < a ? b : a;
}
/// The greater of `a` and `b`, or `a` if neither is greater. It is `std::max` for the host and kernels.
template <class T>
HEDDLE_FUNCTION constexpr const T& max(const T& a, const T& b) {
  return a < b ? b : a;
}
/// The lesser of `a` and `b` by the comparator `less`, or `a` if neither is less.
template <class T, class Less>
HEDDLE_FUNCTION constexpr const T& min(const T& a, const T& b, Less less) {
  return less(b, a) ? b : a;
}
/// The greater of `a` and `b` by the comparator `less`, or `a` if neither is greater.
template <class T, class Less>
HEDDLE_FUNCTION constexpr const T& max(const T& a, const T& b, Less less) {
  return less(a, b) ? b : a;
}
/// The first of the least values in a list, which must not be empty.
template <class T, class Less = detail::Ascending>
HEDDLE_FUNCTION constexpr T min(std::initializer_list<T> values, Less less = {}) {
  T least = *values.begin();
  for (const T& value : values) least = heddle::min(least, value, less);
  return least;
}
/// The first of the greatest values in a list, which must not be empty.
template <class T, class Less = detail::Ascending>
HEDDLE_FUNCTION constexpr T max(std::initializer_list<T> values, Less less = {}) {
  T greatest = *values.begin();
  for (const T& value : values) greatest = heddle::max(greatest, value, less);
  return greatest;
}
/// References to the lesser and the greater of `a` and `b`. Equal values stay in their order.
template <class T, class Less = detail::Ascending>
HEDDLE_FUNCTION constexpr pair<const T&, const T&> minmax(const T& a, const T& b, Less less = {}) {
  if (less(b, a)) return {b, a};
  return {a, b};
}
/// The first of the least values in a list, and the last of the greatest. The list must not be empty.
template <class T, class Less = detail::Ascending>
HEDDLE_FUNCTION constexpr pair<T, T> minmax(std::initializer_list<T> values, Less less = {}) {
  T greatest = *values.begin();
  for (const T& value : values) greatest = heddle::max(value, greatest, less);
  return {heddle::min(values, less), greatest};
}
/// The nearest to `value` in the range from `low` to `high`. It is `std::clamp` for the host and kernels.
///@{
template <class T>
HEDDLE_FUNCTION constexpr const T& clamp(const T& value, const T& low, const T& high) {
  return value < low ? low : high < value ? high : value;
}
template <class T, class Less>
HEDDLE_FUNCTION constexpr const T& clamp(const T& value, const T& low, const T& high, Less less) {
  return less(value, low) ? low : less(high, value) ? high : value;
}
///@}

/// Swaps two objects or two built-in arrays, as `std::swap` does, on the host and in kernels.
template <class T>
HEDDLE_FUNCTION constexpr void swap_values(T& a, T& b) {
  if constexpr (std::is_array_v<T>) {
    for (std::size_t k = 0; k < std::extent_v<T>; ++k) heddle::swap_values(a[k], b[k]);
  } else {
    T held = std::move(a);
    a = std::move(b);
    b = std::move(held);
  }
}

namespace detail {

/// SplitMix64's finaliser: each bit of the result depends on every bit of `x`.
HEDDLE_FUNCTION constexpr std::uint64_t mix64(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

/// Until it is first needed, the complement of the slot that the thread would like.
extern thread_local constinit int thread_slot;
int take_thread_slot();

/// A small number that no other living host thread has.
inline int host_thread_slot() { return thread_slot >= 0 ? thread_slot : take_thread_slot(); }

/// A number that tells apart the threads that are running, counting from zero.
HEDDLE_INLINE_FUNCTION Index thread_hint() {
  HEDDLE_ON_HOST(return host_thread_slot();)
  HEDDLE_ON_DEVICE(return vendor::thread_in_grid();)
}

/// The same for those that should share a counter. A GPU's compiler makes one atomic of a wave's, if it can tell that
/// they have one address.
HEDDLE_INLINE_FUNCTION unsigned block_hint() {
  HEDDLE_ON_HOST(return host_thread_slot();)
  HEDDLE_ON_DEVICE(return vendor::block_index();)
}

/// Reads data that is streamed, and so should not push anything else out of a GPU's caches.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T read_once(const T* address) {
  HEDDLE_ON_DEVICE(
      if constexpr (std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8)) return vendor::read_once(address);
      else)
  return *address;
}

/// For a count that is not negative; never overflows.
HEDDLE_FUNCTION constexpr Index ceil_div(Index total, Index divisor) {
  return total == 0 ? 0 : (total - 1) / divisor + 1;
}

/// `alignment` is a power of two.
HEDDLE_FUNCTION constexpr std::size_t align_up(std::size_t bytes, std::size_t alignment) {
  return (bytes + alignment - 1) & ~(alignment - 1);
}

struct Interval {
  Index begin, end;
};

/// Part `part` of [0, count) cut into `parts` whose lengths differ by at most one.
HEDDLE_FUNCTION constexpr Interval share_of(Index count, Index part, Index parts) {
  const Index least = count / parts, longer = count % parts;
  const Index begin = part * least + heddle::min(part, longer);
  return {begin, begin + least + (part < longer ? 1 : 0)};
}

/// Division by multiplication, exact while dividend and divisor stay within `limit`.
class FastDivisor {
 public:
  static constexpr unsigned limit = 1U << 21;

  FastDivisor() = default;
  constexpr explicit FastDivisor(Index divisor)
      : reciprocal_(((std::uint64_t{1} << shift) + divisor - 1) / divisor), divisor_(static_cast<unsigned>(divisor)) {}

  HEDDLE_FUNCTION constexpr unsigned divisor() const { return divisor_; }
  HEDDLE_FUNCTION constexpr unsigned quotient(unsigned n) const {
    return static_cast<unsigned>(n * reciprocal_ >> shift);
  }
  /// Leaves the quotient in `n` and returns the remainder.
  HEDDLE_FUNCTION constexpr unsigned take_digit(unsigned& n) const {
    const unsigned whole = n;
    n = quotient(whole);
    return whole - n * divisor_;
  }

 private:
  static constexpr int shift = 42;
  std::uint64_t reciprocal_ = std::uint64_t{1} << shift;
  unsigned divisor_ = 1;
};

template <template <class> class Matches, class Default, class... Candidates>
struct FindFirst : std::type_identity<Default> {};
template <template <class> class Matches, class Default, class First, class... Rest>
struct FindFirst<Matches, Default, First, Rest...>
    : std::conditional_t<Matches<First>::value, std::type_identity<First>, FindFirst<Matches, Default, Rest...>> {};

/// The first of the candidates that matches, else the default.
template <template <class> class Matches, class Default, class... Candidates>
using find_first = typename FindFirst<Matches, Default, Candidates...>::type;

template <class T, std::size_t>
using repeat = T;

/// Calls a body from code that host and device share, where the body may belong to one side only.
HEDDLE_CALLS_USER_CODE
template <class Body, class... Arguments>
HEDDLE_FORCEINLINE_FUNCTION void call(const Body& body, Arguments&&... arguments) {
  body(static_cast<Arguments&&>(arguments)...);
}

}  // namespace detail
}  // namespace heddle
