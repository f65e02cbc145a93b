# Holds the size of a small program after preprocessing, which is what most of its compile time goes on.
# Usage: cmake -DCOMPILER=<c++> -DINCLUDES=<folders> -DSOURCE=<program> -P include_cost.cmake
list(TRANSFORM INCLUDES PREPEND -I)
execute_process(COMMAND ${COMPILER} -std=c++20 -E ${INCLUDES} "${SOURCE}" OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE "[^\n]" "" newlines "${text}")
string(LENGTH "${newlines}" lines)
message(STATUS "${lines} lines")
if(lines GREATER 55000)
  message(FATAL_ERROR "The limit is 55000 lines. Move the new standard header behind a function in a source file.")
endif()
