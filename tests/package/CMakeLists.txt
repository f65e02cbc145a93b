# Installs this build, moves the install, and builds projects outside the tree against it.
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

function(add_consumer name source)
  add_test(NAME package.${name}.build COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/${source}
           ${work}/${name} --build-generator ${CMAKE_GENERATOR} --build-target consumer --build-options --fresh ${toolchain} ${ARGN})
  add_test(NAME package.${name}.run COMMAND ${work}/${name}/consumer)
  set_tests_properties(package.${name}.build PROPERTIES FIXTURES_REQUIRED installed FIXTURES_SETUP ${name})
  set_tests_properties(package.${name}.run PROPERTIES FIXTURES_REQUIRED ${name} LABELS runs_kernels)
endfunction()

add_consumer(installed_heddle consumer -DCMAKE_PREFIX_PATH=${work}/moved)
add_consumer(installed_kokkos kokkos_consumer -DCMAKE_PREFIX_PATH=${work}/moved/lib/heddle/kokkos)
add_consumer(shared_subdirectory consumer -DHEDDLE_SOURCE=${PROJECT_SOURCE_DIR} -DHEDDLE_BACKEND=${heddle_backend}
             -DBUILD_SHARED_LIBS=ON -DCMAKE_BUILD_TYPE=None)
