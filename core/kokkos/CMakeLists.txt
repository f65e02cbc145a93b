# Kokkos's targets and package, as names for Heddle's.
set(kokkos_major 5)
set(kokkos_minor 0)
set(kokkos_patch 2)
set(kokkos_version ${kokkos_major}.${kokkos_minor}.${kokkos_patch})
math(EXPR kokkos_version_number "${kokkos_major} * 10000 + ${kokkos_minor} * 100 + ${kokkos_patch}")
include(cmake/Configuration.cmake)

# Each of these headers is a part of Kokkos_Core.hpp, unless include/ has a file of that name.
set(parts Abort AnonymousSpace Array Assert Atomic CheckUsage Clamp Complex Concepts CopyViews Core_fwd Crs Cuda
          CudaSpace ExecPolicy Half HIP HostSpace hwloc Layout MathematicalConstants MathematicalFunctions
          MemoryPool MemoryTraits MinMax NumericTraits OpenMP Pair Parallel Parallel_Reduce PointerOwnership Printf
          Profiling_ProfileSection Profiling_ScopedRegion Rank ReductionIdentity ScratchSpace Serial Swap Timer
          UniqueToken Vector Vectorization View WorkGraphPolicy)
list(TRANSFORM parts PREPEND Kokkos_)
set(internal_parts Error InitializationSettings Profiling Profiling_Interface QuadPrecisionMath Timer Tools)
list(TRANSFORM internal_parts PREPEND impl/Kokkos_)
foreach(name ${parts} ${internal_parts} KokkosExp_MDRangePolicy)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/include/${name}.hpp")
    file(REMOVE "${CMAKE_CURRENT_BINARY_DIR}/include/${name}.hpp")
  else()
    file(CONFIGURE OUTPUT include/${name}.hpp CONTENT "#include <Kokkos_Core.hpp>\n")
  endif()
endforeach()
# Each of these is a part of Kokkos_StdAlgorithms.hpp.
foreach(name AdjacentDifference AdjacentFind AllOf AnyOf Copy CopyBackward CopyIf CopyN Count CountIf Distance Equal
             ExclusiveScan Fill FillN Find FindEnd FindFirstOf FindIf FindIfNot ForEach ForEachN Generate GenerateN
             InclusiveScan IsPartitioned IsSorted IsSortedUntil IterSwap LexicographicalCompare MaxElement MinElement
             MinMaxElement Mismatch Move MoveBackward NoneOf PartitionCopy PartitionPoint Reduce Remove RemoveCopy
             RemoveCopyIf RemoveIf Replace ReplaceCopy ReplaceCopyIf ReplaceIf Reverse ReverseCopy Rotate RotateCopy
             Search SearchN ShiftLeft ShiftRight SwapRanges Transform TransformExclusiveScan TransformInclusiveScan
             TransformReduce Unique UniqueCopy)
  file(CONFIGURE OUTPUT include/std_algorithms/Kokkos_${name}.hpp CONTENT "#include <Kokkos_StdAlgorithms.hpp>\n")
endforeach()
foreach(name AVX2 AVX512 Common Common_Math NEON SVE Scalar)
  file(CONFIGURE OUTPUT include/Kokkos_SIMD_${name}.hpp CONTENT "#include <Kokkos_SIMD.hpp>\n")
endforeach()
file(CONFIGURE OUTPUT include/impl/Kokkos_Profiling_C_Interface.h CONTENT "#include <heddle/base/kokkos_tool.h>\n")

heddle_add_host_sources(heddle src/hwloc.cpp src/tools.cpp)
target_include_directories(heddle PRIVATE include)

# Projects copy a target's include directories to targets that do not link it, so each target lists them all.
# Kokkos's standard algorithms are among Heddle's kernels.
get_property(directories TARGET heddle PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
list(PREPEND directories "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
     "$<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>" "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/kernels/kokkos/include>"
     "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/kernels/include>" "$<INSTALL_INTERFACE:${heddle_kokkos_includes}>")
# The CUDA toolkit's mdspan serves a host compiler that has none of its own.
find_path(HEDDLE_MDSPAN_DIR cuda/std/mdspan PATHS /usr/local/cuda/include PATH_SUFFIXES cccl DOC "The folder that holds cuda/std/mdspan")
if(HEDDLE_MDSPAN_DIR AND NOT heddle_language)
  set(kokkos_mdspan_directory "${HEDDLE_MDSPAN_DIR}")
  list(APPEND directories "$<BUILD_INTERFACE:${kokkos_mdspan_directory}>")
endif()
list(REMOVE_DUPLICATES directories)
set(libraries kokkoscore kokkoscontainers kokkosalgorithms kokkossimd)
foreach(target kokkos ${libraries})
  add_library(${target} INTERFACE)
  add_library(Kokkos::${target} ALIAS ${target})
  target_include_directories(${target} INTERFACE ${directories})
  if(target STREQUAL "kokkos")
    target_link_libraries(kokkos INTERFACE ${libraries})
  else()
    target_link_libraries(${target} INTERFACE heddle_operands heddle)
  endif()
endforeach()
add_library(Kokkos::all_libs ALIAS kokkos)

# A parent's own exports then name these as Kokkos::kokkos, and so on.
install(TARGETS kokkos ${libraries} EXPORT KokkosTargets)
export(EXPORT KokkosTargets NAMESPACE Kokkos:: FILE "${PROJECT_BINARY_DIR}/KokkosTargets.cmake")
install(DIRECTORY include/ "${CMAKE_CURRENT_BINARY_DIR}/include/" DESTINATION ${heddle_kokkos_includes})
install(PROGRAMS bin/nvcc_wrapper DESTINATION ${heddle_kokkos_programs})

configure_package_config_file(cmake/KokkosConfig.cmake.in "${PROJECT_BINARY_DIR}/package/KokkosConfig.cmake"
                              INSTALL_DESTINATION ${heddle_kokkos_packages}/Kokkos PATH_VARS heddle_package_directory)
configure_file(cmake/KokkosConfigVersion.cmake.in "${PROJECT_BINARY_DIR}/package/KokkosConfigVersion.cmake" @ONLY)
heddle_install_kokkos_package(Kokkos "${PROJECT_BINARY_DIR}/package/KokkosConfig.cmake" "${PROJECT_BINARY_DIR}/KokkosConfigCommon.cmake")
