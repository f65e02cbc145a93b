# Builds a Python module from sources that include <heddle/python.hpp>. The installed package has this too.
# It is a macro, as the variables that finding Python sets must stay.
macro(heddle_add_python_module name)
  if(NOT COMMAND nanobind_add_module OR NOT TARGET Python::Module)
    find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
    execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir OUTPUT_VARIABLE _heddle_nanobind
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
    find_package(nanobind CONFIG REQUIRED HINTS "${_heddle_nanobind}")
  endif()
  # nanobind would otherwise optimise for size, which stops kernels from vectorising.
  nanobind_add_module(${name} NOMINSIZE NB_SUPPRESS_WARNINGS ${ARGN})
  target_link_libraries(${name} PRIVATE Heddle::python)
  # Where pip puts Heddle's libraries, seen from a module at the top of site-packages or in a package there.
  set_target_properties(${name} PROPERTIES INSTALL_RPATH "$ORIGIN/heddle/lib;$ORIGIN/../heddle/lib" INSTALL_RPATH_USE_LINK_PATH ON)
endmacro()
