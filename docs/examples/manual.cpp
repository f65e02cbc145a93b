// The code that the manual shows, each piece with a check of what the manual says of it.
#include <heddle/algorithms.hpp>
#include <heddle/batched.hpp>
#include <heddle/containers.hpp>
#include <heddle/heddle.hpp>
#include <heddle/lapack.hpp>
#include <heddle/matrix_market.hpp>
#include <heddle/npy.hpp>
#include <heddle/random.hpp>
#include <heddle/simd.hpp>
#include <heddle/solvers.hpp>
#include <heddle/sort.hpp>

#include <cstdio>
#include <vector>

namespace algorithms = heddle::algorithms;
namespace batched = heddle::batched;
namespace blas = heddle::blas;
namespace lapack = heddle::lapack;
namespace solvers = heddle::solvers;
using Vector = heddle::View<double*>;
using Integers = heddle::View<int*>;
using Matrix = heddle::View<double**>;
using heddle::ALL;

constexpr int n = 40, m = 36;

void expect(bool holds, int line = __builtin_LINE()) {
  if (!holds) throw heddle::Error("the check on line " + std::to_string(line) + " failed.");
}

template <class V>
double total_of(const V& view) {
  return heddle::parallel_sum(view.size(), HEDDLE_LAMBDA(heddle::Index i) { return view.data()[i]; });
}

void getting_started() {
  heddle::View<double**> u("u", n, m), next("next", n, m);
  heddle::parallel_for("spot", u, HEDDLE_LAMBDA(int i, int j) { u(i, j) = i == n / 2 && j == m / 2 ? 1 : 0; });

  for (int step = 0; step < 10; ++step) {
    heddle::parallel_for(
        "diffuse", heddle::interior(u),
        HEDDLE_LAMBDA(int i, int j) { next(i, j) = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1)) / 4; });
    std::swap(u, next);
  }

  const double heat = heddle::parallel_sum("heat", u, HEDDLE_LAMBDA(int i, int j) { return u(i, j); });
  const auto host = heddle::create_mirror_view_and_copy(heddle::HostSpace(), u);
  std::printf("%g in all, %g in the middle\n", heat, host(n / 2, m / 2));
  expect(heat == 1 && host(n / 2, m / 2) == 252.0 * 252 / (1 << 20));
}

void views(const heddle::DefaultExecutionSpace& queue, double* pointer) {
  heddle::View<double**> a("a", n, m);  // default space and layout, zeroed
  heddle::View<float* [3], heddle::LayoutRight, heddle::HostSpace> b("b", n);
  heddle::View<const double**> read_only = a;
  heddle::View<double*, heddle::HostSpace> wrapped(pointer, n);  // not owned
  heddle::View<int*> c(heddle::view_alloc("c", heddle::WithoutInitializing, queue), n);
  expect(total_of(read_only) == 0 && b.extent(1) == 3 && wrapped.use_count() == 0 && c.label() == "c");
}

void slices_and_mirrors(const Matrix& a) {
  const auto row = heddle::subview(a, 3, heddle::ALL);                            // rank 1
  const auto block = heddle::subview(a, heddle::pair(2, 5), heddle::pair(0, 4));  // 3 by 4
  expect(row.extent(0) == m && block.extent(0) == 3 && block.extent(1) == 4);

  const auto host = heddle::create_mirror_view(a);
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < m; ++j) host(i, j) = i;
  heddle::deep_copy(a, host);
  expect(total_of(a) == m * n * (n - 1) / 2.0);
}

void short_forms(const Matrix& u, const Matrix& v) {
  heddle::parallel_for("all", u, HEDDLE_LAMBDA(int i, int j) { u(i, j) = i - j; });
  heddle::parallel_for("part", heddle::box({1, 0}, {n, 2}), HEDDLE_LAMBDA(int i, int j) { v(i, j) = 1; });

  const double energy = heddle::parallel_sum("energy", u, HEDDLE_LAMBDA(int i, int j) { return u(i, j) * v(i, j); });
  const auto [least, at] = heddle::parallel_argmin(u, HEDDLE_LAMBDA(int i, int j) { return u(i, j); });
  expect(energy == (n - 1) * (n - 1) && least == 1 - m && at[0] == 0 && at[1] == m - 1);

  heddle::transform(u, HEDDLE_LAMBDA(double x, double y, double dt) { return x + dt * y; }, u, v, 0.5);
  expect(total_of(u) == n * m * (n - m) / 2.0 + (n - 1));
}

void long_forms(double a, const Vector& x, const Vector& y, const heddle::View<int*>& count,
                const heddle::View<int*>& offset) {
  double total = 0;
  heddle::parallel_for("label", n, HEDDLE_LAMBDA(int i) { y(i) += a * x(i); });
  heddle::parallel_reduce("label", n, HEDDLE_LAMBDA(int i, double& sum) { sum += x(i); }, total);
  heddle::parallel_scan(
      "label", n, HEDDLE_LAMBDA(int i, int& running, bool final) {
        if (final) offset(i) = running;
        running += count(i);
      });
  expect(total_of(y) == a * total && total_of(offset) == n * (n - 1) / 2.0);

  const double same_anywhere =
      heddle::parallel_sum<heddle::BinnedSum>(x, HEDDLE_LAMBDA(int i) { return x(i); }).value();
  expect(same_anywhere == total);
}

void policies(const Matrix& u) {
  const heddle::MDRangePolicy<heddle::Rank<2>> inside({1, 1}, {n - 1, m - 1});
  heddle::parallel_for("inside", inside, HEDDLE_LAMBDA(int i, int j) { u(i, j) = 1; });
  expect(total_of(u) == (n - 2) * (m - 2));
}

void reducers(const Vector& x) {
  heddle::deep_copy(x, 3);
  double total = 0, largest = 0;
  heddle::parallel_reduce(
      "statistics", n,
      HEDDLE_LAMBDA(int i, double& sum, double& most) {
        sum += x(i);
        most = heddle::max(most, x(i));
      },
      total, heddle::Max<double>(largest));
  expect(total == 3 * n && largest == 3);
}

void atomic_counts(const Integers& cell, const Integers& counts) {
  heddle::parallel_for("count", n, HEDDLE_LAMBDA(int i) { heddle::atomic_add(&counts(cell(i)), 1); });
  expect(total_of(counts) == n);
}

void two_queues(const Vector& x, const Vector& y) {
  const auto queues = heddle::partition_space(heddle::DefaultExecutionSpace(), 1, 1);
  heddle::parallel_for(heddle::RangePolicy<>(queues[0], 0, n), HEDDLE_LAMBDA(int i) { x(i) = 1; });
  heddle::parallel_for(heddle::RangePolicy<>(queues[1], 0, n), HEDDLE_LAMBDA(int i) { y(i) = 2; });
  heddle::fence();
  expect(total_of(x) == n && total_of(y) == 2 * n);
}

void teams(const Matrix& a, const Vector& row_sums) {
  using Teams = heddle::TeamPolicy<>;
  heddle::parallel_for(
      "rows", Teams(n, heddle::AUTO), HEDDLE_LAMBDA(const Teams::member_type& team) {
        const int i = team.league_rank();
        const double sum = heddle::parallel_sum(heddle::TeamThreadRange(team, m), [&](int j) { return a(i, j); });
        heddle::single(heddle::PerTeam(team), [&] { row_sums(i) = sum; });
      });
  expect(total_of(row_sums) == total_of(a));
}

void team_scratch(const Matrix& in, const Matrix& out) {
  using Teams = heddle::TeamPolicy<>;
  using Row = heddle::View<double*, heddle::DefaultExecutionSpace::scratch_memory_space>;
  const auto policy = Teams(n, heddle::AUTO).set_scratch_size(0, heddle::PerTeam(Row::shmem_size(m)));
  heddle::parallel_for(
      "reverse", policy, HEDDLE_LAMBDA(const Teams::member_type& team) {
        const int i = team.league_rank();
        const Row row(team.team_scratch(0), m);
        heddle::parallel_for(heddle::TeamThreadRange(team, m), [&](int j) { row(j) = in(i, j); });
        team.team_barrier();
        heddle::parallel_for(heddle::TeamThreadRange(team, m), [&](int j) { out(i, j) = row(m - 1 - j); });
      });
  expect(total_of(out) == total_of(in));
}

void tiles(const Matrix& in, const Matrix& out) {
  using Tiles = heddle::TilePolicy<heddle::Tile<32, 32>>;
  using Square = Tiles::Scratch<double>;
  heddle::parallel_for(
      "transpose", Tiles(in).with_scratch<Square>(), HEDDLE_LAMBDA(const Tiles::member_type& team) {
        const Square square(team);
        heddle::parallel_for(heddle::TileRange(team), [&](int i, int j) { square(i, j) = in(i, j); });
        team.team_barrier();
        heddle::parallel_for(heddle::TransposedTileRange(team), [&](int i, int j) { out(j, i) = square(i, j); });
      });
  expect(heddle::parallel_sum(in, HEDDLE_LAMBDA(int i, int j) { return in(i, j) != out(j, i); }) == 0);
}

void tiled_stencil(const Matrix& u, const Matrix& next) {
  using Tiles = heddle::TilePolicy<heddle::Tile<32, 32>>;
  using Near = Tiles::Scratch<double, 1>;
  const auto sweep = Tiles(heddle::interior(u)).with_scratch<Near>();
  heddle::parallel_for(
      "smooth", sweep, HEDDLE_LAMBDA(const Tiles::member_type& team) {
        const Near near(team);
        heddle::parallel_for(heddle::TileRange<1>(team), [&](int i, int j) { near(i, j) = u(i, j); });
        team.team_barrier();
        heddle::parallel_for(heddle::TileRange(team),
                             [&](int i, int j) { next(i, j) = near(i - 1, j) + near(i, j + 1); });
      });
  const auto is_wrong = HEDDLE_LAMBDA(int i, int j) { return next(i, j) != u(i - 1, j) + u(i, j + 1); };
  expect(heddle::parallel_sum(heddle::interior(u), is_wrong) == 0);
}

void graphs(const Matrix& a, const Vector& x, const Vector& y) {
  const heddle::View<double> norm("norm");
  const auto scaled = HEDDLE_LAMBDA(double value, double length) { return value / length; };
  const heddle::Graph step = heddle::record("power step", [&] {
    blas::gemv(1, a, x, 0, y);
    blas::nrm2(y, norm);
    heddle::transform(x, scaled, y, norm);
  });
  for (int iteration = 0; iteration < 100; ++iteration) step.replay();
  expect(heddle::fabs(total_of(norm) - n) < 1e-9);
}

HEDDLE_FUNCTION double gaussian(double x) { return heddle::exp(-x * x / 2) / heddle::sqrt(2 * heddle::numbers::pi); }

void maths(const Vector& x) {
  heddle::parallel_for(n, HEDDLE_LAMBDA(int i) { x(i) = gaussian(i - n / 2.0); });
  expect(heddle::fabs(total_of(x) - 1) < 1e-6);
}

void random_numbers(int seed, const Vector& view, const Vector& x, const Vector& v, const Integers& dice) {
  heddle::RandomPool<> pool(seed);
  heddle::fill_random(view, pool, -1.0, 1.0);
  expect(0 < blas::asum(view) && blas::asum(view) < n);

  heddle::parallel_for(
      n, HEDDLE_LAMBDA(int i) {
        auto generator = pool.get_state();
        x(i) = generator.drand(-1.0, 1.0);  // uniform in [-1, 1)
        v(i) = generator.normal(0.0, 0.1);  // mean 0, standard deviation 0.1
        dice(i) = generator.rand(1, 7);     // an int from 1 to 6
      });
  expect(blas::asum(x) < n && blas::asum(v) > 0 && n < total_of(dice) && total_of(dice) < 6 * n);

  const auto words = pool.save();  // write these to the checkpoint
  heddle::RandomPool<> resumed;
  resumed.restore(words);
  heddle::fill_random(x, pool, -1.0, 1.0);
  heddle::fill_random(v, resumed, -1.0, 1.0);
  expect(total_of(x) == total_of(v));
}

void reproducible_noise(int seed, int step, const Vector& x) {
  heddle::parallel_for(
      n, HEDDLE_LAMBDA(int i) {
        heddle::RandomGenerator generator(seed, i, step);
        x(i) = generator.normal();
      });
  expect(blas::asum(x) > 0);
}

void vectors(const Vector& x, const Vector& y) {
  heddle::deep_copy(x, -1);
  using Pack = heddle::simd<double>;
  constexpr int width = Pack::size;
  heddle::parallel_for((n + width - 1) / width, HEDDLE_LAMBDA(int block) {
    const int i = block * width;
    const auto inside = Pack::mask_type::first(n - i);
    const Pack value = Pack::load(&x(i), inside);
    heddle::select(value < 0, heddle::exp(value + 1), value).store(&y(i), inside);
  });
  expect(total_of(y) == n);
}

void dual_view() {
  const heddle::DualView<double*> field("field", n);
  field.view_host()(0) = 1;
  field.modify_host();

  field.sync_device();  // copies, because the host's side is newer
  const auto on_device = field.view_device();
  heddle::parallel_for(n, HEDDLE_LAMBDA(int i) { on_device(i) += 1; });
  field.modify_device();

  field.sync_host();
  expect(field.view_host()(0) == 2 && field.view_host()(1) == 1);
}

void scatter_view(int steps, const Integers& cell, const Vector& mass, const Vector& density) {
  heddle::deep_copy(mass, 2);
  const auto scatter = heddle::create_scatter_view(density);
  for (int step = 0; step < steps; ++step) {
    heddle::deep_copy(density, 0);
    scatter.reset();
    heddle::parallel_for(
        "deposit", n, HEDDLE_LAMBDA(int i) {
          const auto sums = scatter.access();
          sums(cell(i)) += mass(i);
        });
    heddle::contribute(density, scatter);  // density now holds this step's sums
  }
  expect(total_of(density) == 2 * n);
}

void unordered_map(const Integers& ids, const Integers& wanted, const Integers& rows) {
  heddle::parallel_for(n, HEDDLE_LAMBDA(int i) { ids(i) = 7 * i, wanted(i) = 7 * (i + 1); });
  const heddle::UnorderedMap<int, int> row_of(n);  // room for at least n entries
  heddle::parallel_for("insert", n, HEDDLE_LAMBDA(int i) { row_of.insert(ids(i), i); });
  if (row_of.failed_insert()) std::puts("The map is full.");
  heddle::parallel_for(
      "look up", n, HEDDLE_LAMBDA(int i) {
        const auto entry = row_of.find(wanted(i));
        rows(i) = row_of.valid_at(entry) ? row_of.value_at(entry) : -1;
      });
  expect(total_of(rows) == n * (n - 1) / 2.0 - 1);
}

void offset_view() {
  const heddle::OffsetView<double*> u("u", {-1, n});  // u(-1) to u(n)
  heddle::parallel_for(heddle::RangePolicy<>(u.begin(0), u.end(0)), HEDDLE_LAMBDA(int i) { u(i) = i; });
  expect(total_of(u.view()) == n * (n + 1) / 2.0 - 1);
}

void sorting(const Vector& x, const Vector& energy, const Integers& ids) {
  heddle::parallel_for(n, HEDDLE_LAMBDA(int i) { x(i) = energy(i) = ids(i) = n - 1 - i; });
  heddle::sort(x);                   // into rising order
  heddle::sort_by_key(energy, ids);  // each id moves with its energy
  expect(heddle::parallel_sum(n, HEDDLE_LAMBDA(int i) { return x(i) == i && ids(i) == i; }) == n);
}

void bin_sort(int cells, const Vector& position, const Vector& mass, const Vector& cell_mass) {
  heddle::parallel_for(n, HEDDLE_LAMBDA(int i) { position(i) = (i % cells + 0.5) / cells, mass(i) = i % cells; });
  using Keys = heddle::View<double*>;
  using Bins = heddle::BinOp1D<Keys>;
  heddle::BinSort<Keys, Bins> sorter(position, Bins(cells, 0.0, 1.0));
  sorter.create_permute_vector();  // finds the order, and moves nothing
  sorter.sort(position);
  sorter.sort(mass);

  const auto first = sorter.get_bin_offsets();
  const auto count = sorter.get_bin_count();
  heddle::parallel_for(
      "weigh", cells, HEDDLE_LAMBDA(int cell) {
        for (int k = 0; k < count(cell); ++k) cell_mass(cell) += mass(first(cell) + k);
      });
  expect(heddle::parallel_sum(cells, HEDDLE_LAMBDA(int cell) { return cell_mass(cell) * cells == cell * n; }) == cells);
}

struct Particle {
  double energy;
};

void compaction(const heddle::View<Particle*>& particles, const heddle::View<Particle*>& survivors) {
  heddle::parallel_for(particles, HEDDLE_LAMBDA(int i) { particles(i).energy = i - 9; });
  const heddle::Index alive =
      algorithms::copy_if(particles, survivors, HEDDLE_LAMBDA(const Particle& p) { return p.energy > 0; });
  expect(alive == n - 10);
}

void matrix_and_vector(const Matrix& a, const Vector& x, const Vector& y) {
  heddle::deep_copy(x, 1);
  blas::gemv(1.0, a, x, 0.0, y);  // y = a x
  blas::axpy(-2.0, x, y);         // y -= 2 x
  const double length = blas::nrm2(y);
  expect(heddle::fabs(length - (n - 2) * heddle::sqrt(n)) < 1e-9);
}

void dense(const heddle::DefaultExecutionSpace& queue) {
  const Matrix basis("basis", n, 2), gram("gram", 2, 2), r("r", 2, 2), x = basis, y("y", n, 2);
  const Vector overlaps("overlaps", 2);
  for (const Matrix& matrix : {basis, r, y}) heddle::deep_copy(matrix, 2);
  blas::gemm(1.0, blas::transposed(basis), basis, 0.0, gram);
  blas::trsm(queue, blas::Side::right, blas::Triangle::upper, blas::Diagonal::stored, 1.0, r, basis);
  expect(total_of(gram) == 16 * n && total_of(basis) == n);

  blas::dot(x, y, overlaps);  // one for each column, left on the device
  blas::axpby(overlaps, x, -1, y);
  expect(total_of(y) == 2 * n * n - 4 * n);
}

void dense_solves() {
  const Matrix a("a", 2, 2), design("design", n, 2), diagonals("diagonals", 3, n);
  const Vector b("b", 2), values("values", n), x("x", n), y("y", n);
  heddle::parallel_for(a, HEDDLE_LAMBDA(int i, int j) { a(i, j) = i == j ? 1 : 3; });
  heddle::parallel_for(design, HEDDLE_LAMBDA(int i, int j) { design(i, j) = j == 0 ? 1 : i; });
  heddle::parallel_for(values, HEDDLE_LAMBDA(int i) { values(i) = 5 + 2 * i; });
  heddle::deep_copy(b, 8);
  lapack::solve(a, b);                    // b now holds x, where a x = b
  lapack::least_squares(design, values);  // the best fit is in the first rows of values
  expect(heddle::fabs(total_of(b) - 4) < 1e-12 && heddle::fabs(total_of(values) - 7) < 1e-9);

  const heddle::View<int*> pivots("pivots", a.extent(0));
  lapack::lu(a, pivots);           // a now holds the factors
  lapack::lu_solve(a, pivots, b);  // repeat this for each new b
  expect(heddle::fabs(total_of(b) - 1) < 1e-12);

  heddle::deep_copy(diagonals, 1);
  heddle::deep_copy(x, 1);
  blas::gbmv(1.0, blas::banded(diagonals, 1, 1), x, 0.0, y);  // a tridiagonal matrix
  expect(total_of(y) == 3 * n - 2);
}

void batches(int cells) {
  const heddle::View<double***, heddle::LayoutRight> a("a", cells, 8, 8);
  const heddle::View<double**, heddle::LayoutRight> b("b", cells, 8);
  const heddle::View<batched::Status*> statuses("statuses", cells);
  heddle::parallel_for(b, HEDDLE_LAMBDA(int cell, int i) { a(cell, i, i) = b(cell, i) = 2; });
  batched::solve(a, b, statuses);  // b now holds the solutions
  expect(total_of(b) == 8 * cells);

  heddle::parallel_for(
      heddle::TeamPolicy(cells, 4), HEDDLE_LAMBDA(const heddle::TeamPolicy<>::member_type& team) {
        const int cell = team.league_rank();
        const auto status =
            batched::one::solve(team, heddle::subview(a, cell, ALL, ALL), heddle::subview(b, cell, ALL));
        if (status != batched::Status::success) heddle::abort("a cell has no solution.");
      });
  expect(total_of(b) == 4 * cells);
}

void sparse_algebra() {
  namespace sparse = heddle::sparse;
  const int rows = 4;
  const heddle::View<int*> i("i", rows), j("j", rows);
  const Vector values("values", rows), x("x", rows), y("y", rows);
  heddle::parallel_for(rows, HEDDLE_LAMBDA(int k) { i(k) = k, j(k) = (k + 1) % rows, values(k) = x(k) = 2; });
  const auto a = sparse::from_triplets(rows, rows, i, j, values);
  sparse::spmv(1, a, x, 0, y);               // y = a x
  const auto square = sparse::spgemm(a, a);  // a new matrix
  sparse::spgemm(a, a, square);              // only its values
  expect(blas::asum(y) == 16 && blas::asum(square.values()) == 16);
}

void sparse(const char* path) {
  const auto a = heddle::matrix_market::read_sparse<double>(path);
  const Vector b("b", a.rows()), x("x", a.rows());
  heddle::deep_copy(b, 1);
  const auto report = solvers::cg(a, b, x, {.tolerance = 1e-10}, solvers::Multigrid(a));
  if (!report.converged()) std::puts(name_of(report.stop));
  expect(report.converged());
}

void checkpoint(const std::string& path, const Matrix& density) {
  heddle::npy::save(path, density);
  const auto restored = heddle::npy::load<heddle::View<double**>>(path);
  heddle::npy::load(path, density);
  std::remove(path.c_str());
}

#ifdef HEDDLE_GPU_NAME
void several_gpus() {
  std::vector<heddle::View<double*>> parts;
  for (int index = 0; index < heddle::device_count(); ++index) {
    const auto queue = heddle::Gpu::on_device(index);
    const heddle::View<double*> part(heddle::view_alloc("part", queue), n);
    heddle::parallel_for(heddle::RangePolicy<>(queue, 0, n), HEDDLE_LAMBDA(int i) { part(i) = index; });
    parts.push_back(part);
  }
  heddle::deep_copy(parts.front(), parts.back());
  expect(total_of(parts.front()) == n * (heddle::device_count() - 1));
}
#endif

int main(int argc, char** argv) try {
  expect(argc == 2);
  const heddle::ScopedRegion region("manual");
  const Matrix table("table", n, m), ones("ones", n, n);
  const Vector x("x", n);
  const heddle::View<int*> count("count", n);
  std::vector<double> own(n);
  heddle::deep_copy(ones, 1);
  heddle::deep_copy(x, 3);
  heddle::deep_copy(count, 1);

  getting_started();
  views({}, own.data());
  slices_and_mirrors(Matrix("a", n, m));
  short_forms(table, Matrix("v", n, m));
  long_forms(2, x, Vector("y", n), count, heddle::View<int*>("offset", n));
  policies(Matrix("u", n, m));
  reducers(Vector("x", n));
  atomic_counts(count, Integers("counts", 2));
  two_queues(Vector("x", n), Vector("y", n));
  teams(table, Vector("sums", n));
  team_scratch(table, Matrix("out", n, m));
  tiles(table, Matrix("out", m, n));
  tiled_stencil(table, Matrix("next", n, m));
  graphs(ones, x, Vector("y", n));
  maths(Vector("x", n));
  random_numbers(7, Vector("uniform", n), x, Vector("v", n), Integers("dice", n));
  reproducible_noise(7, 0, x);
  vectors(x, Vector("y", n));
  dual_view();
  scatter_view(2, count, Vector("mass", n), Vector("density", 2));
  unordered_map(Integers("ids", n), Integers("wanted", n), Integers("rows", n));
  offset_view();
  sorting(Vector("x", n), Vector("energy", n), Integers("ids", n));
  bin_sort(4, Vector("position", n), Vector("mass", n), Vector("cell mass", 4));
  compaction(heddle::View<Particle*>("particles", n), heddle::View<Particle*>("survivors", n));
  matrix_and_vector(ones, Vector("x", n), Vector("y", n));
  dense({});
  dense_solves();
  batches(5);
  sparse_algebra();
  sparse(argv[1]);
  checkpoint("density.npy", table);
#ifdef HEDDLE_GPU_NAME
  several_gpus();
#endif
} catch (const heddle::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
