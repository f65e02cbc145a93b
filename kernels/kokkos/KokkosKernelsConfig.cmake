# Kokkos Kernels' package, as a name for Heddle's.
include(CMakeFindDependencyMacro)
find_dependency(Kokkos CONFIG PATHS "${CMAKE_CURRENT_LIST_DIR}/../Kokkos" NO_DEFAULT_PATH)

if(NOT TARGET Kokkos::kokkoskernels)
  add_library(Kokkos::kokkoskernels INTERFACE IMPORTED)
  set_target_properties(Kokkos::kokkoskernels PROPERTIES INTERFACE_LINK_LIBRARIES Heddle::kokkoskernels)
endif()
