// Starting, fencing and stopping the runtime. Only `fence` is ever required: back ends start on first use.
#pragma once
#include <heddle/base/recording.hpp>

#include <utility>

namespace heddle {

// Gives a setting its `set_`, `has_` and `get_`. A setting that has not been given reads as zero, false or empty.
#define HEDDLE_SETTING(Type, name)                                          \
 public:                                                                    \
  /** Gives the setting a value, and returns `*this`. */                    \
  InitializationSettings& set_##name(const Type& value);                    \
  /** Whether the setting has been given. */                                \
  bool has_##name() const { return has_##name##_; }                         \
  /** The setting's value. It is zero, false or empty if none was given. */ \
  Type get_##name() const;                                                  \
                                                                            \
 private:                                                                   \
  Type name##_{};                                                           \
  bool has_##name##_ = false

/// Settings for `initialize`. Those that are given override the environment's.
///
/// Each has a `set_`, a `has_` and a `get_` member. A setter throws Error for a value that is out of range.
///
/// | setting | meaning |
/// |---|---|
/// | `num_threads` | The number of OpenMP threads, at least 1 |
/// | `device_id` | The default GPU, counting from 0 among those that the process may use |
/// | `map_device_id_by` | How to pick a GPU if there is no `device_id`: `"mpi_rank"`, the default, or `"random"` |
/// | `print_configuration` | Whether `initialize` prints the configuration to standard output |
/// | `tools_libs`, `tools_args` | A Kokkos tool's libraries and arguments |
/// | `tools_help` | Whether to print that tool's help and exit |
/// | `disable_warnings`, `tune_internals` | Accepted for compatibility with Kokkos. They have no effect |
///
/// ```cpp
/// heddle::initialize(heddle::InitializationSettings().set_num_threads(4));
/// ```
class InitializationSettings {
  HEDDLE_SETTING(int, num_threads);
  HEDDLE_SETTING(int, device_id);
  HEDDLE_SETTING(std::string, map_device_id_by);
  HEDDLE_SETTING(bool, print_configuration);
  HEDDLE_SETTING(std::string, tools_libs);
  HEDDLE_SETTING(std::string, tools_args);
  HEDDLE_SETTING(bool, tools_help);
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

/// What an asynchronous back end does for the global `fence` and for `finalize`. Pass it to `register_backend`.
struct BackendHooks {
  void (*fence_all_queues)();  ///< Waits for all the back end's queues.
  void (*release_caches)();    ///< Frees the memory that it keeps for reuse.
};

/// Makes the global `fence` and `finalize` call a back end's hooks.
///
/// It keeps the address of `hooks`, which must live until the program ends. Registering the same object again does
/// nothing. It throws Error if 16 others are registered already.
void register_backend(const BackendHooks& hooks);

/// The default GPU's number in its vendor's runtime, or -1 in a build with no GPU. It starts that GPU.
template <class Space = DefaultExecutionSpace>
int device_id() {
  if constexpr (requires { Space().device_id(); })
    return Space().device_id();
  else
    return -1;
}

/// How many GPUs this process may use. It is 0 in a build with no GPU.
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

/// Writes Heddle's version and a description of the default and host back ends to the stream `out`.
///
/// `verbose` has no effect with the built-in back ends.
template <class Stream, class Space = DefaultExecutionSpace, class Host = DefaultHostExecutionSpace>
void print_configuration(Stream& out, bool verbose = false) {
  out << "Heddle " << HEDDLE_VERSION_MAJOR << '.' << HEDDLE_VERSION_MINOR << '.' << HEDDLE_VERSION_PATCH << '\n';
  Space().print_configuration(out, verbose);
  if constexpr (!std::is_same_v<Space, Host>) Host().print_configuration(out, verbose);
}

/// Applies `settings` and starts the default back end.
///
/// The call is optional, as back ends start on first use. Calling it means that a missing device is reported here, as
/// an Error. The default GPU becomes the calling thread's current one.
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

/// Reads settings from the command line, and starts the default back end.
///
/// It removes `--heddle-num-threads=N`, `--heddle-device-id=N` and all flags that begin with `--kokkos-` from `argv`,
/// and lowers `argc`. Flags override the environment. A bad value throws Error. `--kokkos-help` lists the flags and
/// exits.
template <class Space = DefaultExecutionSpace>
void initialize(int& argc, char** argv) {
  heddle::initialize<Space>(detail::take_flags(argc, argv));
}

/// Runs the finalize hooks, waits for all work and frees cached memory.
///
/// The call is optional. Views stay valid, and the runtime may be used again.
void finalize();
/// Whether `initialize` has been called, with no `finalize` since. A start on first use does not count.
bool is_initialized();
/// Whether `finalize` has been called, with no `initialize` since.
bool is_finalized();

/// Makes `finalize` call `hook(context)`.
///
/// Hooks run once each, in the reverse of the order in which they were pushed. One that throws ends the program.
void push_finalize_hook(void (*hook)(void* context), void* context);
/// Makes `finalize` call `hook()`.
///
/// Hooks run once each, in the reverse of the order in which they were pushed. One that throws ends the program.
template <class Hook>
void push_finalize_hook(Hook hook) {
  const auto run_once = [](void* context) {
    Hook kept = std::move(*static_cast<Hook*>(context));
    delete static_cast<Hook*>(context);
    kept();
  };
  heddle::push_finalize_hook(run_once, new Hook(std::move(hook)));
}

/// The number of threads of the default host back end.
template <class Host = DefaultHostExecutionSpace>
int num_threads() {
  return Host().concurrency();
}

/// Waits for the work of every queue of every back end.
///
/// It throws Error if a GPU kernel has failed, or if the calling thread is recording a graph. `label` names the fence
/// for tools.
void fence(std::string_view label = {});

namespace detail {

/// The form of a call that names no queue: it follows all earlier work, and has finished when it returns. In a graph,
/// the queue's order sees to both.
template <class Queue, class Call>
void run_fenced(const Queue& queue, const Call& call) {
  if (recording == nullptr) fence();
  call();
  if (recording == nullptr) queue.fence();
}

}  // namespace detail

/// Calls `initialize` when it is made, and `finalize` when it is destroyed.
/// ```cpp
/// int main(int argc, char** argv) {
///   const heddle::ScopeGuard runtime(argc, argv);
///   // ...
/// }
/// ```
class ScopeGuard {
 public:
  /// Calls `initialize` with no arguments, with `argc` and `argv`, or with an InitializationSettings.
  template <class... Arguments>
    requires requires(Arguments... arguments) { heddle::initialize(arguments...); }
  [[nodiscard]] explicit ScopeGuard(Arguments&&... arguments) {
    heddle::initialize(arguments...);
  }
  /// @cond
  ScopeGuard(const ScopeGuard&) = delete;
  ScopeGuard& operator=(const ScopeGuard&) = delete;
  /// @endcond
  /// Calls `finalize`. A device's failure that has not yet been thrown is printed, and ends the program, unless another
  /// exception is in flight.
  ~ScopeGuard();
};

}  // namespace heddle
