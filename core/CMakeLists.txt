heddle_add_headers(heddle include)

set(sources src/allocation.cpp src/atomic_locks.cpp src/error.cpp src/fibres.cpp src/graph.cpp src/host_space.cpp
            src/host_tasks.cpp src/layout_survey.cpp src/policy_checks.cpp src/queue_lock.cpp src/radix_sort.cpp
            src/random_checks.cpp src/raw_memory.cpp src/regions.cpp src/runtime.cpp src/settings.cpp src/sort_checks.cpp
            src/stacks.cpp src/streams.cpp src/strided_copy.cpp src/thread_slots.cpp src/timer.cpp src/trees.cpp
            src/view_checks.cpp
            src/tools/kokkos_tool.cpp src/tools/profiler.cpp src/tools/summary.cpp src/tools/tools.cpp src/tools/trace.cpp)
heddle_add_host_sources(heddle ${sources})
target_link_libraries(heddle PRIVATE ${CMAKE_DL_LIBS})
# The runtime and its threads last as long as the process, so a plug-in that holds them must outlast dlclose.
target_link_options(heddle PUBLIC $<HOST_LINK:LINKER:-z,nodelete>)

add_library(heddle_kokkos INTERFACE)
add_library(Kokkos::kokkos ALIAS heddle_kokkos)
set_target_properties(heddle_kokkos PROPERTIES EXPORT_NAME kokkos)
target_link_libraries(heddle_kokkos INTERFACE heddle)
# Kept apart from Heddle's own headers, so that they never shadow a real Kokkos.
target_include_directories(heddle_kokkos INTERFACE $<INSTALL_INTERFACE:${heddle_kokkos_prefix}/include>
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/kokkos/include;${CMAKE_CURRENT_BINARY_DIR}/include>")
# Each of these Kokkos headers is a part of Kokkos_Core.hpp.
foreach(name Abort Array Assert Atomic Clamp Complex Core_fwd Half MathematicalConstants MathematicalFunctions MinMax
             NumericTraits Pair Parallel Parallel_Reduce Printf Profiling_ScopedRegion ReductionIdentity Swap Timer
             UniqueToken Vector View)
  file(CONFIGURE OUTPUT include/Kokkos_${name}.hpp CONTENT "#include <Kokkos_Core.hpp>\n")
endforeach()
install(DIRECTORY kokkos/include "${CMAKE_CURRENT_BINARY_DIR}/include" DESTINATION ${heddle_kokkos_prefix})
