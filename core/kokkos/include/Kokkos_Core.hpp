// Kokkos's core names. Most are Heddle's own already.
#pragma once
#include <Kokkos_Assert.hpp>
#include <Kokkos_BitManipulation.hpp>
#include <Kokkos_DetectionIdiom.hpp>
#include <Kokkos_Macros.hpp>
#include <Kokkos_MathematicalSpecialFunctions.hpp>
#include <Kokkos_TypeInfo.hpp>
#include <heddle/containers/memory_pool.hpp>
#include <heddle/core.hpp>
#include <heddle_kokkos/atomics.hpp>
#include <heddle_kokkos/crs.hpp>
#include <heddle_kokkos/impl.hpp>
#include <heddle_kokkos/policies.hpp>
#include <heddle_kokkos/reducers.hpp>
#include <heddle_kokkos/runtime.hpp>
#include <heddle_kokkos/scalars.hpp>
#include <heddle_kokkos/spaces.hpp>
#include <heddle_kokkos/tools.hpp>
#include <heddle_kokkos/view_offset.hpp>
#include <heddle_kokkos/views.hpp>
#include <heddle_kokkos/work_graph.hpp>

// Programs count on Kokkos to have included these.
#include <algorithm>
#include <cassert>
#include <cfloat>
#include <cinttypes>
#include <climits>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <mutex>  // For the clocks: all of <chrono> would add half to the time that a small file takes.
#include <numeric>
#include <optional>
#include <sstream>
#include <tuple>
#include <typeinfo>
#include <unordered_map>
#include <vector>
#if defined(KOKKOS_ENABLE_OPENMP) && defined(_OPENMP)
#include <omp.h>
#endif
