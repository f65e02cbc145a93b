# Runs life.cpp alone and under each tool. Each process must report its own work, once.
# Usage: cmake -DPROGRAM=<life> -DTOOL=<echo_tool> -P life.cmake
cmake_minimum_required(VERSION 3.25)

function(run setting)
  # A child inherits the memory of threads that it does not have, which would count as leaked.
  execute_process(COMMAND ${CMAKE_COMMAND} -E env OMP_NUM_THREADS=3 ASAN_OPTIONS=detect_leaks=0 "${setting}" "${PROGRAM}"
                  OUTPUT_QUIET ERROR_VARIABLE text RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(SEND_ERROR "With ${setting} the status was ${status}:\n${text}")
  endif()
  set(output "${text}" PARENT_SCOPE)
endfunction()

function(expect_count expected pattern text)
  string(REGEX MATCHALL "${pattern}" found "${text}")
  list(LENGTH found count)
  if(NOT count EQUAL expected)
    message(SEND_ERROR "'${pattern}' should come ${expected} times, not ${count}:\n${text}")
  endif()
endfunction()

run(HEDDLE_PROFILE=0)
expect_count(0 "heddle" "${output}")
run(KOKKOS_TOOLS_LIBS=${TOOL})

run(HEDDLE_PROFILE=1)
expect_count(6 "heddle profile of process" "${output}")
expect_count(1 "  before main\n" "${output}")

file(GLOB traces life*.json)
file(REMOVE life.json ${traces})
run(HEDDLE_TRACE=life.json)
file(GLOB traces life*.json)
expect_count(7 "json" "${traces}")
set(all "")
foreach(trace IN LISTS traces)
  file(READ ${trace} text)
  string(JSON count LENGTH "${text}" traceEvents)
  string(APPEND all "${text}")
endforeach()
expect_count(1 "\"in parent\",\"cat\":\"kernel\"" "${all}")
