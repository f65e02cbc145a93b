// Starting, fencing and stopping the runtime. Only `fence` is ever required: back ends start on first use.
#pragma once
#include <heddle/base/recording.hpp>

#include <utility>

namespace heddle {

// Gives a setting its `set_`, `has_` and `get_`. A setting that has not been given reads as zero, false or empty.
#define HEDDLE_SETTING(Type, name)                       \
 public:                                                 \
  InitializationSettings& set_##name(const Type& value); \
  bool has_##name() const { return has_##name##_; }      \
  Type get_##name() const;                               \
                                                         \
 private:                                                \
  Type name##_{};                                        \
  bool has_##name##_ = false

class InitializationSettings {
  HEDDLE_SETTING(int, num_threads);
  HEDDLE_SETTING(int, device_id);
  /// How a process with no device id picks a GPU: "mpi_rank", which is the default, or "random".
  HEDDLE_SETTING(std::string, map_device_id_by);
  HEDDLE_SETTING(bool, print_configuration);
  /// A Kokkos tool's libraries and arguments, and whether to print its help and exit.
  HEDDLE_SETTING(std::string, tools_libs);
  HEDDLE_SETTING(std::string, tools_args);
  HEDDLE_SETTING(bool, tools_help);
  /// Only for programs to read, as Heddle has no warnings and tunes nothing as it runs.
  HEDDLE_SETTING(bool, disable_warnings);
  HEDDLE_SETTING(bool, tune_internals);
};
#undef HEDDLE_SETTING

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
int rank_in_job();
/// Reads Heddle's flags and removes them from the command line.
InitializationSettings take_flags(int& argc, char** argv);

/// As much of a stream as `print_configuration` needs, with no header.
struct StandardOutput {
  StandardOutput& operator<<(const char* text);
  StandardOutput& operator<<(const std::string& text);
  StandardOutput& operator<<(char character);
  StandardOutput& operator<<(int number);
};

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

template <class Stream, class Space = DefaultExecutionSpace, class Host = DefaultHostExecutionSpace>
void print_configuration(Stream& out, bool verbose = false) {
  out << "Heddle " << HEDDLE_VERSION_MAJOR << '.' << HEDDLE_VERSION_MINOR << '.' << HEDDLE_VERSION_PATCH << '\n';
  Space().print_configuration(out, verbose);
  if constexpr (!std::is_same_v<Space, Host>) Host().print_configuration(out, verbose);
}

/// Applies the settings and starts the default back end now, so that a missing device is reported here. The default GPU
/// becomes the calling thread's current one.
template <class Space = DefaultExecutionSpace, class Host = DefaultHostExecutionSpace>
void initialize(const InitializationSettings& settings = {}) {
  detail::start(settings);
  detail::apply_settings<Host>();
  detail::apply_settings<Space>();
  if constexpr (std::is_same_v<Space, DefaultExecutionSpace>) {
    if (detail::StandardOutput out; detail::settings().get_print_configuration())
      heddle::print_configuration<detail::StandardOutput, Space>(out);
  }
}

template <class Space = DefaultExecutionSpace>
void initialize(int& argc, char** argv) {
  heddle::initialize<Space>(detail::take_flags(argc, argv));
}

/// Waits for all work and gives cached memory back. Views stay valid, and the runtime may be used again.
void finalize();
bool is_initialized();
bool is_finalized();

/// `finalize` runs the hooks, last first. One that throws ends the program.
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
    requires requires(Arguments... arguments) { heddle::initialize(arguments...); }
  [[nodiscard]] explicit ScopeGuard(Arguments&&... arguments) {
    heddle::initialize(arguments...);
  }
  ScopeGuard(const ScopeGuard&) = delete;
  ScopeGuard& operator=(const ScopeGuard&) = delete;
  ~ScopeGuard();
};

}  // namespace heddle
