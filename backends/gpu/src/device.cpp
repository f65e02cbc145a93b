#include "device.hpp"

#include <heddle/base/fork_safe_mutex.hpp>

#include "failure.hpp"

namespace heddle::gpu {
namespace {

/// The translation units' DeviceGlobals, numbered as they are loaded.
struct Symbols {
  std::map<std::uint64_t, const void*> by_number;

  static Symbols& get() {
    static auto* const never_destroyed = new Symbols;
    return *never_destroyed;
  }
};
constinit std::atomic<std::uint64_t> symbol_count = 0;
constinit std::atomic<Pool::User> queue_count = 0;

/// Guards what devices rarely change.
struct Tables {};

}  // namespace

DeviceGlobalsUser::DeviceGlobalsUser(const void* symbol) : symbol_(symbol) {
  const std::scoped_lock lock(detail::fork_safe_mutex<Symbols>());
  Symbols::get().by_number[symbol_count++] = symbol;
}

DeviceGlobalsUser::~DeviceGlobalsUser() {
  const std::scoped_lock lock(detail::fork_safe_mutex<Symbols>());
  std::erase_if(Symbols::get().by_number, [this](const auto& entry) { return entry.second == symbol_; });
}

Device::Device(int id, runtime::Context context)
    : id_(id),
      context_(context),
      properties_(runtime::read_properties(id)),
      pools_{{Memory::device, context, properties_.device_cache_bytes},
             {Memory::pinned, context, properties_.pinned_cache_bytes},
             {Memory::shared, context, 0},
             {Memory::coherent, context, properties_.pinned_cache_bytes}},
      default_queue_(make_queue(runtime::create_stream(), true)),
      globals_(make_globals()),
      copy_staging_(4, std::size_t{4} << 20),
      closure_staging_(32, std::size_t{32} << 10) {
  DeviceClock::watch(context);
  share_globals();
}

/// Waits, but for no queue.
void* Device::allocate_zeroed(std::size_t bytes) {
  void* const data = pool(Memory::device).allocate(bytes, Pool::anyone);
  if (data == nullptr) detail::fail("the GPU's memory is full.");
  const OwnStream stream;
  runtime::zero(stream.get(), data, bytes);
  runtime::synchronize(stream.get());
  return data;
}

Queue::State Device::make_queue(Stream stream, bool owns_stream) {
  return {*this, stream, ++queue_count, static_cast<unsigned*>(allocate_zeroed(sizeof(unsigned))), owns_stream};
}

DeviceGlobals Device::make_globals() {
  constexpr std::size_t words = DeviceGlobals::lock_count + 1;
  auto* const locks = static_cast<unsigned*>(allocate_zeroed(words * sizeof(unsigned)));
  void* const record = pool(Memory::coherent).allocate(sizeof(FailureRecord), Pool::anyone);
  if (record == nullptr) detail::fail("the host has no room for pinned memory.");
  const DeviceGlobals globals{locks, locks + DeviceGlobals::lock_count, new (record) FailureRecord{}};
  watch_for_failure(*globals.failure);
  return globals;
}

void Device::share_globals() {
  if (symbols_filled_.load(std::memory_order_acquire) == symbol_count.load(std::memory_order_relaxed)) [[likely]]
    return;
  const std::scoped_lock lock(detail::fork_safe_mutex<Symbols>());
  const auto& symbols = Symbols::get().by_number;
  // Not a queue's stream, which may be busy or capturing.
  const OwnStream stream;
  std::uint64_t filled = symbol_count;
  for (auto entry = symbols.lower_bound(symbols_filled_); entry != symbols.end(); ++entry) {
    // HIP registers a translation unit's symbols only after its globals are made, and one of those may be a view.
    if (!runtime::copy_to_symbol(stream.get(), entry->second, &globals_, sizeof(globals_)))
      filled = std::min(filled, entry->first);
  }
  runtime::synchronize(stream.get());
  symbols_filled_ = filled;
}

KernelSlot::Loaded& Device::load(KernelSlot& kernel) {
  const auto find = [&] {
    KernelSlot::Loaded* loaded = std::atomic_ref(kernel.latest).load(std::memory_order_acquire);
    while (loaded != nullptr && loaded->device != this) loaded = loaded->earlier;
    return loaded;
  };
  if (KernelSlot::Loaded* const loaded = find()) [[likely]]
    return *loaded;
  const LoadedKernel handle = runtime::load(kernel.entry_point());
  const std::scoped_lock lock(detail::fork_safe_mutex<Tables>());
  if (KernelSlot::Loaded* const loaded = find()) return *loaded;
  KernelSlot::Loaded& added = kernels_.emplace_back();
  added.device = this;
  added.kernel = handle;
  added.earlier = kernel.latest;
  std::atomic_ref(kernel.latest).store(&added, std::memory_order_release);
  return added;
}

void Device::prepare(const KernelSlot& kernel, KernelSlot::Loaded& loaded) const {
  const KernelLimits limits = runtime::prepare_kernel(kernel.entry_point(), properties_);
  const std::scoped_lock lock(detail::fork_safe_mutex<Tables>());
  if (loaded.is_prepared) return;
  loaded.limits = limits;
  loaded.is_prepared = true;
}

void* Device::take_handle(LibraryHandle::Make make) {
  {
    const std::scoped_lock lock(detail::fork_safe_mutex<Tables>());
    if (const auto idle = idle_handles_.extract(make)) return idle.mapped();
  }
  return make();
}

void Device::give_back_handle(LibraryHandle::Make make, void* handle) {
  const std::scoped_lock lock(detail::fork_safe_mutex<Tables>());
  idle_handles_.emplace(make, handle);
}

void Device::release_caches() noexcept {
  for (Pool& pool : pools_) pool.release();
}

LibraryHandle::LibraryHandle(const Queue& queue, Make make)
    : guard_(queue), device_(queue.state().device), make_(make), handle_(device_.take_handle(make)) {}

LibraryHandle::~LibraryHandle() { device_.give_back_handle(make_, handle_); }

}  // namespace heddle::gpu
