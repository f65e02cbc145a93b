// Shows labels and regions to Nsight, through NVTX.
#pragma once
#include <nvtx3/nvToolsExt.h>

#include <cstdlib>

namespace heddle::tools {

class Nvtx final : public Tool {
 public:
  Ticket begin(const Work& work) override {
    push_region(work.name());
    return {};
  }
  void end(const Work& work, const Ticket& /*ticket*/) override { pop_region(work.label); }
  void push_region(const std::string& name) override { nvtxRangePushA(name.c_str()); }
  void pop_region(const std::string& /*name*/) override { nvtxRangePop(); }
};

/// NVTX finds a listener through this variable, which Nsight sets.
inline std::unique_ptr<Tool> make_vendor_tool() {
  return std::getenv("NVTX_INJECTION64_PATH") == nullptr ? nullptr : std::make_unique<Nvtx>();
}

}  // namespace heddle::tools
