// Heat spreads from two hot spots through a box that wraps round in x and is held at zero on its other faces.
// The checksum has the same bits on any number of processes.
// Usage: mpirun -n PROCESSES heat_mpi [PICTURE.pgm]
#include <heddle/mpi.hpp>

#include <cstdio>
#include <fstream>

namespace mpi = heddle::mpi;
using Field = heddle::View<double***>;

constexpr int nx = 97, ny = 64, nz = 50, steps = 200;

/// Writes the plane halfway up, with white for its hottest point.
void write_slice(const char* path, const mpi::Decomposition<3>& grid, const Field& u) {
  const bool is_root = grid.communicator().rank() == 0;
  const Field whole("whole", is_root ? nx : 0, ny, nz);
  mpi::gather_field(grid, u, whole);
  if (!is_root) return;

  const heddle::View<double**, heddle::LayoutRight> slice("slice", ny, nx);
  heddle::parallel_for(slice, HEDDLE_LAMBDA(int j, int i) { slice(j, i) = whole(i, j, nz / 2); });
  const heddle::View<char**, heddle::LayoutRight> grey("grey", ny, nx);
  const double hottest = heddle::parallel_max(slice, HEDDLE_LAMBDA(int j, int i) { return slice(j, i); });
  heddle::transform(
      grey, HEDDLE_LAMBDA(double heat) { return static_cast<unsigned char>(255 * heat / hottest); }, slice);
  const auto pixels = heddle::create_mirror_view_and_copy(heddle::HostSpace(), grey);
  std::ofstream file(path, std::ios::binary);
  file << "P5\n" << nx << ' ' << ny << "\n255\n";
  if (!file.write(pixels.data(), nx * ny).flush()) throw heddle::Error(std::string("heat_mpi cannot write ") + path);
}

int main(int argc, char** argv) try {
  const mpi::Communicator& world = mpi::world();
  const mpi::Decomposition<3> grid(world, {nx, ny, nz}, {true, false, false});
  Field u("u", grid.extent(0) + 2, grid.extent(1) + 2, grid.extent(2) + 2), next("next", u.layout());
  mpi::Halo halo(grid, u, 1, mpi::Corners::no);

  const heddle::Index x0 = grid.offset(0) - 1, y0 = grid.offset(1) - 1, z0 = grid.offset(2) - 1;
  heddle::parallel_for(
      "hot spots", halo.owned(), HEDDLE_LAMBDA(int i, int j, int k) {
        const auto is_near = [&](int x, int y, int z, int radius) {
          const heddle::Index dx = x0 + i - x, dy = y0 + j - y, dz = z0 + k - z;
          return dx * dx + dy * dy + dz * dz <= radius * radius;
        };
        u(i, j, k) = is_near(8, 40, 25, 8) || is_near(55, 24, 22, 11) ? 100 : 0;
      });

  for (int step = 0; step < steps; ++step) {
    const auto diffuse = HEDDLE_LAMBDA(int i, int j, int k) {
      const double around =
          u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1);
      // Powers of two multiply exactly, so it cannot matter where a compiler fuses a multiplication with an addition.
      next(i, j, k) = 0.25 * u(i, j, k) + 0.125 * around;
    };
    halo.start(u);
    heddle::parallel_for("inner", halo.inner(), diffuse);
    halo.finish();
    for (const auto& slab : halo.rim()) heddle::parallel_for("rim", slab, diffuse);
    std::swap(u, next);
  }

  const double checksum =
      mpi::global_sum(world, halo.owned(), HEDDLE_LAMBDA(int i, int j, int k) { return u(i, j, k) * u(i, j, k); });
  if (world.rank() == 0) std::printf("checksum: %a\n", checksum);
  if (argc > 1) write_slice(argv[1], grid, u);
} catch (const heddle::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
