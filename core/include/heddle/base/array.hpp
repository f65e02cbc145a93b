// Array and pair: the standard library's aggregates, usable on any device.
#pragma once
#include <heddle/base/macros.hpp>

#include <type_traits>
#include <utility>

namespace heddle {

namespace detail {

template <class T, std::size_t N>
struct ArrayStorage {
  using type = T[N];
};
template <class T>
struct ArrayStorage<T, 0> {
  struct type {
    HEDDLE_FUNCTION constexpr operator T*() const noexcept { return nullptr; }
  };
};

}  // namespace detail

/// A fixed-size array, like `std::array`, that works on the host and in kernels.
///
/// It is an aggregate, and supports `==`, `get<I>` and structured bindings.
/// ```cpp
/// heddle::Array<double, 3> velocity{1.0, 0.0, 0.0};
/// ```
template <class T, std::size_t N>
struct Array {
  /// The member types of a standard container.
  ///@{
  using value_type = T;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using reference = T&;
  using const_reference = const T&;
  using pointer = T*;
  using const_pointer = const T*;
  using iterator = T*;
  using const_iterator = const T*;
  ///@}

  /// The elements. They are public so that braces can initialise them.
  typename detail::ArrayStorage<T, N>::type elements;

  /// The number of elements, which is `N`.
  ///@{
  HEDDLE_FUNCTION static constexpr std::size_t size() noexcept { return N; }
  HEDDLE_FUNCTION static constexpr std::size_t max_size() noexcept { return N; }
  ///@}
  /// Whether `N` is zero.
  HEDDLE_FUNCTION static constexpr bool empty() noexcept { return N == 0; }
  /// Element `i`. The index is never checked.
  ///@{
  HEDDLE_FUNCTION constexpr T& operator[](std::size_t i) { return elements[i]; }
  HEDDLE_FUNCTION constexpr const T& operator[](std::size_t i) const { return elements[i]; }
  ///@}
  /// A pointer to the first element. It is null if `N` is zero.
  ///@{
  HEDDLE_FUNCTION constexpr T* data() noexcept { return elements; }
  HEDDLE_FUNCTION constexpr const T* data() const noexcept { return elements; }
  HEDDLE_FUNCTION constexpr T* begin() noexcept { return data(); }
  HEDDLE_FUNCTION constexpr const T* begin() const noexcept { return data(); }
  HEDDLE_FUNCTION constexpr const T* cbegin() const noexcept { return data(); }
  ///@}
  /// A pointer past the last element.
  ///@{
  HEDDLE_FUNCTION constexpr T* end() noexcept { return data() + N; }
  HEDDLE_FUNCTION constexpr const T* end() const noexcept { return data() + N; }
  HEDDLE_FUNCTION constexpr const T* cend() const noexcept { return data() + N; }
  ///@}

  /// Whether all the elements are equal.
  HEDDLE_FUNCTION friend constexpr bool operator==(const Array& a, const Array& b) {
    for (std::size_t i = 0; i != N; ++i)
      if (!(a[i] == b[i])) return false;
    return true;
  }
};

/// @cond
template <class T, class... More>
HEDDLE_DEDUCTION_GUIDE Array(T, More...) -> Array<T, 1 + sizeof...(More)>;
/// @endcond

#define HEDDLE_ARRAY_GET(qualifier, reference)                                                          \
  template <std::size_t I, class T, std::size_t N>                                                      \
  HEDDLE_FUNCTION constexpr qualifier T reference get(qualifier Array<T, N> reference array) noexcept { \
    static_assert(I < N, "The index is past the end of the Array.");                                    \
    return static_cast<qualifier T reference>(array[I]);                                                \
  }

/// Element `I` of an Array. An index past the end does not compile.
///@{
HEDDLE_ARRAY_GET(, &)
HEDDLE_ARRAY_GET(, &&)
HEDDLE_ARRAY_GET(const, &)
HEDDLE_ARRAY_GET(const, &&)
///@}

#undef HEDDLE_ARRAY_GET

namespace detail {

template <class Element, class T, std::size_t... I>
HEDDLE_FUNCTION constexpr auto array_of(T* values, std::index_sequence<I...>) {
  return Array<std::remove_cv_t<T>, sizeof...(I)>{{static_cast<Element>(values[I])...}};
}

}  // namespace detail

/// Makes an Array from a built-in array. It copies the elements of an lvalue, and moves those of an rvalue.
///@{
template <class T, std::size_t N>
HEDDLE_FUNCTION constexpr auto to_array(T (&values)[N]) {
  return detail::array_of<T&>(values, std::make_index_sequence<N>());
}
template <class T, std::size_t N>
HEDDLE_FUNCTION constexpr auto to_array(T (&&values)[N]) {
  return detail::array_of<T&&>(values, std::make_index_sequence<N>());
}
///@}

/// Two values, like `std::pair`, that work on the host and in kernels.
template <class First, class Second>
struct pair {
  /// The members' types.
  ///@{
  using first_type = First;
  using second_type = Second;
  ///@}

  First first{};    ///< The first value.
  Second second{};  ///< The second value.

  /// Value-initialises both members.
  pair() = default;
  /// Copies `a` to `first` and `b` to `second`.
  HEDDLE_FUNCTION constexpr pair(const First& a, const Second& b) : first(a), second(b) {}
  /// Copies, moves or converts the members of another pair, or of a `std::pair`.
  ///@{
  pair(const pair&) = default;
  pair(pair&&) = default;
  template <class A, class B>
    requires std::is_constructible_v<First, const A&> && std::is_constructible_v<Second, const B&>
  HEDDLE_FUNCTION constexpr pair(const pair<A, B>& other) : first(other.first), second(other.second) {}
  template <class A, class B>
    requires std::is_constructible_v<First, const A&> && std::is_constructible_v<Second, const B&>
  HEDDLE_FUNCTION constexpr pair(const std::pair<A, B>& other) : first(other.first), second(other.second) {}
  ///@}

  // With a reference among the members, the move is ignored and the copy is not viable, which leaves the template.

  /// Assigns both members. Members that are references are assigned through, as in `tie(a, b) = f()`.
  ///@{
  pair& operator=(pair&&) = default;
  pair& operator=(const pair&)
    requires(!std::is_reference_v<First> && !std::is_reference_v<Second>)
  = default;
  template <class A, class B>
    requires std::is_assignable_v<First&, const A&> && std::is_assignable_v<Second&, const B&>
  HEDDLE_FUNCTION constexpr pair& operator=(const pair<A, B>& other) {
    first = other.first;
    second = other.second;
    return *this;
  }
  ///@}

  /// Converts to a `std::pair`, on the host only.
  std::pair<First, Second> to_std_pair() const { return {first, second}; }

  /// Compares two pairs lexicographically.
  ///@{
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
  ///@}
};

/// Makes a pair from copies of its arguments.
template <class First, class Second>
HEDDLE_FUNCTION constexpr pair<First, Second> make_pair(First first, Second second) {
  return {first, second};
}

/// Makes a pair of references, so that `tie(a, b) = f()` unpacks the pair that `f` returns.
template <class First, class Second>
HEDDLE_FUNCTION constexpr pair<First&, Second&> tie(First& first, Second& second) {
  return {first, second};
}

}  // namespace heddle

/// @cond
template <class T, std::size_t N>
struct std::tuple_size<heddle::Array<T, N>> : std::integral_constant<std::size_t, N> {};
template <std::size_t I, class T, std::size_t N>
struct std::tuple_element<I, heddle::Array<T, N>> : std::type_identity<T> {};
/// @endcond
