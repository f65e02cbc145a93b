// Sparse assembly, products and algebra, against sums over the list of entries; and the solvers.
#include "sparse.hpp"

#include <KokkosSparse_spmv.hpp>
#include <heddle/solvers.hpp>

namespace heddle::test {

using Z = complex<double>;

/// A quarter of the entries fall in two rows, and many rows stay empty.
template <class T>
Triplets lopsided(Cases<T>& cases, Index rows, Index columns, Index count) {
  Triplets all{rows, columns};
  for (Index k = 0; k < count && rows * columns != 0; ++k)
    all.add(k % 4 == 0 ? k / 4 % 2 * (rows - 1) : cases.between(0, cases.between(0, cases.between(0, rows - 1))),
            cases.between(0, columns - 1), cases.number());
  return all;
}

template <class T, class Offset>
void check_products() {
  const Index shapes[][3] = {{0, 0, 0},        {0, 4, 0},        {4, 0, 0},
                             {5, 7, 0},        {1, 1, 3},        {40, 9, 200},
                             {3, 5000, 34000}, {40000, 50, 900}, {1500, 1400, is_fast ? 150000 : 33000}};
  int seed = 0;
  for (const auto& [rows, columns, count] : shapes) {
    SCOPED_TRACE(testing::Message() << rows << " x " << columns << " with " << count);
    Cases<T> cases(++seed);
    const Triplets entries = lopsided(cases, rows, columns, count);
    const auto unsorted = entries.as_given<T, Offset>();
    const bool is_affordable = is_fast || count < 1000;
    if (is_affordable) {
      ASSERT_EQ(sums_of(entries.assembled<T, Offset>()), entries.sums());
    }
    for (const char letter : std::string_view(is_affordable ? "NNNTC" : "NN")) {
      const Triplets a = entries.adjusted(letter);
      const Index vectors = letter == 'N' && ++seed % 2 == 0 ? cases.between(2, 6) : 1;
      const Table x = cases.table(a.columns, vectors), y = cases.table(a.rows, vectors);
      const Exact alpha = count > 1000 ? 2 : cases.coefficient(), beta = cases.coefficient();
      const Placed<T> in(cases, alpha == 0.0 ? x.poisoned() : x), out(cases, beta == 0.0 ? y.poisoned() : y);
      if (vectors > 1) sparse::spmm(rounded<T>(alpha), unsorted, in.matrix(), rounded<T>(beta), out.matrix());
      if (vectors == 1)
        sparse::spmv(rounded<T>(alpha), sparse::Adjusted<decltype(unsorted)>{unsorted, letter != 'N', letter == 'C'},
                     in.vector(), rounded<T>(beta), out.vector());
      ASSERT_TRUE(out.holds(alpha * (a * x) + beta * y)) << letter << vectors;
    }
  }
}

TEST(Sparse, ProductsOnUnsortedLopsidedRows) {
  check_products<double, int>();
  check_products<Z, std::int64_t>();
}

TEST(Sparse, ValuesMayBe16Bit) {
  Triplets entries{2, 2};
  for (int k = 0; k < 40'000; ++k) entries.add(0, k % 2, 0.5);
  const Vector<float> x = to_view<float>({1, 3}), y = poisoned<float>(2);
  sparse::spmv(1, entries.as_given<half_t>(), x, 0, y);
  EXPECT_EQ(elements(y), (std::vector<float>{40'000, 0}));
}

TEST(Sparse, SumsProductsAndTransposes) {
  for (int seed = 0; seed < rounds / 3; ++seed) {
    SCOPED_TRACE(seed);
    Cases<double> cases(seed);
    const Index rows = cases.size(60), depth = cases.size(60), columns = cases.size(60);
    const Triplets a = lopsided(cases, rows, depth, cases.size(300)),
                   other = lopsided(cases, rows, depth, cases.size(300));
    const Triplets b = lopsided(cases, depth, columns, cases.size(300));
    Sums sum, product;
    for (const auto& [place, value] : a.sums()) sum[place] += 2.0 * value;
    for (const auto& [place, value] : other.sums()) sum[place] -= value;
    for (const Sums right = b.sums(); const auto& [i_k, first] : a.sums())
      for (const auto& [k_j, second] : right)
        if (i_k.second == k_j.first) product[{i_k.first, k_j.second}] += first * second;
    const auto left = a.as_given<double>();
    ASSERT_EQ(sums_of(sparse::transpose(left)), a.adjusted('T').sums());
    ASSERT_EQ(sums_of(sparse::add(2, left, -1, other.as_given<double>())), sum);
    ASSERT_EQ(sums_of(sparse::spgemm(Space(), left, b.as_given<double>(), seed % 2 == 0 ? 97 : 1 << 20)), product);
  }
}

TEST(Sparse, FaultsAreNamed) {
  using Matrix = sparse::CsrMatrix<double, Space>;
  const auto make = [](const std::vector<int>& offsets, const std::vector<int>& indices) {
    return Matrix(2, 3, to_view(offsets, "starts"), to_view(indices, "places"), Vector<double>("values", 3));
  };
  EXPECT_TRUE(refuses({"starts", "2 offsets"}, [&] { make({0, 3}, {0, 1, 2}); }));
  EXPECT_TRUE(refuses({"offset 0", "starts", "is 1"}, [&] { make({1, 2, 3}, {0, 1, 2}); }));
  EXPECT_TRUE(refuses({"offset 1", "is 4"}, [&] { make({0, 4, 3}, {0, 1, 2}); }));
  EXPECT_TRUE(refuses({"offset 2", "is 2"}, [&] { make({0, 1, 2}, {0, 1, 2}); }));
  EXPECT_TRUE(refuses({"entry 1", "places", "column -1"}, [&] { make({0, 1, 3}, {0, -1, 3}); }));
  EXPECT_TRUE(
      refuses({"entry 0", "rows", "row 2", "2 rows"}, [&] { Triplets{2, 3, {2}, {0}, {1}}.assembled<double>(); }));
  const Matrix a = make({0, 1, 3}, {0, 1, 2});
  const Vector<double> x("x", 3);
  EXPECT_TRUE(refuses({"spmv", "2 x 3", "length 3"}, [&] { sparse::spmv(1, a, x, 0, x); }));
  EXPECT_TRUE(refuses({"spmv", "overlaps"}, [&] { sparse::spmv(1, a, x, 0, subview(x, pair(0, 2))); }));
  EXPECT_TRUE(refuses({"spmv", "overlaps the matrix's values"},
                      [&] { sparse::spmv(1, sparse::transposed(a), subview(x, pair(0, 2)), 0, a.values()); }));
  const Vector<double> one("one", 1);
  EXPECT_TRUE(refuses({"y", "one address"}, [&] {
    sparse::spmv(1, a, x, 0, View<double*, LayoutStride, Space>(one.data(), LayoutStride(2, 0)));
  }));
  EXPECT_TRUE(refuses({"spgemm", "2 x 3"}, [&] { sparse::spgemm(a, a); }));
}

TEST(Sparse, KokkosKernelsNames) {
  Cases<Z> cases(1);
  const Triplets entries = lopsided(cases, 6, 6, 20);
  const auto own = entries.as_given<Z, std::int64_t>();
  using Matrix = KokkosSparse::CrsMatrix<Z, int, Space, void, std::int64_t>;
  const Matrix a("a", 6, 6, 20, own.values(), own.offsets(), to_view(elements(own.indices())));
  const Table x = cases.table(6);
  const Placed<Z> in(cases, x), out(cases, x.poisoned());
  KokkosSparse::spmv("H", 1, a, in.vector(), 0, out.vector());
  KokkosSparse::spmv(Space(), "c", 2, a, in.vector(), 1, out.vector());
  EXPECT_TRUE(out.holds(entries.adjusted('C') * x + 2.0 * (entries.adjusted('C').adjusted('T') * x)));
  EXPECT_EQ(a.nnz() + a.numRows() + a.numCols(), 32);
}

KERNEL_TEST(Sparse, KokkosKernelsMatricesAreCopiedSharedAndUpdated) {
  using Matrix = KokkosSparse::CrsMatrix<double, int, Space, void, std::int64_t>;
  const double values[] = {1, 2, 3, 4, 5};
  const int offsets[] = {0, 3, 5}, indices[] = {0, 2, 3, 3, 1};
  const Matrix a("a", 2, 4, 5, values, offsets, indices), zeros("zeros", a.graph, 4);
  const Matrix::host_mirror_type before("before", a);
  const Matrix::const_type shared = a;
  const Checks checks;
  parallel_for(
      Range<>(0, 1), HEDDLE_LAMBDA(Index) {
        const int columns[] = {3, 1, 0, 9};
        const double terms[] = {10, 20, 30, 40};
        checks.expect(a.sumIntoValues(0, columns, 4, terms, true, true) == 2);
        checks.expect(a.replaceValues(1, columns, 4, terms) == 2);
        checks.expect(shared.rowConst(1).value(1) == 20);
      });
  EXPECT_TRUE(checks.all_held());
  EXPECT_EQ(elements(shared.values), (std::vector<double>{31, 2, 13, 10, 20}));
  EXPECT_EQ(elements(before.values), (std::vector<double>{1, 2, 3, 4, 5}));
  EXPECT_EQ(elements(zeros.values), std::vector<double>(5));
  const Vector<double> x = to_view(std::vector<double>{1, 1, 1, 1}), y = poisoned<double>(2);
  KokkosSparse::spmv("N", 1, shared, x, 0, y);
  EXPECT_EQ(elements(y), (std::vector<double>{46, 30}));
}

using solvers::Stop;

/// Diffusion on a square grid, with rows of very different sizes. `drift` makes it unsymmetric.
Triplets diffusion(Index side, Exact drift = 0) {
  Triplets all{side * side, side * side};
  const auto weight = [](Index i) { return static_cast<double>(1 + i % 7); };
  for (Index i = 0; i < all.rows; ++i) {
    all.add(i, i, 4 * weight(i) * weight(i));
    for (const Index j : {i - side, i % side == 0 ? -1 : i - 1, (i + 1) % side == 0 ? -1 : i + 1, i + side})
      if (0 <= j && j < all.rows) all.add(i, j, (j < i ? drift - 1.0 : -drift - 1.0) * weight(i) * weight(j));
  }
  return all;
}

/// Checks the report against a residual worked out here, and returns the iterations.
template <class T, class Solve>
Index check_solve(const Triplets& entries, double scale, const Solve& solve) {
  Cases<T> cases(5);
  const Table b = entries * (scale * cases.table(entries.rows));
  const Placed<T> x(cases, Table{entries.rows, 1});
  const solvers::Report report = solve(Placed<T>(cases, b).vector(), x.vector());
  double squares[2] = {};
  for (const Exact& z : (b + -1.0 * (entries * x.table())).values) squares[0] += std::norm(z / scale);
  for (const Exact& z : b.values) squares[1] += std::norm(z / scale);
  EXPECT_TRUE(report.converged()) << name_of(report.stop);
  EXPECT_LE(report.residual, 1e-8);
  EXPECT_NEAR(report.residual, std::sqrt(squares[0] / squares[1]), 1e-14);
  return report.iterations;
}

TEST(Solvers, ConvergeAndReportTheTrueResidual) {
  constexpr Index side = is_fast ? 20 : 8;
  const Triplets definite = diffusion(side), general = diffusion(side, Exact(0.3, 0.2));
  const auto a = definite.assembled<double>();
  const Index plain =
      check_solve<double>(definite, 1, [&](const auto& b, const auto& x) { return solvers::cg(a, b, x); });
  const auto with_jacobi = [&](const auto& b, const auto& x) { return solvers::cg(a, b, x, {}, solvers::Jacobi(a)); };
  const Index by_points = check_solve<double>(definite, 0x1p-900, with_jacobi);
  const auto multiply = [&](const auto& x, const auto& y) { sparse::spmv(1, a, x, 0, y); };
  const Index by_blocks = check_solve<double>(definite, 0x1p900, [&](const auto& b, const auto& x) {
    return solvers::cg(Space().split(0.5), multiply, b, x, {}, solvers::BlockJacobi(a, 2 * side));
  });
  EXPECT_LT(by_points, plain);
  EXPECT_LT(by_blocks, by_points);

  const auto c = general.assembled<Z, std::int64_t>();
  check_solve<Z>(general, 1,
                 [&](const auto& b, const auto& x) { return solvers::bicgstab(c, b, x, {}, solvers::Jacobi(c)); });
  check_solve<Z>(general, 1, [&](const auto& b, const auto& x) {
    return solvers::gmres(c, b, x, {.restart = 12}, solvers::Jacobi(c));
  });
}

TEST(Solvers, FailureIsNeverCalledConvergence) {
  const auto each_method = [](const Triplets& entries, const std::vector<double>& right,
                              const solvers::Options& options = {}) {
    const auto a = entries.assembled<double>();
    const Vector<double> b = to_view(right), x[] = {Vector<double>("x", b.size()), Vector<double>("x", b.size()),
                                                    Vector<double>("x", b.size())};
    const std::vector stops = {solvers::cg(a, b, x[0], options).stop, solvers::bicgstab(a, b, x[1], options).stop,
                               solvers::gmres(a, b, x[2], options).stop};
    for (const auto& solution : x) EXPECT_TRUE(std::isfinite(blas::nrm2(solution)));
    return stops;
  };
  const Triplets exchange{2, 2, {0, 1}, {1, 0}, {1, 1}}, singular{2, 2, {0}, {0}, {1}};
  EXPECT_EQ(each_method(exchange, {1, 0}), (std::vector{Stop::breakdown, Stop::breakdown, Stop::converged}));
  EXPECT_EQ(each_method(singular, {0, 1}), std::vector(3, Stop::breakdown));
  EXPECT_EQ(each_method(exchange, {0, 0}), std::vector(3, Stop::converged));
  EXPECT_EQ(each_method(exchange, {1, not_a_number}), std::vector(3, Stop::not_finite));
  EXPECT_EQ(each_method({2, 2, {0, 1}, {0, 1}, {1e-300, 1e-300}}, {1e300, 1e300}), std::vector(3, Stop::not_finite));
  const std::vector<double> uneven = rough_terms<double>(16);
  EXPECT_EQ(each_method(diffusion(4), uneven, {.most_iterations = 2}), std::vector(3, Stop::iteration_limit));
  EXPECT_EQ(each_method(diffusion(4), uneven, {.tolerance = 1e-20}), std::vector(3, Stop::stagnation));
  EXPECT_TRUE(refuses({"Jacobi", "row 1", "zero"}, [&] { solvers::Jacobi(singular.assembled<double>()); }));
  EXPECT_TRUE(refuses({"rows 0 to 1", "singular"}, [&] { solvers::BlockJacobi(singular.assembled<double>(), 2); }));
  EXPECT_TRUE(refuses({"cg", "tolerance"}, [&] { each_method(exchange, {1, 0}, {.tolerance = not_a_number}); }));
}

using Method = solvers::Report (*)(const sparse::CsrMatrix<double, Space>&, const Vector<double>&,
                                   const Vector<double>&, const solvers::Options&, const solvers::None&);
constexpr Method krylov_methods[] = {solvers::cg, solvers::bicgstab, solvers::gmres};

TEST(Solvers, NeverReturnWorseThanTheGuess) {
  constexpr Index order = 9;
  Triplets neumann{order, order};
  for (Index i = 0; i + 1 < order; ++i)
    for (Index k = 0; k < 4; ++k) neumann.add(i + k / 2, i + k % 2, k % 3 == 0 ? 1 : -1);
  for (int seed = 0; seed < rounds; ++seed) {
    SCOPED_TRACE(seed);
    Cases<double> cases(seed);
    Triplets entries = seed % 3 == 0 ? neumann : seed % 3 == 1 ? lopsided(cases, order, order, 40) : diffusion(3);
    const double scales[] = {1, 1e-200, 1e200};
    const double scale = scales[cases.between(0, 2)];
    for (Exact& value : entries.values) value *= scale;
    const Table b = scale * Table{order, 1}.with([&](Index i, Index, Exact) { return 1 + std::sin(i + seed); });
    const Table guess = static_cast<double>(seed % 2) * cases.table(order);
    const auto residual_of = [&](const Table& x) {
      double squares[2] = {};
      for (const Exact& z : (b + -1.0 * (entries * x)).values) squares[0] += std::norm(z / scale);
      for (const Exact& z : b.values) squares[1] += std::norm(z / scale);
      return std::sqrt(squares[0] / squares[1]);
    };
    const auto as_view = [](const Table& table) {
      std::vector<double> values(order);
      std::ranges::transform(table.values, values.begin(), rounded<double>);
      return to_view(values);
    };
    const auto a = entries.assembled<double>();
    const solvers::Options options{.most_iterations = cases.between(0, is_fast ? 60 : 12), .restart = 4};
    for (const Method method : krylov_methods) {
      const Vector<double> x = as_view(guess);
      const solvers::Report report = method(a, as_view(b), x, options, {});
      const std::vector<double> found = elements(x);
      const double residual = residual_of({order, 1, {found.begin(), found.end()}});
      EXPECT_LE(report.residual, residual_of(guess) * (1 + 1e-13));
      EXPECT_NEAR(report.residual, residual, 1e-13 * (1 + blas::nrm2(x)));
      EXPECT_EQ(report.converged(), report.residual <= options.tolerance);
    }
  }
}

TEST(Solvers, TakeExtremeSizesAndRefuseOverlap) {
  const auto a = Triplets{2, 2, {0, 1}, {0, 1}, {1, 1}}.assembled<double>();
  for (const Method method : krylov_methods) {
    for (const double size : {1.5e308, 1e-310}) {
      const Vector<double> x("x", 2);
      EXPECT_TRUE(method(a, to_view<double>({size, size}), x, {}, {}).converged()) << size;
      EXPECT_NEAR(elements(x)[1] / size, 1, 1e-8);
    }
    const Vector<double> b = to_view<double>({1, 2}), zeros("zeros", 3);
    EXPECT_TRUE(refuses({"overlaps b"}, [&] { (void)method(a, b, b, {}, {}); }));
    EXPECT_TRUE(refuses({"overlaps the matrix"}, [&] { (void)method(a, b, a.values(), {}, {}); }));
    EXPECT_TRUE(refuses({"length 3", "2 x 2"}, [&] { (void)method(a, zeros, Vector<double>("x", 3), {}, {}); }));
  }
  const Vector<double> x("x", 2);
  EXPECT_TRUE(refuses({"BlockJacobi", "overlaps"}, [&] { solvers::BlockJacobi(a, 2)(Space(), x, x); }));
}

TEST(Solvers, ResultsDoNotDependOnTheThreadCount) {
  const auto a = diffusion(is_fast ? 110 : 6).assembled<double>();
  const Vector<double> b = to_view(rough_terms<double>(a.rows()));
  std::vector<std::vector<double>> results;
  for (const Space& queue : varied_queues()) {
    const Vector<double> x("x", a.rows());
    EXPECT_EQ(solvers::gmres(queue, a, b, x, {.most_iterations = 9}).iterations, 9);
    results.push_back(elements(x));
    EXPECT_TRUE(results.back() == results.front());
  }
}

}  // namespace heddle::test
