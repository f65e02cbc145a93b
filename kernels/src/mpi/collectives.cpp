#include <heddle/mpi/collectives.hpp>

#include <cstring>
#include <numeric>
#include <optional>
#include <vector>

#include "agreement.hpp"
#include "bytes.hpp"
#include "progress.hpp"

namespace heddle::mpi::detail {
namespace {

using Use = MessageBuffer::Use;

std::string with_root(const char* routine, int root) {
  return root == everyone ? std::string("all_") + routine : routine + (" with root " + std::to_string(root));
}

std::string complaint_of(const Communicator& communicator, const MessageBuffer& buffer, int root) {
  if (root == everyone || (0 <= root && root < communicator.size())) return buffer.error_message;
  return "the root is " + std::to_string(root) + ", and the ranks are 0 to " + std::to_string(communicator.size() - 1);
}

bool is_root(const Communicator& communicator, int root) { return root == everyone || root == communicator.rank(); }

/// A shape as rows along its first index.
struct Rows {
  Index count = 1;
  Shape row;

  explicit Rows(const Shape& shape) : row(shape) {
    if (shape.rank != 0) count = shape.extents[0];
    row.rank = heddle::max<Index>(shape.rank, 1);
    row.extents[0] = 1;
  }
};

/// Where each process's part lies in the whole, for a gather or a scatter.
struct Stack {
  std::vector<int> counts;
  std::vector<int> starts;
  Bytes row;

  Stack(const Communicator& communicator, const char* routine, const MessageBuffer& part, const MessageBuffer& whole,
        int root)
      : counts(communicator.size()), starts(counts), row(Rows(part.shape).row.bytes(), Bytes::As::one_item) {
    const Rows own(part.shape);
    const std::string terms = with_root(routine, root) + " on rows that are " + own.row.text();
    agree(communicator, terms, complaint_of(communicator, part, root), own.row.bytes());
    std::vector<Index> all(counts.size());
    check(MPI_Allgather(&own.count, 1, MPI_INT64_T, all.data(), 1, MPI_INT64_T, communicator.native()),
          "counting rows");
    Shape needed = own.row;
    needed.extents[0] = std::accumulate(all.begin(), all.end(), Index{0});
    if (needed.extents[0] > INT_MAX)
      fail("%s takes at most 2^31 - 1 rows, and was given %s.", routine, needed.text().c_str());
    const std::string error_message = whole.shape.matches(needed) ? whole.error_message
                                                                  : "\"" + whole.label + "\" is " + whole.shape.text() +
                                                                        ", but the parts make " + needed.text();
    agree(communicator, terms, is_root(communicator, root) ? error_message : "");
    counts.assign(all.begin(), all.end());
    std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
  }
};

/// MPI takes no input that shares memory with the output, as a process's own rows of the whole do.
void* open_disjoint(MessageBuffer& input, const void* output, std::size_t output_bytes) {
  void* const data = input.open(Use::read, false);
  const auto first = reinterpret_cast<std::uintptr_t>(data), second = reinterpret_cast<std::uintptr_t>(output);
  const bool overlaps = first < second + output_bytes && second < first + input.shape.bytes();
  return overlaps ? input.open_copy() : data;
}

}  // namespace

void broadcast(const Communicator& communicator, MessageBuffer& buffer, int root) {
  const Call call;
  const bool order =
      agree(communicator, with_root("broadcast", root) + " on " + buffer.shape.text(),
            complaint_of(communicator, buffer, root), buffer.shape.bytes(), buffer.shape.first_is_fastest != 0);
  const bool is_source = communicator.rank() == root;
  const Bytes bytes(buffer.shape.bytes());
  check(MPI_Bcast(buffer.open(is_source ? Use::read : Use::written, order), bytes.count, bytes.type, root,
                  communicator.native()),
        "broadcasting");
  if (!is_source) buffer.deliver(order);
}

void reduce(const Communicator& communicator, MessageBuffer& buffer, const Reduction& reduction, int root) {
  const Call call;
  const bool order =
      agree(communicator, with_root("reduce", root) + " for the " + reduction.name + " of " + buffer.shape.text(),
            complaint_of(communicator, buffer, root), buffer.shape.bytes(), buffer.shape.first_is_fastest != 0);
  const bool is_built_in = reduction.type != MPI_DATATYPE_NULL;
  auto* const data = static_cast<char*>(buffer.open(Use::both, order, is_built_in && is_gpu_aware()));
  const auto size = static_cast<std::size_t>(buffer.shape.element_bytes);
  std::optional<Bytes> element;
  MPI_Op op = reduction.op;
  if (!is_built_in) {
    element.emplace(size, Bytes::As::one_item);
    MPI_Op_create(reduction.join, 1, &op);
  }
  MPI_Datatype type = element ? element->type : reduction.type;
  int status = MPI_SUCCESS;
  for (std::size_t done = 0, all = buffer.shape.bytes() / size; done < all && status == MPI_SUCCESS; done += INT_MAX) {
    const auto count = static_cast<int>(heddle::min<std::size_t>(all - done, INT_MAX));
    char* const piece = data + done * size;
    status = root == everyone ? MPI_Allreduce(MPI_IN_PLACE, piece, count, type, op, communicator.native())
             : root == communicator.rank()
                 ? MPI_Reduce(MPI_IN_PLACE, piece, count, type, op, root, communicator.native())
                 : MPI_Reduce(piece, nullptr, count, type, op, root, communicator.native());
  }
  if (!is_built_in) MPI_Op_free(&op);
  check(status, "reducing");
  if (is_root(communicator, root)) buffer.deliver(order);
}

void gather(const Communicator& communicator, MessageBuffer& part, MessageBuffer& whole, int root) {
  const Call call;
  const Stack stack(communicator, "gather", part, whole, root);
  void* const to = is_root(communicator, root) ? whole.open(Use::written, false) : nullptr;
  const void* const from = open_disjoint(part, to, to == nullptr ? 0 : whole.shape.bytes());
  const int rows = stack.counts[communicator.rank()];
  MPI_Datatype row = stack.row.type;
  // Some libraries divide by the size of a type.
  if (Rows(part.shape).row.bytes() == 0) return;
  check(root == everyone
            ? MPI_Allgatherv(from, rows, row, to, stack.counts.data(), stack.starts.data(), row, communicator.native())
            : MPI_Gatherv(from, rows, row, to, stack.counts.data(), stack.starts.data(), row, root,
                          communicator.native()),
        "gathering");
  if (is_root(communicator, root)) whole.deliver(false);
}

void scatter(const Communicator& communicator, MessageBuffer& whole, MessageBuffer& part, int root) {
  const Call call;
  const Stack stack(communicator, "scatter", part, whole, root);
  void* const to = part.open(Use::written, false);
  const void* const from = is_root(communicator, root) ? open_disjoint(whole, to, part.shape.bytes()) : nullptr;
  if (Rows(part.shape).row.bytes() == 0) return;
  check(MPI_Scatterv(from, stack.counts.data(), stack.starts.data(), stack.row.type, to,
                     stack.counts[communicator.rank()], stack.row.type, root, communicator.native()),
        "scattering");
  part.deliver(false);
}

void all_to_all(const Communicator& communicator, MessageBuffer& out, MessageBuffer& in) {
  const Call call;
  std::string error_message = out.error_message.empty() ? in.error_message : out.error_message;
  if (!out.shape.matches(in.shape))
    error_message = "all_to_all sends " + out.shape.text() + " and receives " + in.shape.text();
  else if (Rows(out.shape).count % communicator.size() != 0)
    error_message =
        "all_to_all cannot cut " + out.shape.text() + " into " + std::to_string(communicator.size()) + " equal blocks";
  agree(communicator, "all_to_all on " + out.shape.text(), error_message, out.shape.bytes());
  const Bytes block(out.shape.bytes() / communicator.size());
  void* const to = in.open(Use::written, false);
  check(MPI_Alltoall(open_disjoint(out, to, in.shape.bytes()), block.count, block.type, to, block.count, block.type,
                     communicator.native()),
        "exchanging blocks");
  in.deliver(false);
}

}  // namespace heddle::mpi::detail
