// Starting, fencing and stopping the runtime. Only `fence` is ever required: back ends start on first use.
#pragma once
#include <heddle/base/recording.hpp>

#include <utility>

namespace heddle {

class InitializationSettings {
 public:
  InitializationSettings& set_num_threads(int count);
  InitializationSettings& set_device_id(int id);
  /// Heddle has no warnings to turn off.
  InitializationSettings& set_disable_warnings(bool /*disable*/) { return *this; }
  bool has_num_threads() const { return num_threads_ > 0; }
  bool has_device_id() const { return device_id_ >= 0; }
  int get_num_threads() const { return num_threads_; }
  int get_device_id() const { return device_id_; }

 private:
  int num_threads_ = 0;
  int device_id_ = -1;
};

namespace detail {

/// What `initialize` was given, over what the environment says.
const InitializationSettings& settings();
void override_settings(const InitializationSettings& given);
/// The thread count from now on, unless the user sets one.
void set_default_threads(int count);
void start(const InitializationSettings& given);
/// Whether an environment variable is 1. It may also be 0, empty or unset.
bool is_switched_on(const char* variable);
/// The rank among this machine's processes that an MPI launcher gave this one, else 0.
int local_rank();
/// The same among all the processes of the job.
int world_rank();
/// Reads Heddle's flags and removes them from the command line.
InitializationSettings take_flags(int& argc, char** argv);

}  // namespace detail

/// What a back end whose work outlives its calls must do for the global `fence` and for `finalize`.
struct BackendHooks {
  void (*fence_all_queues)();
  void (*release_caches)();
};

/// Keeps the address of `hooks`, which must live until the program ends.
void register_backend(const BackendHooks& hooks);

/// The default GPU's number in its vendor's runtime, or -1 in a build with none. Starts that GPU.
template <class Space = DefaultExecutionSpace>
int device_id() {
  if constexpr (requires { Space().device_id(); })
    return Space().device_id();
  else
    return -1;
}

/// How many GPUs this process may use.
template <class Space = DefaultExecutionSpace>
int device_count() {
  if constexpr (requires { Space::device_count(); })
    return Space::device_count();
  else
    return 0;
}

namespace detail {

template <class Space>
void apply_settings() {
  if constexpr (requires { Space::apply_settings(); }) Space::apply_settings();
}

}  // namespace detail

/// Applies the settings and starts the default back end now, so that a missing device is reported here. The default GPU
/// becomes the calling thread's current one.
template <class Space = DefaultExecutionSpace, class Host = DefaultHostExecutionSpace>
void initialize(const InitializationSettings& settings = {}) {
  detail::start(settings);
  detail::apply_settings<Host>();
  detail::apply_settings<Space>();
}

template <class Space = DefaultExecutionSpace>
void initialize(int& argc, char** argv) {
  heddle::initialize<Space>(detail::take_flags(argc, argv));
}

/// Waits for all work and gives cached memory back. Views stay valid, and the runtime may be used again.
void finalize();
bool is_initialized();
bool is_finalized();

/// `finalize` runs the hooks, last first.
void push_finalize_hook(void (*hook)(void* context), void* context);
template <class Hook>
void push_finalize_hook(Hook hook) {
  const auto run_once = [](void* context) {
    Hook kept = std::move(*static_cast<Hook*>(context));
    delete static_cast<Hook*>(context);
    kept();
  };
  heddle::push_finalize_hook(run_once, new Hook(std::move(hook)));
}

template <class Host = DefaultHostExecutionSpace>
int num_threads() {
  return Host().concurrency();
}

template <class Stream, class Space = DefaultExecutionSpace, class Host = DefaultHostExecutionSpace>
void print_configuration(Stream& out, bool verbose = false) {
  out << "Heddle " << HEDDLE_VERSION_MAJOR << '.' << HEDDLE_VERSION_MINOR << '.' << HEDDLE_VERSION_PATCH << '\n';
  Space().print_configuration(out, verbose);
  if constexpr (!std::is_same_v<Space, Host>) Host().print_configuration(out, verbose);
}

/// Waits for the work of every queue of every back end.
void fence(std::string_view label = {});

namespace detail {

/// The form of a call that names no queue: it follows all earlier work, and has finished when it returns. In a graph,
/// the queue's order sees to both.
template <class Queue, class Call>
void run_alone(const Queue& queue, const Call& call) {
  if (recording == nullptr) fence();
  call();
  if (recording == nullptr) queue.fence();
}

}  // namespace detail

class ScopeGuard {
 public:
  template <class... Arguments>
  explicit ScopeGuard(Arguments&&... arguments) {
    heddle::initialize(arguments...);
  }
  ScopeGuard(const ScopeGuard&) = delete;
  ScopeGuard& operator=(const ScopeGuard&) = delete;
  ~ScopeGuard();
};

}  // namespace heddle
