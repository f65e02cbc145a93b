# What nvcc would cut out of a kernel. Only the tests build these.
foreach(name host_calls unmarked_functor allowed_host_calls)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(${name} PRIVATE Kokkos::kokkos)
  target_include_directories(${name} SYSTEM PRIVATE system)
  # The refusal must not depend on a warning.
  target_compile_options(${name} PRIVATE -w)
  set_target_properties(${name} PROPERTIES COMPILE_WARNING_AS_ERROR OFF OPTIMIZE_DEPENDENCIES ON UNITY_BUILD OFF)
  add_test(NAME mistakes.${name} COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DCONFIG=$<CONFIG> -DNAME=${name}
                                         -P ${CMAKE_CURRENT_SOURCE_DIR}/check_build.cmake)
  set_tests_properties(mistakes.${name} PROPERTIES RUN_SERIAL ON)
endforeach()
