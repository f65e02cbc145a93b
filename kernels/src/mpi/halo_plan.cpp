// Each dimension is solved alone: a block with its halo is cut into segments that each have one owner. A piece of the
// halo is a product of segments. So any width works, even one that spans several blocks or wraps more than once.
#include <heddle/mpi/halo_plan.hpp>

#include <algorithm>
#include <map>

#include "agreement.hpp"
#include "bytes.hpp"
#include "progress.hpp"

namespace heddle::mpi::detail {
namespace {

struct Segment {
  int peer;     // The coordinate at the other end.
  Index begin;  // In this process's field.
  Index length;
  bool is_halo;  // For the process that receives it.
};

int owner_of(const Axis& axis, Index point) {
  const Index least = axis.extent / axis.processes, longer = axis.extent % axis.processes;
  return static_cast<int>(point < longer * (least + 1) ? point / (least + 1) : (point - longer) / least);
}

/// The segments that this process sends, or those that it receives, in the order of their receivers' indices.
std::vector<Segment> segments_along(const Axis& axis, Index width, bool is_out) {
  std::vector<Segment> found;
  for (int receiver = 0; receiver < axis.processes; ++receiver) {
    if (!is_out && receiver != axis.coordinate) continue;
    const auto [begin, end] = axis.block(receiver);
    const Index last = axis.is_periodic ? end + width : std::min(end + width, axis.extent);
    for (Index point = axis.is_periodic ? begin - width : std::max<Index>(begin - width, 0); point < last;) {
      const Index wrapped = (point % axis.extent + axis.extent) % axis.extent;
      const int owner = owner_of(axis, wrapped);
      const Index length = std::min(axis.block(owner).end - wrapped, last - point);
      const bool is_halo = point < begin || point >= end;
      if (!is_out)
        found.push_back({owner, point - begin + width, length, is_halo});
      else if (owner == axis.coordinate)
        found.push_back({receiver, wrapped - axis.own().begin + width, length, is_halo});
      point += length;
    }
  }
  return found;
}

/// For each peer, in an order that both ends find alike.
std::map<int, std::vector<Patch>> pieces(int rank, const Axes& axes, const Array<Index, most_axes>& widths,
                                         Corners corners, const Shape& field, bool is_out) {
  std::vector<Segment> along[most_axes];
  for (int d = 0; d < most_axes; ++d) along[d] = segments_along(axes[d], widths[d], is_out);
  std::map<int, std::vector<Patch>> by_peer;
  for (const Segment& first : along[0]) {
    for (const Segment& second : along[1]) {
      for (const Segment& third : along[2]) {
        const Segment chosen[] = {first, second, third};
        const auto beyond = std::ranges::count_if(chosen, &Segment::is_halo);
        if (beyond == 0 || (beyond > 1 && corners == Corners::no)) continue;
        Patch piece{};
        for (int r = 0; r < field.rank; ++r) {
          piece.begin[r] = r < rank ? chosen[r].begin : 0;
          piece.end[r] = r < rank ? chosen[r].begin + chosen[r].length : field.extents[r];
        }
        by_peer[rank_at(axes, {first.peer, second.peer, third.peer})].push_back(piece);
      }
    }
  }
  return by_peer;
}

/// Halves a piece along its slowest dimension until each part suits a team, and lays the parts out from `offset` on.
void add_patches(const Shape& field, Patch piece, Index& offset, std::vector<Patch>& patches) {
  constexpr Index most_elements = 2048;
  Index size = 1;
  int slowest = 0;
  for (int d = 0; d < field.rank; ++d) {
    const auto r = static_cast<int>(field.first_is_fastest != 0 ? d : field.rank - 1 - d);
    size *= piece.end[r] - piece.begin[r];
    if (piece.end[r] - piece.begin[r] > 1) slowest = r;
  }
  if (size > most_elements) {
    Patch rest = piece;
    piece.end[slowest] = rest.begin[slowest] = (piece.begin[slowest] + piece.end[slowest]) / 2;
    add_patches(field, piece, offset, patches);
    add_patches(field, rest, offset, patches);
  } else if (size != 0) {
    piece.offset = std::exchange(offset, offset + size);
    patches.push_back(piece);
  }
}

/// A communicator for this halo alone, once the processes agree on it.
Duplicate open_channel(const Communicator& communicator, int rank, const Axes& axes,
                       const Array<Index, most_axes>& widths, Corners corners, const Shape& field,
                       const std::string& label) {
  Shape needed = field;
  Shape global = field;
  std::string terms = corners == Corners::yes ? "a halo with corners, of widths" : "a halo with no corners, of widths";
  std::string error_message;
  for (int d = 0; d < rank; ++d) {
    needed.extents[d] = axes[d].own().end - axes[d].own().begin + 2 * widths[d];
    global.extents[d] = axes[d].extent;
    terms.append(" ").append(std::to_string(widths[d]));
    if (widths[d] < 0) error_message = "a halo's width is negative";
  }
  terms.append(", for ")
      .append(global.text())
      .append(field.first_is_fastest != 0 ? " with the first index fastest" : "");
  for (int d = 0; d < rank; ++d)
    terms.append(d == 0 ? ", in blocks " : " x ")
        .append(std::to_string(axes[d].processes))
        .append(axes[d].is_periodic ? " (periodic)" : "");
  if (error_message.empty() && !field.matches(needed))
    error_message.append("the field \"")
        .append(label)
        .append("\" is ")
        .append(field.text())
        .append(", but its block and halo make ")
        .append(needed.text());
  agree_in_full(communicator, terms, error_message);
  return Duplicate(communicator.native());
}

}  // namespace

void abandon(const heddle::detail::Allocation& buffer) {
  static auto* const never_destroyed = new std::vector<heddle::detail::Allocation>;
  never_destroyed->push_back(buffer);
}

HaloPlan::HaloPlan(const Communicator& communicator, int rank, const Axes& axes, const Array<Index, most_axes>& widths,
                   Corners corners, const Shape& field, const std::string& label)
    : channel_(open_channel(communicator, rank, axes, widths, corners, field, label)), field_(field) {
  Index own_offset = 0;
  for (const bool is_out : {true, false}) {
    for (const auto& [peer, list] : pieces(rank, axes, widths, corners, field, is_out)) {
      // What a process sends to itself is read from where it was packed.
      const bool is_own = peer == communicator.rank();
      if (is_own && is_out) own_offset = buffer_size_;
      Index& offset = is_own && !is_out ? own_offset : buffer_size_;
      const Index first = offset;
      for (const Patch& piece : list) add_patches(field, piece, offset, is_out ? sent_ : received_);
      if (!is_own && offset != first) messages_.push_back({peer, is_out, first, offset - first});
    }
  }
  // The two ends of a row, and of the next, share cache lines, so patches are taken in the order of the field's memory.
  const int slowest = field.first_is_fastest != 0 ? static_cast<int>(field.rank) - 1 : 0;
  for (std::vector<Patch>* patches : {&sent_, &received_})
    std::ranges::sort(*patches, {}, [&](const Patch& patch) { return std::pair(patch.begin[slowest], patch.offset); });
  // Receives are posted first.
  std::ranges::rotate(messages_, std::ranges::find(messages_, false, &Message::is_out));
}

void HaloPlan::require_field(const Shape& field, const void* data, const std::string& label) const {
  if (!field.matches(field_))
    fail("the field \"%s\" is %s, but this halo was made for %s.", label.c_str(), field.text().c_str(),
         field_.text().c_str());
  if (data == nullptr && field.bytes() != 0) fail("a halo was given a field that has not been allocated.");
}

void HaloPlan::post(void* buffer) {
  const Call call;
  for (const Message& message : messages_) {
    void* const data = static_cast<char*>(buffer) + message.offset * field_.element_bytes;
    const Bytes bytes(message.count * field_.element_bytes);
    MPI_Request* const request = &requests_.emplace_back(MPI_REQUEST_NULL);
    check(message.is_out ? MPI_Isend(data, bytes.count, bytes.type, message.peer, 0, channel_.native(), request)
                         : MPI_Irecv(data, bytes.count, bytes.type, message.peer, 0, channel_.native(), request),
          "starting a halo exchange");
  }
}

void HaloPlan::wait() {
  const Call call;
  const Waiting waiting;
  for (MPI_Request& request : requests_) await(request, "finishing a halo exchange");
  requests_.clear();
}

}  // namespace heddle::mpi::detail
