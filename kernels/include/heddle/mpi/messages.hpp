// Sending a view from one process to another. The two may differ in layout and space, but not in shape or type.
#pragma once
#include <heddle/mpi/message_buffer.hpp>

namespace heddle::mpi {

/// A message that is under way, as `start_send` and `start_receive` return it. It keeps its view alive. It waits for
/// the message when it is destroyed, and an error there aborts. If an exception destroys it, it does not wait for its
/// peer.
class Request {
 public:
  /// @cond
  enum class Direction { out, in };
  /// @endcond

  /// Makes a request with no message.
  Request();
  /// @cond
  Request(Direction direction, const Communicator& communicator, std::unique_ptr<detail::MessageBuffer> buffer,
          int peer, int tag);
  /// @endcond
  /// Takes over the message of `other`.
  ///@{
  Request(Request&& other) noexcept;
  Request& operator=(Request&& other) noexcept;
  ///@}
  ~Request();

  /// Waits for the message. A view that was sent may then be changed, and one that was received may be read, on any
  /// queue.
  void wait();
  /// Returns whether the message is complete, without blocking. After `true`, the view may be used as after `wait`.
  bool test();

  /// @cond
  class Message;
  /// @endcond

 private:
  std::unique_ptr<Message> message_;
};

namespace detail {

/// Waits for a message from any process, and returns its sender's rank.
int find_sender(const Communicator& communicator, int tag);

}  // namespace detail

/// Starts to send `view` to the rank `to`. The view must not change until the `Request` is complete. The rules of
/// @ref heddle::mpi apply.
template <ExecutionSpace Queue, AnyView V>
[[nodiscard]] Request start_send(const Queue& queue, const Communicator& communicator, const V& view, int to,
                                 int tag = 0) {
  return {Request::Direction::out, communicator, detail::wrap(queue, view), to, tag};
}

/// Starts to receive into `view` from the rank `from`. The view must not be used until the `Request` is complete. The
/// rules of @ref heddle::mpi apply.
template <ExecutionSpace Queue, AnyView V>
[[nodiscard]] Request start_receive(const Queue& queue, const Communicator& communicator, const V& view, int from,
                                    int tag = 0) {
  return {Request::Direction::in, communicator, detail::wrap_output(queue, view), from, tag};
}

/// Sends `view` to the rank `to`, and returns when the view may be changed. That may not be until the peer receives it.
/// The rules of @ref heddle::mpi apply.
template <ExecutionSpace Queue, AnyView V>
void send(const Queue& queue, const Communicator& communicator, const V& view, int to, int tag = 0) {
  mpi::start_send(queue, communicator, view, to, tag).wait();
}

/// Receives into `view` from the rank `from`, and returns the sender's rank. `from` may be `MPI_ANY_SOURCE`. It waits
/// for the message. The rules of @ref heddle::mpi apply.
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
