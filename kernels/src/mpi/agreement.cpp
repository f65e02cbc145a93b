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

/// Throws on every process if any has an error message, or terms that differ from the first's.
void compare_texts(const Communicator& communicator, const std::string& terms, std::string error_message) {
  const std::string first = text_from(communicator, 0, terms);
  if (error_message.empty() && terms != first) error_message = "it calls " + terms + ", but rank 0 calls " + first;
  int culprit = error_message.empty() ? communicator.size() : communicator.rank();
  check(MPI_Allreduce(MPI_IN_PLACE, &culprit, 1, MPI_INT, MPI_MIN, communicator.native()), "comparing arguments");
  if (culprit != communicator.size())
    fail("on rank %d, %s.", culprit, text_from(communicator, culprit, error_message).c_str());
}

}  // namespace

bool agree(const Communicator& communicator, const std::string& terms, const std::string& error_message,
           std::size_t bytes, bool vote) {
  const Call call;
  heddle::detail::refuse_recording("a call of MPI");
  std::uint64_t digest = 1;
  for (const char letter : terms) digest = heddle::detail::mix64(digest + static_cast<unsigned char>(letter));
  // A bit survives in a number or its complement only if it is the same everywhere.
  std::uint64_t all[] = {digest, ~digest, bytes, ~bytes, (error_message.empty() ? 1U : 0U) | (vote ? 2U : 0U)};
  MPI_Request request = MPI_REQUEST_NULL;
  check(MPI_Iallreduce(MPI_IN_PLACE, all, std::size(all), MPI_UINT64_T, MPI_BAND, communicator.native(), &request),
        "comparing arguments");
  {
    const Waiting waiting;
    await(request, "comparing arguments");
  }
  if (all[0] != ~all[1] || all[2] != ~all[3] || (all[4] & 1U) == 0) compare_texts(communicator, terms, error_message);
  return (all[4] & 2U) != 0;
}

void agree_in_full(const Communicator& communicator, const std::string& terms, const std::string& error_message) {
  const Call call;
  agree(communicator, terms, error_message);
  compare_texts(communicator, terms, error_message);
}

}  // namespace heddle::mpi::detail
