# Runs each command that a page shows after a "$", and requires the lines below it to be in its output.
# Usage: cmake -DPAGE=<the page> -DPROGRAMS=<their folder> -DHAS_CHECK=<ON on the check back end> -P check_output.cmake
cmake_minimum_required(VERSION 3.25)

# Times vary, so a row of the profile keeps only its count of calls, its megabytes and its label.
function(remove_times variable)
  string(REGEX REPLACE " +[0-9.]+ +[0-9.]+%" "%" text "${${variable}}")
  string(REGEX REPLACE "(%[ 0-9.]*[0-9%]|%) +[0-9.]+  ([a-z])" "\\1 \\2" text "${text}")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

file(READ "${PAGE}" page)
string(REGEX MATCHALL "```text\n[^`]+```" blocks "${page}")
if(NOT blocks)
  message(FATAL_ERROR "${PAGE} shows no output.")
endif()

foreach(block IN LISTS blocks)
  if(NOT block MATCHES "^```text\n\\$ ([A-Z_]+=[^ ]+ )?build/[a-z/]+/([^\n]+)\n([^`]+)```$")
    message(FATAL_ERROR "This output follows no command:\n${block}")
  endif()
  set(typed "${CMAKE_MATCH_1}${CMAKE_MATCH_2}")
  set(shown "${CMAKE_MATCH_3}")
  separate_arguments(command UNIX_COMMAND "${CMAKE_MATCH_1} \"${PROGRAMS}\"/${CMAKE_MATCH_2}")

  string(REGEX MATCH "heddle check:" is_report "${shown}")
  if(is_report AND NOT HAS_CHECK)
    continue()
  endif()

  execute_process(COMMAND ${CMAKE_COMMAND} -E env ${command}
                  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE errors)
  set(printed "\n${output}\n${errors}")
  if((is_report AND status EQUAL 0) OR (NOT is_report AND NOT status EQUAL 0))
    message(SEND_ERROR "`${typed}` ended with the status ${status}:${printed}")
  endif()

  remove_times(shown)
  remove_times(printed)
  string(REGEX MATCHALL "[^\n]+" lines "${shown}")
  foreach(line IN LISTS lines)
    string(FIND "${printed}" "\n${line}\n" position)
    if(position EQUAL -1)
      message(SEND_ERROR "The page shows `${line}`, but `${typed}` printed:${printed}")
    endif()
  endforeach()
endforeach()
