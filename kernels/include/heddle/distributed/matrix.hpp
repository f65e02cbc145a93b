// A sparse matrix of which each process holds consecutive rows.
#pragma once
#include <heddle/distributed/processes.hpp>
#include <heddle/sparse.hpp>

#include <algorithm>
#include <numeric>

namespace heddle::distributed {
namespace detail {

struct InColumns {
  heddle::detail::Interval columns;
  bool wanted;

  template <class T>
  HEDDLE_FUNCTION bool operator()(Index /*row*/, Index column, const T& /*value*/) const {
    return (columns.begin <= column && column < columns.end) == wanted;
  }
};

/// The same entries, with each column replaced by its place in `listed`, or if that is empty counted from `first`.
template <class Result, class Queue, class M>
Result renumber(const Queue& queue, const M& a, Index columns, Index first, const View<Index*, Queue>& listed) {
  const auto old = a.indices();
  const auto indices =
      sparse::lowered::uninitialised<typename Result::column_type>(queue, "local columns", a.entries());
  heddle::parallel_for(
      "heddle::distributed::Matrix", RangePolicy<Queue>(queue, 0, a.entries()), HEDDLE_LAMBDA(Index k) {
        const auto column = static_cast<Index>(old(k));
        const Index place = heddle::detail::bisect(0, listed.size(), [&](Index n) { return listed(n) < column; });
        indices(k) = static_cast<typename Result::column_type>(place + (listed.size() == 0 ? column - first : 0));
      });
  return {sparse::unchecked, a.rows(), columns, a.offsets(), indices, a.values()};
}

template <class Rows, class X, class Packed>
struct Pack {
  Rows rows;
  X x;
  Packed packed;

  HEDDLE_FUNCTION void operator()(Index k) const { packed(k) = x(rows(k)); }
};

}  // namespace detail

/// A square matrix of which each process holds consecutive rows, in the order of the ranks. A vector is cut likewise.
///
/// ```cpp
/// const distributed::Matrix a(world, own_rows);
/// const auto report = solvers::cg(a, b, x, {}, solvers::Multigrid(a.block()));
/// ```
template <class T, class Space = DefaultExecutionSpace, class Offset = int>
class Matrix : public Processes {
 public:
  /// The type of `block()`.
  using Local = sparse::CsrMatrix<T, Space, Offset>;
  /// @cond
  static constexpr bool is_builtin = true;
  /// @endcond

  /// Every process calls this together with its own rows, which may be none. Their columns are those of the whole
  /// matrix. It copies them, and waits. All throw if the rows do not make a square matrix.
  template <sparse::AnyCsrMatrix M>
  Matrix(const mpi::Communicator& processes, const M& own_rows) : Processes(processes) {
    const auto queue = heddle::detail::queue_at<Space>(own_rows.offsets().data());
    heddle::fence();
    const std::vector<Index> starts = share_rows(own_rows.rows(), own_rows.columns());
    const heddle::detail::Interval own{first_row_ = starts[communicator().rank()], first_row_ + own_rows.rows()};
    const auto all = sparse::lowered::rows_of(own_rows);
    block_ = detail::renumber<Local>(queue, sparse::lowered::select(queue, all, detail::InColumns{own, true}),
                                     own_rows.rows(), own.begin, View<Index*, Space>());
    const auto others = sparse::lowered::select(queue, all, detail::InColumns{own, false});
    queue.fence();
    const auto columns = heddle::create_mirror_view_and_copy(HostSpace(), others.indices());
    std::vector<Index> ghosts(columns.data(), columns.data() + columns.size());
    std::ranges::sort(ghosts);
    ghosts.erase(std::ranges::unique(ghosts).begin(), ghosts.end());
    coupling_ = detail::renumber<Local>(queue, others, std::ssize(ghosts), 0, upload(queue, ghosts));
    plan_exchange(queue, starts, ghosts);
  }

  /// How many rows this process holds.
  Index rows() const { return block_.rows(); }
  /// The number of its first row in the whole matrix.
  Index first_row() const { return first_row_; }
  /// The square of its own rows and columns, for a preconditioner.
  const Local& block() const { return block_; }

  /// Sets y to the product with x, which it may not overlap. Every process calls this together.
  template <ExecutionSpace Queue, operands::VectorView X, operands::VectorView Y>
  void operator()(const Queue& queue, const X& x, const Y& y) const {
    using Value = typename X::non_const_value_type;
    operands::Require("Matrix", "distributed").length({"x", x}, rows());
    const Workspace<Queue, Value> storage(queue, wanted_.size() + coupling_.columns());
    const View<Value*, Queue> packed(storage.data(), wanted_.size()),
        ghosts(storage.data() + wanted_.size(), coupling_.columns());
    heddle::parallel_for("heddle::distributed::pack", operands::indices_of(queue, wanted_, x),
                         detail::Pack<View<Index*, Space>, X, View<Value*, Queue>>{wanted_, x, packed});
    std::vector<mpi::Request> requests;
    requests.reserve(sources_.size() + targets_.size());
    for (const auto& [rank, part] : sources_)
      requests.push_back(mpi::start_receive(queue, communicator(), heddle::subview(ghosts, part), rank));
    for (const auto& [rank, part] : targets_)
      requests.push_back(mpi::start_send(queue, communicator(), heddle::subview(packed, part), rank));
    sparse::spmv(queue, 1, block_, x, 0, y);
    for (mpi::Request& request : requests) request.wait();
    sparse::spmv(queue, 1, coupling_, ghosts, 1, y);
  }

 private:
  struct Neighbour {
    int rank;
    pair<Index, Index> part;
  };

  static View<Index*, HostSpace> view_of(std::vector<Index>& numbers) {
    return View<Index*, HostSpace>(numbers.data(), numbers.size());
  }
  static View<Index*, Space> upload(const Space& queue, std::vector<Index>& numbers) {
    const auto there = sparse::lowered::uninitialised<Index>(queue, "rows of other processes", std::ssize(numbers));
    heddle::deep_copy(there, view_of(numbers));
    return there;
  }

  /// Returns each process's first row, and then the number of rows.
  std::vector<Index> share_rows(Index rows, Index columns) const {
    std::vector<Index> starts(communicator().size() + 1);
    mpi::all_gather(communicator(), View<Index, HostSpace>(&rows),
                    View<Index*, HostSpace>(starts.data() + 1, starts.size() - 1));
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    if (mpi::all_reduce(communicator(), columns != starts.back(), mpi::logical_or))
      heddle::detail::fail(
          "distributed::Matrix: the processes hold %lld rows in all, so each one's rows need that many columns. This "
          "one's have %lld.",
          static_cast<long long>(starts.back()), static_cast<long long>(columns));
    return starts;
  }

  /// Tells each owner which of its rows this process needs.
  void plan_exchange(const Space& queue, const std::vector<Index>& starts, std::vector<Index> ghosts) {
    std::vector<Index> needed(communicator().size()), owed(needed);
    for (int rank = 0; rank < communicator().size(); ++rank) {
      const auto place_of = [&](Index row) { return std::ranges::lower_bound(ghosts, row) - ghosts.begin(); };
      const pair<Index, Index> part(place_of(starts[rank]), place_of(starts[rank + 1]));
      needed[rank] = part.second - part.first;
      if (needed[rank] != 0) sources_.push_back({rank, part});
    }
    mpi::all_to_all(communicator(), view_of(needed), view_of(owed));
    std::vector<Index> wanted(std::reduce(owed.begin(), owed.end()));
    for (Index first = 0, rank = 0; rank < communicator().size(); first += owed[rank++])
      if (owed[rank] != 0) targets_.push_back({static_cast<int>(rank), {first, first + owed[rank]}});
    std::vector<mpi::Request> requests;
    requests.reserve(sources_.size() + targets_.size());
    for (const auto& [rank, part] : targets_)
      requests.push_back(mpi::start_receive(communicator(), heddle::subview(view_of(wanted), part), rank));
    for (const auto& [rank, part] : sources_)
      requests.push_back(mpi::start_send(communicator(), heddle::subview(view_of(ghosts), part), rank));
    for (mpi::Request& request : requests) request.wait();
    for (Index& row : wanted) row -= first_row_;
    wanted_ = upload(queue, wanted);
  }

  Index first_row_ = 0;
  Local block_;
  Local coupling_;              // To the other processes' rows, in rising order.
  View<Index*, Space> wanted_;  // The rows that the others need, target after target.
  std::vector<Neighbour> sources_, targets_;
};

/// @cond
template <class M>
Matrix(const mpi::Communicator&, const M&)
    -> Matrix<std::remove_const_t<typename M::value_type>, typename M::execution_space, typename M::offset_type>;
/// @endcond

}  // namespace heddle::distributed
