set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI 3 REQUIRED COMPONENTS CXX)
heddle_add_library(mpi heddle_mpi)
heddle_add_host_sources(heddle_mpi agreement.cpp collectives.cpp communicator.cpp decomposition.cpp halo_plan.cpp
                        message.cpp progress.cpp request.cpp shape.cpp tags.cpp)
target_include_directories(heddle_mpi PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/kernels/include>")
target_link_libraries(heddle_mpi PUBLIC heddle MPI::MPI_CXX PRIVATE ${CMAKE_DL_LIBS})
