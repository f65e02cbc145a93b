#include <heddle/space/memory_space.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

namespace heddle {

void* HostSpace::allocate(std::size_t bytes) {
  static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t alignment = bytes >= whole_pages_from ? page : memory_alignment;
  void* const data = std::aligned_alloc(alignment, detail::align_up(heddle::max<std::size_t>(bytes, 1), alignment));
#ifdef MADV_HUGEPAGE
  // Huge pages spare large arrays most of their page faults and TLB misses. It is only advice, so it may fail.
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (data != nullptr && bytes >= 2 * huge_page) {
    const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(data) % huge_page;
    madvise(static_cast<char*>(data) + skipped, (bytes - skipped) / huge_page * huge_page, MADV_HUGEPAGE);
  }
#endif
  return data;
}

void HostSpace::deallocate(void* data, std::size_t /*bytes*/) noexcept { std::free(data); }

}  // namespace heddle
