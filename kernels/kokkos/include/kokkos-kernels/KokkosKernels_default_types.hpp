// The types that Kokkos Kernels' programs use unless they have reason not to.
#pragma once
#include <Kokkos_Core.hpp>

namespace KokkosKernels {

using default_scalar = double;
using default_lno_t = int;
using default_size_type = int;
using default_layout = heddle::LayoutLeft;
using default_device = heddle::DefaultExecutionSpace;

}  // namespace KokkosKernels
