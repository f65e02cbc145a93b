// A view's shape, and the translation between it and a data type such as `double**[3]`.
#pragma once
#include <heddle/base/array.hpp>
#include <heddle/base/utility.hpp>

namespace heddle {

/// The most dimensions that a view can have.
inline constexpr int max_rank = 8;

/// A view's shape: `Dynamic` extents known at run time, followed by the `Static` ones. That of a `View<double**[3]>` is
/// an `Extents<2, 3>`. Kernels may use it.
template <int Dynamic, std::size_t... Static>
class Extents {
 public:
  /// The number of dimensions.
  static constexpr int rank = Dynamic + sizeof...(Static);
  /// The number of extents known only at run time.
  static constexpr int rank_dynamic = Dynamic;

  /// The compile-time extent of dimension `r`, or 0 if it is dynamic.
  HEDDLE_FUNCTION static constexpr Index static_extent(int r) {
    if (r < Dynamic) return 0;
    Index extent = 1;
    [[maybe_unused]] int position = Dynamic;
    ((extent = position++ == r ? static_cast<Index>(Static) : extent), ...);
    return extent;
  }

  /// Every dynamic extent is zero.
  Extents() = default;
  /// Reads the dynamic extents from the front of `all`.
  HEDDLE_FUNCTION constexpr explicit Extents(const Index* all) {
    for (int r = 0; r < Dynamic; ++r) dynamic_[r] = all[r];
  }

  /// The extent of dimension `r`, or 1 if `r` is at or beyond the rank.
  HEDDLE_FUNCTION constexpr Index extent(int r) const { return r < Dynamic ? dynamic_[r] : static_extent(r); }

  /// Every extent, dynamic and static.
  HEDDLE_FUNCTION constexpr Array<Index, rank> all() const {
    Array<Index, rank> extents{};
    for (int r = 0; r < rank; ++r) extents[r] = extent(r);
    return extents;
  }

  /// The product of the extents.
  HEDDLE_FUNCTION constexpr Index size() const {
    std::size_t product = 1;  // Unsigned, as huge extents beside a zero may wrap on the way.
    for (int r = 0; r < rank; ++r) product *= static_cast<std::size_t>(extent(r));
    return static_cast<Index>(product);
  }

 private:
  Array<Index, Dynamic> dynamic_{};
};

namespace detail {

template <class T, int Dynamic = 0, std::size_t... Static>
struct ParseDataType {
  using value_type = T;
  using extents_type = Extents<Dynamic, Static...>;
};
template <class T, int Dynamic, std::size_t... Static>
struct ParseDataType<T*, Dynamic, Static...> : ParseDataType<T, Dynamic + 1, Static...> {};
template <class T, std::size_t N, int Dynamic, std::size_t... Static>
struct ParseDataType<T[N], Dynamic, Static...> : ParseDataType<T, Dynamic, Static..., N> {};

template <class T, class Shape>
struct MakeDataType : std::type_identity<T> {};
template <class T, int Dynamic, std::size_t... Static>
  requires(Dynamic > 0)
struct MakeDataType<T, Extents<Dynamic, Static...>> : MakeDataType<T*, Extents<Dynamic - 1, Static...>> {};
template <class T, std::size_t N, std::size_t... Static>
struct MakeDataType<T, Extents<0, N, Static...>> {
  using type = typename MakeDataType<T, Extents<0, Static...>>::type[N];
};

template <class T, class Shape>
using data_type_of = typename MakeDataType<T, Shape>::type;

}  // namespace detail
}  // namespace heddle
