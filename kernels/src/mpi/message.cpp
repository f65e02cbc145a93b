#include "message.hpp"

#include <algorithm>
#include <ranges>

#include "progress.hpp"
#include "tags.hpp"

namespace heddle::mpi {
namespace {

using detail::check, detail::MessageBuffer;

/// Through MPI, as either side may be a GPU's memory.
void copy_bytes(void* to, const void* from, int bytes) {
  check(MPI_Allgather(from, bytes, MPI_BYTE, to, bytes, MPI_BYTE, MPI_COMM_SELF), "moving a piece of a message");
}

bool is_complete(MPI_Request request) {
  int is_done = 0;
  check(MPI_Request_get_status(request, &is_done, MPI_STATUS_IGNORE), "testing a message");
  return is_done != 0;
}

}  // namespace

Request::Message::Message(Direction direction, const Communicator& communicator, std::unique_ptr<MessageBuffer> buffer,
                          int peer, int tag)
    : is_in_(direction == Direction::in),
      communicator_(communicator),
      route_{detail::message_channel(communicator), peer, detail::shape_tag(tag)},
      parcel_(std::move(buffer)),
      sent_shape_(parcel_->shape) {
  cut_pieces(
      parcel_->open(is_in_ ? MessageBuffer::Use::written : MessageBuffer::Use::read, sent_shape_.first_is_fastest != 0),
      sent_shape_.bytes());
  post(&sent_shape_, sizeof(sent_shape_), route_.shape_tag, shape_request_);
  post_pieces();
  if (is_in_) unchecked().push_back(this);
}

bool Request::Message::is_through() const {
  return !is_unchecked_ && is_complete(shape_request_) && std::ranges::all_of(pieces_, is_complete, &Piece::request);
}

void Request::Message::wait() {
  const detail::Waiting waiting;
  while (is_unchecked_) check_shapes();
  if (!is_in_) detail::await(shape_request_, "waiting for a message");
  for (Piece& piece : pieces_) detail::await(piece.request, "waiting for a message");
}

void Request::Message::deliver() {
  if (!is_in_) return;
  if (!sent_shape_.matches(parcel_->shape))
    detail::fail("rank %d sent %s, but rank %d receives into \"%s\", which is %s.", route_.peer,
                 sent_shape_.text().c_str(), communicator_.rank(), parcel_->label.c_str(),
                 parcel_->shape.text().c_str());
  parcel_->deliver(sent_shape_.first_is_fastest != 0);
}

void Request::Message::discard() {
  if (!is_in_) return;
  // Once the shape has come, the pieces are on their way.
  is_unchecked_ ? divert(bytes_) : wait();
  parcel_.reset();
}

bool Request::Message::check_shapes() {
  std::list<Message*>& all = unchecked();
  for (auto next = all.begin(); next != all.end();) next = (*next)->check_shape() ? all.erase(next) : std::next(next);
  return !all.empty();
}

std::list<Request::Message*>& Request::Message::unchecked() {
  static auto* const never_destroyed = new std::list<Message*>;
  return *never_destroyed;
}

std::list<Request::Message::DiscardedMessage>& Request::Message::strays() {
  static auto* const never_destroyed = new std::list<DiscardedMessage>;
  return *never_destroyed;
}

void Request::Message::post(void* data, int bytes, int native_tag, MPI_Request& request) const {
  check(is_in_ ? MPI_Irecv(data, bytes, MPI_BYTE, route_.peer, native_tag, route_.channel, &request)
               : MPI_Isend(data, bytes, MPI_BYTE, route_.peer, native_tag, route_.channel, &request),
        "starting a message");
}

void Request::Message::cut_pieces(void* data, std::size_t bytes) {
  pieces_.clear();
  pieces_.reserve(usual_pieces);
  for (bytes_ = 0; bytes_ < bytes; bytes_ += pieces_.back().bytes)
    pieces_.push_back({static_cast<char*>(data) + bytes_, detail::largest_piece(bytes - bytes_)});
}

void Request::Message::post_pieces() {
  for (Piece& piece : pieces_) {
    const auto stray = std::ranges::find_if(strays(), [&](const DiscardedMessage& one) {
      return is_in_ && one.route == route_ && std::ssize(one.bytes) == piece.bytes;
    });
    if (stray == strays().end()) {
      post(piece.data, piece.bytes, detail::piece_tag(route_.shape_tag, piece.bytes), piece.request);
    } else {
      copy_bytes(piece.data, stray->bytes.data(), piece.bytes);
      strays().erase(stray);
    }
  }
}

// MPI fills the oldest receive first, so they are withdrawn newest first.
void Request::Message::recall_pieces() {
  for (Piece& piece : std::views::reverse(pieces_)) {
    int is_withdrawn = 0;
    if (piece.request != MPI_REQUEST_NULL) {
      MPI_Status status;
      check(MPI_Cancel(&piece.request), "withdrawing a receive");
      check(MPI_Wait(&piece.request, &status), "withdrawing a receive");
      MPI_Test_cancelled(&status, &is_withdrawn);
    }
    if (is_withdrawn != 0) continue;
    strays().push_front({communicator_, route_, std::vector<char>(piece.bytes)});
    copy_bytes(strays().front().bytes.data(), piece.data, piece.bytes);
  }
}

void Request::Message::divert(std::size_t bytes) {
  auto room = std::make_unique_for_overwrite<char[]>(bytes);
  std::vector<Message*> affected;
  std::copy_if(std::ranges::find(unchecked(), this), unchecked().end(), std::back_inserter(affected),
               [&](const Message* message) { return message->route_ == route_; });
  for (Message* const message : std::views::reverse(affected)) message->recall_pieces();
  unwanted_ = std::move(room);
  cut_pieces(unwanted_.get(), bytes);
  for (Message* const message : affected) message->post_pieces();
}

bool Request::Message::check_shape() {
  int has_come = 0;
  check(MPI_Test(&shape_request_, &has_come, MPI_STATUS_IGNORE), "receiving a shape");
  const auto shares_route = [&](const Message* message) { return message->route_ == route_; };
  if (has_come == 0 || *std::ranges::find_if(unchecked(), shares_route) != this) return false;
  if (sent_shape_.bytes() != bytes_) divert(sent_shape_.bytes());
  is_unchecked_ = false;
  return true;
}

}  // namespace heddle::mpi
