heddle_add_suite_program(mpi_suite heddle::DefaultExecutionSpace distributed.cpp mpi.cpp)
target_link_libraries(mpi_suite PRIVATE Heddle::kernels Heddle::mpi)
target_compile_options(mpi_suite PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)

# Lets Open MPI start more processes than there are cores, and do so in a container.
set(environment OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
                OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1)
if(HEDDLE_ENABLE_CHECK)
  list(APPEND environment HEDDLE_CHECK_DEVICES=2)
endif()
find_package(MPI REQUIRED COMPONENTS CXX)
# The checksum is that of a plain serial version in NumPy, summed exactly.
foreach(processes RANGE 1 4)
  set(launch ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${processes} ${MPIEXEC_PREFLAGS})
  add_test(NAME mpi.${processes} COMMAND ${launch} $<TARGET_FILE:mpi_suite> --gtest_brief=1)
  add_test(NAME mpi.heat.${processes} COMMAND ${launch} $<TARGET_FILE:heat_mpi> heat.${processes}.pgm)
  add_test(NAME mpi.messages.${processes} COMMAND ${launch} $<TARGET_FILE:messages_mpi>)
  set_tests_properties(mpi.${processes} mpi.heat.${processes} mpi.messages.${processes}
                       PROPERTIES ENVIRONMENT "${environment}" LABELS runs_kernels TIMEOUT 300)
  set_tests_properties(mpi.heat.${processes} PROPERTIES PASS_REGULAR_EXPRESSION "checksum: 0x1.7ead5027a02fp.23\n" FIXTURES_SETUP pictures)
endforeach()
add_test(NAME mpi.profile COMMAND ${launch} $<TARGET_FILE:messages_mpi>)
set_tests_properties(mpi.profile PROPERTIES ENVIRONMENT "${environment};HEDDLE_PROFILE=1" LABELS runs_kernels TIMEOUT 300
                     PASS_REGULAR_EXPRESSION "[0-9.]+% +[0-9.]+  heddle::mpi::wait\n")
add_test(NAME mpi.heat.pictures COMMAND ${CMAKE_COMMAND} -E compare_files heat.1.pgm heat.4.pgm)
set_tests_properties(mpi.heat.pictures PROPERTIES FIXTURES_REQUIRED pictures LABELS runs_kernels)
