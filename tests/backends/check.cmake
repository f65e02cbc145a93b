# Runs the suites on the check back end at both wave widths. The second run is also of the runtime as a GPU has it, with
# caches and streams that lag, and on a device other than the first.
heddle_add_suite(check_reports heddle::DefaultExecutionSpace backends/check_races.cpp backends/check_memory.cpp backends/check_teams.cpp)
foreach(suite conformance_check check_reports)
  add_test(NAME ${suite}.wave64 COMMAND ${suite})
  set_tests_properties(${suite} PROPERTIES ENVIRONMENT HEDDLE_CHECK_WAVE=32)
  set_tests_properties(${suite}.wave64 PROPERTIES ENVIRONMENT HEDDLE_CHECK_WAVE=64)
endforeach()
set_tests_properties(conformance_check.wave64 PROPERTIES ENVIRONMENT "${second_check_run}")

add_test(NAME core_check.lag COMMAND core_check)
set_tests_properties(core_check PROPERTIES ENVIRONMENT HEDDLE_CHECK_DEVICES=2)
set_tests_properties(core_check.lag PROPERTIES ENVIRONMENT "HEDDLE_CHECK_LAG=1;HEDDLE_CHECK_DEVICES=3;KOKKOS_VISIBLE_DEVICES=2,0")

# Proof that this would catch an assumed width: with 32 written into a copy of the team code, only waves of 64 fail.
set(team_code ${PROJECT_SOURCE_DIR}/backends/gpu/include/heddle/gpu/team.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${team_code})
file(READ ${team_code} text)
string(REPLACE "vendor::wave_width()" "32" text "${text}")
file(CONFIGURE OUTPUT width_32/heddle/gpu/team.hpp CONTENT "${text}" @ONLY)
heddle_add_suite(assumed_width heddle::DefaultExecutionSpace conformance/teams.cpp)
target_include_directories(assumed_width BEFORE PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/width_32)
add_test(NAME assumed_width.wave64 COMMAND sh -c "$<TARGET_FILE:assumed_width> || true")
set_tests_properties(assumed_width PROPERTIES ENVIRONMENT "HEDDLE_CHECK_WAVE=32;GTEST_FILTER=*Collectives*")
set_tests_properties(assumed_width.wave64 PROPERTIES ENVIRONMENT "HEDDLE_CHECK_WAVE=64;GTEST_FILTER=*Collectives*" PASS_REGULAR_EXPRESSION "FAILED|heddle check")

add_executable(check_stencil benchmarks/check_stencil.cpp)
target_link_libraries(check_stencil PRIVATE Heddle::heddle)
heddle_add_warnings(check_stencil)
