# An ordinary Kokkos project, which `compare` builds against Heddle and against Kokkos.
cmake_minimum_required(VERSION 3.25)
if(NOT TARGET Kokkos::kokkos)
  project(versus LANGUAGES CXX)
  set(CMAKE_CXX_STANDARD 20)
  find_package(Kokkos REQUIRED)
endif()

foreach(program kernels idioms calls algorithms contention vectors)
  add_executable(versus_${program} ${program}.cpp)
  target_link_libraries(versus_${program} PRIVATE Kokkos::kokkos)
endforeach()
