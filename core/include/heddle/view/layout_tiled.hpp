// A layout that core knows nothing about: it is written against the LayoutKind concept alone, as a user's would be.
#pragma once
#include <heddle/view/layouts.hpp>

namespace heddle {

/// Stores a view as tiles of `Tile...` elements, one extent for each dimension.
///
/// The last index is fastest, both within a tile and from tile to tile. Tiles at the edges are padded. The layout has
/// no strides, so such a view cannot be sliced.
///
/// ```cpp
/// heddle::View<double**, heddle::LayoutTiled<8, 8>> a("a", n, m);
/// ```
template <Index... Tile>
struct LayoutTiled {
  static_assert(((Tile > 0) && ...), "A tile's extents are positive.");

  /// The LayoutMapping of a view whose Extents are `Shape`.
  template <class Shape>
  class mapping {
    static_assert(Shape::rank == sizeof...(Tile), "LayoutTiled takes one tile extent for each dimension of the view.");

   public:
    /// Maps a shape whose dynamic extents are zero.
    mapping() = default;
    /// Maps the indices within `extents`.
    HEDDLE_FUNCTION constexpr explicit mapping(const Shape& extents) : extents_(extents) {}

    /// The shape that it maps.
    HEDDLE_FUNCTION constexpr const Shape& extents() const { return extents_; }

    /// The number of elements in all the tiles, with their padding.
    HEDDLE_FUNCTION constexpr Index required_span_size() const {
      Index span = 1;
      int r = 0;
      ((span *= tiles_along(r++, Tile) * Tile), ...);
      return span;
    }

    /// The offset of the element at these indices.
    template <class... Indices>
    HEDDLE_FUNCTION constexpr Index operator()(Indices... indices) const {
      Index tile = 0;
      Index within = 0;
      int r = 0;
      ((tile = tile * tiles_along(r++, Tile) + indices / Tile, within = within * Tile + indices % Tile), ...);
      return tile * (Tile * ...) + within;
    }

   private:
    HEDDLE_FUNCTION constexpr Index tiles_along(int r, Index tile) const {
      return (extents_.extent(r) + tile - 1) / tile;
    }

    Shape extents_;
  };
};

}  // namespace heddle
