// Layouts that a program makes by specialising Kokkos's Impl::ViewOffset, as layouts of Heddle's.
#pragma once
#include <Kokkos_Macros.hpp>
#include <heddle/view/traits.hpp>

namespace heddle {
namespace Impl {

template <class Dimension, class Layout, class Enable = void>
struct ViewOffset;

/// Only named: a slice of such a layout is found from its strides.
template <unsigned ParentRank, unsigned Rank>
struct SubviewExtents;

}  // namespace Impl

namespace detail {

/// A static extent takes no room, and stays a constant.
#define HEDDLE_NAMED_EXTENT(r)                                                              \
  template <class Shape, bool = (r < Shape::rank_dynamic)>                                  \
  struct NamedExtent##r {                                                                   \
    static constexpr std::size_t ArgN##r = Shape::static_extent(r);                         \
    static constexpr std::size_t N##r = ArgN##r;                                            \
    HEDDLE_FUNCTION constexpr explicit NamedExtent##r(std::size_t /*extent*/) {}            \
  };                                                                                        \
  template <class Shape>                                                                    \
  struct NamedExtent##r<Shape, true> {                                                      \
    static constexpr std::size_t ArgN##r = 0;                                               \
    std::size_t N##r;                                                                       \
    HEDDLE_FUNCTION constexpr explicit NamedExtent##r(std::size_t extent) : N##r(extent) {} \
  }

HEDDLE_NAMED_EXTENT(0);
HEDDLE_NAMED_EXTENT(1);
HEDDLE_NAMED_EXTENT(2);
HEDDLE_NAMED_EXTENT(3);
HEDDLE_NAMED_EXTENT(4);
HEDDLE_NAMED_EXTENT(5);
HEDDLE_NAMED_EXTENT(6);
HEDDLE_NAMED_EXTENT(7);

#undef HEDDLE_NAMED_EXTENT

template <class S>
struct NamedExtents : NamedExtent0<S>,
                      NamedExtent1<S>,
                      NamedExtent2<S>,
                      NamedExtent3<S>,
                      NamedExtent4<S>,
                      NamedExtent5<S>,
                      NamedExtent6<S>,
                      NamedExtent7<S> {
  static constexpr unsigned rank = S::rank;
  static constexpr unsigned rank_dynamic = S::rank_dynamic;

  HEDDLE_FUNCTION constexpr NamedExtents() : NamedExtents(0, 0, 0, 0, 0, 0, 0, 0) {}
  HEDDLE_FUNCTION constexpr NamedExtents(std::size_t n0, std::size_t n1, std::size_t n2, std::size_t n3, std::size_t n4,
                                         std::size_t n5, std::size_t n6, std::size_t n7)
      : NamedExtent0<S>(n0),
        NamedExtent1<S>(n1),
        NamedExtent2<S>(n2),
        NamedExtent3<S>(n3),
        NamedExtent4<S>(n4),
        NamedExtent5<S>(n5),
        NamedExtent6<S>(n6),
        NamedExtent7<S>(n7) {}

  HEDDLE_FUNCTION constexpr std::size_t extent(unsigned r) const {
    const std::size_t all[] = {this->N0, this->N1, this->N2, this->N3, this->N4, this->N5, this->N6, this->N7};
    return r < max_rank ? all[r] : 1;
  }
  HEDDLE_FUNCTION static constexpr std::size_t static_extent(unsigned r) {
    return S::static_extent(static_cast<int>(r));
  }
};

template <class Layout, class Shape>
class OffsetMapping {
  using Offset = Impl::ViewOffset<NamedExtents<Shape>, Layout, void>;

 public:
  OffsetMapping() = default;
  HEDDLE_FUNCTION explicit OffsetMapping(const Layout& layout)
      : offset_(std::integral_constant<unsigned, 0>(), layout) {
    Index given[max_rank] = {};
    for (int r = 0; r < Shape::rank; ++r) given[r] = static_cast<Index>(offset_.m_dim.extent(r));
    extents_ = Shape(given);
  }
  HEDDLE_FUNCTION explicit OffsetMapping(const Shape& extents)
      : OffsetMapping(layout_of(extents, std::make_index_sequence<Shape::rank>())) {}

  HEDDLE_FUNCTION constexpr const Shape& extents() const { return extents_; }
  HEDDLE_FUNCTION constexpr Layout layout() const { return offset_.layout(); }
  HEDDLE_FUNCTION constexpr Index required_span_size() const { return static_cast<Index>(offset_.span()); }

  template <class... Indices>
  HEDDLE_FORCEINLINE_FUNCTION constexpr Index operator()(Indices... indices) const {
    if constexpr (sizeof...(Indices) == 0)
      return 0;
    else
      return static_cast<Index>(offset_(indices...));
  }

  HEDDLE_FUNCTION Index stride(int r) const
    requires Offset::is_regular::value
  {
    std::size_t strides[max_rank + 1] = {};
    offset_.stride(strides);
    return static_cast<Index>(strides[r]);
  }

 private:
  template <std::size_t... R>
  HEDDLE_FUNCTION static Layout layout_of([[maybe_unused]] const Shape& extents, std::index_sequence<R...> /*ranks*/) {
    return Layout(static_cast<std::size_t>(extents.extent(R))...);
  }

  Offset offset_{};
  Shape extents_;
};

/// Kokkos's layouts name themselves, and have no `mapping`.
template <class Layout>
  requires(std::is_same_v<typename Layout::array_layout, Layout> &&
           !requires { typename IsTemplate<Layout::template mapping>; })
struct MappingsOf<Layout> {
  using type = MappingsOf;
  template <class Shape>
  using mapping = OffsetMapping<Layout, Shape>;
};

}  // namespace detail
}  // namespace heddle
