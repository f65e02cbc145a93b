add_executable(particles_serial serial.cpp)
heddle_add_warnings(particles_serial)

add_executable(particles particles.cpp)
target_link_libraries(particles PRIVATE Heddle::kernels)
heddle_add_warnings(particles)

add_test(NAME example.tutorial
         COMMAND ${CMAKE_COMMAND} -DPAGE=${PROJECT_SOURCE_DIR}/docs/tutorial.md -DPROGRAMS=$<TARGET_FILE_DIR:particles>
                 -DHAS_CHECK=${HEDDLE_ENABLE_CHECK} -P ${CMAKE_CURRENT_SOURCE_DIR}/check.cmake)
set_tests_properties(example.tutorial PROPERTIES LABELS runs_kernels)
