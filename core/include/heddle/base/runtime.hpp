// Starting, fencing and stopping the runtime. Only `fence` is ever required: back ends start on first use.
#pragma once
#include <heddle/base/error.hpp>

namespace heddle {

class InitializationSettings {
 public:
  InitializationSettings& set_num_threads(int count);
  InitializationSettings& set_device_id(int id);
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
void start(const InitializationSettings& given);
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

/// Applies the settings and starts the default back end now, so that a missing device is reported here.
template <class Space = DefaultExecutionSpace>
void initialize(const InitializationSettings& settings = {}) {
  detail::start(settings);
  Space().fence();
}

template <class Space = DefaultExecutionSpace>
void initialize(int& argc, char** argv) {
  initialize<Space>(detail::take_flags(argc, argv));
}

/// Waits for all work and gives cached memory back. Views stay valid, and the runtime may be used again.
void finalize();
bool is_initialized();
bool is_finalized();

/// Waits for the work of every queue of every back end.
void fence(std::string_view label = {});

class ScopeGuard {
 public:
  template <class... Arguments>
  explicit ScopeGuard(Arguments&&... arguments) {
    initialize(arguments...);
  }
  ScopeGuard(const ScopeGuard&) = delete;
  ScopeGuard& operator=(const ScopeGuard&) = delete;
  ~ScopeGuard();
};

}  // namespace heddle
