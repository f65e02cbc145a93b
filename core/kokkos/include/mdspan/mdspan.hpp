// mdspan under Kokkos's names. <Kokkos_Core.hpp> leaves it out, as it would slow the build of every file.
#pragma once
#include <Kokkos_Core.hpp>
#include <heddle/mdspan.hpp>

namespace heddle {

using md::default_accessor, md::dextents, md::dynamic_extent, md::extents, md::layout_left, md::layout_right,
    md::layout_stride, md::mdspan;

#if defined(__cpp_lib_submdspan) || (!defined(__cpp_lib_mdspan) && CCCL_MAJOR_VERSION >= 3)
using md::full_extent, md::full_extent_t, md::strided_slice, md::submdspan, md::submdspan_extents,
    md::submdspan_mapping_result;
#endif

namespace Experimental {

template <std::size_t Rank, class IndexType = std::size_t>
using dims = dextents<IndexType, Rank>;

}  // namespace Experimental
}  // namespace heddle
