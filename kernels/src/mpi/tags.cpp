#include "tags.hpp"

#include <algorithm>
#include <bit>

namespace heddle::mpi::detail {
namespace {

constexpr int tag_bits = 15;
constexpr int exponent_bits = 5;
constexpr std::size_t most_piece_bytes = std::size_t{1} << 30;

/// The bits of an MPI tag are Heddle's tag, and then the exponent and the fraction of a size.
struct Format {
  int fraction_bits;
  int highest_tag;
};

const Format& format() {
  static const Format found = [] {
    int* highest = nullptr;
    int is_known = 0;
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, static_cast<void*>(&highest), &is_known);
    const int bits = static_cast<int>(std::bit_width(static_cast<unsigned>(*highest) + 1)) - 1 - exponent_bits;
    return Format{std::max(bits - tag_bits, 0), (1 << std::min(bits, tag_bits)) - 1};
  }();
  return found;
}

/// How many of a size's low bits a tag has no room for.
int exponent_of(std::size_t bytes) {
  return std::max(static_cast<int>(std::bit_width(bytes)) - 1 - format().fraction_bits, 0);
}

}  // namespace

int shape_tag(int tag) {
  const auto [fraction_bits, highest_tag] = format();
  if (tag < 0 || tag > highest_tag) fail("a tag is 0 to %d, not %d.", highest_tag, tag);
  return tag << (exponent_bits + fraction_bits);
}

int largest_piece(std::size_t bytes) {
  const int exponent = exponent_of(bytes);
  return static_cast<int>(std::min(bytes >> exponent << exponent, most_piece_bytes));
}

int piece_tag(int shape_tag, int bytes) {
  const int exponent = exponent_of(bytes);
  return shape_tag + (exponent << format().fraction_bits) + (bytes >> exponent);
}

}  // namespace heddle::mpi::detail
