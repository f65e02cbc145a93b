heddle_add_host_sources(heddle src/accesses.cpp src/arena.cpp src/instrumentation.cpp src/observer.cpp src/reducer_check.cpp
                        src/report.cpp src/runtime.cpp src/scheduler.cpp src/shadow.cpp src/stream.cpp src/team_sums.cpp
                        src/thread.cpp src/timeline.cpp)

find_package(Boost 1.69 CONFIG REQUIRED COMPONENTS context GLOBAL)
target_link_libraries(heddle PRIVATE Boost::context)

# The compiler reports every load and store, to Heddle: this is not a link option, so ThreadSanitizer is left out.
# The other options keep the accesses as they were written, and spare calls that the checker does not need.
target_compile_options(heddle PUBLIC
  "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=thread;-U__SANITIZE_THREAD__>"
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-tsan;-fno-hoist-adjacent-loads;--param=tsan-instrument-func-entry-exit=0>"
  "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-fno-sanitize-thread-func-entry-exit;-fno-slp-vectorize;-fno-vectorize>"
  "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-mllvm -tsan-instrument-read-before-write>")
