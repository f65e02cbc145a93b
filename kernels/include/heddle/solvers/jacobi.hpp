// Preconditioners made from a sparse matrix's diagonal, or from the blocks along it.
#pragma once
#include <heddle/batched.hpp>
#include <heddle/solvers/preconditioner.hpp>

namespace heddle::solvers {
namespace detail {

[[noreturn]] void fail_block(Index first_row, Index last_row, batched::Status status);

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

/// The preconditioner that divides by a matrix's diagonal. It suits small or diagonally dominant systems.
template <class T, class Space = DefaultExecutionSpace>
class Jacobi {
  static_assert(!std::is_integral_v<T>,
                "The inverse of a diagonal is no integer. Name a type, as in Jacobi<double>(a).");

 public:
  /// @cond
  static constexpr bool is_builtin = true;
  /// @endcond

  /// Stores the inverse of the diagonal of `a`. It waits, and throws if an element of the diagonal is missing, zero or
  /// not finite.
  template <sparse::AnyCsrMatrix M>
  explicit Jacobi(const M& a) {
    const auto queue = detail::queue_to_prepare<Space>("solvers::Jacobi", a);
    inverses_ = sparse::lowered::uninitialised<T>(queue, "inverse of the diagonal", a.rows());
    sparse::lowered::invert_diagonal("solvers::Jacobi", queue, sparse::lowered::rows_of(a), inverses_.data());
  }

  /// The order of the matrix.
  Index rows() const { return static_cast<Index>(inverses_.size()); }
  const T* impl_inverses() const { return inverses_.data(); }

  /// Sets `y` to `x` divided by the diagonal. It does not wait.
  template <ExecutionSpace Queue, class X, class Y>
  void operator()(const Queue& queue, const X& x, const Y& y) const {
    algorithms::transform(queue, inverses_, x, y, algorithms::Times());
  }

 private:
  View<T*, Space> inverses_;
};

/// The preconditioner that solves with each square block on a matrix's diagonal.
template <class T, class Space = DefaultExecutionSpace>
class BlockJacobi {
  using Blocks = View<T***, LayoutRight, Space>;

 public:
  /// Stores the inverse of each block of `block_size` rows on the diagonal of `a`. The last block may be smaller. It
  /// waits, and throws if `block_size` is below 1, or a block is singular or not finite.
  template <sparse::AnyCsrMatrix M>
  BlockJacobi(const M& a, int block_size) : rows_(a.rows()) {
    const auto queue = detail::queue_to_prepare<Space>("solvers::BlockJacobi", a);
    if (block_size < 1)
      heddle::detail::fail("solvers::BlockJacobi: the block size is %d, and must be at least 1.", block_size);
    const Index size = heddle::clamp<Index>(rows_, 1, block_size);
    const Index count = heddle::detail::ceil_div(rows_, size);
    const Blocks blocks(heddle::view_alloc(queue, "blocks"), count, size, size);
    const View<batched::Status*, Space> statuses(heddle::view_alloc(queue, "statuses"), count);
    inverses_ = Blocks(heddle::view_alloc(queue, "inverses of the blocks"), count, size, size);
    heddle::parallel_for("heddle::solvers::BlockJacobi", RangePolicy<Space>(queue, 0, count * size),
                         detail::GatherBlocks<M, Blocks>{a, blocks, inverses_});
    batched::solve(queue, blocks, inverses_, statuses);
    const Index bad = algorithms::find_if(queue, statuses, detail::HasFailed());
    if (bad < count)
      detail::fail_block(bad * size, heddle::min(bad * size + size, rows_) - 1,
                         static_cast<batched::Status>(operands::element_at(queue, statuses, bad)));
  }

  /// Sets `y`, which may not overlap `x`, to the blocks' inverses times `x`. It does not wait.
  template <ExecutionSpace Queue, class X, class Y>
  void operator()(const Queue& queue, const X& x, const Y& y) const {
    if (static_cast<Index>(x.extent(0)) != rows_ || y.extent(0) != x.extent(0))
      heddle::detail::fail("solvers::BlockJacobi: it was made for %lld rows, and was given vectors of %zu and %zu.",
                           static_cast<long long>(rows_), x.extent(0), y.extent(0));
    operands::Require("BlockJacobi", "solvers").disjoint({"y", y}, {"x", x});
    operands::require_distinct_elements({"y", y});
    heddle::detail::require_on_device(queue, x, y, inverses_);
    heddle::parallel_for("heddle::solvers::BlockJacobi", RangePolicy<Queue>(queue, 0, rows_),
                         detail::ApplyBlocks<Blocks, X, Y>{inverses_, x, y});
  }

 private:
  Index rows_;
  Blocks inverses_;
};

/// @cond
template <class M>
Jacobi(const M&) -> Jacobi<std::remove_const_t<typename M::value_type>, typename M::execution_space>;
template <class M>
BlockJacobi(const M&, int) -> BlockJacobi<std::remove_const_t<typename M::value_type>, typename M::execution_space>;
/// @endcond

}  // namespace heddle::solvers
