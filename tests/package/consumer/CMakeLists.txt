# A project outside the tree. It gets Heddle in one folder and uses it from another, through a library of its own.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C CXX)

add_subdirectory(dependencies)
add_executable(consumer main.cpp plain.c plain.cpp)
set_source_files_properties(plain.cpp PROPERTIES HEDDLE_HOST_ONLY TRUE)
target_link_libraries(consumer PRIVATE numerics)

add_executable(demo ../../../docs/examples/poisson.cpp)
target_link_libraries(demo PRIVATE Heddle::kernels)
if(TARGET Heddle::mpi)
  add_executable(heat ../../../docs/examples/heat_mpi.cpp)
  target_link_libraries(heat PRIVATE Heddle::mpi)
endif()
