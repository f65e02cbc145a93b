#include "stacks.hpp"

#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>

namespace heddle::host {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20;
constexpr std::size_t guard_bytes = std::size_t{64} << 10;

/// Each guard costs two of the 65,530 mappings that Linux allows a process, and 256 threads with teams of 1024 would
/// want eight times that. Stacks beyond this allowance go without.
constinit std::atomic<int> guards_left = 8192;

int take_guards(int wanted) {
  int left = guards_left;
  while (!guards_left.compare_exchange_weak(left, left - std::min(left, wanted))) {}
  return std::min(left, wanted);
}

/// Empty if the system will not say.
detail::AddressRange thread_stack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {.first = 1};
  void* lowest = nullptr;
  std::size_t bytes = 0;
  pthread_attr_getstack(&attributes, &lowest, &bytes);
  pthread_attr_destroy(&attributes);
  // A stack with no limit is said to reach down to the next mapping, and the heap may yet grow into that gap.
  const std::size_t trusted = std::min(bytes, 1024 * mebibyte);
  return {reinterpret_cast<std::uintptr_t>(lowest) + bytes - trusted, trusted};
}

}  // namespace

detail::AddressRange& current_stack() {
  thread_local constinit detail::AddressRange stack;
  if (stack.first == 0) [[unlikely]]
    stack = thread_stack();
  return stack;
}

class MemberStacks::Mapping {
 public:
  Mapping(int count, std::size_t least_bytes) : count_(count) {
    least_bytes = std::max(std::bit_ceil(least_bytes), mebibyte);
    bytes_ = std::max(std::bit_ceil(std::clamp(current_stack().size, 8 * mebibyte, 256 * mebibyte)), least_bytes);
    // `ulimit -v` counts addresses, whether they are used or not.
    while (!try_to_map()) {
      bytes_ /= 2;
      if (bytes_ < least_bytes)
        detail::fail("the system has no room for %d team members' stacks. Use a smaller team, or AUTO.", count);
    }
    madvise(memory_, count_ * pitch(), MADV_NOHUGEPAGE);
    guards_ = take_guards(count);
    for (int member = 0; member < guards_; ++member) mprotect(memory_ + member * pitch(), guard_bytes, PROT_NONE);
  }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() {
    munmap(memory_, count_ * pitch());
    guards_left += guards_;
  }

  bool has_room(int count, std::size_t least_bytes) const { return count <= count_ && least_bytes <= bytes_; }
  detail::AddressRange stack(int member) const {
    return {reinterpret_cast<std::uintptr_t>(memory_ + member * pitch() + guard_bytes), bytes_};
  }

 private:
  std::size_t pitch() const { return guard_bytes + bytes_; }
  bool try_to_map() {
    memory_ = static_cast<char*>(
        mmap(nullptr, count_ * pitch(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    return memory_ != MAP_FAILED;
  }

  int count_;
  int guards_ = 0;
  std::size_t bytes_ = 0;
  char* memory_ = nullptr;
};

/// Behind a plain pointer, so that a kernel in a global's destructor, after the thread's own have run, still works.
struct MemberStacks::Spare {
  static thread_local constinit Mapping* mapping;

  ~Spare() { delete std::exchange(mapping, nullptr); }
};
thread_local constinit MemberStacks::Mapping* MemberStacks::Spare::mapping = nullptr;

MemberStacks::MemberStacks(int count, std::size_t least_bytes) : mapping_(std::exchange(Spare::mapping, nullptr)) {
  if (mapping_ != nullptr && mapping_->has_room(count, least_bytes)) return;
  delete mapping_;
  mapping_ = new Mapping(count, least_bytes);
  thread_local const Spare freed_with_the_thread;
}

MemberStacks::~MemberStacks() { delete std::exchange(Spare::mapping, mapping_); }

detail::AddressRange MemberStacks::operator[](int member) const { return mapping_->stack(member); }

}  // namespace heddle::host
