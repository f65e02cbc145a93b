add_executable(relax relax.f90 sweep.cpp)
target_link_libraries(relax PRIVATE Heddle::fortran)
add_executable(saxpy_in_fortran saxpy.f90)
target_link_libraries(saxpy_in_fortran PRIVATE Heddle::fortran)
