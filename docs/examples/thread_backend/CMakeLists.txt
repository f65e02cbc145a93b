# A back end outside the library. Configure it with -DCMAKE_PREFIX_PATH=<Heddle's install>, build, and run ctest.
cmake_minimum_required(VERSION 3.25)
project(thread_backend LANGUAGES CXX)

find_package(Heddle REQUIRED)
add_library(thread_backend threads.cpp)
target_link_libraries(thread_backend PUBLIC Heddle::heddle)

find_package(GTest REQUIRED)
include(${Heddle_CONFORMANCE})
enable_testing()
heddle_add_conformance_test(conformance example::Threads threads.hpp)
target_link_libraries(conformance PRIVATE thread_backend)
