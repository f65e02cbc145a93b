# Kokkos Kernels' package, as a name for Heddle's.
include(CMakeFindDependencyMacro)
find_dependency(Kokkos CONFIG PATHS "${CMAKE_CURRENT_LIST_DIR}/../Kokkos" NO_DEFAULT_PATH)
include("${CMAKE_CURRENT_LIST_DIR}/KokkosKernelsTargets.cmake")
