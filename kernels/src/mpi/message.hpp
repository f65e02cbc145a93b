// A message is several of MPI's: its shape, and then its elements in a few pieces. The receiver asks for all of them at
// once, so the shape adds no round trip, and they arrive during any call of MPI.
//
// Open MPI reports a truncation only after it has written past the buffer. So a piece's tag gives its exact size, and
// a piece can meet only a buffer of that size. If the two ends disagree about a message's size, pieces pair up with
// those of its neighbours in the order. The receiver sees that in the shape, takes the pieces back, and deals them
// again.
#pragma once
#include <heddle/mpi/messages.hpp>

#include <exception>
#include <list>
#include <memory_resource>
#include <vector>

namespace heddle::mpi {

class Request::Message {
 public:
  /// Starts it.
  Message(Direction direction, const Communicator& communicator, std::unique_ptr<detail::MessageBuffer> buffer,
          int peer, int tag);

  bool is_through() const;
  /// Waits until MPI has done with the buffers.
  void wait();
  /// After `wait`, puts what came into the view. Throws if it has another shape.
  void deliver();

  /// Whether an exception that was thrown after it started is in flight.
  bool is_unwound() const { return std::uncaught_exceptions() > exceptions_at_start_; }
  /// Has what is still to come go elsewhere than into the view, and lets go of that.
  void discard();

  /// Looks at the shapes that have come, and returns whether any are still to come.
  static bool check_shapes();

 private:
  struct Piece {
    char* data;
    int bytes;
    MPI_Request request = MPI_REQUEST_NULL;
  };
  /// The messages of one route are received in the order that they were sent.
  struct Route {
    MPI_Comm channel;
    int peer;
    int shape_tag;

    bool operator==(const Route&) const = default;
  };
  /// A piece that was taken back. It comes before any of its route and size that MPI still holds.
  struct DiscardedMessage {
    Communicator communicator;  // Keeps the route's channel from being reused.
    Route route;
    std::vector<char> bytes;
  };

  /// Those coming in whose shapes have not been seen, oldest first.
  static std::list<Message*>& unchecked();
  static std::list<DiscardedMessage>& strays();

  void post(void* data, int bytes, int native_tag, MPI_Request& request) const;
  void cut_pieces(void* data, std::size_t bytes);
  void post_pieces();
  void recall_pieces();
  /// Receives `bytes` into memory of its own, and deals the pieces of the route's later messages again.
  void divert(std::size_t bytes);
  /// False until its shape, and all before it on its route, have come.
  bool check_shape();

  bool is_in_;
  Communicator communicator_;
  Route route_;
  std::unique_ptr<detail::MessageBuffer> parcel_;
  detail::Shape sent_shape_;
  MPI_Request shape_request_ = MPI_REQUEST_NULL;
  bool is_unchecked_ = is_in_;
  // Most messages are one or two pieces, and so allocate nothing for them.
  static constexpr int usual_pieces = 2;
  alignas(Piece) std::byte piece_storage_[usual_pieces * sizeof(Piece)]{};
  std::pmr::monotonic_buffer_resource piece_memory_{piece_storage_, sizeof(piece_storage_),
                                                    std::pmr::new_delete_resource()};
  std::pmr::vector<Piece> pieces_{&piece_memory_};
  std::size_t bytes_ = 0;  // Of all the pieces.
  std::unique_ptr<char[]> unwanted_;
  int exceptions_at_start_ = std::uncaught_exceptions();
};

}  // namespace heddle::mpi
