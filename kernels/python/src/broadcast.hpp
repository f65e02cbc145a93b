// Fits a ufunc's operands to one shape, as NumPy does, and walks them in as few and as long runs as they allow.
#pragma once
#include <heddle/foreign/descriptor.hpp>
#include <heddle/python/loop.hpp>

#include <algorithm>
#include <numeric>
#include <span>
#include <stdexcept>
#include <vector>

namespace heddle::python::detail {

using foreign::Descriptor;

struct Shape {
  int rank = 0;
  Index extents[max_rank] = {};

  /// Counted from the last, and 1 beyond the first.
  template <class Array>
  static Index extent_from_end(const Array& array, int k) {
    return k < array.rank ? array.extents[array.rank - 1 - k] : 1;
  }
  bool is_that_of(const Descriptor& array) const {
    return rank == array.rank && std::equal(extents, extents + rank, array.extents);
  }
  std::string text() const { return foreign::tuple_of(extents, rank); }

  void broadcast_with(const Descriptor& array) {
    Shape both{std::max(rank, array.rank)};
    for (int k = 0; k < both.rank; ++k) {
      const Index own = extent_from_end(*this, k), other = extent_from_end(array, k);
      if (own != other && own != 1 && other != 1)
        throw std::invalid_argument("The shapes " + text() + " and " + foreign::tuple_of(array.extents, array.rank) +
                                    " cannot be broadcast together.");
      both.extents[both.rank - 1 - k] = own == 1 ? other : own;
    }
    *this = both;
  }

  /// An array's stride along one of these dimensions, which is zero where it is repeated.
  Index stride_of(const Descriptor& array, int r) const {
    return extent_from_end(array, rank - 1 - r) == 1 ? 0 : array.strides[r - (rank - array.rank)];
  }
};

/// Whether writing an element of `out` might change what is read of `in` for another.
inline bool may_overlap(const Descriptor& out, const Descriptor& in, const Shape& shape) {
  const auto bytes_of = [](const Descriptor& array) {
    auto first = reinterpret_cast<std::intptr_t>(array.data), last = first + array.type.bytes;
    for (int r = 0; r < array.rank; ++r)
      (array.strides[r] < 0 ? first : last) += (array.extents[r] - 1) * array.strides[r] * array.type.bytes;
    return std::pair(first, last);
  };
  const auto [out_first, out_last] = bytes_of(out);
  const auto [in_first, in_last] = bytes_of(in);
  if (out_last <= in_first || in_last <= out_first) return false;
  for (int r = 0; r < shape.rank; ++r)
    if (shape.stride_of(out, r) != shape.stride_of(in, r)) return true;
  return out.data != in.data || out.type.bytes != in.type.bytes;
}

/// `arrays` has a null for each operand that is a number. The output is first.
class Walk {
 public:
  Walk(const Shape& shape, std::span<const Descriptor* const> arrays) : shape_(shape), arrays_(arrays) {
    int order[max_rank];
    std::iota(order, order + max_rank, 0);
    std::partial_sort(order, order + shape.rank, order + shape.rank,
                      [&](int a, int b) { return std::abs(stride(0, a)) < std::abs(stride(0, b)); });
    for (const int r : std::span(order, shape.rank)) {
      if (shape.extents[r] == 1) continue;
      if (count_ == 0 || !continues(runs_[count_ - 1], r)) runs_[count_++].dimension = r;
      runs_[count_ - 1].length *= shape.extents[r];
    }
  }

  /// Launches `loop` on the three fastest runs, once for each index of any others.
  void launch(Loop loop, const char* label, std::span<LoopOperand> operands) const {
    LoopCall call{label, {runs_[2].length, runs_[1].length, runs_[0].length}, count_ <= 1, operands.data()};
    Index launches = 1;
    for (int run = 3; run < count_; ++run) launches *= runs_[run].length;
    for (Index launch = 0; launch < launches; ++launch) {
      for (std::size_t k = 0; k < arrays_.size(); ++k) {
        if (arrays_[k] == nullptr) continue;
        Index offset = 0;
        for (Index run = 3, rest = launch; run < count_; rest /= runs_[run++].length)
          offset += rest % runs_[run].length * stride(k, runs_[run].dimension);
        operands[k].data = static_cast<char*>(arrays_[k]->data) + offset * arrays_[k]->type.bytes;
        for (int run = 0; run < 3; ++run)
          operands[k].strides[2 - run] = run < count_ ? stride(k, runs_[run].dimension) : 1;
        call.is_flat = call.is_flat && operands[k].strides[2] == 1;
      }
      loop(call);
    }
  }

 private:
  /// Dimensions that every array steps through evenly, named by the fastest of them.
  struct Run {
    int dimension = 0;
    Index length = 1;
  };

  Index stride(std::size_t k, int r) const { return arrays_[k] == nullptr ? 0 : shape_.stride_of(*arrays_[k], r); }
  bool continues(const Run& run, int r) const {
    for (std::size_t k = 0; k < arrays_.size(); ++k)
      if (stride(k, r) != stride(k, run.dimension) * run.length) return false;
    return true;
  }

  const Shape& shape_;
  std::span<const Descriptor* const> arrays_;
  Run runs_[max_rank];
  int count_ = 0;
};

}  // namespace heddle::python::detail
