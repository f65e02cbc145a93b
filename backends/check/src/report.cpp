#include "report.hpp"

#include <heddle/space/allocation.hpp>

#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <utility>

#include "timeline.hpp"

namespace heddle::check {
namespace {

constexpr unsigned remembered = 32;
thread_local constinit Element elements[remembered] = {};
thread_local constinit unsigned element_count = 0;

const Element* element_at(const char* address) {
  for (unsigned age = 1; age <= remembered; ++age) {
    const Element& element = elements[(element_count - age) % remembered];
    if (static_cast<std::size_t>(address - element.address) < element.bytes) return &element;
  }
  return nullptr;
}

bool is_scratch(const Block& block) {
  return !block.is_view && host_thread.running != nullptr && host_thread.running->is_in_team;
}

std::string name_of(const Block& block) {
  if (is_scratch(block)) return "scratch";
  return block.label.empty() ? "an unlabelled view" : '"' + block.label + '"';
}

std::string indices_of(const Element& element) {
  std::string text = "(";
  for (int r = 0; r < element.rank; ++r) text += (r == 0 ? "" : ", ") + std::to_string(element.indices[r]);
  return text + ')';
}

/// Only for the element that has just been handed out, whose view is still alive.
std::string name_of(const Element& element, const void* view_data) {
  if (const Block* const block = Arena::holds(view_data) ? Arena::get().find(view_data) : nullptr)
    return name_of(*block) + indices_of(element);
  const std::string label = static_cast<const detail::Allocation*>(element.owner)->label();
  return (label.empty() ? "an unlabelled view" : '"' + label + '"') + indices_of(element);
}

std::string place_of(const Access& access, const Block& block) {
  if (const Element* element = element_at(access.address)) return name_of(block) + indices_of(*element);
  return "byte " + std::to_string(access.address - block.data) + " of " + name_of(block);
}

const char* verb_for(const Access& access) {
  constexpr const char* verbs[] = {" reads ", " writes ", " atomically reads ", " atomically updates ", " touches "};
  return verbs[access.kind];
}

const char* past_verb_for(Access::Kind kind) {
  constexpr const char* verbs[] = {" read it", " wrote it", " atomically read it", " atomically updated it"};
  return verbs[kind];
}

std::string who() {
  const Thread* const thread = host_thread.running;
  return thread == nullptr ? "the host" : Timeline::get().current().name_of(thread->actor);
}

std::string in_kernel() {
  if (host_thread.running != nullptr) return " in " + Timeline::get().current().name();
  return detail::current_kernel.empty() ? "" : " in kernel \"" + std::string(detail::current_kernel) + '"';
}

std::string in_full(const Launch& launch, Actor actor) {
  return (launch.is_copy ? launch.name() : launch.name_of(actor) + " of " + launch.name()) + " on queue " +
         std::to_string(launch.queue);
}

}  // namespace

Element& next_element() { return elements[element_count++ % remembered]; }

void report(const std::string& what, std::initializer_list<std::string> lines) {
  if (host_thread.is_dry_run) _exit(EXIT_FAILURE);
  // A program's handler of the first report's abort may call Heddle, as if from the kernel that it stopped.
  static thread_local bool has_reported = false;
  if (std::exchange(has_reported, true)) {
    std::signal(SIGABRT, SIG_DFL);
    std::abort();
  }
  std::string text = "heddle check: " + what;
  for (const std::string& line : lines) text += "\n  " + line;
  detail::abort_process(text.c_str());
}

void report_race(const Access& access, const Block& block, Actor actor, const Visit& earlier,
                 Access::Kind earlier_kind) {
  const Launch& launch = Timeline::get().current();
  const std::string now = verb_for(access) + place_of(access, block) + ",";
  const std::string then = past_verb_for(earlier_kind);
  if (earlier.actor < launch.first)
    report("data race between queues in " + launch.name(),
           {in_full(launch, actor) + now,
            "and " + in_full(Timeline::get().launch_of(earlier.actor), earlier.actor) + then + '.',
            "Queues run independently. Fence the first before starting the second, or put both on one queue."});

  const std::string first = launch.name_of(actor) + now;
  const std::string second = "and " + launch.name_of(earlier.actor) + then;
  const Actor mine = actor - launch.first;
  const Actor theirs = earlier.actor - launch.first;
  if (launch.has_teams && mine / actors_per_team == theirs / actors_per_team) {
    const bool same_thread = mine / launch.vector_length == theirs / launch.vector_length;
    report(
        "data race within a team in " + launch.name(),
        {first, second + ", with no barrier between.",
         same_thread ? "Code outside a vector loop runs on every lane. Put the update in single(PerThread(team), ...)."
                     : "If one thread is to use the other's value, call team.team_barrier() between them. If the team "
                       "is to do this once, put it in single(PerTeam(team), ...). If all add to it, use atomic_add."});
  }
  report("data race in " + launch.name(), {first, second + '.',
                                           std::string(launch.has_teams ? "Teams" : "Iterations") +
                                               " run at the same time. Write to a different view than you read, give "
                                               "each its own element, or use atomic_add or parallel_reduce."});
}

void report_unfenced(const Access& access, const Block& block, Actor earlier, Access::Kind earlier_kind) {
  report("missing fence", {"the host" + (verb_for(access) + place_of(access, block)) + ",",
                           "and " + in_full(Timeline::get().launch_of(earlier), earlier) + past_verb_for(earlier_kind) +
                               " and may still be running.",
                           "A launch returns before its work is done. Call fence() first."});
}

void report_uninitialised(const Access& access, const Block& block) {
  report("read of uninitialised memory" + in_kernel(),
         {who() + verb_for(access) + place_of(access, block) + ", which nothing has written.",
          is_scratch(block) ? "Scratch starts uninitialised in every team. Write it first, and if another thread does, "
                              "call team.team_barrier() after that."
                            : "Write it first, or allocate the view without WithoutInitializing."});
}

void report_host_on_device(const Access& access, const Block& block) {
  report("host access to device memory" + in_kernel(),
         {"the host" + (verb_for(access) + place_of(access, block)) + ", which is in device memory.",
          "Make a mirror with create_mirror_view, and deep_copy between the two."});
}

void report_other_device(const Access& access, const Block& block) {
  report(
      "kernel access to another device's memory" + in_kernel(),
      {who() + verb_for(access) + place_of(access, block) + ", which is on GPU " + std::to_string(block.device) + ',',
       "and the kernel runs on GPU " + std::to_string(Timeline::get().current().device) + '.',
       "Launch on a queue of that GPU, or deep_copy the view to this one."});
}

void report_kernel_on_host(const Access& access) {
  if (access.address == nullptr)
    report("access through a null pointer" + in_kernel(),
           {who() + " uses a view that has not been allocated, or a null pointer."});
  const bool is_element = access.kind == Access::touch;
  report("kernel access to host memory" + in_kernel(),
         {who() + verb_for(access) + (is_element ? name_of(*element_at(access.address), nullptr) : "a variable") +
              ", which is in host memory.",
          is_element ? "Use a view in the device's memory, and deep_copy this one to it."
                     : "Capture by value and keep data in views. In a member function, HEDDLE_CLASS_LAMBDA captures "
                       "the object and not `this`."});
}

void report_stray(const Access& access, const Block* block) {
  report("access out of bounds" + in_kernel(),
         {who() + verb_for(access) +
              (block != nullptr ? "byte " + std::to_string(access.address - block->data) + " of " + name_of(*block) +
                                      ", which has " + std::to_string(block->bytes) + " bytes."
                                : "device memory that is not allocated."),
          "Check the pointer's arithmetic, and that its view is still alive."});
}

void report_index(const void* view_data, int dimension, Index extent) {
  const Element& element = elements[(element_count - 1) % remembered];
  report("index out of bounds" + in_kernel(),
         {who() + " asks for " + name_of(element, view_data) + ",",
          "and the extent of dimension " + std::to_string(dimension) + " is " + std::to_string(extent) + '.',
          "Check the range's bounds against the view's extents."});
}

void report_divergence(const Thread& waiting, const Thread& other, bool other_waits) {
  const Launch& launch = Timeline::get().current();
  const auto barrier_of = [](const Thread& thread) {
    return thread.barrier_file == nullptr
               ? "a collective"
               : "the barrier at " + (thread.barrier_file + (':' + std::to_string(thread.barrier_line)));
  };
  const bool other_is_elsewhere = other_waits && other.is_in_body && other.team.league_rank == waiting.team.league_rank;
  report("divergent barrier in " + launch.name(),
         {launch.name_of(waiting.actor) + " waits at " + barrier_of(waiting) + ',',
          "and " + launch.name_of(waiting.actor - waiting.team.thread + other.team.thread) +
              (other_is_elsewhere ? " waits at " + barrier_of(other) : " has finished without it") + '.',
          "Every thread of a team must reach each barrier and collective. Move it out of the branch, single or nested "
          "loop."});
}

void report_missing_single(const void* target, const Thread& first, const Thread& second) {
  const Launch& launch = Timeline::get().current();
  const Access access{static_cast<const char*>(target), 1, Access::atomic_write};
  const Block* const block = target == nullptr ? nullptr : Arena::get().find(target);
  const bool same_thread = first.team.thread / launch.vector_length == second.team.thread / launch.vector_length;
  report("team-wide update without single in " + launch.name(),
         {launch.name_of(first.actor) + " and " + launch.name_of(second.actor) + " add the same value to " +
              (block != nullptr ? place_of(access, *block) : "the reduction") + '.',
          "Everyone gets a nested reduction's result, so it is counted many times over.",
          same_thread ? "Put the update in single(PerThread(team), ...)."
                      : "Put the update in single(PerTeam(team), ...)."});
}

void report_exception(const char* what) { report("error" + in_kernel(), {who() + " failed with:", what}); }

void report_disagreement(double start, double from_body, double from_join) {
  const Busy busy;
  std::ostringstream evidence;
  evidence.precision(10);
  if (std::isnan(start))
    evidence << "the body leaves a member of the accumulator alone where the reducer's join changes it.";
  else
    evidence << "continuing from " << start << " the body gives " << from_body << ", and joining " << start
             << " to a fresh start gives " << from_join << '.';
  report("a reduction's body disagrees with its reducer" + in_kernel(),
         {evidence.str(),
          "The result would depend on how the range is split. A plain result is a sum: for a maximum, pass "
          "Max<T>(result), and so on."});
}

}  // namespace heddle::check
