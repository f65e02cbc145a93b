# An ordinary Kokkos project, on an older standard than Heddle needs.
cmake_minimum_required(VERSION 3.16)
project(consumer LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
string(APPEND CMAKE_CXX_FLAGS " -DCOUNT=100")

add_executable(consumer main.cpp)
target_compile_options(consumer PRIVATE -Wall -Werror -Wpedantic)
find_package(Kokkos 4.2 REQUIRED)
find_package(KokkosKernels 4.2 REQUIRED)
target_link_libraries(consumer Kokkos::kokkos Kokkos::kokkoskernels)

# In Kokkos, the standard algorithms come without Kokkos Kernels.
add_executable(algorithms algorithms.cpp)
target_link_libraries(algorithms Kokkos::kokkos)
