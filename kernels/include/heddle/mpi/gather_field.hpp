// Collects a decomposed field on one process.
#pragma once
#include <heddle/mpi/collectives.hpp>
#include <heddle/mpi/decomposition.hpp>
#include <heddle/mpi/messages.hpp>

namespace heddle::mpi {
namespace detail {

/// All the processes throw if a field is not its block with an even margin, or the root's `whole` is not the grid.
void check_gather_field(const Communicator& communicator, int rank, const Axes& axes, const Shape& field,
                        const Shape& whole, int root);

/// The part of a view that lies within `part(d)` along each of its first N dimensions.
template <int N, class V, class Part>
auto block_of(const V& view, const Part& part) {
  return [&]<int... D>(std::integer_sequence<int, D...> /*each*/) {
    return heddle::subview(view, (D < N ? part(D) : pair<Index, Index>(0, view.extent(D)))...);
  }(std::make_integer_sequence<int, V::extents_type::rank>());
}

}  // namespace detail

/// Puts every process's block of a field in its place in the root's `whole`, which has the decomposition's extents.
/// `field` may have a halo of any width, and further dimensions. Every process calls this together, after all earlier
/// work, and it has finished on return.
template <int N, AnyView Field, AnyView Whole>
void gather_field(const Decomposition<N>& decomposition, const Field& field, const Whole& whole, int root = 0) {
  static_assert(Field::extents_type::rank >= N && Field::extents_type::rank == Whole::extents_type::rank,
                "A field and the whole have one rank, which is at least the decomposition's.");
  const Communicator channel(decomposition.communicator().native());
  detail::check_gather_field(channel, N, decomposition.axes(), detail::Shape::of(field), detail::Shape::of(whole),
                             root);
  Request sending = mpi::start_send(
      channel,
      detail::block_of<N>(field,
                          [&](int d) {
                            const Index margin = (static_cast<Index>(field.extent(d)) - decomposition.extent(d)) / 2;
                            return pair<Index, Index>(margin, margin + decomposition.extent(d));
                          }),
      root);
  for (int rank = 0; channel.rank() == root && rank < channel.size(); ++rank) {
    const auto place = detail::block_of<N>(whole, [&](int d) {
      int coordinate = rank;
      for (int faster = d + 1; faster < N; ++faster) coordinate /= decomposition.processes(faster);
      const auto [begin, end] = decomposition.axes()[d].block(coordinate % decomposition.processes(d));
      return pair<Index, Index>(begin, end);
    });
    mpi::receive(channel, place, rank);
  }
  sending.wait();
}

}  // namespace heddle::mpi
