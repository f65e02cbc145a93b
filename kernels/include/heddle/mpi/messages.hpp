// Sending a view from one process to another. The two may differ in layout and space, but not in shape or type.
#pragma once
#include <heddle/mpi/parcel.hpp>

namespace heddle::mpi {

/// A message that is under way. It keeps its view alive, and waits for the message when it is destroyed.
class Request {
 public:
  enum class Direction { out, in };

  Request();
  Request(Direction direction, const Communicator& communicator, std::unique_ptr<detail::Parcel> parcel, int peer,
          int tag);
  Request(Request&& other) noexcept;
  Request& operator=(Request&& other) noexcept;
  ~Request();

  /// A view that was sent may then be changed, and one that was received read, on any queue.
  void wait();
  /// The same if the message is through, and otherwise false.
  bool test();

  class Message;

 private:
  std::unique_ptr<Message> message_;
};

namespace detail {

/// Waits for a message from any process, and returns its sender's rank.
int find_sender(const Communicator& communicator, int tag);

}  // namespace detail

// Each call first waits for the queue's earlier work. A peer of MPI_PROC_NULL does nothing.

template <ExecutionSpace Queue, AnyView V>
[[nodiscard]] Request start_send(const Queue& queue, const Communicator& communicator, const V& view, int to,
                                 int tag = 0) {
  return {Request::Direction::out, communicator, detail::wrap(queue, view), to, tag};
}

template <ExecutionSpace Queue, AnyView V>
[[nodiscard]] Request start_receive(const Queue& queue, const Communicator& communicator, const V& view, int from,
                                    int tag = 0) {
  return {Request::Direction::in, communicator, detail::wrap_output(queue, view), from, tag};
}

template <ExecutionSpace Queue, AnyView V>
void send(const Queue& queue, const Communicator& communicator, const V& view, int to, int tag = 0) {
  mpi::start_send(queue, communicator, view, to, tag).wait();
}

/// Also takes MPI_ANY_SOURCE, and returns the sender's rank.
template <ExecutionSpace Queue, AnyView V>
int receive(const Queue& queue, const Communicator& communicator, const V& view, int from, int tag = 0) {
  if (from == MPI_ANY_SOURCE) from = detail::find_sender(communicator, tag);
  mpi::start_receive(queue, communicator, view, from, tag).wait();
  return from;
}

HEDDLE_MPI_WITHOUT_QUEUE(start_send, [[nodiscard]])
HEDDLE_MPI_WITHOUT_QUEUE(start_receive, [[nodiscard]])
HEDDLE_MPI_WITHOUT_QUEUE(send)
HEDDLE_MPI_WITHOUT_QUEUE(receive)

}  // namespace heddle::mpi
