// Preconditioners made from a sparse matrix's diagonal, or from the blocks along it.
#pragma once
#include <heddle/batched.hpp>
#include <heddle/sparse.hpp>

namespace heddle::solvers {
namespace detail {

void require_square(const char* name, Index rows, Index columns);
[[noreturn]] void fail_diagonal(Index row);
[[noreturn]] void fail_block(Index first_row, Index last_row, batched::Status status);

/// A preconditioner is made on its matrix's device.
template <class Space, class M>
Space queue_beside(const M& a) {
  const auto queue = heddle::detail::queue_at<Space>(a.offsets().data());
  heddle::detail::require_on_device(queue, a.values(), a.indices());
  return queue;
}

template <class M, class Inverses>
struct InvertDiagonal {
  M a;
  Inverses inverses;

  HEDDLE_FUNCTION void operator()(Index row, Index& first_bad) const {
    using T = typename Inverses::value_type;
    T diagonal{};
    for (auto k = a.offsets()(row); k < a.offsets()(row + 1); ++k)
      if (static_cast<Index>(a.indices()(k)) == row) diagonal += a.values()(k);
    const T inverse = T(1) / diagonal;
    inverses(row) = inverse;
    if (!operands::is_finite(diagonal) || !operands::is_finite(inverse)) first_bad = heddle::min(first_bad, row);
  }
};

/// The last block is filled out with ones on its diagonal.
template <class M, class Blocks>
struct GatherBlocks {
  M a;
  Blocks blocks;
  Blocks identities;

  HEDDLE_FUNCTION void operator()(Index row) const {
    const Index size = blocks.extent_int(1);
    const Index block = row / size;
    identities(block, row % size, row % size) = 1;
    if (row >= a.rows()) {
      blocks(block, row % size, row % size) = 1;
      return;
    }
    for (auto k = a.offsets()(row); k < a.offsets()(row + 1); ++k)
      if (const auto column = static_cast<Index>(a.indices()(k)); column / size == block)
        blocks(block, row % size, column % size) += a.values()(k);
  }
};

struct HasFailed {
  HEDDLE_FUNCTION bool operator()(batched::Status status) const { return status != batched::Status::success; }
};

template <class Blocks, class X, class Y>
struct ApplyBlocks {
  Blocks inverses;
  X x;
  Y y;

  HEDDLE_FUNCTION void operator()(Index row) const {
    const Index size = inverses.extent_int(1);
    const Index block = row / size;
    const Index count = heddle::min(size, static_cast<Index>(x.extent(0)) - block * size);
    typename Y::value_type sum{};
    for (Index k = 0; k < count; ++k) sum += inverses(block, row - block * size, k) * x(block * size + k);
    y(row) = sum;
  }
};

}  // namespace detail

/// Divides by the diagonal. Throws if that has a zero.
template <class T, class Space = DefaultExecutionSpace>
class Jacobi {
  static_assert(!std::is_integral_v<T>,
                "The inverse of a diagonal is no integer. Name a type, as in Jacobi<double>(a).");

 public:
  template <sparse::AnyCsrMatrix M>
  explicit Jacobi(const M& a) {
    detail::require_square("Jacobi", a.rows(), a.columns());
    const auto queue = detail::queue_beside<Space>(a);
    inverses_ = View<T*, Space>(heddle::view_alloc(queue, "inverse of the diagonal"), a.rows());
    heddle::fence();
    Index bad = 0;
    heddle::parallel_reduce("heddle::solvers::Jacobi", RangePolicy<Space>(queue, 0, a.rows()),
                            detail::InvertDiagonal<M, View<T*, Space>>{a, inverses_}, Min<Index>(bad));
    if (bad < a.rows()) detail::fail_diagonal(bad);
  }

  template <ExecutionSpace Queue, class X, class Y>
  void operator()(const Queue& queue, const X& x, const Y& y) const {
    algorithms::transform(queue, inverses_, x, y, algorithms::Times());
  }

 private:
  View<T*, Space> inverses_;
};

/// Solves with each `block_size` x `block_size` block on the diagonal. Throws if one is singular.
template <class T, class Space = DefaultExecutionSpace>
class BlockJacobi {
  using Blocks = View<T***, LayoutRight, Space>;

 public:
  template <sparse::AnyCsrMatrix M>
  BlockJacobi(const M& a, int block_size) : rows_(a.rows()) {
    detail::require_square("BlockJacobi", a.rows(), a.columns());
    if (block_size < 1)
      heddle::detail::fail("solvers::BlockJacobi: the block size is %d, and must be at least 1.", block_size);
    const Index size = heddle::clamp<Index>(rows_, 1, block_size);
    const Index count = heddle::detail::ceil_div(rows_, size);
    const auto queue = detail::queue_beside<Space>(a);
    const Blocks blocks(heddle::view_alloc(queue, "blocks"), count, size, size);
    const View<batched::Status*, Space> statuses(heddle::view_alloc(queue, "statuses"), count);
    inverses_ = Blocks(heddle::view_alloc(queue, "inverses of the blocks"), count, size, size);
    heddle::fence();
    heddle::parallel_for("heddle::solvers::BlockJacobi", RangePolicy<Space>(queue, 0, count * size),
                         detail::GatherBlocks<M, Blocks>{a, blocks, inverses_});
    batched::solve(queue, blocks, inverses_, statuses);
    const Index bad = algorithms::find_if(queue, statuses, detail::HasFailed());
    if (bad < count)
      detail::fail_block(bad * size, heddle::min(bad * size + size, rows_) - 1,
                         static_cast<batched::Status>(operands::element_at(queue, statuses, bad)));
  }

  template <ExecutionSpace Queue, class X, class Y>
  void operator()(const Queue& queue, const X& x, const Y& y) const {
    if (static_cast<Index>(x.extent(0)) != rows_ || y.extent(0) != x.extent(0))
      heddle::detail::fail("solvers::BlockJacobi: it was made for %lld rows, and was given vectors of %zu and %zu.",
                           static_cast<long long>(rows_), x.extent(0), y.extent(0));
    operands::Require("BlockJacobi", "solvers").apart({"y", y}, {"x", x});
    operands::require_distinct_elements({"y", y});
    heddle::detail::require_on_device(queue, x, y, inverses_);
    heddle::parallel_for("heddle::solvers::BlockJacobi", RangePolicy<Queue>(queue, 0, rows_),
                         detail::ApplyBlocks<Blocks, X, Y>{inverses_, x, y});
  }

 private:
  Index rows_;
  Blocks inverses_;
};

template <class M>
Jacobi(const M&) -> Jacobi<std::remove_const_t<typename M::value_type>, typename M::execution_space>;
template <class M>
BlockJacobi(const M&, int) -> BlockJacobi<std::remove_const_t<typename M::value_type>, typename M::execution_space>;

}  // namespace heddle::solvers
