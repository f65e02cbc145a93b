#include "timeline.hpp"

#include <algorithm>

namespace heddle::check {

std::string Launch::name() const {
  if (is_copy) return "a copy";
  return label.empty() ? "an unnamed kernel" : "kernel \"" + label + '"';
}

std::string Launch::name_of(Actor actor) const {
  auto number = static_cast<Index>(actor - first);
  if (has_teams) {
    const Index thread = number % Index{actors_per_team};
    return "team " + std::to_string(first_league_rank + number / Index{actors_per_team}) + ", thread " +
           std::to_string(thread / vector_length) +
           (vector_length > 1 ? ", lane " + std::to_string(thread % vector_length) : "");
  }
  if (is_copy || rank == 0) return name();
  std::array<Index, 9> indices{};
  for (int k = 0; k < rank; ++k) {
    const int d = first_is_fastest ? k : rank - 1 - k;
    indices[d] = begin[d] + number % extent[d];
    number /= extent[d];
  }
  std::string text;
  for (int d = 0; d < rank; ++d) text += (d == 0 ? "" : ", ") + std::to_string(indices[d]);
  return rank == 1 ? "iteration " + text : "iteration (" + text + ')';
}

Timeline& Timeline::get() {
  static auto* const timeline = new Timeline;
  return *timeline;
}

Launch& Timeline::begin_launch(int queue, int device, std::string label, bool is_copy) {
  const Actor first = next_actor();
  pending_.try_emplace(queue, first);
  foreign_end_ = pending_.size() > 1 ? first : 0;
  Launch& launch = launches_.emplace_back();
  launch.first = first;
  launch.end = first + 1;
  launch.queue = queue;
  launch.device = device;
  launch.label = std::move(label);
  launch.is_copy = is_copy;
  return launch;
}

void Timeline::fence(int queue) {
  pending_.erase(queue);
  if (!pending_.empty()) return;
  unfenced_ = next_actor();
  launches_.clear();
}

const Launch& Timeline::launch_of(Actor actor) const {
  return *std::prev(std::ranges::upper_bound(launches_, actor, {}, &Launch::first));
}

bool Timeline::precedes(Actor actor, int queue) const {
  const Launch& launch = launch_of(actor);
  const auto pending = pending_.find(launch.queue);
  return launch.queue == queue || pending == pending_.end() || actor < pending->second;
}

}  // namespace heddle::check
