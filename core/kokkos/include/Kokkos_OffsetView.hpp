#pragma once
#include <Kokkos_Core.hpp>
#include <heddle/containers/offset_view.hpp>

namespace heddle::Experimental {

using heddle::IndexRange, heddle::is_offset_view, heddle::is_offset_view_v, heddle::OffsetView;
using index_list_type = std::initializer_list<std::int64_t>;

}  // namespace heddle::Experimental
