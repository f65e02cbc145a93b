# A project that carries Kokkos as a submodule, on an old standard, and installs a library that links it.
cmake_minimum_required(VERSION 3.16)
project(parent LANGUAGES CXX ${LANGUAGES})
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)

if(Kokkos_ENABLE_CUDA)
  string(APPEND CMAKE_CXX_FLAGS " --expt-relaxed-constexpr -Xcudafe --diag_suppress=177")
  add_compile_options(-lineinfo)
endif()

add_library(solver solver.cpp)
set(Kokkos_ENABLE_DEBUG_BOUNDS_CHECK ON)
set(Kokkos_ENABLE_MPI ON CACHE BOOL "Not one of Kokkos's options, and so ignored")
function(add_kokkos)
  add_subdirectory(${KOKKOS_SOURCE} kokkos)
endfunction()
add_kokkos()
target_link_libraries(solver PUBLIC Kokkos::kokkos)

# The real Kokkos Kernels may follow, with this target and these headers of its own.
get_target_property(own_directories kokkos INTERFACE_INCLUDE_DIRECTORIES)
if(TARGET Kokkos::kokkoskernels OR own_directories MATCHES kokkos-kernels)
  message(FATAL_ERROR "Heddle has taken Kokkos Kernels' place.")
endif()
# If it does not, Heddle stands in.
file(GENERATE OUTPUT stand_in.txt CONTENT "$<TARGET_PROPERTY:Kokkos::kokkoskernels,NAME>")

# Some codes are built in the folder of a problem, which they add as a subdirectory.
file(WRITE ${PROJECT_BINARY_DIR}/CMakeLists.txt "target_compile_definitions(solver PRIVATE PROBLEM)\n")
add_subdirectory(${PROJECT_BINARY_DIR} problem)

kokkos_check(OPTIONS COMPLEX_ALIGN DEBUG_BOUNDS_CHECK)
get_target_property(directories kokkoscore INTERFACE_INCLUDE_DIRECTORIES)
if(NOT Kokkos_ENABLE_IMPL_VIEW_LEGACY OR NOT directories MATCHES "kokkos/include" OR Kokkos_VERSION VERSION_LESS 5)
  message(FATAL_ERROR "The parent was not told about Kokkos.")
endif()
message(STATUS "Devices: ${Kokkos_DEVICES}. Architectures: ${Kokkos_ARCH}.")

install(TARGETS solver EXPORT SolverTargets)
install(EXPORT SolverTargets DESTINATION lib/cmake/Solver)
export(EXPORT SolverTargets)
