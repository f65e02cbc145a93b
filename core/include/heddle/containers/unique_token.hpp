#pragma once
#include <heddle/containers/lock_step.hpp>
#include <heddle/launch/team_member.hpp>
#include <heddle/view/view.hpp>

namespace heddle {

/// Among which `UniqueToken` objects a token is unique.
enum class UniqueTokenScope {
  Instance,  ///< Among the copies of one object.
  Global     ///< Among all the objects of one space and device that were made with no size.
};

/// Hands out small integers, none to two holders at once, so that each running thread can index its own buffer.
///
/// It is a handle, as a view is. `AcquireUniqueToken` holds a token for the length of a scope.
///
/// ```cpp
/// const heddle::UniqueToken<> tokens;
/// const heddle::View<double**> buffers("buffers", tokens.size(), 16);
/// heddle::parallel_for(n, HEDDLE_LAMBDA(int i) {
///   const int token = tokens.acquire();
///   buffers(token, 0) = x(i);  // No other thread is using this row.
///   tokens.release(token);
/// });
/// ```
template <class Space = DefaultExecutionSpace, UniqueTokenScope Scope = UniqueTokenScope::Instance>
class UniqueToken {
 public:
  /// Where the kernels that take tokens run.
  using execution_space = Space;
  /// The type of a token.
  using size_type = int;

  /// Makes a token for each thread that can run at once, on the device of `queue`.
  explicit UniqueToken(const Space& queue = {})
      : held_(Scope == UniqueTokenScope::Global ? global_flags(queue) : flags(queue, queue.limits().concurrency)) {}
  /// Makes `size` tokens on the device of `queue`. Only copies of this object share them, whatever the scope.
  ///
  /// On an AMD GPU a wave's threads hold their tokens together, so give it at least 64. Throws `Error` unless `size` is
  /// in [1, 2^31 - 1).
  explicit UniqueToken(Index size, const Space& queue = {}) : held_(flags(queue, size)) {}

  /// The number of tokens.
  HEDDLE_FUNCTION int size() const { return held_.extent_int(0) - 1; }

  /// Takes a token in [0, size()), in a kernel. It waits until one is free.
  ///
  /// The new holder sees what the last one wrote before its `release`. A CPU thread throws `Error` if all the tokens
  /// stay held for 2^29 tries, as when too many members of a team hold one across a barrier.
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

  /// Gives back a token that `acquire` gave.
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

/// Holds one token of a `UniqueToken` for the calling thread, until the end of the scope. It cannot be copied.
template <class Space, UniqueTokenScope Scope = UniqueTokenScope::Instance>
class AcquireUniqueToken {
 public:
  /// Takes a token, and waits until one is free.
  HEDDLE_FUNCTION explicit AcquireUniqueToken(const UniqueToken<Space, Scope>& tokens)
      : tokens_(tokens), value_(tokens.acquire()) {}
  /// @cond
  AcquireUniqueToken(const AcquireUniqueToken&) = delete;
  AcquireUniqueToken& operator=(const AcquireUniqueToken&) = delete;
  /// @endcond
  /// Gives the token back.
  HEDDLE_FUNCTION ~AcquireUniqueToken() { tokens_.release(value_); }

  /// The token.
  HEDDLE_FUNCTION int value() const { return value_; }

 private:
  UniqueToken<Space, Scope> tokens_;
  int value_;
};

/// Holds one token for a whole team of the `TeamPolicy` type `Policy`, until the end of the scope. Every thread of the
/// team must make it, and destroy it. It cannot be copied.
template <class Policy>
class AcquireTeamUniqueToken {
 public:
  /// Where the team runs.
  using exec_space = typename Policy::execution_space;
  /// The `UniqueToken` that it takes a token from.
  using token_type = UniqueToken<exec_space>;
  /// The type of a token.
  using size_type = typename token_type::size_type;
  /// The handle that the team's kernel is given.
  using team_member_type = typename Policy::member_type;

  /// Takes one token, and tells every thread of the team which it is. It waits until one is free.
  HEDDLE_FUNCTION AcquireTeamUniqueToken(const token_type& tokens, const team_member_type& team)
      : tokens_(tokens), team_(team) {
    if (is_leader()) value_ = tokens.acquire();
    team.template broadcast<Across::team>(value_, 0);
  }
  /// @cond
  AcquireTeamUniqueToken(const AcquireTeamUniqueToken&) = delete;
  AcquireTeamUniqueToken& operator=(const AcquireTeamUniqueToken&) = delete;
  /// @endcond
  /// Waits at a team barrier, and then gives the token back.
  HEDDLE_FUNCTION ~AcquireTeamUniqueToken() {
    team_.team_barrier();
    if (is_leader()) tokens_.release(value_);
  }

  /// The team's token.
  HEDDLE_FUNCTION int value() const { return value_; }
  /// The scratch memory that it needs, which is none.
  static constexpr std::size_t shmem_size() { return 0; }

 private:
  HEDDLE_FUNCTION bool is_leader() const { return team_.template rank<Across::team>() == 0; }

  token_type tokens_;
  team_member_type team_;
  int value_ = 0;
};

}  // namespace heddle
