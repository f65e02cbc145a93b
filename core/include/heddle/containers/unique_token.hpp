#pragma once
#include <heddle/view/view.hpp>

namespace heddle {

/// Whether tokens are unique among the copies of one object, or among all default-constructed ones of a space.
enum class UniqueTokenScope { Instance, Global };

/// Hands out small integers, none to two holders at once: an index into a buffer for each running thread.
template <class Space = DefaultExecutionSpace, UniqueTokenScope Scope = UniqueTokenScope::Instance>
class UniqueToken {
 public:
  using execution_space = Space;
  using size_type = int;

  explicit UniqueToken(const Space& queue = {})
      : held_(Scope == UniqueTokenScope::Global ? global_flags() : flags(queue.limits().concurrency)) {}
  explicit UniqueToken(Index size, const Space& /*queue*/ = {}) : held_(flags(size)) {}

  HEDDLE_FUNCTION int size() const { return held_.extent_int(0); }

  /// Waits until one is free.
  HEDDLE_FUNCTION int acquire() const {
    int token = static_cast<int>(detail::thread_hint() % size());
    for ([[maybe_unused]] Index tries = 1; atomic_exchange(&held_(token, 0), 1) != 0; ++tries) {
      token = token + 1 < size() ? token + 1 : 0;
      // A team's members take turns on one CPU thread, so one that waits for another would wait for ever.
      HEDDLE_ON_HOST(
          if (tries == Index{1} << 29) detail::fail(
              "all %d tokens stay held. Give the UniqueToken one for each team member that holds one across a barrier.",
              size());)
    }
    memory_fence();
    return token;
  }

  HEDDLE_FUNCTION void release(int token) const {
    memory_fence();
    atomic_store(&held_(token, 0), 0);
  }

 private:
  /// On a CPU each flag has a cache line.
  using Flags = View<int * [detail::runs_on_host<Space> ? memory_alignment / sizeof(int) : 1], LayoutRight, Space>;

  static Flags flags(Index size) {
    if (size < 1) detail::fail("a UniqueToken needs at least one token.");
    return Flags("heddle::UniqueToken", size);
  }
  static const Flags& global_flags() {
    static const Flags shared = flags(Space().concurrency());
    return shared;
  }

  Flags held_;
};

template <class Space, UniqueTokenScope Scope = UniqueTokenScope::Instance>
class AcquireUniqueToken {
 public:
  HEDDLE_FUNCTION explicit AcquireUniqueToken(const UniqueToken<Space, Scope>& tokens)
      : tokens_(tokens), value_(tokens.acquire()) {}
  AcquireUniqueToken(const AcquireUniqueToken&) = delete;
  AcquireUniqueToken& operator=(const AcquireUniqueToken&) = delete;
  HEDDLE_FUNCTION ~AcquireUniqueToken() { tokens_.release(value_); }

  HEDDLE_FUNCTION int value() const { return value_; }

 private:
  UniqueToken<Space, Scope> tokens_;
  int value_;
};

}  // namespace heddle
