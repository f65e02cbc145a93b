#include <heddle/mpi/message_buffer.hpp>

#include <algorithm>
#include <numeric>

namespace heddle::mpi::detail {

std::size_t Shape::bytes() const {
  return std::accumulate(extents, extents + rank, static_cast<std::size_t>(element_bytes), std::multiplies<>());
}

bool Shape::matches(const Shape& other) const {
  return kind == other.kind && element_bytes == other.element_bytes && rank == other.rank &&
         std::ranges::equal(extents, other.extents);
}

std::string Shape::text() const {
  std::string words = rank == 0 ? "one" : std::to_string(extents[0]);
  for (int r = 1; r < rank; ++r) words.append(" x ").append(std::to_string(extents[r]));
  constexpr const char* things[] = {"values",       "signed integers", "unsigned integers", "reals",
                                    "brain floats", "complex numbers", "booleans"};
  return words + " of " + std::to_string(element_bytes) + "-byte " + things[static_cast<int>(kind)];
}

}  // namespace heddle::mpi::detail
