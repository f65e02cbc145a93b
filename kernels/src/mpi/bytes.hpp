// Any number of bytes, in the terms of MPI, whose counts are ints.
#pragma once
#include <heddle/mpi/communicator.hpp>

#include <climits>

namespace heddle::mpi::detail {

/// May be destroyed while a message that uses it is under way.
class Bytes {
 public:
  enum class As { anything, one_item };

  explicit Bytes(std::size_t bytes, As form = As::anything) {
    if (bytes <= INT_MAX && form == As::anything) {
      count = static_cast<int>(bytes);
      return;
    }
    constexpr int block = 1 << 30;
    MPI_Datatype types[] = {MPI_DATATYPE_NULL, MPI_BYTE};
    MPI_Type_contiguous(block, MPI_BYTE, &types[0]);
    const int counts[] = {static_cast<int>(bytes / block), static_cast<int>(bytes % block)};
    const MPI_Aint places[] = {0, static_cast<MPI_Aint>(bytes - bytes % block)};
    MPI_Type_create_struct(2, counts, places, types, &type);
    MPI_Type_commit(&type);
    MPI_Type_free(&types[0]);
  }
  Bytes(const Bytes&) = delete;
  Bytes& operator=(const Bytes&) = delete;
  ~Bytes() {
    if (type != MPI_BYTE) MPI_Type_free(&type);
  }

  int count = 1;
  MPI_Datatype type = MPI_BYTE;
};

}  // namespace heddle::mpi::detail
