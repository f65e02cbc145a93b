heddle_add_headers(heddle include)

set(sources src/base/error.cpp src/base/regions.cpp src/base/runtime.cpp src/base/settings.cpp src/base/streams.cpp
            src/base/thread_slots.cpp src/base/timer.cpp
            src/tools/kokkos_tool.cpp src/tools/profiler.cpp src/tools/summary.cpp src/tools/tools.cpp src/tools/trace.cpp
            src/atomic/atomic_locks.cpp
            src/space/allocation.cpp src/space/host_space.cpp
            src/trees.cpp
            src/view/raw_memory.cpp src/view/strided_copy.cpp src/view/view_checks.cpp
            src/host/fibres.cpp src/host/host_tasks.cpp src/host/queue_lock.cpp src/host/radix_sort.cpp src/host/stacks.cpp
            src/policy/policy_checks.cpp
            src/parallel/body_checks.cpp src/parallel/graph.cpp src/parallel/layout_survey.cpp
            src/sort/sort_checks.cpp
            src/random/random_checks.cpp)
heddle_add_host_sources(heddle ${sources})
target_link_libraries(heddle PRIVATE ${CMAKE_DL_LIBS})
# The runtime and its threads last as long as the process, so a plug-in that holds them must outlast dlclose.
target_link_options(heddle PUBLIC $<HOST_LINK:LINKER:-znodelete>)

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
