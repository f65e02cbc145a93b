// A halo exchange of six faces beside one that is packed by hand. Run it under mpirun.
#include <heddle/mpi.hpp>

#include "native.hpp"

namespace heddle::benchmark::halos {

/// Each process has a cube of side `n`, with one layer around it.
class ByHand {
 public:
  ByHand(const mpi::Decomposition<3>& grid, const View<double***>& field)
      : grid_(grid),
        field_(field),
        n_(field.extent_int(0) - 2),
        buffer_(mpi::detail::allocate_buffer<double>(Space(), 12 * n_ * n_, mpi::is_gpu_aware())) {}

  void exchange() const {
    for (int face = 0; face < 6; ++face) move<true>(face, sent(face));
    native::wait();
    MPI_Request requests[12];
    int count = 0;
    for (int face = 0; face < 6; ++face)
      if (is_shared(face))
        MPI_Irecv(sent(face + 6), n_ * n_, MPI_DOUBLE, peer(face), face ^ 1, MPI_COMM_WORLD, &requests[count++]);
    for (int face = 0; face < 6; ++face)
      if (is_shared(face))
        MPI_Isend(sent(face), n_ * n_, MPI_DOUBLE, peer(face), face, MPI_COMM_WORLD, &requests[count++]);
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    for (int face = 0; face < 6; ++face) move<false>(face, sent(is_shared(face) ? face + 6 : face ^ 1));
  }

  template <bool Packs>
  void move(int face, double* packed) const {
    const int d = face / 2, n = n_;
    const Index one = field_.stride((d + 1) % 3), other = field_.stride((d + 2) % 3);
    const Index near = min(one, other), far = max(one, other);
    const int layer = face % 2 == 0 ? (Packs ? 1 : 0) : (Packs ? n : n + 1);
    double* const first = field_.data() + layer * field_.stride(d) + near + far;
    native::for_each_2d(
        n, n, HEDDLE_LAMBDA(int i, int j) {
          double& element = first[i * far + j * near];
          (Packs ? packed[i * n + j] : element) = Packs ? element : packed[i * n + j];
        });
  }

 private:
  double* sent(int face) const { return buffer_.data + face * n_ * n_; }
  bool is_shared(int face) const { return grid_.processes(face / 2) > 1; }
  int peer(int face) const {
    Array<int, 3> steps{};
    steps[face / 2] = face % 2 == 0 ? -1 : 1;
    return grid_.neighbour(steps);
  }

  const mpi::Decomposition<3>& grid_;
  View<double***> field_;
  int n_;
  detail::Storage<double> buffer_;
};

/// The processes lie along dimension `d`.
Race exchange(int n, int d) {
  Array<Index, 3> extents{n, n, n};
  Array<int, 3> processes{1, 1, 1};
  extents[d] *= processes[d] = mpi::world().size();
  const mpi::Decomposition<3> grid(mpi::world(), extents, {true, true, true}, processes);
  const View<double***> u("u", n + 2, n + 2, n + 2), want("want", u.layout());
  fill_with_noise(u, mpi::world().rank());
  deep_copy(want, u);
  mpi::Halo halo(grid, u, 1, mpi::Corners::no);
  halo.exchange(u);
  ByHand(grid, want).exchange();
  require_same(u.data(), want.data(), u.size());

  // Both are timed on one field, as where its pages lie decides how a face's points fall in the caches.
  const ByHand by_hand(grid, u);
  // Every process must make the same number of calls.
  constexpr int rounds = 15, calls = 10;
  Race best;
  for (int round = 0; round < rounds; ++round) {
    best.ours = min(best.ours, seconds_per_call(calls, [&] { halo.exchange(u); }));
    best.theirs = min(best.theirs, seconds_per_call(calls, [&] { by_hand.exchange(); }));
  }
  return best;
}

const Cases cases([] {
  for (const int n : {32, 128, on_gpu ? 512 : 256})
    for (const int d : {0, 2})
      add_case("halo/" + std::to_string(n) + "/along_" + std::to_string(d), [=] { return exchange(n, d); });
});

}  // namespace heddle::benchmark::halos
