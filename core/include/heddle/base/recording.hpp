// How a call is kept for a graph instead of being made.
#pragma once
#include <heddle/base/error.hpp>

#include <concepts>

namespace heddle::detail {

/// A borrowed function of no arguments, with its type erased.
class Callback {
 public:
  template <class Function>
    requires(!std::is_same_v<Function, Callback>)
  explicit Callback(const Function& function)
      : function_(&function), call_([](const void* erased) { (*static_cast<const Function*>(erased))(); }) {}

  void operator()() const { call_(function_); }

 private:
  const void* function_;
  void (*call_)(const void*);
};

/// A call on the heap, with copies of its arguments, and so with a share in their views.
struct Step {
  const void* call;
  void (*run)(const void* call, std::string_view label);
  void (*destroy)(const void* call);

  template <class Call>
  static Step owning(const Call* call) {
    return {call, [](const void* erased, std::string_view label) { (*static_cast<const Call*>(erased))(label); },
            [](const void* erased) { delete static_cast<const Call*>(erased); }};
  }
};

struct Recording {
  struct Steps;

  std::string_view backend;
  const void* queue;
  Steps* steps;

  template <class Queue>
  bool is_of(const Queue& other) const {
    if (backend != Queue::name()) return false;
    if constexpr (std::equality_comparable<Queue>)
      return other == *static_cast<const Queue*>(queue);
    else
      return true;
  }

  /// Owns the step, even if it refuses it for being on another queue.
  void add(std::string_view label, Step step, bool is_on_queue) const;
};

/// What this thread is recording, if anything.
extern thread_local constinit const Recording* recording;

[[noreturn]] void fail_to_record(const char* what, const char* advice);

/// For what cannot be part of a graph.
inline void refuse_recording(const char* what, const char* advice = "Do it before or after the graph.") {
  if (recording != nullptr) [[unlikely]]
    fail_to_record(what, advice);
}

[[noreturn]] void fail_to_record_a_wait();
inline void refuse_recording_a_wait() {
  if (recording != nullptr) [[unlikely]]
    fail_to_record_a_wait();
}

}  // namespace heddle::detail

/// Opens a function that returns nothing. While this thread records, it keeps the call that follows and returns.
/// The call sees its own copy of `label` as `kept_label`, and copies whatever else it names.
#define HEDDLE_RECORDABLE_AS(label, queue, ...)                                                                     \
  if (::heddle::detail::recording != nullptr) [[unlikely]]                                                          \
  return ::heddle::detail::recording->add(                                                                          \
      label,                                                                                                        \
      ::heddle::detail::Step::owning(new auto([=]([[maybe_unused]] std::string_view kept_label) { __VA_ARGS__; })), \
      ::heddle::detail::recording->is_of(queue))

#define HEDDLE_RECORDABLE(queue, ...) HEDDLE_RECORDABLE_AS("", queue, __VA_ARGS__)
