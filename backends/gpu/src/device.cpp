#include "device.hpp"

#include <heddle/base/runtime.hpp>
#include <heddle/gpu/lock_table.hpp>

#include "capture.hpp"

namespace heddle::gpu {
namespace {

/// The translation units whose lock-table pointers have yet to be set.
struct NewCode {
  std::mutex mutex;
  std::vector<const void*> symbols;
};
constinit std::atomic<bool> has_new_code = false;
thread_local constinit bool is_selected = false;

NewCode& new_code() {
  static auto* const never_destroyed = new NewCode;
  return *never_destroyed;
}

std::size_t cache_bytes(const Properties& device, std::size_t wanted) { return device.is_simulated ? 0 : wanted; }

/// By default the processes that an MPI launcher starts on a machine take its GPUs in turn.
int wanted_device() {
  const int count = runtime::device_count();
  const int id = detail::settings().has_device_id() ? detail::settings().get_device_id() : detail::local_rank() % count;
  if (id >= count) detail::fail("there is no GPU %d: this machine has %d, numbered from 0.", id, count);
  return id;
}

void* allocate_zeroed(Pool& pool, Stream stream, std::size_t bytes) {
  void* const data = pool.allocate(bytes, Pool::anyone);
  if (data == nullptr) detail::fail("the GPU's memory is full.");
  runtime::zero(stream, data, bytes);
  runtime::synchronize(stream);
  return data;
}

unsigned* make_counter(Pool& pool, Stream stream) {
  return static_cast<unsigned*>(allocate_zeroed(pool, stream, sizeof(unsigned)));
}

}  // namespace

LockTableUser::LockTableUser(const void* symbol) : symbol_(symbol) {
  const std::scoped_lock lock(new_code().mutex);
  new_code().symbols.push_back(symbol);
  has_new_code = true;
}

LockTableUser::~LockTableUser() {
  const std::scoped_lock lock(new_code().mutex);
  std::erase(new_code().symbols, symbol_);
}

Device::Device()
    : id_(wanted_device()),
      properties_(runtime::open_device(id_)),
      // Other libraries need the device's memory too, and pinned pages are lost to the whole host.
      pools_{{Memory::device, cache_bytes(properties_, properties_.memory_bytes / 16), clock_},
             {Memory::pinned, cache_bytes(properties_, std::size_t{256} << 20), clock_},
             {Memory::shared, 0, clock_}},
      default_queue_{nullptr, ++queue_count_, make_counter(pool(Memory::device), nullptr)},
      lock_table_(allocate_zeroed(pool(Memory::device), nullptr, lock_count * sizeof(unsigned))),
      staging_(properties_.is_simulated ? nullptr
                                        : runtime::allocate(Memory::pinned, Staging::slots * Staging::slot_bytes)) {
  static constexpr BackendHooks hooks{.fence_all_queues =
                                          [] {
                                            refuse_capturing_a_wait();
                                            get().clock_.synchronize();
                                          },
                                      .release_caches =
                                          [] {
                                            for (Pool& pool : get().pools_) pool.release();
                                          }};
  instance = this;
  register_backend(hooks);
}

Device& Device::get() {
  // Every launch comes through here, so the usual case is two loads.
  if (!is_selected || has_new_code) [[unlikely]]
    prepare();
  return *instance;
}

void Device::prepare() {
  static auto* const device = new Device;
  runtime::select_device(device->id_);
  is_selected = true;
  device->share_lock_table();
}

void Device::share_lock_table() {
  NewCode& code = new_code();
  const std::scoped_lock lock(code.mutex);
  for (; !code.symbols.empty(); code.symbols.pop_back())
    runtime::copy_to_symbol(code.symbols.back(), static_cast<const void*>(&lock_table_), sizeof(lock_table_));
  has_new_code = false;
}

void* Device::allocate(Memory kind, std::size_t bytes, Pool::User user) {
  return Capture::in_progress != nullptr ? Capture::in_progress->allocate(kind, bytes)
                                         : pool(kind).allocate(bytes, user);
}

void Device::deallocate(Memory kind, void* data, Pool::User user) noexcept {
  if (Capture::in_progress == nullptr || !Capture::in_progress->deallocate(data)) pool(kind).deallocate(data, user);
}

void Device::leave_null_stream() {
  if (properties_.is_simulated) return;
  std::call_once(left_null_stream_, [this] { default_queue_.stream = runtime::create_stream(); });
}

Queue::State* Device::make_queue(Stream stream, bool owns_stream) {
  leave_null_stream();
  return new Queue::State{stream, ++queue_count_, make_counter(pool(Memory::device), stream), owns_stream};
}

int device_id() {
  const int id = Device::get().id();
  if (const auto& settings = detail::settings(); settings.has_device_id() && settings.get_device_id() != id)
    detail::fail("GPU %d was asked for, but GPU %d is in use already. Call initialize before anything else.",
                 settings.get_device_id(), id);
  return id;
}

const Properties& properties() { return Device::get().properties(); }

const void* loaded(const void* entry_point) {
  Device::get();
  return runtime::loaded(entry_point);
}

void* allocate(Memory kind, std::size_t bytes) { return Device::get().allocate(kind, bytes, Pool::anyone); }
void deallocate(Memory kind, void* data) noexcept { Device::started().deallocate(kind, data, Pool::anyone); }

}  // namespace heddle::gpu
