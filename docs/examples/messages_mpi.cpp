// Each process passes a column of its table round a ring, and they add up what they got.
#include <heddle/mpi.hpp>

namespace mpi = heddle::mpi;

int main() {
  const mpi::Communicator& world = mpi::world();
  const int next = (world.rank() + 1) % world.size(), previous = (world.rank() + world.size() - 1) % world.size();
  const heddle::View<double**> table("table", 100, 3);
  const heddle::View<double*> received("received", 100);
  heddle::deep_copy(table, world.rank());

  mpi::Request arriving = mpi::start_receive(world, received, previous);
  mpi::send(world, heddle::subview(table, heddle::ALL, 2), next);
  arriving.wait();
  mpi::all_reduce(world, received, mpi::sum);

  const double total = heddle::parallel_sum(received, HEDDLE_LAMBDA(int i) { return received(i); });
  return total == 50 * world.size() * (world.size() - 1) ? 0 : 1;
}
