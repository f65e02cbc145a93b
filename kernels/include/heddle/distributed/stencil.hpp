// An operator that applies a stencil to a decomposed field, and needs no matrix.
#pragma once
#include <heddle/distributed/processes.hpp>
#include <heddle/operands/default_queue.hpp>

#include <memory>

namespace heddle::distributed {
namespace detail {

template <class Field, class Body>
struct ApplyStencil {
  Field field;
  Body body;
  typename Field::value_type* out;
  Array<Index, Field::extents_type::rank> strides;
  Index origin;  // What the strides make of the block's first point.

  HEDDLE_CALLS_USER_CODE
  template <class... Indices>
  HEDDLE_FORCEINLINE_FUNCTION void operator()(Indices... indices) const {
    Index place = -origin;
    int d = 0;
    ((place += static_cast<Index>(indices) * strides[d++]), ...);
    out[place] = body(field, indices...);
  }
};

}  // namespace detail

/// An operator on a decomposition's points. A process's part of a vector is its block, with no halo.
///
/// ```cpp
/// const distributed::Stencil laplacian(grid, like, HEDDLE_LAMBDA(const Field& u, int i, int j) {
///   return 4 * u(i, j) - u(i - 1, j) - u(i + 1, j) - u(i, j - 1) - u(i, j + 1);
/// });
/// ```
template <int N, AnyView Field, class Body>
class Stencil : public Processes {
  static_assert(Field::extents_type::rank == N, "A Stencil's field has an index for each dimension, and no more.");
  using T = typename Field::value_type;
  using Queue = typename Field::execution_space;
  using Halo = mpi::Halo<N, Field>;

 public:
  /// @cond
  static constexpr bool is_builtin = true;
  /// @endcond

  /// Takes what an `mpi::Halo` takes, and every process calls it together. `body(u, indices...)` returns the operator's
  /// value at one of the field's points. Beyond an edge that is not periodic, `u` is zero.
  Stencil(const mpi::Decomposition<N>& decomposition, const Field& like, const Body& body,
          const std::type_identity_t<mpi::Widths<N>>& widths = 1, mpi::Corners corners = mpi::Corners::yes)
      : Processes(decomposition.communicator()),
        field_(heddle::view_alloc(heddle::detail::queue_for(like), "field of a stencil"), like.layout()),
        body_(body),
        halo_(std::make_shared<Halo>(decomposition, field_, widths, corners)) {
    for (int speed = 0; speed < N; ++speed) {
      const int d = heddle::detail::nth_fastest_index<Halo::order, N>(speed);
      block_.dimension[d] = decomposition.extent(d);
      block_.stride[d] = strides_[d] = rows_;
      rows_ *= decomposition.extent(d);
      origin_ += widths[d] * strides_[d];
      owned_[d] = {widths[d], widths[d] + decomposition.extent(d)};
    }
  }

  /// How many points this process owns, which is the length of its part of a vector.
  Index rows() const { return rows_; }

  /// A contiguous vector's elements, in the shape of this process's block.
  template <operands::VectorView V>
  auto as_block(const V& vector) const {
    operands::Require("Stencil", "distributed").length({"the vector", vector}, rows_);
    if (!vector.span_is_contiguous())
      heddle::detail::fail("distributed::Stencil: view \"%s\" has gaps, and must be contiguous.",
                           vector.allocation().label());
    using Block =
        View<heddle::detail::data_type_of<typename V::value_type, Extents<N>>, LayoutStride, typename V::device_type>;
    return Block(vector.allocation(), vector.data(), Block(vector.data(), block_).mapping());
  }

  /// Sets y to the product with x. Every process calls this together.
  template <operands::VectorView X, operands::VectorView Y>
  void operator()(const X& x, const Y& y) const {
    constexpr std::string_view label = "heddle::distributed::Stencil";
    const detail::ApplyStencil<Field, Body> apply{field_, body_, as_block(y).data(), strides_, origin_};
    [&]<std::size_t... D>(std::index_sequence<D...> /*each*/) {
      heddle::deep_copy(heddle::detail::queue_for(field_), heddle::subview(field_, owned_[D]...), as_block(x));
    }(std::make_index_sequence<N>());
    halo_->start(field_);
    heddle::parallel_for(label, halo_->inner(), apply);
    halo_->finish();
    for (const auto& slab : halo_->rim()) heddle::parallel_for(label, slab, apply);
  }

 private:
  Field field_;
  Body body_;
  std::shared_ptr<Halo> halo_;
  LayoutStride block_;
  Array<Index, N> strides_{};
  Array<pair<Index, Index>, N> owned_{};
  Index rows_ = 1;
  Index origin_ = 0;
};

}  // namespace heddle::distributed
