#include <heddle/base/device_failure.hpp>
#include <heddle/base/operation.hpp>
#include <heddle/base/runtime.hpp>

#include <array>
#include <atomic>
#include <memory>

#include "tool_hooks.hpp"

namespace heddle {
namespace {

enum class Phase { fresh, initialized, finalized };
constinit std::atomic<Phase> phase = Phase::fresh;

// Lock-free and never destroyed: fences come from any thread, and from the destructors of globals.
constinit std::array<std::atomic<const BackendHooks*>, 16> backends{};

struct FinalizeHook {
  void (*run)(void*);
  void* context;
  FinalizeHook* earlier;
};
constinit std::atomic<FinalizeHook*> latest_hook = nullptr;

template <class Visit>
void for_each_backend(Visit visit) {
  for (const auto& slot : backends) {
    const BackendHooks* const hooks = slot.load(std::memory_order_acquire);
    if (hooks == nullptr) return;
    visit(*hooks);
  }
}

}  // namespace

void register_backend(const BackendHooks& hooks) {
  for (auto& slot : backends)
    if (const BackendHooks* held = nullptr; slot.compare_exchange_strong(held, &hooks) || held == &hooks) return;
  detail::fail("more than %zu back ends have been registered.", backends.size());
}

void detail::start(const InitializationSettings& given) {
  override_settings(given);
  tools::start(settings());
  phase = Phase::initialized;
}

void tools::fence_quietly() {
  detail::refuse_recording_a_wait();
  for_each_backend([](const BackendHooks& hooks) { hooks.fence_all_queues(); });
}

void fence(std::string_view label) {
  const detail::FenceScope scope(label,
                                 [] { return detail::QueueTag{.backend = HEDDLE_DEFAULT_BACKEND, .instance = 0}; });
  tools::fence_quietly();
}

void push_finalize_hook(void (*hook)(void*), void* context) {
  auto* const added = new FinalizeHook{hook, context, latest_hook};
  while (!latest_hook.compare_exchange_weak(added->earlier, added)) {}
}

void finalize() {
  while (const std::unique_ptr<FinalizeHook> hook{latest_hook.load()}) {
    latest_hook = hook->earlier;
    [&]() noexcept { hook->run(hook->context); }();
  }
  phase = Phase::finalized;
  fence();
  tools::runtime_ends();
  for_each_backend([](const BackendHooks& hooks) { hooks.release_caches(); });
}

bool is_initialized() { return phase == Phase::initialized; }
bool is_finalized() { return phase == Phase::finalized; }

ScopeGuard::~ScopeGuard() {
  detail::abort_on_unreported_error(detail::Callback([] { finalize(); }));
}

}  // namespace heddle
