# The layer that the modules share is a library of its own. Kokkos::kokkos has the algorithms, which need no more.
heddle_add_library(operands heddle_operands)
heddle_add_headers(heddle_operands include)
heddle_add_host_sources(heddle_operands src/operands/checks.cpp src/operands/footprint.cpp)
target_link_libraries(heddle_operands PUBLIC heddle)
target_link_libraries(heddle_kernels PUBLIC heddle_operands)

heddle_add_host_sources(heddle_kernels src/blas/row_sum_plans.cpp src/blas/host/level1.cpp
                        src/blas/host/levels_2_and_3.cpp src/blas/host/gemm.cpp src/blas/host/micro_kernels.cpp
                        src/blas/host/strided_gemm.cpp src/lapack/host.cpp src/lapack/messages.cpp
                        src/matrix_market/archives.cpp src/files/file_bytes.cpp src/foreign/messages.cpp src/npy/file.cpp
                        src/matrix_market/market_reader.cpp src/matrix_market/market_writer.cpp)
target_sources(heddle_kernels PRIVATE src/batched/whole_batch.cpp src/sparse/messages.cpp src/sparse/plans.cpp
               src/solvers/messages.cpp src/solvers/precompiled.cpp)
if(HEDDLE_GPU_NAME)
  target_sources(heddle_kernels PRIVATE src/blas/gpu/level1.cpp src/blas/gpu/levels_2_and_3.cpp src/blas/gpu/gemm.cpp
                 src/lapack/gpu.cpp)
endif()
# One kernel compiles for Hopper alone, which it cannot if the flags name architectures too.
if(heddle_language STREQUAL "CUDA" AND NOT CMAKE_CUDA_FLAGS MATCHES "arch[= ]")
  add_library(heddle_warpgroups OBJECT EXCLUDE_FROM_ALL src/blas/gpu/warpgroups.cpp)
  set_target_properties(heddle_warpgroups PROPERTIES POSITION_INDEPENDENT_CODE ON CUDA_ARCHITECTURES 90a-real
                        CUDA_SEPARABLE_COMPILATION OFF HEDDLE_HAS_OWN_ARCHITECTURE ON)
  target_link_libraries(heddle_warpgroups PRIVATE heddle_operands)
  target_sources(heddle_kernels PRIVATE $<TARGET_OBJECTS:heddle_warpgroups>)
  target_compile_definitions(heddle_kernels PRIVATE HEDDLE_WARPGROUPS)
endif()

find_package(ZLIB)
set(heddle_uses_zlib ${ZLIB_FOUND} CACHE INTERNAL "Whether Matrix Market files may be compressed")
if(heddle_uses_zlib)
  target_link_libraries(heddle_kernels PRIVATE ZLIB::ZLIB)
  target_compile_definitions(heddle_kernels PRIVATE HEDDLE_ZLIB)
endif()

# Links this back end's vendor libraries to a target, and names the headers that wrap them.
function(heddle_use_vendor_blas target)
  if(heddle_backend STREQUAL "cuda")
    find_package(CUDAToolkit REQUIRED)
    target_link_libraries(${target} PRIVATE CUDA::cublas CUDA::cusolver)
    set(blas cublas.hpp)
    set(lapack cusolver.hpp)
  elseif(heddle_language STREQUAL "HIP")
    find_library(HEDDLE_ROCBLAS_LIBRARY rocblas HINTS ${CMAKE_HIP_COMPILER_ROCM_ROOT}/lib REQUIRED)
    find_path(HEDDLE_ROCBLAS_INCLUDE_DIR rocblas/rocblas.h HINTS ${CMAKE_HIP_COMPILER_ROCM_ROOT}/include REQUIRED)
    target_link_libraries(${target} PRIVATE ${HEDDLE_ROCBLAS_LIBRARY})
    target_include_directories(${target} SYSTEM PRIVATE ${HEDDLE_ROCBLAS_INCLUDE_DIR})
    set(blas rocblas.hpp)
  elseif(NOT HEDDLE_GPU_NAME)
    find_package(BLAS REQUIRED)
    find_package(LAPACK)
    find_path(HEDDLE_CBLAS_INCLUDE_DIR cblas.h PATH_SUFFIXES openblas REQUIRED)
    target_include_directories(${target} SYSTEM PRIVATE ${HEDDLE_CBLAS_INCLUDE_DIR})
    set(blas cblas.hpp)
    if(LAPACK_FOUND)
      target_link_libraries(${target} PRIVATE ${LAPACK_LIBRARIES})
      set(lapack fortran.hpp)
    endif()
    target_link_libraries(${target} PRIVATE ${BLAS_LIBRARIES})
  else()
    message(FATAL_ERROR "Heddle has no vendor BLAS for this ${heddle_backend} build. Set HEDDLE_VENDOR_BLAS=OFF.")
  endif()
  target_compile_definitions(${target} PRIVATE "HEDDLE_BLAS_LIBRARY=\"${blas}\"")
  if(lapack)
    target_compile_definitions(${target} PRIVATE "HEDDLE_LAPACK_LIBRARY=\"${lapack}\"")
  endif()
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/src/blas/vendor
                             ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/src/lapack/libraries)
endfunction()

if(HEDDLE_VENDOR_BLAS)
  heddle_use_vendor_blas(heddle_kernels)
  target_sources(heddle_kernels PRIVATE src/blas/vendor/dispatch.cpp)
  target_compile_definitions(heddle_kernels PUBLIC HEDDLE_VENDOR_BLAS)
endif()

if(HEDDLE_MPI)
  add_subdirectory(src/mpi)
endif()

add_subdirectory(kokkos)
add_subdirectory(python)
if(HEDDLE_FORTRAN)
  add_subdirectory(fortran)
endif()
