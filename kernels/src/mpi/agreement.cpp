#include "agreement.hpp"

#include <heddle/base/recording.hpp>
#include <heddle/base/utility.hpp>

#include "progress.hpp"

namespace heddle::mpi::detail {
namespace {

std::string text_from(const Communicator& communicator, int rank, std::string text) {
  auto length = static_cast<int>(text.size());
  check(MPI_Bcast(&length, 1, MPI_INT, rank, communicator.native()), "comparing arguments");
  text.resize(length);
  check(MPI_Bcast(text.data(), length, MPI_CHAR, rank, communicator.native()), "comparing arguments");
  return text;
}

[[noreturn]] void fail_together(const Communicator& communicator, const std::string& terms, std::string complaint) {
  const std::string first = text_from(communicator, 0, terms);
  if (complaint.empty() && terms != first) complaint = "it calls " + terms + ", but rank 0 calls " + first;
  int culprit = complaint.empty() ? communicator.size() : communicator.rank();
  check(MPI_Allreduce(MPI_IN_PLACE, &culprit, 1, MPI_INT, MPI_MIN, communicator.native()), "comparing arguments");
  fail("on rank %d, %s.", culprit, text_from(communicator, culprit, complaint).c_str());
}

}  // namespace

bool agree(const Communicator& communicator, const std::string& terms, const std::string& complaint, bool vote) {
  heddle::detail::refuse_recording("a call of MPI");
  std::uint64_t digest = 1;
  for (const char letter : terms) digest = heddle::detail::scramble(digest + static_cast<unsigned char>(letter));
  // A bit survives in the first two only if it is the same everywhere.
  std::uint64_t all[] = {digest, ~digest, (complaint.empty() ? 1U : 0U) | (vote ? 2U : 0U)};
  MPI_Request request = MPI_REQUEST_NULL;
  check(MPI_Iallreduce(MPI_IN_PLACE, all, 3, MPI_UINT64_T, MPI_BAND, communicator.native(), &request),
        "comparing arguments");
  await(request, "comparing arguments");
  if (all[0] != ~all[1] || (all[2] & 1U) == 0) fail_together(communicator, terms, complaint);
  return (all[2] & 2U) != 0;
}

}  // namespace heddle::mpi::detail
