#include "shadow.hpp"

#include <algorithm>
#include <bit>

#include "report.hpp"

namespace heddle::check {

/// With calloc, the shadow of memory that is never touched takes no room.
template <class T>
Shadow::Zeroed<T> Shadow::spread(const Zeroed<T>& coarse, int new_shift) const {
  const std::size_t count = bytes_ >> new_shift;
  Zeroed<T> fine(static_cast<T*>(std::calloc(count, sizeof(T))));
  if (!fine) report("out of memory", {"The checker needs several times as much as the data. Use a smaller problem."});
  if (coarse)
    for (std::size_t k = 0; k < count; ++k) fine.get()[k] = coarse.get()[k >> (shift_ - new_shift)];
  return fine;
}

void Shadow::refine(std::size_t offset_or_bytes) {
  const int new_shift = std::min(shift_, std::countr_zero(offset_or_bytes));
  cells_ = spread(cells_, new_shift);
  if (rare_) rare_ = spread(rare_, new_shift);
  shift_ = new_shift;
}

RareVisits& Shadow::rare(const Cell& cell) {
  if (!rare_) rare_ = spread(rare_, shift_);
  return rare_.get()[&cell - cells_.get()];
}

void Shadow::forget(std::size_t offset, std::size_t bytes) {
  const std::span<Cell> stale = cells(offset, bytes);
  std::ranges::fill(stale, Cell{});
  if (rare_) std::fill_n(&rare(stale.front()), stale.size(), RareVisits{});
}

}  // namespace heddle::check
