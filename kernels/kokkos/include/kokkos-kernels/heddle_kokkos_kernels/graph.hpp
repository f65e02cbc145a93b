// Kokkos Kernels' colourings and independent sets, of graphs that list each edge at both its ends.
#pragma once
#include <KokkosKernels_Handle.hpp>
#include <heddle/parallel/transform.hpp>

namespace heddle::kokkos_kernels {

/// Kokkos Kernels passes over a column beyond the rows, which stands for another process's vertex.
struct IsOwn {
  Index vertices;

  template <class T>
  HEDDLE_FUNCTION bool operator()(Index /*row*/, Index column, const T& /*value*/) const {
    return column < vertices;
  }
};

template <class Queue, class Offsets, class Indices>
auto own_graph(Index vertices, const Offsets& offsets, const Indices& indices) {
  return sparse::lowered::select(
      Queue(), sparse::lowered::rows_of(heddle::kokkos_kernels::graph_of<Queue>(vertices, vertices, offsets, indices)),
      IsOwn{vertices});
}

struct CountFromOne {
  HEDDLE_FUNCTION int operator()(int colour) const { return colour + 1; }
};

template <class Handle, class M>
void keep_colours(Handle& handle, const M& graph) {
  const auto [colours, count] = sparse::colour(graph);
  handle = {typename Handle::color_view_t("colors", colours.size()), static_cast<typename Handle::color_t>(count)};
  heddle::transform(handle.colors, CountFromOne(), colours);
}

}  // namespace heddle::kokkos_kernels

namespace KokkosGraph {

enum MIS2_Algorithm { MIS2_QUALITY, MIS2_FAST };

template <class Device, class Offsets, class Indices, class Result = typename Indices::non_const_type>
Result graph_d2_mis(const Offsets& offsets, const Indices& indices, MIS2_Algorithm /*choice*/ = {}) {
  const auto vertices = static_cast<heddle::Index>(heddle::max<std::size_t>(offsets.size(), 1) - 1);
  return heddle::sparse::independent_set(
      heddle::kokkos_kernels::own_graph<typename Device::execution_space>(vertices, offsets, indices), 2);
}

namespace Experimental {

template <class Handle, class Offsets, class Indices>
void graph_color(Handle* handle, heddle::Index vertices, heddle::Index /*columns*/, const Offsets& offsets,
                 const Indices& indices, bool /*is_symmetric*/ = true) {
  heddle::kokkos_kernels::keep_colours(
      handle->impl_graph_coloring(),
      heddle::kokkos_kernels::own_graph<typename Handle::HandleExecSpace>(vertices, offsets, indices));
}

template <class Handle, class... Rest>
void graph_color_symbolic(Handle* handle, const Rest&... rest) {
  Experimental::graph_color(handle, rest...);
}

template <class Handle, class Offsets, class Indices>
void graph_color_distance2(Handle* handle, heddle::Index vertices, const Offsets& offsets, const Indices& indices) {
  const auto graph = heddle::kokkos_kernels::own_graph<typename Handle::HandleExecSpace>(vertices, offsets, indices);
  heddle::kokkos_kernels::keep_colours(handle->impl_distance2_graph_coloring(),
                                       heddle::sparse::add(0, graph, 0, heddle::sparse::spgemm_pattern(graph, graph)));
}

}  // namespace Experimental
}  // namespace KokkosGraph
