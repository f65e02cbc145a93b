include(FetchContent)
FetchContent_Declare(GTest GIT_REPOSITORY https://github.com/google/googletest.git GIT_TAG v1.15.2 GIT_SHALLOW ON
                     FIND_PACKAGE_ARGS 1.12)
set(INSTALL_GTEST OFF)
set(BUILD_GMOCK OFF)
FetchContent_MakeAvailable(GTest)

set(HEDDLE_TEST_SPACES "" CACHE STRING "Which of default, serial and minimal to test; empty picks those that suit the build")
set(spaces ${HEDDLE_TEST_SPACES})
if(NOT spaces)
  set(spaces default)
  if(heddle_backend STREQUAL "openmp")
    list(APPEND spaces serial minimal)
  endif()
endif()

function(heddle_add_suite name space)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests/support)
  target_link_libraries(${name} PRIVATE Kokkos::kokkos GTest::gtest_main)
  target_compile_definitions(${name} PRIVATE HEDDLE_TEST_SPACE=${space})
  if(HEDDLE_STRICT_FP)
    target_compile_definitions(${name} PRIVATE HEDDLE_TEST_STRICT_FP)
  endif()
  heddle_add_warnings(${name})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS runs_kernels)
endfunction()

set(conformance conformance/algorithms.cpp conformance/compound_reductions.cpp conformance/containers.cpp
                conformance/atomics.cpp conformance/copies.cpp conformance/loops.cpp conformance/queues.cpp
                conformance/reductions.cpp conformance/scans.cpp conformance/teams.cpp conformance/views.cpp)

if("default" IN_LIST spaces)
  heddle_add_suite(conformance_${heddle_backend} heddle::DefaultExecutionSpace ${conformance}
                   core/kokkos_names.cpp $<$<NOT:$<BOOL:${HEDDLE_GPU_NAME}>>:core/host.cpp>)
  if(heddle_language)
    target_sources(conformance_${heddle_backend} PRIVATE backends/gpu.cpp)
  endif()
  add_subdirectory(kernels)
endif()
if(CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
  # The tests that threads meet in.
  heddle_add_suite(host_threads heddle::DefaultExecutionSpace core/host.cpp conformance/queues.cpp conformance/atomics.cpp)
endif()
if("serial" IN_LIST spaces)
  heddle_add_suite(conformance_serial heddle::Serial ${conformance})
  target_compile_options(conformance_serial PRIVATE -O1)
endif()
if("minimal" IN_LIST spaces)
  heddle_add_suite(conformance_minimal heddle::test::Minimal ${conformance})
  target_compile_definitions(conformance_minimal PRIVATE "HEDDLE_TEST_HEADER=\"minimal_backend.hpp\"")
  target_compile_options(conformance_minimal PRIVATE -O1)
endif()
if(HEDDLE_ENABLE_CHECK)
  include(backends/check.cmake)
endif()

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

add_subdirectory(package)
add_subdirectory(benchmarks)
