cmake_minimum_required(VERSION 3.25)
project(from_cxx CXX)
find_package(Heddle REQUIRED)
heddle_add_python_module(from_cxx calls.cpp)
