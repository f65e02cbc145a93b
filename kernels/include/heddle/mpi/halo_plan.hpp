// Which boxes of a field go to which process, and the messages that carry them.
#pragma once
#include <heddle/mpi/decomposition.hpp>
#include <heddle/mpi/message_buffer.hpp>

#include <vector>

namespace heddle::mpi {

/// Whether a halo takes in the points that lie beyond a block in more than one dimension.
enum class Corners { no, yes };

namespace detail {

/// A box of a field, which lies packed in a buffer from `offset` on. It is small enough for one team.
struct Patch {
  Index begin[max_rank];
  Index end[max_rank];
  Index offset;
};

/// Keeps the memory until the program ends.
void abandon(const heddle::detail::Allocation& buffer);

/// The buffer holds what is sent, and then what is received from other processes, with one message for each peer.
class HaloPlan {
 public:
  /// Every process calls this together.
  HaloPlan(const Communicator& communicator, int rank, const Axes& axes, const Array<Index, most_axes>& widths,
           Corners corners, const Shape& field, const std::string& label);
  HaloPlan(HaloPlan&&) = default;

  const std::vector<Patch>& sent() const { return sent_; }
  const std::vector<Patch>& received() const { return received_; }
  Index buffer_size() const { return buffer_size_; }

  /// Throws unless it is a field that this plan serves.
  void require_field(const Shape& field, const void* data, const std::string& label) const;
  void post(void* buffer);
  void wait();

 private:
  struct Message {
    int peer;
    bool is_out;
    Index offset;
    Index count;
  };

  Duplicate channel_;
  Shape field_;
  std::vector<Patch> sent_;
  std::vector<Patch> received_;
  std::vector<Message> messages_;
  std::vector<MPI_Request> requests_;
  Index buffer_size_ = 0;
};

}  // namespace detail
}  // namespace heddle::mpi
