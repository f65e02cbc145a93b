// Array and pair: the standard library's aggregates, usable on any device.
#pragma once
#include <heddle/base/macros.hpp>

#include <type_traits>
#include <utility>

namespace heddle {

template <class T, std::size_t N>
struct Array {
  using value_type = T;
  using size_type = std::size_t;

  T elements[N == 0 ? 1 : N];

  HEDDLE_FUNCTION static constexpr std::size_t size() { return N; }
  HEDDLE_FUNCTION static constexpr bool empty() { return N == 0; }
  HEDDLE_FUNCTION constexpr T& operator[](std::size_t i) { return elements[i]; }
  HEDDLE_FUNCTION constexpr const T& operator[](std::size_t i) const { return elements[i]; }
  HEDDLE_FUNCTION constexpr T* data() { return elements; }
  HEDDLE_FUNCTION constexpr const T* data() const { return elements; }
  HEDDLE_FUNCTION constexpr T* begin() { return elements; }
  HEDDLE_FUNCTION constexpr const T* begin() const { return elements; }
  HEDDLE_FUNCTION constexpr T* end() { return elements + N; }
  HEDDLE_FUNCTION constexpr const T* end() const { return elements + N; }

  HEDDLE_FUNCTION friend constexpr bool operator==(const Array& a, const Array& b) {
    for (std::size_t i = 0; i != N; ++i)
      if (!(a[i] == b[i])) return false;
    return true;
  }
};

template <class T, class... More>
Array(T, More...) -> Array<T, 1 + sizeof...(More)>;

template <class First, class Second>
struct pair {
  using first_type = First;
  using second_type = Second;

  First first{};
  Second second{};

  pair() = default;
  HEDDLE_FUNCTION constexpr pair(const First& a, const Second& b) : first(a), second(b) {}
  template <class A, class B>
  HEDDLE_FUNCTION constexpr pair(const pair<A, B>& other) : first(other.first), second(other.second) {}
  template <class A, class B>
  HEDDLE_FUNCTION constexpr pair(const std::pair<A, B>& other) : first(other.first), second(other.second) {}

  std::pair<First, Second> to_std_pair() const { return {first, second}; }

  HEDDLE_FUNCTION friend constexpr bool operator==(const pair& a, const pair& b) {
    return a.first == b.first && a.second == b.second;
  }
  HEDDLE_FUNCTION friend constexpr bool operator<(const pair& a, const pair& b) {
    return a.first < b.first || (!(b.first < a.first) && a.second < b.second);
  }
  HEDDLE_FUNCTION friend constexpr bool operator<=(const pair& a, const pair& b) {
    return a.first < b.first || (a.first == b.first && a.second <= b.second);
  }
  HEDDLE_FUNCTION friend constexpr bool operator>(const pair& a, const pair& b) { return b < a; }
  HEDDLE_FUNCTION friend constexpr bool operator>=(const pair& a, const pair& b) { return b <= a; }
};

template <class First, class Second>
HEDDLE_FUNCTION constexpr pair<First, Second> make_pair(First first, Second second) {
  return {first, second};
}

}  // namespace heddle
