add_executable(particles_serial serial.cpp)
heddle_add_warnings(particles_serial)

add_executable(particles particles.cpp)
target_link_libraries(particles PRIVATE Heddle::kernels)
heddle_add_warnings(particles)

check_shown_output(tutorial particles)
