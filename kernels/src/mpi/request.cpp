#include "message.hpp"
#include "progress.hpp"
#include "tags.hpp"

namespace heddle::mpi {

Request::Request() = default;
Request::Request(Request&& other) noexcept = default;

Request& Request::operator=(Request&& other) noexcept {
  const Request replaced(std::move(*this));
  message_ = std::move(other.message_);
  return *this;
}

Request::Request(Direction direction, const Communicator& communicator, std::unique_ptr<detail::MessageBuffer> buffer,
                 int peer, int tag) {
  if (peer == MPI_PROC_NULL) return;
  if (peer < 0 || peer >= communicator.size())
    detail::fail("the message of \"%s\" names rank %d, and the ranks are 0 to %d.", buffer->label.c_str(), peer,
                 communicator.size() - 1);
  if (!buffer->error_message.empty()) detail::fail("%s.", buffer->error_message.c_str());
  const detail::Call call;
  message_ = std::make_unique<Message>(direction, communicator, std::move(buffer), peer, tag);
}

Request::~Request() {
  if (!message_) return;
  try {
    if (!detail::has_finished()) {
      if (!message_->is_unwound()) {
        wait();
        return;
      }
      const detail::Call call;
      message_->discard();
    }
    // The peer may never take part now. MPI can still touch the buffers, so they are left to it.
    [[maybe_unused]] const Message* const abandoned = message_.release();
  } catch (const std::exception& error) {
    heddle::detail::abort_process(error.what());
  }
}

void Request::wait() {
  if (!message_) return;
  const detail::Call call;
  message_->wait();
  std::exchange(message_, nullptr)->deliver();
}

bool Request::test() {
  if (!message_) return true;
  const detail::Call call;
  Message::check_shapes();
  if (!message_->is_through()) return false;
  wait();
  return true;
}

int detail::find_sender(const Communicator& communicator, int tag) {
  const Call call;
  const Waiting waiting;
  MPI_Status status;
  for (int is_found = 0; is_found == 0; Request::Message::check_shapes())
    check(MPI_Iprobe(MPI_ANY_SOURCE, shape_tag(tag), message_channel(communicator), &is_found, &status),
          "looking for a message");
  return status.MPI_SOURCE;
}

}  // namespace heddle::mpi
