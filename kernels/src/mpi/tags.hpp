// How one of Heddle's tags spreads over a run of MPI's: the first is for a message's shape, and each of the others for
// pieces of one exact size. Those sizes are the numbers with few significant bits, as in floating point.
#pragma once
#include <heddle/mpi/communicator.hpp>

namespace heddle::mpi::detail {

/// Throws if `tag` is out of range.
int shape_tag(int tag);
/// The size of the largest piece that `bytes` can fill.
int largest_piece(std::size_t bytes);
/// No two sizes of piece have the same.
int piece_tag(int shape_tag, int bytes);

}  // namespace heddle::mpi::detail
