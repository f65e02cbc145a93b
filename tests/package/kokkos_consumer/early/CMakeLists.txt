# This directory ends before Kokkos is found.
add_executable(algorithms ../algorithms.cpp)
set_target_properties(algorithms PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
