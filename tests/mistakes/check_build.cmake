# Builds a target, which must fail if its source has comments that say "Reports:", and print the words after each.
# Usage: cmake -DBUILD=<folder> -DCONFIG=<configuration> -DNAME=<target> -P check_build.cmake
cmake_minimum_required(VERSION 3.25)

file(READ "${CMAKE_CURRENT_LIST_DIR}/${NAME}.cpp" source)
string(REGEX MATCHALL "// Reports: [^\n]*" reports "${source}")
execute_process(COMMAND ${CMAKE_COMMAND} --build "${BUILD}" --config "${CONFIG}" --target ${NAME}
                RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
if(reports AND status EQUAL 0)
  message(FATAL_ERROR "${NAME} should not compile.")
elseif(NOT reports AND NOT status EQUAL 0)
  message(FATAL_ERROR "${NAME} should compile, and gave:\n${output}")
endif()
list(TRANSFORM reports REPLACE "^// Reports: " "")
foreach(words IN LISTS reports)
  string(FIND "${output}" "${words}" position)
  if(position EQUAL -1)
    message(SEND_ERROR "${NAME} should report \"${words}\", and gave:\n${output}")
  endif()
endforeach()
