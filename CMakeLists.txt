cmake_minimum_required(VERSION 3.25)
if(TARGET heddle)
  return()  # A project may have one checkout in Kokkos's place, and another in Kokkos Kernels'.
endif()
project(Heddle VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Lambda kernels and BLAS at native speed on OpenMP, CUDA and HIP")

set(HEDDLE_BACKEND auto CACHE STRING "auto (a GPU if one is usable, else OpenMP), serial, openmp, cuda, hip or check")
set_property(CACHE HEDDLE_BACKEND PROPERTY STRINGS auto serial openmp cuda hip check)
set(HEDDLE_HOST_ARCH "" CACHE STRING "Passed on as -march; empty keeps an install portable")
option(HEDDLE_STRICT_FP "Forbid fused multiply-adds, so that CPUs and GPUs compute the same terms" OFF)
option(HEDDLE_MPI "Build Heddle::mpi" OFF)
option(HEDDLE_BUILD_TESTS "Build the tests" OFF)
option(HEDDLE_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()

include(CMakeDependentOption)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(cmake/Language.cmake)
include(core/kokkos/cmake/Options.cmake)
include(core/kokkos/cmake/Packages.cmake)
cmake_dependent_option(HEDDLE_INSTALL_KERNELS "Build and install Heddle::kernels even if nothing links it" OFF
                       "HEDDLE_AS_KOKKOS;NOT PROJECT_IS_TOP_LEVEL" ON)

include(cmake/Backends.cmake)
include(cmake/Targets.cmake)
option(HEDDLE_VENDOR_BLAS "Call cuBLAS, or on the host a CBLAS, where it is faster" ${HEDDLE_ENABLE_CUDA})

add_subdirectory(core)
add_subdirectory(backends)
add_subdirectory(core/kokkos)
add_subdirectory(kernels)
include(cmake/Install.cmake)
if(HEDDLE_AS_KOKKOS)
  heddle_describe_kokkos_to_parent()
endif()

if(HEDDLE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(HEDDLE_BUILD_EXAMPLES OR HEDDLE_BUILD_TESTS)
  add_subdirectory(docs/examples)
endif()
