if(HEDDLE_SOURCE)
  add_subdirectory("${HEDDLE_SOURCE}" heddle)
else()
  find_package(Heddle 0.1 REQUIRED GLOBAL)
endif()

add_library(numerics INTERFACE)
target_link_libraries(numerics INTERFACE Heddle::kernels)
