// The wording of the reports. Each prints and aborts, so that a debugger stops at the access itself.
#pragma once
#include <initializer_list>
#include <string>

#include "arena.hpp"

namespace heddle::check {

/// An element that a view has handed out. Reports find names and indices among the latest.
struct Element {
  const char* address;
  std::size_t bytes;
  const void* owner;
  int rank;
  Index indices[8];
};
Element& next_element();

[[noreturn]] void report(const std::string& what, std::initializer_list<std::string> lines);

[[noreturn]] void report_race(const Access& access, const Block& block, Actor actor, const Visit& earlier,
                              Access::Kind earlier_kind);
[[noreturn]] void report_unfenced(const Access& access, const Block& block, Actor earlier, Access::Kind earlier_kind);
[[noreturn]] void report_uninitialised(const Access& access, const Block& block);
[[noreturn]] void report_host_on_device(const Access& access, const Block& block);
[[noreturn]] void report_other_device(const Access& access, const Block& block);
[[noreturn]] void report_kernel_on_host(const Access& access);
/// `block` is the one that the access runs past the end of, if any.
[[noreturn]] void report_stray(const Access& access, const Block* block);
[[noreturn]] void report_index(const void* view_data, int dimension, Index extent);
[[noreturn]] void report_divergence(const Thread& waiting, const Thread& other, bool other_waits);
/// `target` is null where the threads add to a reduction over the league.
[[noreturn]] void report_missing_single(const void* target, const Thread& first, const Thread& second);
[[noreturn]] void report_exception(const char* what);

}  // namespace heddle::check
