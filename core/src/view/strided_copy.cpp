#include <heddle/view/strided_copy.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

namespace heddle::detail {
namespace {

/// A view's dimensions, fastest first.
std::array<int, max_rank> order_of(const Strided& view) {
  std::array<int, max_rank> order{};
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int r) { return std::pair(r < view.rank ? view.strides[r] : INT64_MAX, r); });
  return order;
}

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

std::uintptr_t end_of(const Strided& view) {
  Index last = 0;
  for (int r = 0; r < view.rank; ++r) last += (view.extents[r] - 1) * view.strides[r];
  return address_of(view.data) + (last + 1) * view.element_bytes;
}

/// Adds a slower dimension, or lengthens the last one if it carries straight on.
void append(CopyPlan& plan, Index extent, Index to_stride, Index from_stride) {
  if (extent == 1) return;
  if (const int d = plan.rank - 1; d >= 0 && to_stride == plan.extents[d] * plan.to_strides[d] &&
                                   from_stride == plan.extents[d] * plan.from_strides[d]) {
    plan.extents[d] *= extent;
    return;
  }
  plan.extents[plan.rank] = extent;
  plan.to_strides[plan.rank] = to_stride;
  plan.from_strides[plan.rank++] = from_stride;
}

/// Doubles the word while the fastest dimension is contiguous and everything stays aligned.
void widen_words(CopyPlan& plan) {
  const Index source_step = plan.from == nullptr ? 0 : 1;
  while (plan.word_bytes < CopyPlan::widest_word && plan.to_strides[0] == 1 && plan.from_strides[0] == source_step) {
    Index odd = plan.extents[0] | static_cast<Index>((address_of(plan.to) | address_of(plan.from)) / plan.word_bytes);
    for (int d = 1; d < plan.rank; ++d) odd |= plan.to_strides[d] | plan.from_strides[d];
    if (odd % 2 != 0) return;
    plan.word_bytes *= 2;
    plan.extents[0] /= 2;
    for (int d = 1; d < plan.rank; ++d) {
      plan.to_strides[d] /= 2;
      plan.from_strides[d] /= 2;
    }
  }
}

/// A `from` with null data and zero strides makes a fill of `value`.
CopyPlan make_plan(const Strided& to, const Strided& from, const void* value) {
  CopyPlan plan{};
  plan.to = to.data;
  plan.from = from.data;
  const std::uintptr_t sizes = to.element_bytes | address_of(to.data) | address_of(from.data) | CopyPlan::widest_word;
  plan.word_bytes = sizes & -sizes;
  for (std::size_t k = 0; value != nullptr && k < CopyPlan::widest_word; k += plan.word_bytes)
    std::memcpy(plan.pattern + k, value, plan.word_bytes);

  const auto words = static_cast<Index>(to.element_bytes / plan.word_bytes);
  append(plan, words, 1, 1);
  const auto order = order_of(to);
  for (int k = 0; k < to.rank; ++k)
    append(plan, to.extents[order[k]], to.strides[order[k]] * words, from.strides[order[k]] * words);
  if (plan.rank == 0) {
    plan.rank = 1;
    plan.extents[0] = plan.to_strides[0] = 1;
    plan.from_strides[0] = value == nullptr ? 1 : 0;
  }
  widen_words(plan);
  return plan;
}

}  // namespace

std::size_t Strided::packed_bytes() const {
  return std::accumulate(extents, extents + rank, element_bytes, std::multiplies<>());
}

Strided Strided::packed_at(void* storage) const {
  Strided packed = *this;
  packed.data = static_cast<char*>(storage);
  const auto order = order_of(*this);
  Index stride = 1;
  for (int k = 0; k < rank; ++k) {
    packed.strides[order[k]] = stride;
    stride *= extents[order[k]];
  }
  return packed;
}

bool Strided::is_packed() const { return has_strides_of(packed_at(data)); }

bool Strided::has_strides_of(const Strided& other) const {
  for (int r = 0; r < rank; ++r)
    if (extents[r] > 1 && strides[r] != other.strides[r]) return false;
  return true;
}

bool Strided::may_overlap(const Strided& other) const {
  return address_of(data) < end_of(other) && address_of(other.data) < end_of(*this);
}

CopyPlan CopyPlan::copy(const Strided& to, const Strided& from) {
  CopyPlan plan = make_plan(to, from, nullptr);
  const auto source_fastest = std::min_element(plan.from_strides, plan.from_strides + plan.rank) - plan.from_strides;
  constexpr Index worth_tiling = 8;
  plan.transposes = source_fastest != 0 && std::min(plan.extents[0], plan.extents[source_fastest]) >= worth_tiling;
  if (plan.transposes)
    for (Index* list : {plan.extents, plan.to_strides, plan.from_strides})
      std::swap(list[source_fastest], list[plan.rank - 1]);
  return plan;
}

CopyPlan CopyPlan::fill(const Strided& to, const void* value) { return make_plan(to, Strided{}, value); }

bool CopyPlan::fills_with_zeros() const {
  return from == nullptr && std::all_of(pattern, pattern + word_bytes, [](char byte) { return byte == 0; });
}

bool CopyPlan::has_long_rows() const {
  constexpr std::size_t worth_a_call = 512;
  return to_strides[0] == 1 && (from == nullptr || from_strides[0] == 1) && extents[0] * word_bytes >= worth_a_call;
}

Index CopyPlan::pieces() const {
  return std::accumulate(extents + 1, extents + rank,
                         ceil_div(extents[0] * static_cast<Index>(word_bytes), piece_bytes), std::multiplies<>());
}

void CopyPlan::move_piece(Index number) const {
  const auto word = static_cast<Index>(word_bytes);
  const Index row_bytes = extents[0] * word, in_row = ceil_div(row_bytes, piece_bytes);
  Index to_offset = number % in_row * piece_bytes, from_offset = to_offset;
  const Index bytes = std::min(piece_bytes, row_bytes - to_offset);
  number /= in_row;
  for (int d = 1; d < rank; number /= extents[d++]) {
    to_offset += number % extents[d] * to_strides[d] * word;
    from_offset += number % extents[d] * from_strides[d] * word;
  }
  char* const first = to + to_offset;
  if (from != nullptr) return void(std::memcpy(first, from + from_offset, bytes));

  if (std::memcmp(pattern, pattern + 1, widest_word - 1) == 0) return void(std::memset(first, pattern[0], bytes));
  // In a form that the compiler turns into its widest stores.
  std::uint64_t halves[2];
  std::memcpy(halves, pattern, widest_word);
  const Index whole = bytes / Index{widest_word} * Index{widest_word};
  for (Index done = 0; done < whole; done += widest_word) {
    std::memcpy(first + done, &halves[0], 8);
    std::memcpy(first + done + 8, &halves[1], 8);
  }
  std::memcpy(first + whole, pattern, bytes - whole);
}

CopyPlan CopyPlan::widened(int new_rank) const {
  CopyPlan wide = *this;
  const int last = new_rank - 1;
  const int first_gap = std::max(rank - 1, 1);
  for (int d = first_gap; d <= last; ++d) {
    const bool holds_last = d == last && rank > 1;
    wide.extents[d] = holds_last ? extents[rank - 1] : 1;
    wide.to_strides[d] = holds_last ? to_strides[rank - 1] : 0;
    wide.from_strides[d] = holds_last ? from_strides[rank - 1] : 0;
  }
  wide.rank = new_rank;
  return wide;
}

}  // namespace heddle::detail
