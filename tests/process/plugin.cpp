#include "workload.hpp"

extern "C" void run_plugin() {
  run_workload<heddle::DefaultExecutionSpace>("in plug-in");
  run_workload<heddle::DefaultHostExecutionSpace>("in plug-in");
}
