// A box of points, cut into a block for each process.
#pragma once
#include <heddle/base/array.hpp>
#include <heddle/base/utility.hpp>
#include <heddle/mpi/communicator.hpp>

namespace heddle::mpi {
namespace detail {

inline constexpr int most_axes = 3;

/// One dimension of a decomposition.
struct Axis {
  Index extent = 1;
  bool is_periodic = false;
  int processes = 1;
  int coordinate = 0;

  heddle::detail::Interval block(int at) const { return heddle::detail::share_of(extent, at, processes); }
  heddle::detail::Interval own() const { return block(coordinate); }
};
using Axes = Array<Axis, most_axes>;

/// Fills in the coordinates, and the counts of processes that are zero.
void decompose(const Communicator& communicator, int rank, Axes& axes);
/// The last coordinate is fastest. MPI_PROC_NULL beyond an edge that is not periodic.
int rank_at(const Axes& axes, const Array<int, most_axes>& coordinates);

}  // namespace detail

/// A box of points in 1 to 3 dimensions, cut into a block for each process. Along each dimension the blocks' lengths
/// differ by at most one. A member that takes a dimension `d` throws unless it is from 0 to `N - 1`.
///
/// ```cpp
/// const mpi::Decomposition<3> grid(world, {nx, ny, nz}, {true, false, false});
/// ```
template <int N>
class Decomposition {
  static_assert(1 <= N && N <= detail::most_axes, "A Decomposition has 1 to 3 dimensions.");

 public:
  /// Cuts a box of `global_extents` points. Every process calls this together. `periodic` says which dimensions wrap
  /// round. `processes` gives the number of blocks along each. Where it is zero, the number is chosen to make the least
  /// surface.
  Decomposition(const Communicator& communicator, const Array<Index, N>& global_extents,
                const Array<bool, N>& periodic = {}, const Array<int, N>& processes = {})
      : communicator_(communicator) {
    for (int d = 0; d < N; ++d) axes_[d] = {global_extents[d], periodic[d], processes[d]};
    detail::decompose(communicator, N, axes_);
  }

  /// The processes that share the box.
  const Communicator& communicator() const { return communicator_; }
  /// How many points the whole box has along dimension `d`.
  Index global_extent(int d) const { return axis(d).extent; }
  /// How many blocks there are along dimension `d`.
  int processes(int d) const { return axis(d).processes; }
  /// The position of this process's block among those along dimension `d`, from 0.
  int coordinate(int d) const { return axis(d).coordinate; }
  /// The global index of this process's first point along dimension `d`.
  Index offset(int d) const { return axis(d).own().begin; }
  /// How many points this process owns along dimension `d`.
  Index extent(int d) const { return axis(d).own().end - offset(d); }

  /// The rank whose block is `steps` blocks away, or `MPI_PROC_NULL` beyond an edge that is not periodic.
  int neighbour(const Array<int, N>& steps) const {
    Array<int, detail::most_axes> coordinates{};
    for (int d = 0; d < N; ++d) coordinates[d] = coordinate(d) + steps[d];
    return detail::rank_at(axes_, coordinates);
  }

  /// @cond
  const detail::Axes& axes() const { return axes_; }
  /// @endcond

 private:
  const detail::Axis& axis(int d) const {
    if (d < 0 || d >= N) detail::fail("this decomposition has dimensions 0 to %d, and was asked about %d.", N - 1, d);
    return axes_[d];
  }

  Communicator communicator_;
  detail::Axes axes_{};
};

}  // namespace heddle::mpi
