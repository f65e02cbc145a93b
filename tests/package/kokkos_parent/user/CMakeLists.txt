# Uses the parent's install, which must hold Kokkos too.
cmake_minimum_required(VERSION 3.16)
project(user LANGUAGES CXX)
find_package(Kokkos REQUIRED)
include(${Kokkos_DIR}/../Solver/SolverTargets.cmake)
add_executable(user main.cpp)
target_link_libraries(user solver)
