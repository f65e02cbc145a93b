#pragma once
#include <heddle/containers/lock_step.hpp>
#include <heddle/launch/team_member.hpp>
#include <heddle/view/view.hpp>

namespace heddle {

/// Whether tokens are unique among the copies of one object, or among all default-constructed ones of a space and a
/// device.
enum class UniqueTokenScope { Instance, Global };

/// Hands out small integers, none to two holders at once: an index into a buffer for each running thread.
template <class Space = DefaultExecutionSpace, UniqueTokenScope Scope = UniqueTokenScope::Instance>
class UniqueToken {
 public:
  using execution_space = Space;
  using size_type = int;

  explicit UniqueToken(const Space& queue = {})
      : held_(Scope == UniqueTokenScope::Global ? global_flags(queue) : flags(queue, queue.limits().concurrency)) {}
  explicit UniqueToken(Index size, const Space& queue = {}) : held_(flags(queue, size)) {}

  HEDDLE_FUNCTION int size() const { return held_.extent_int(0) - 1; }

  /// Waits until one is free.
  HEDDLE_FUNCTION int acquire() const {
    int token = try_each();
    if constexpr (detail::runs_in_lock_step()) {
      if (detail::any_in_step(token == none)) token = acquire_as_wave(token);
    } else {
      for ([[maybe_unused]] Index tries = 0; token == none; tries += size()) {
        // A team's members take turns on one CPU thread, so one that waits for another would wait for ever.
        HEDDLE_ON_HOST(if (tries >= Index{1} << 29) detail::fail(
                           "all %d tokens stay held. Give the UniqueToken one for each team member that holds one "
                           "across a barrier.",
                           size());)
        token = try_each();
      }
    }
    atomics::native::load_acquire(&held_(token, 0));
    return token;
  }

  HEDDLE_FUNCTION void release(int token) const {
    HEDDLE_EXPECT(0 <= token && token < size(), "a token was released that does not exist.",
                  detail::fail("token %d was released, and the UniqueToken has only %d.", token, size()));
    atomics::native::store_release(&held_(token, 0), 0);
  }

 private:
  /// On a CPU each flag has a cache line.
  using Flags = View<unsigned * [detail::runs_on_host<Space> ? memory_alignment / sizeof(int) : 1], LayoutRight, Space>;

  static constexpr int none = -1;

  HEDDLE_FUNCTION int try_each() const {
    int token = static_cast<int>(static_cast<unsigned>(detail::thread_hint()) % static_cast<unsigned>(size()));
    for (int left = size(); left > 0; --left, token = token + 1 < size() ? token + 1 : 0)
      if (heddle::atomic_exchange(&held_(token, 0), 1) == 0) return token;
    return none;
  }

  /// No lane can release a token until its whole wave has one each, so two waves that each kept a few would wait for
  /// ever. A wave that is short gives its tokens back, and waves then take turns to gather theirs.
  HEDDLE_FUNCTION int acquire_as_wave(int token) const {
    if (token != none) release(token);
    token = none;
    unsigned* const gate = &held_(size(), 0);  // Zero, or one more than the gathering wave holds.
    bool has_gate = false;
    while (!detail::any_in_step(has_gate)) has_gate = atomic_compare_exchange(gate, 0, 1) == 0;
    while (detail::any_in_step(token == none)) {
      if (token != none) continue;
      if (static_cast<int>(atomic_load(gate)) > size())
        abort("a wave's threads need a token each at once. Give the UniqueToken at least 64.");
      token = try_each();
      if (token != none) atomic_inc(gate);
    }
    if (has_gate) atomic_store(gate, 0);
    return token;
  }

  /// One for each token, and then the gate.
  static Flags flags(const Space& queue, Index size) {
    if (size < 1 || size >= INT32_MAX)
      detail::fail("a UniqueToken needs at least one token, and fewer than 2^31 - 1, not %ld.",
                   static_cast<long>(size));
    return Flags(detail::alloc_on(detail::device_of_queue(queue), "heddle::UniqueToken"), size + 1);
  }

  /// Each device has its own, in a list that only grows and is never destroyed.
  static const Flags& global_flags(const Space& queue) {
    struct Entry {
      int device;
      Flags flags;
      Entry* next = nullptr;
    };
    static Entry* first = nullptr;
    const int device = detail::device_of_queue(queue);
    for (Entry** link = &first;;) {
      Entry* entry = __atomic_load_n(link, __ATOMIC_ACQUIRE);
      if (entry == nullptr) {
        auto* const made = new Entry{device, flags(queue, Space().concurrency())};
        if (__atomic_compare_exchange_n(link, &entry, made, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
          return made->flags;
        delete made;
      }
      if (entry->device == device) return entry->flags;
      link = &entry->next;
    }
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

/// Holds one token for a whole team of `Policy`. Every thread of the team makes it, and destroys it.
template <class Policy>
class AcquireTeamUniqueToken {
 public:
  using exec_space = typename Policy::execution_space;
  using token_type = UniqueToken<exec_space>;
  using size_type = typename token_type::size_type;
  using team_member_type = typename Policy::member_type;

  HEDDLE_FUNCTION AcquireTeamUniqueToken(const token_type& tokens, const team_member_type& team)
      : tokens_(tokens), team_(team) {
    if (is_leader()) value_ = tokens.acquire();
    team.template broadcast<Across::team>(value_, 0);
  }
  AcquireTeamUniqueToken(const AcquireTeamUniqueToken&) = delete;
  AcquireTeamUniqueToken& operator=(const AcquireTeamUniqueToken&) = delete;
  HEDDLE_FUNCTION ~AcquireTeamUniqueToken() {
    team_.team_barrier();
    if (is_leader()) tokens_.release(value_);
  }

  HEDDLE_FUNCTION int value() const { return value_; }
  /// It takes no scratch.
  static constexpr std::size_t shmem_size() { return 0; }

 private:
  HEDDLE_FUNCTION bool is_leader() const { return team_.template rank<Across::team>() == 0; }

  token_type tokens_;
  team_member_type team_;
  int value_ = 0;
};

}  // namespace heddle
