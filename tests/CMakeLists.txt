include(FetchContent)
FetchContent_Declare(GTest GIT_REPOSITORY https://github.com/google/googletest.git GIT_TAG v1.15.2 GIT_SHALLOW ON
                     FIND_PACKAGE_ARGS 1.12)
set(INSTALL_GTEST OFF)
set(BUILD_GMOCK OFF)
FetchContent_MakeAvailable(GTest)

set(HEDDLE_TEST_SPACES "" CACHE STRING "Which of default, serial and minimal the conformance suite is built for; empty picks those that suit the build")
set(spaces ${HEDDLE_TEST_SPACES})
if(NOT spaces)
  set(spaces default)
  if(heddle_backend STREQUAL "openmp")
    list(APPEND spaces minimal)
  endif()
endif()

include(conformance/Conformance.cmake)

# For suites that take far longer to optimise than to run, and the more so with a sanitizer's checks in them.
set(light_optimisation -O1)
set(least_optimisation -Og)
if(CMAKE_CXX_FLAGS MATCHES "sanitize=address")
  set(light_optimisation -O0 -DHEDDLE_TEST_UNOPTIMISED)
  set(least_optimisation ${light_optimisation})
endif()

function(heddle_add_suite_program name space)
  heddle_add_test_program(${name} ${space} ${ARGN})
  target_link_libraries(${name} PRIVATE Kokkos::kokkos)
  heddle_add_warnings(${name})
endfunction()

function(heddle_add_suite name space)
  heddle_add_suite_program(${name} ${space} ${ARGN})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS runs_kernels)
endfunction()

set(second_check_run HEDDLE_CHECK_WAVE=64 HEDDLE_CHECK_LAG=1 HEDDLE_CHECK_DEVICES=2 HEDDLE_DEVICE_ID=1)

heddle_list_conformance_sources(conformance)
if("default" IN_LIST spaces)
  heddle_add_suite(conformance_${heddle_backend} heddle::DefaultExecutionSpace ${conformance})
endif()

# Kokkos's names.
file(GLOB kokkos_names CONFIGURE_DEPENDS kokkos/*.cpp)
heddle_add_suite(kokkos_${heddle_backend} heddle::DefaultExecutionSpace ${kokkos_names})
target_compile_options(kokkos_${heddle_backend} PRIVATE "$<$<NOT:$<COMPILE_LANGUAGE:CUDA>>:${least_optimisation}>")

# What only this build's back end can be asked.
set(own "")
if(HEDDLE_GPU_NAME)
  list(APPEND own backends/gpu.cpp backends/gpu_devices.cpp backends/gpu_runtime.cpp)
else()
  list(APPEND own core/handles.cpp core/host.cpp core/host_queues.cpp core/tile_chooser.cpp core/scalars.cpp)
endif()
if(heddle_language)
  list(APPEND own backends/gpu_failures.cpp)
endif()
if(HEDDLE_MDSPAN_DIR AND heddle_backend MATCHES "openmp|cuda")
  list(APPEND own core/mdspan.cpp)
endif()
heddle_add_suite(core_${heddle_backend} heddle::DefaultExecutionSpace ${own})
if(heddle_language)
  # It counts the GPU's free memory, which other programs would change.
  set_tests_properties(core_${heddle_backend} PROPERTIES RUN_SERIAL ON)
endif()

add_subdirectory(kernels)
if(HEDDLE_MPI)
  add_subdirectory(mpi)
endif()
if(HEDDLE_FORTRAN)
  add_subdirectory(fortran)
endif()
if(heddle_language)
  # The part of the conformance suite that reaches the vendor's own intrinsics and maths, for a build with no time for it all.
  heddle_add_suite_program(intrinsics heddle::DefaultExecutionSpace conformance/atomics.cpp conformance/containers.cpp
                           conformance/maths.cpp conformance/teams.cpp)
  set_target_properties(intrinsics PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
if(CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
  # The tests that threads meet in.
  heddle_add_suite(host_threads heddle::DefaultExecutionSpace core/host.cpp core/host_queues.cpp conformance/queues.cpp conformance/atomics.cpp
                   conformance/containers.cpp)
endif()
if("serial" IN_LIST spaces)
  heddle_add_suite(conformance_serial heddle::Serial ${conformance})
  target_compile_options(conformance_serial PRIVATE ${light_optimisation})
endif()
if("minimal" IN_LIST spaces)
  heddle_add_suite(conformance_minimal heddle::test::Minimal ${conformance})
  target_compile_definitions(conformance_minimal PRIVATE "HEDDLE_TEST_HEADER=\"minimal_backend.hpp\"")
  target_compile_options(conformance_minimal PRIVATE -Og)
endif()
if(HEDDLE_ENABLE_CHECK)
  include(backends/check.cmake)
endif()

add_executable(profiled tools/profiled.cpp)
target_link_libraries(profiled PRIVATE Heddle::heddle)
add_library(echo_tool MODULE tools/echo_tool.cpp)
if(heddle_language STREQUAL "CUDA")
  find_package(CUDAToolkit REQUIRED)
  add_library(nvtx_listener MODULE tools/nvtx_listener.cpp)
  target_link_libraries(nvtx_listener PRIVATE CUDA::nvtx3)
  set(listener -DNVTX_LISTENER=$<TARGET_FILE:nvtx_listener>)
endif()
add_test(NAME tools COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:profiled> -DTOOL=$<TARGET_FILE:echo_tool> ${listener}
                            -P ${CMAKE_CURRENT_SOURCE_DIR}/tools/check.cmake)
set_tests_properties(tools PROPERTIES LABELS runs_kernels)

add_subdirectory(process)

add_test(NAME docs COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/docs.cmake)
add_test(NAME layering COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/layering.cmake)

if(heddle_language)
  add_test(NAME no_gpu COMMAND poisson)
  set_tests_properties(no_gpu PROPERTIES ENVIRONMENT "CUDA_VISIBLE_DEVICES=-1;HIP_VISIBLE_DEVICES=-1"
                       PASS_REGULAR_EXPRESSION "no usable GPU.*-DHEDDLE_BACKEND=openmp")
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT HEDDLE_ENABLE_CHECK)
  set(script ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER})
  set(includes "-DINCLUDES=$<TARGET_PROPERTY:heddle,INTERFACE_INCLUDE_DIRECTORIES>")
  add_test(NAME mistakes COMMAND ${script} "${includes}" -P ${CMAKE_CURRENT_SOURCE_DIR}/mistakes/check.cmake)
  add_test(NAME include_cost COMMAND ${script} "${includes}" -DSOURCE=${PROJECT_SOURCE_DIR}/docs/examples/saxpy.cpp
                                     -P ${CMAKE_CURRENT_SOURCE_DIR}/include_cost.cmake)
endif()

if(heddle_language STREQUAL "CUDA")
  add_subdirectory(mistakes)
endif()

add_subdirectory(package)
add_subdirectory(benchmarks)
