// The launches that the host has yet to wait for, and which of them come before which.
#pragma once
#include <heddle/check/observer.hpp>

#include <array>
#include <map>
#include <string>
#include <unordered_set>
#include <vector>

#include "thread.hpp"

namespace heddle::check {

/// A kernel or a copy. Its actors are numbered from `first`.
struct Launch {
  Actor first = 0;
  Actor end = 0;
  int queue = 0;
  int device = 0;
  std::string label;
  bool is_copy = false;

  // A loop's box, in the order of the body's indices.
  int rank = 0;
  bool first_is_fastest = true;
  std::array<Index, 9> begin{};
  std::array<Index, 9> extent{};

  bool has_teams = false;
  Index first_league_rank = 0;
  int vector_length = 1;

  /// Those who have called memory_fence, and so may have published their writes through an atomic.
  std::unordered_set<Actor> publishers;
  /// A team publishes as one.
  Actor party_of(Actor actor) const { return has_teams ? (actor - first) / actors_per_team : actor; }

  std::string name() const;
  std::string name_of(Actor actor) const;
};

/// Queues are ordered only through the host, so a queue's clock is just the last actor that the host has waited for.
class Timeline {
 public:
  static Timeline& get();

  Launch& begin_launch(int queue, int device, std::string label, bool is_copy);
  Launch& current() { return launches_.back(); }
  void fence(int queue);
  bool is_pending(int queue) const { return pending_.contains(queue); }

  /// Whether the current launch comes after an actor of an earlier one.
  bool precedes_current(Actor actor) const {
    return actor < unfenced_ || actor >= foreign_end_ || precedes(actor, launches_.back().queue);
  }
  bool precedes_host(Actor actor) const { return actor < unfenced_ || precedes(actor, no_queue); }
  /// For an actor that the host has not waited for.
  const Launch& launch_of(Actor actor) const;

 private:
  static constexpr int no_queue = INT32_MIN;

  bool precedes(Actor actor, int queue) const;
  Actor next_actor() const { return launches_.empty() ? unfenced_ : launches_.back().end; }

  std::vector<Launch> launches_;
  std::map<int, Actor> pending_;   // For each queue with work that has not been waited for, where that work starts.
  Actor unfenced_ = the_host + 1;  // Every actor below this has been waited for.
  Actor foreign_end_ = 0;          // No other queue than the current launch's has pending work from here on.
};

}  // namespace heddle::check
