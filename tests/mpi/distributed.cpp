// Solvers over several processes, against the same problem on one.
#include <heddle/distributed.hpp>

#include "support.hpp"

namespace heddle::test::spread {

using mpi::world;

constexpr int side = is_fast ? 30 : 8, order = side * side;

/// Some rows of a five-point operator, with one far coupling that is not returned.
sparse::CsrMatrix<double, Space> rows_between(int first, int stop, double drift) {
  std::vector<int> offsets{0}, columns;
  std::vector<double> values;
  for (int i = first; i < stop; ++i) {
    for (const int j : {i, i - side, i % side == 0 ? -1 : i - 1, (i + 1) % side == 0 ? -1 : i + 1, i + side,
                        i == 1 ? order - 1 : -1}) {
      if (j < 0 || j >= order) continue;
      columns.push_back(j);
      values.push_back(i == j ? 4 : j - i > side ? drift : j < i ? -1 - drift : -1 + drift);
    }
    offsets.push_back(static_cast<int>(columns.size()));
  }
  const auto there = []<class T>(const std::vector<T>& given) {
    Vector<T> view("given", given.size());
    deep_copy(view, View<const T*, HostSpace>(given.data(), given.size()));
    return view;
  };
  return {stop - first, order, there(offsets), there(columns), there(values)};
}

KERNEL_TEST(Distributed, EachMethodSolvesWithAMatrix) {
  // The shares are uneven, and the second of four is empty.
  const auto start_of = [](int rank) {
    return order * (rank == 2 && world().size() == 4 ? 1 : rank * rank) / (world().size() * world().size());
  };
  const int first = start_of(world().rank()), stop = start_of(world().rank() + 1);
  const Vector<double> wanted("wanted", order);
  parallel_for(wanted, HEDDLE_LAMBDA(int i) { wanted(i) = 1 + i % 7; });
  for (const int method : {0, 1, 2}) {
    const auto rows = rows_between(first, stop, method == 0 ? 0 : 0.2);
    const distributed::Matrix a(world(), rows);
    EXPECT_EQ(a.first_row(), first);
    const Vector<double> b("b", a.rows()), x("x", a.rows());
    sparse::spmv(1, rows, wanted, 0, b);
    const solvers::Options options{.tolerance = 1e-11};
    const solvers::Report report = method == 0   ? solvers::cg(a, b, x, options, solvers::Multigrid(a.block()))
                                   : method == 1 ? solvers::bicgstab(a, b, x, options, solvers::Jacobi(a.block()))
                                                 : solvers::gmres(a, b, x, options, solvers::IncompleteLu(a.block()));
    EXPECT_TRUE(report.converged()) << name_of(report.stop);
    EXPECT_EQ(report.iterations, mpi::all_reduce(world(), report.iterations, mpi::maximum));
    EXPECT_LT(parallel_max(x, HEDDLE_LAMBDA(int i) { return fabs(x(i) - wanted(first + i)); }), 1e-7);
    // One process's mistake stops them all.
    const Vector<double> longer("longer", a.rows() + (world().rank() == 0 ? 1 : 0));
    EXPECT_TRUE(refuses({"not fit"}, [&] { (void)solvers::cg(a, longer, x); }));
  }
  [&](const mpi::Communicator& world, const auto& own_rows, const Vector<double>& b, const Vector<double>& x) {
    const distributed::Matrix a(world, own_rows);
    const auto report = solvers::cg(a, b, x, {}, solvers::Multigrid(a.block()));
    EXPECT_TRUE(report.converged() && report.iterations == 0) << "b is zero";
  }(world(), rows_between(first, stop, 0), Vector<double>("b", stop - first), Vector<double>("x", stop - first));
  EXPECT_TRUE(refuses({"rows in all"}, [&] { distributed::Matrix(world(), rows_between(0, 1, 0)); }));
}

KERNEL_TEST(Distributed, AStencilIsSolvedAndGathered) {
  using Field = View<double**, Space>;
  const mpi::Decomposition<2> grid(world(), {side, side});
  const Field like("like", grid.extent(0) + 2, grid.extent(1) + 2);
  const distributed::Stencil laplacian(
      grid, like, HEDDLE_LAMBDA(const Field& u, int i, int j) {
        return 4 * u(i, j) - u(i - 1, j) - u(i + 1, j) - u(i, j - 1) - u(i, j + 1);
      });
  const Vector<double> b("b", laplacian.rows()), x("x", laplacian.rows()), whole_b("b", order), whole_x("x", order);
  const auto block = laplacian.as_block(b);
  const Index top = grid.offset(0), left = grid.offset(1);
  parallel_for(block, HEDDLE_LAMBDA(int i, int j) { block(i, j) = rough<double>((top + i) * side + left + j); });
  parallel_for(whole_b, HEDDLE_LAMBDA(int k) { whole_b(k) = rough<double>(k); });
  const solvers::Report report = solvers::cg(laplacian, b, x),
                        alone = solvers::cg(rows_between(0, order, 0), whole_b, whole_x);
  EXPECT_TRUE(report.converged());
  EXPECT_NEAR(report.iterations, alone.iterations, 1);

  const int root = world().size() - 1;
  const View<double**, LayoutRight, HostSpace> gathered("gathered", side, side);
  mpi::gather_field(grid, laplacian.as_block(x), gathered, root);
  const std::vector<double> wanted = elements(whole_x);
  for (int k = 0; world().rank() == root && k < order; ++k) EXPECT_NEAR(gathered.data()[k], wanted[k], 1e-7);
  EXPECT_TRUE(refuses({"the whole is"}, [&] { mpi::gather_field(grid, like, Field("small", 2, 2)); }));
  EXPECT_TRUE(refuses({"plus twice"},
                      [&] { mpi::gather_field(grid, Field("odd", grid.extent(0) + 1, grid.extent(1)), gathered); }));
}

}  // namespace heddle::test::spread
