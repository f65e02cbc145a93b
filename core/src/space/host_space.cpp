#include <heddle/space/memory_space.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>

namespace heddle {
namespace {

/// Huge pages spare large arrays most of their page faults and TLB misses. It is only advice, so it may fail.
void advise_huge_pages(char* data, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (bytes < 2 * huge_page) return;
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(data) % huge_page;
  madvise(data + skipped, (bytes - skipped) / huge_page * huge_page, MADV_HUGEPAGE);
}

/// Arrays that all began at the start of a page would fight over the same sets of a cache.
std::size_t next_offset_in_page() {
  constexpr std::size_t stride = 9 * memory_alignment, cache_way = 4096;
  static constinit std::atomic<std::size_t> turn = 0;
  return turn.fetch_add(1, std::memory_order_relaxed) * stride % cache_way;
}

/// Aligned by hand, with malloc's pointer just before the data: glibc maps new pages for every large aligned request,
/// and reuses freed ones only for malloc.
void* allocate_whole_pages(std::size_t bytes) {
  static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  if (bytes > PTRDIFF_MAX - 3 * page) return nullptr;
  auto* const base = static_cast<char*>(std::malloc(detail::align_up(bytes, page) + 2 * page));
  if (base == nullptr) return nullptr;
  char* const data = base + page - reinterpret_cast<std::uintptr_t>(base) % page + next_offset_in_page();
  reinterpret_cast<char**>(data)[-1] = base;
  advise_huge_pages(data, bytes);
  return data;
}

}  // namespace

void* HostSpace::allocate(std::size_t bytes) {
  if (bytes >= whole_pages_from) return allocate_whole_pages(bytes);
  return std::aligned_alloc(memory_alignment, detail::align_up(heddle::max<std::size_t>(bytes, 1), memory_alignment));
}

void HostSpace::deallocate(void* data, std::size_t bytes) noexcept {
  std::free(bytes >= whole_pages_from && data != nullptr ? static_cast<char**>(data)[-1] : data);
}

}  // namespace heddle
