# A project outside the tree. It finds Heddle in one folder and uses it from another, through a library of its own.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C CXX)

add_subdirectory(dependencies)
add_executable(consumer main.cpp plain.c)
target_link_libraries(consumer PRIVATE numerics)
