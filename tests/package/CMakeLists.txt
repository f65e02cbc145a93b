# Builds projects outside the tree: against a moved install, against CPack's archive, and with FetchContent.
set(work "${CMAKE_CURRENT_BINARY_DIR}")
add_test(NAME package.install COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DWORK=${work} -DCONFIG=$<CONFIG>
                                      -P ${CMAKE_CURRENT_SOURCE_DIR}/install.cmake)
set_tests_properties(package.install PROPERTIES FIXTURES_SETUP installed)

set(toolchain -DCMAKE_BUILD_TYPE=$<CONFIG>)
foreach(name CXX_COMPILER CXX_FLAGS CUDA_FLAGS HIP_FLAGS HIP_COMPILER_ROCM_ROOT HIP_PLATFORM)
  if(CMAKE_${name})
    list(APPEND toolchain "-DCMAKE_${name}=${CMAKE_${name}}")
  endif()
endforeach()

# `programs` are those to run.
function(add_consumer name source programs)
  add_test(NAME package.${name}.build COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${source} ${work}/${name}
           --build-generator ${CMAKE_GENERATOR} --build-noclean --build-options --fresh ${toolchain} ${ARGN})
  set_tests_properties(package.${name}.build PROPERTIES FIXTURES_REQUIRED installed FIXTURES_SETUP ${name})
  foreach(program IN LISTS programs)
    add_test(NAME package.${name}.${program} COMMAND ${work}/${name}/${program})
    set_tests_properties(package.${name}.${program} PROPERTIES FIXTURES_REQUIRED ${name} LABELS runs_kernels)
  endforeach()
endfunction()

set(consumer ${CMAKE_CURRENT_SOURCE_DIR}/consumer)
set(programs consumer)
if(NOT HEDDLE_ENABLE_CHECK)
  list(APPEND programs demo)
endif()
add_consumer(moved ${consumer} "${programs}" -DCMAKE_PREFIX_PATH=${work}/moved)
add_consumer(archive ${consumer} "${programs}" -DCMAKE_PREFIX_PATH=${work}/unpacked)
add_consumer(kokkos ${CMAKE_CURRENT_SOURCE_DIR}/kokkos_consumer consumer -DCMAKE_PREFIX_PATH=${work}/moved/lib/heddle/kokkos)

# Heddle in the place of a submodule of Kokkos. The configure must print something that matches `expected`.
set(parent -S ${CMAKE_CURRENT_SOURCE_DIR}/kokkos_parent --fresh -G ${CMAKE_GENERATOR} -DKOKKOS_SOURCE=${PROJECT_SOURCE_DIR}
           -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_UNITY_BUILD=ON -DCMAKE_INSTALL_LIBDIR=lib)
function(add_parent name expected)
  add_test(NAME package.${name} COMMAND ${CMAKE_COMMAND} ${parent} -B ${work}/${name} ${ARGN})
  set_tests_properties(package.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}" FIXTURES_SETUP ${name})
endfunction()
function(add_parent_build name)
  add_test(NAME package.${name}.build COMMAND ${CMAKE_COMMAND} --build ${work}/${name} --target ${ARGN})
  set_tests_properties(package.${name}.build PROPERTIES FIXTURES_REQUIRED ${name} FIXTURES_SETUP ${name}.build)
endfunction()

if(heddle_backend STREQUAL "openmp")
  add_parent(parent_openmp "Devices: OPENMP. Architectures: NATIVE.*written" -DKokkos_ENABLE_OPENMP=ON -DKokkos_ARCH_NATIVE=ON)
  add_parent(parent_sycl "cannot honour.*Kokkos_ENABLE_SYCL=ON" -DKokkos_ENABLE_SYCL=ON)
  add_parent(parent_pascal "cannot honour.*PASCAL60" -DKokkos_ENABLE_CUDA=ON -DKokkos_ARCH_PASCAL60=ON)
  add_parent(parent "Devices: SERIAL[.].*written" -DCMAKE_INSTALL_PREFIX=${work}/parent/prefix)
  add_parent_build(parent install)
  add_consumer(parents_user ${CMAKE_CURRENT_SOURCE_DIR}/kokkos_parent/user user -DCMAKE_PREFIX_PATH=${work}/parent/prefix)
  set_tests_properties(package.parents_user.build PROPERTIES FIXTURES_REQUIRED parent.build)
elseif(heddle_backend STREQUAL "cuda" AND CMAKE_GENERATOR STREQUAL "Ninja")
  add_parent(parent "Devices: SERIAL.CUDA. Architectures: AMPERE80.*written" -DLANGUAGES=CUDA -DKokkos_ENABLE_CUDA=ON
             -DKokkos_ARCH_AMPERE80=ON -DKokkos_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE=ON -DCMAKE_UNITY_BUILD=OFF
             -DCMAKE_CUDA_COMPILER=${CMAKE_CUDA_COMPILER})
  add_parent_build(parent CMakeFiles/solver.dir/solver.cpp.o kokkos/CMakeFiles/heddle.dir/core/src/trees.cpp.o)
endif()

# Each source checks the flags that it is compiled with. The library itself is not built.
set(flags ${CMAKE_CURRENT_SOURCE_DIR}/flags)
add_consumer(flags ${flags} "" -DCMAKE_PREFIX_PATH=${work}/moved -DCMAKE_BUILD_TYPE=Custom)
if(heddle_language)
  add_test(NAME package.flags_as_subdirectory COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${flags} ${work}/flags_as_subdirectory
           --build-generator "Ninja Multi-Config" --build-config Custom --build-options --fresh ${toolchain}
           -DCMAKE_CONFIGURATION_TYPES=Custom -DHEDDLE_SOURCE=${PROJECT_SOURCE_DIR} -DHEDDLE_BACKEND=${heddle_backend}
           -DCMAKE_${heddle_language}_COMPILER=${CMAKE_${heddle_language}_COMPILER}
           "-DCMAKE_${heddle_language}_ARCHITECTURES=${CMAKE_${heddle_language}_ARCHITECTURES}")
endif()
if(heddle_language STREQUAL "CUDA" AND NOT CMAKE_CUDA23_STANDARD_COMPILE_OPTION)
  add_test(NAME package.late_standard COMMAND ${CMAKE_COMMAND} -S ${flags} -B ${work}/late_standard --fresh ${toolchain}
                                              -DCMAKE_PREFIX_PATH=${work}/moved -DCMAKE_CXX_STANDARD=23)
  set_tests_properties(package.late_standard PROPERTIES FIXTURES_REQUIRED installed PASS_REGULAR_EXPRESSION "has CXX_STANDARD 23")
endif()

# This builds the last commit, and as shared libraries unless this build already has those.
if(EXISTS ${PROJECT_SOURCE_DIR}/.git)
  add_consumer(fetched ${consumer} "${programs}" -DHEDDLE_GIT_URL=file://${PROJECT_SOURCE_DIR} -DHEDDLE_GIT_TAG=HEAD
               -DHEDDLE_BACKEND=${heddle_backend} -DBUILD_SHARED_LIBS=$<NOT:$<BOOL:${BUILD_SHARED_LIBS}>>
               -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=-Og -DCMAKE_UNITY_BUILD=ON)
endif()

if(NOT HEDDLE_GPU_NAME)
  add_consumer(thread_backend ${PROJECT_SOURCE_DIR}/docs/examples/thread_backend conformance -DCMAKE_PREFIX_PATH=${work}/moved
               -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=-Og -DCMAKE_UNITY_BUILD=ON)
  set_tests_properties(package.thread_backend.conformance PROPERTIES ENVIRONMENT GTEST_FILTER=-*Beyond32Bits)
endif()
