// Parallel regions in a child process. GNU's OpenMP keeps a team for each thread that starts a region, and after `fork`
// it would wait for ever for the members of the parent's. A new thread gets a new team.
#pragma once
#include <heddle/base/recording.hpp>

namespace heddle::openmp {

/// Whether this thread is the one that a child process began with.
extern thread_local constinit bool has_forked;

/// Has a thread of the child's own make the call, waits, and rethrows what it throws. Only that first thread may ask.
void run_on_new_primary(detail::Callback call);

}  // namespace heddle::openmp
