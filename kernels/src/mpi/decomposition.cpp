#include <heddle/mpi/decomposition.hpp>
#include <heddle/mpi/gather_field.hpp>

#include <cmath>

#include "agreement.hpp"

namespace heddle::mpi::detail {
namespace {

std::string describe(int rank, const Axes& axes) {
  std::string text = "a decomposition of ";
  for (int d = 0; d < rank; ++d) {
    text.append(d == 0 ? "" : " x ")
        .append(std::to_string(axes[d].extent))
        .append(axes[d].is_periodic ? " (periodic)" : "");
    if (axes[d].processes != 0) text.append(" in ").append(std::to_string(axes[d].processes)).append(" blocks");
  }
  return text;
}

/// The points on the faces between blocks. Infinite if the cut is not allowed.
double surface_of(const Axes& axes, const Array<int, most_axes>& counts) {
  double surface = 0;
  for (int d = 0; d < most_axes; ++d) {
    if (counts[d] > axes[d].extent || (axes[d].processes != 0 && axes[d].processes != counts[d])) return HUGE_VAL;
    const int cuts = axes[d].is_periodic && counts[d] > 1 ? counts[d] : counts[d] - 1;
    surface += cuts * static_cast<double>(axes[(d + 1) % most_axes].extent) *
               static_cast<double>(axes[(d + 2) % most_axes].extent);
  }
  return surface;
}

}  // namespace

void decompose(const Communicator& communicator, int rank, Axes& axes) {
  const std::string terms = describe(rank, axes);
  agree(communicator, terms);

  // A tie goes to the cut across the slowest dimension of the default layout, whose faces are contiguous.
#ifdef HEDDLE_GPU_NAME
  constexpr bool prefers_first = false;
#else
  constexpr bool prefers_first = true;
#endif
  const int size = communicator.size();
  Array<int, most_axes> best{};
  double least = HUGE_VAL;
  for (int first = 1; first <= size; ++first) {
    for (int second = 1; size % first == 0 && second <= size / first; ++second) {
      const Array<int, most_axes> counts{first, second, size / first / second};
      const double surface = first * second * counts[2] == size ? surface_of(axes, counts) : HUGE_VAL;
      if (surface > least || (surface == least && !prefers_first)) continue;
      least = surface;
      best = counts;
    }
  }
  if (least == HUGE_VAL) fail("%s cannot give each of %d processes a block with a point in it.", terms.c_str(), size);
  for (int d = most_axes - 1, rest = communicator.rank(); d >= 0; rest /= best[d--]) {
    axes[d].processes = best[d];
    axes[d].coordinate = rest % best[d];
  }
}

void check_gather_field(const Communicator& communicator, int rank, const Axes& axes, const Shape& field,
                        const Shape& whole, int root) {
  Shape needed = field;
  std::string error_message;
  for (int d = 0; d < rank; ++d) {
    needed.extents[d] = axes[d].extent;
    const Index length = axes[d].own().end - axes[d].own().begin;
    if (field.extents[d] < length || (field.extents[d] - length) % 2 != 0)
      error_message = "the field is " + field.text() + ", and its extent " + std::to_string(d) +
                      " must be the block's " + std::to_string(length) + " plus twice a halo's width";
  }
  if (root < 0 || root >= communicator.size())
    error_message =
        "the root is " + std::to_string(root) + ", and the ranks are 0 to " + std::to_string(communicator.size() - 1);
  else if (communicator.rank() == root && !whole.matches(needed))
    error_message = "the whole is " + whole.text() + ", and the grid makes " + needed.text();
  agree(communicator, "gather_field with root " + std::to_string(root) + " into " + needed.text(), error_message);
}

int rank_at(const Axes& axes, const Array<int, most_axes>& coordinates) {
  int rank = 0;
  for (int d = 0; d < most_axes; ++d) {
    const int count = axes[d].processes;
    const int wrapped = (coordinates[d] % count + count) % count;
    if (wrapped != coordinates[d] && !axes[d].is_periodic) return MPI_PROC_NULL;
    rank = rank * count + wrapped;
  }
  return rank;
}

}  // namespace heddle::mpi::detail
