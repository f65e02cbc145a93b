#include "devices.hpp"

#include <heddle/base/runtime.hpp>

#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <numeric>

#include "capture.hpp"
#include "failure.hpp"

namespace heddle::gpu {
namespace {

constinit std::array<std::atomic<Device*>, 128> started{};
constinit std::atomic<Device*> started_default = nullptr;
constinit std::atomic<bool> uses_other_devices = false;

std::vector<int> read_visible_ids() {
  const int count = std::min(runtime::device_count(), static_cast<int>(started.size()));
  const char* const variable = std::getenv("KOKKOS_VISIBLE_DEVICES");
  std::vector<int> ids(count);
  std::iota(ids.begin(), ids.end(), 0);
  if (count == 0 || variable == nullptr || *variable == '\0') return ids;
  ids.clear();
  const std::string_view list = variable;
  for (std::size_t begin = 0, end = 0; begin <= list.size(); begin = end + 1) {
    end = std::min(list.find(',', begin), list.size());
    const std::size_t first = std::min(list.find_first_not_of(' ', begin), end);
    int id = -1;
    if (std::from_chars(variable + first, variable + end, id).ptr != variable + end || id < 0 || id >= count)
      detail::fail("KOKKOS_VISIBLE_DEVICES is a list of GPUs from 0 to %d between commas, not \"%s\".", count - 1,
                   variable);
    ids.push_back(id);
  }
  return ids;
}

const std::vector<int>& visible_ids() {
  static const auto* const never_destroyed = new std::vector(read_visible_ids());
  return *never_destroyed;
}

/// By default the processes that an MPI launcher starts on a machine take its GPUs in turn.
int wanted_index() {
  const InitializationSettings& settings = detail::settings();
  if (settings.has_device_id()) return settings.get_device_id();
  return (settings.get_map_device_id_by() == "random" ? getpid() : detail::local_rank()) % std::max(device_count(), 1);
}

int default_index() {
  static const int index = [] {
    id_of_visible_device(wanted_index());
    return wanted_index();
  }();
  return index;
}

void fence_all_devices() {
  refuse_capturing_a_wait();
  if (!runtime::is_inherited()) DeviceClock::synchronize();
}

void release_all_caches() {
  for (Device* const device : started)
    if (device != nullptr) device->release_caches();
}

void join_the_runtime() {
  static constexpr BackendHooks hooks{&fence_all_devices, &release_all_caches};
  register_backend(hooks);
  // This runs before the vendor's runtime shuts down, as that has started by now.
  std::atexit([] {
    if (runtime::is_inherited() || Capture::in_progress != nullptr || detail::running_kernel.is_on_device) return;
    DeviceClock::drain();
    detail::abort_on_unreported_error(detail::Callback([] { throw_if_a_kernel_failed(); }));
  });
}

}  // namespace

int device_count() { return static_cast<int>(visible_ids().size()); }

int id_of_visible_device(int index) {
  if (device_count() == 0) runtime::fail_for_want_of_a_device();
  if (index < 0 || index >= device_count())
    detail::fail("there is no GPU %d: this process may use %d, numbered from 0.", index, device_count());
  return visible_ids()[index];
}

int default_device_id() { return visible_ids()[default_index()]; }

Device& device_with_id(int id) {
  if (Device* const device = started.at(id)) return *device;
  const bool is_default = id == default_device_id();
  refuse_inherited_runtime();
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (Device* const device = started[id]) return *device;
  runtime::Context context = runtime::open_device(id);
  const DeviceGuard guard(context);
  auto* const device = new Device(id, context);
  started[id] = device;
  if (is_default)
    started_default = device;
  else
    uses_other_devices = true;
  [[maybe_unused]] static const bool has_joined = (join_the_runtime(), true);
  return *device;
}

Device& default_device() {
  Device* const device = started_default.load(std::memory_order_acquire);
  return device != nullptr ? *device : device_with_id(default_device_id());
}

void select_default_device() {
  refuse_inherited_runtime();
  runtime::set_context(default_device().context());
  if (detail::settings().has_device_id() && wanted_index() != default_index())
    detail::fail("GPU %d was asked for, but GPU %d is in use already. Call initialize before anything else.",
                 wanted_index(), default_index());
}

int device_of(const void* data) {
  if (!uses_other_devices.load(std::memory_order_relaxed) || data == nullptr) return any_device;
  refuse_inherited_runtime();
  return runtime::device_of_memory(data);
}

void* allocate(Memory kind, std::size_t bytes, int device) {
  return allocate(device == any_device ? default_device() : device_with_id(device), kind, bytes, Pool::anyone);
}

void deallocate(void* data) noexcept { deallocate(data, Pool::anyone); }

DeviceGuard::DeviceGuard(runtime::Context context)
    : callers_((refuse_inherited_runtime(), runtime::current_context())) {
  if (callers_ == context) [[likely]]
    return;
  runtime::set_context(context);
  const Device* const usual = started_default;
  restores_ = callers_ != nullptr || usual == nullptr || usual->context() != context;
}

DeviceGuard::DeviceGuard(const Queue& queue) : DeviceGuard(queue.state().device.context()) {}

}  // namespace heddle::gpu
