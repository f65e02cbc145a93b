# Gives flags to C++ in each way that CMake has. The sources fail to compile unless every one arrives, on the host and
# on the device. On a CPU back end, where they are plain C++, this shows that what they expect is right.
cmake_minimum_required(VERSION 3.25)
project(flags LANGUAGES CXX)

if(HEDDLE_SOURCE)
  add_subdirectory("${HEDDLE_SOURCE}" heddle EXCLUDE_FROM_ALL)
else()
  find_package(Heddle REQUIRED)
endif()
add_subdirectory(solver)
