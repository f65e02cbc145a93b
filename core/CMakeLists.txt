heddle_add_headers(heddle include)

set(sources src/base/call_site.cpp src/base/error.cpp src/base/regions.cpp src/base/runtime.cpp src/base/settings.cpp
            src/base/streams.cpp src/base/thread_slots.cpp src/base/timer.cpp
            src/tools/kokkos_tool.cpp src/tools/profiler.cpp src/tools/summary.cpp src/tools/tools.cpp src/tools/trace.cpp
            src/atomic/atomic_locks.cpp
            src/space/allocation.cpp src/space/host_space.cpp
            src/trees.cpp
            src/view/raw_memory.cpp src/view/strided_copy.cpp src/view/view_checks.cpp
            src/host/fibres.cpp src/host/host_tasks.cpp src/host/borrow_scope.cpp src/host/queue_lock.cpp
            src/host/radix_sort.cpp src/host/partition.cpp src/host/stacks.cpp
            src/policy/policy_checks.cpp
            src/parallel/body_checks.cpp src/parallel/graph.cpp src/parallel/tile_chooser.cpp
            src/containers/memory_pool.cpp
            src/sort/sort_checks.cpp
            src/random/philox.cpp src/random/random_checks.cpp)
heddle_add_host_sources(heddle ${sources})
target_link_libraries(heddle PRIVATE ${CMAKE_DL_LIBS})
# The runtime and its threads last as long as the process, so a plug-in that holds them must outlast dlclose.
target_link_options(heddle PUBLIC $<HOST_LINK:LINKER:-znodelete>)
