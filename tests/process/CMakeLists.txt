# Heddle at the edges of a process's life: before and after main, in a child, and in plug-ins.
add_executable(life life.cpp)
target_link_libraries(life PRIVATE Heddle::heddle)
heddle_add_warnings(life)
add_test(NAME process.life COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:life> -DTOOL=$<TARGET_FILE:echo_tool>
                                   -P ${CMAKE_CURRENT_SOURCE_DIR}/life.cmake)

add_library(plugin MODULE plugin.cpp)
target_link_libraries(plugin PRIVATE Heddle::heddle)
add_custom_command(TARGET plugin POST_BUILD COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:plugin> second_plugin.so)
add_executable(plugin_host plugin_host.cpp)
target_link_libraries(plugin_host PRIVATE ${CMAKE_DL_LIBS})
add_test(NAME process.plugins COMMAND plugin_host $<TARGET_FILE:plugin> ${CMAKE_CURRENT_BINARY_DIR}/second_plugin.so)
set_tests_properties(process.life process.plugins PROPERTIES LABELS runs_kernels TIMEOUT 120)
