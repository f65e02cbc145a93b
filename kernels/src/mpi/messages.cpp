// A message is two of MPI's: the shape, and then the elements in the sender's own order. The receiver asks for both at
// once, so the shape adds no round trip. The elements' tag depends on their size, so that too many of them never meet
// the receiver's buffer: Open MPI reports a truncation only after it has written past the end. It depends on
// the message's number too, so that a receive of the wrong size does not take a later message's elements.
#include <heddle/mpi/messages.hpp>

#include <exception>
#include <vector>

#include "bytes.hpp"
#include "progress.hpp"

namespace heddle::mpi {
namespace {

using detail::check, detail::fail, detail::Parcel;

constexpr int highest_tag = 32767;

/// How many of MPI's tags there are for each of Heddle's. The first is the shape's.
int tags_for_each() {
  int* highest = nullptr;
  int is_known = 0;
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, static_cast<void*>(&highest), &is_known);
  return static_cast<int>((Index{*highest} + 1) / (highest_tag + 1));
}

int shape_tag(int tag) {
  if (tag < 0 || tag > highest_tag) fail("a tag is 0 to %d, not %d.", highest_tag, tag);
  static const int spacing = tags_for_each();
  return tag * spacing;
}

int elements_tag(int tag, std::uint64_t number, std::size_t bytes) {
  static const int others = tags_for_each() - 1;
  return shape_tag(tag) + (others == 0 ? 0 : 1 + static_cast<int>((heddle::detail::scramble(bytes) + number) % others));
}

}  // namespace

struct Request::Message {
  Direction direction;
  Communicator communicator;
  std::unique_ptr<Parcel> parcel;
  int peer;
  int tag;
  std::uint64_t number;
  detail::Shape sent_shape;
  MPI_Request shape_request = MPI_REQUEST_NULL;
  MPI_Request elements_request = MPI_REQUEST_NULL;
  std::vector<char> unwanted{};

  /// Those coming in whose shapes have not been seen.
  static std::vector<Message*>& unchecked() {
    static auto* const never_destroyed = new std::vector<Message*>;
    return *never_destroyed;
  }

  void post(void* data, std::size_t size, int native_tag, MPI_Request& request) const {
    const detail::Bytes bytes(size);
    check(direction == Direction::out
              ? MPI_Isend(data, bytes.count, bytes.type, peer, native_tag, communicator.native(), &request)
              : MPI_Irecv(data, bytes.count, bytes.type, peer, native_tag, communicator.native(), &request),
          "starting a message");
  }

  /// False until the shape has come.
  bool check_shape() {
    int has_come = 0;
    check(MPI_Test(&shape_request, &has_come, MPI_STATUS_IGNORE), "receiving a shape");
    if (has_come == 0) return false;
    if (const int sent_tag = elements_tag(tag, number, sent_shape.bytes());
        sent_tag != elements_tag(tag, number, parcel->shape.bytes())) {
      MPI_Cancel(&elements_request);
      MPI_Wait(&elements_request, MPI_STATUS_IGNORE);
      unwanted.resize(sent_shape.bytes());
      post(unwanted.data(), unwanted.size(), sent_tag, elements_request);
    }
    return true;
  }

  static void check_shapes() {
    std::erase_if(unchecked(), [](Message* message) { return message->check_shape(); });
  }
};

void detail::await(MPI_Request& request, const char* doing) {
  const Waiting waiting;
  for (int is_done = 0; is_done == 0 && !Request::Message::unchecked().empty(); Request::Message::check_shapes())
    check(MPI_Test(&request, &is_done, MPI_STATUS_IGNORE), doing);
  check(MPI_Wait(&request, MPI_STATUS_IGNORE), doing);
}

Request::Request() = default;
Request::Request(Request&& other) noexcept = default;

Request& Request::operator=(Request&& other) noexcept {
  const Request replaced(std::move(*this));
  message_ = std::move(other.message_);
  return *this;
}

Request::Request(Direction direction, const Communicator& communicator, std::unique_ptr<Parcel> parcel, int peer,
                 int tag) {
  if (peer == MPI_PROC_NULL) return;
  if (peer < 0 || peer >= communicator.size())
    fail("the message of \"%s\" names rank %d, and the ranks are 0 to %d.", parcel->label.c_str(), peer,
         communicator.size() - 1);
  if (!parcel->complaint.empty()) fail("%s.", parcel->complaint.c_str());
  const detail::Shape shape = parcel->shape;
  const int first_tag = shape_tag(tag);
  void* const data =
      parcel->open(direction == Direction::out ? Parcel::Use::read : Parcel::Use::written, shape.first_is_fastest != 0);
  const std::uint64_t number = communicator.count_message(direction == Direction::out, peer, tag);
  message_ = std::make_unique<Message>(Message{direction, communicator, std::move(parcel), peer, tag, number, shape});
  message_->post(&message_->sent_shape, sizeof(shape), first_tag, message_->shape_request);
  message_->post(data, shape.bytes(), elements_tag(tag, number, shape.bytes()), message_->elements_request);
  if (direction == Direction::in) Message::unchecked().push_back(message_.get());
}

Request::~Request() {
  if (!message_) return;
  // The peer may never take part now. MPI can still touch the buffers, so they are left to it.
  if (std::uncaught_exceptions() != 0 || detail::has_finished()) {
    [[maybe_unused]] const Message* const abandoned = message_.release();
    return;
  }
  try {
    wait();
  } catch (const Error& error) {
    heddle::detail::abort_process(error.what());
  }
}

void Request::wait() {
  if (!message_) return;
  const bool is_in = message_->direction == Direction::in;
  for (const detail::Waiting waiting; is_in && message_->shape_request != MPI_REQUEST_NULL;) Message::check_shapes();
  const std::unique_ptr<Message> message = std::move(message_);
  detail::await(message->shape_request, "waiting for a message");
  detail::await(message->elements_request, "waiting for a message");
  Parcel& parcel = *message->parcel;
  if (!message->sent_shape.matches(parcel.shape))
    fail("rank %d sent %s, but rank %d receives into \"%s\", which is %s.", message->peer,
         message->sent_shape.text().c_str(), message->communicator.rank(), parcel.label.c_str(),
         parcel.shape.text().c_str());
  if (is_in) parcel.deliver(message->sent_shape.first_is_fastest != 0);
}

bool Request::test() {
  Message::check_shapes();
  int is_through = 1;
  if (message_) MPI_Request_get_status(message_->elements_request, &is_through, MPI_STATUS_IGNORE);
  if (is_through != 0) wait();
  return is_through != 0;
}

int detail::find_sender(const Communicator& communicator, int tag) {
  const Waiting waiting;
  MPI_Status status;
  for (int is_found = 0; is_found == 0; Request::Message::check_shapes())
    check(MPI_Iprobe(MPI_ANY_SOURCE, shape_tag(tag), communicator.native(), &is_found, &status),
          "looking for a message");
  return status.MPI_SOURCE;
}

}  // namespace heddle::mpi
