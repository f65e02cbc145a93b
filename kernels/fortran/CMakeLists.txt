heddle_add_library(fortran heddle_fortran)
heddle_add_headers(heddle_fortran include)
target_sources(heddle_fortran PRIVATE src/arrays.cpp src/blas.cpp src/arrays.F90 src/blas.F90 src/heddle.F90 src/status.F90)
target_link_libraries(heddle_fortran PUBLIC heddle_kernels)
target_compile_options(heddle_fortran PRIVATE $<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-ffree-line-length-none>)

# An array's descriptor is the Fortran compiler's own, so C++ must have that compiler's header.
execute_process(COMMAND ${CMAKE_Fortran_COMPILER} -print-file-name=include/ISO_Fortran_binding.h OUTPUT_VARIABLE binding
                OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT IS_ABSOLUTE "${binding}")
  message(FATAL_ERROR "Heddle::fortran needs gfortran 12 or later, and ${CMAKE_Fortran_COMPILER} has no ISO_Fortran_binding.h.")
endif()
set(generated ${CMAKE_CURRENT_BINARY_DIR}/include)
file(CONFIGURE OUTPUT ${generated}/heddle/fortran/binding.h CONTENT "#pragma once\n#pragma GCC system_header\n#include \"@binding@\"\n")
set_target_properties(heddle_fortran PROPERTIES Fortran_MODULE_DIRECTORY ${generated})
heddle_add_headers(heddle_fortran ${generated})
