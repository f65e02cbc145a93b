// Passes events to callbacks of Kokkos's C interface, which a library or the program itself has set.
#pragma once
#include <heddle/base/kokkos_tool.h>

#include "tool.hpp"

namespace heddle::tools {

class KokkosTool final : public Tool {
 public:
  using Callbacks = Kokkos_Profiling_EventSet;

  /// The program's only one. The first call starts the tools that the environment asks for.
  static KokkosTool& get();

  const Callbacks& callbacks() const { return callbacks_; }
  void set_callbacks(const Callbacks& callbacks);
  bool has_callbacks() const;

  /// Takes the callbacks of the first library in a list with semicolons. Only the first such list counts.
  void load(const std::string& libraries);
  /// Tells the tool that it starts, and agrees on settings with it, unless that has been done.
  void greet();
  /// Returns whether the tool has any help.
  bool print_help(std::string program) const;
  /// Gives the tool the words of a command line.
  void parse_arguments(const std::string& line) const;
  /// A tool that times work on the host needs a fence on either side of it.
  bool needs_fences(unsigned topic) const { return settings_.requires_global_fencing && (topics_ & topic) != 0; }

  /// A tool sets only the callbacks that it wants.
  template <class Function, class... Arguments>
  void call(Function* Callbacks::* event, Arguments... arguments) const {
    if (Function* const callback = callbacks_.*event) callback(arguments...);
  }

  Ticket begin(const Work& work) override;
  void end(const Work& work, const Ticket& ticket) override;
  void push_region(const std::string& name) override { call(&Callbacks::push_region, name.c_str()); }
  void pop_region(const std::string& /*name*/) override { call(&Callbacks::pop_region); }
  void allocated(const Block& block) override;
  void freed(const Block& block) override;
  unsigned topics() const override { return topics_; }
  /// Drops the callbacks, which may refer to what is about to be destroyed.
  void finish() override;

 private:
  Callbacks callbacks_{};
  Kokkos_Tools_ToolSettings settings_{.requires_global_fencing = true, .padding = {}};
  unsigned topics_ = 0;
  bool has_loaded_ = false;
  bool has_greeted_ = false;
};

/// Fences if the Kokkos tool needs that around work of this topic.
void fence_for(unsigned topic);

}  // namespace heddle::tools
