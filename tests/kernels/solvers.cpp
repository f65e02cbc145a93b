// The Krylov methods and their preconditioners.
#include <heddle/solvers.hpp>

#ifdef _OPENMP
#include <omp.h>
#endif

#include "model_problems.hpp"
#include "sparse.hpp"

namespace heddle::test {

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

TEST(Solvers, TheMonitorHearsOfEachIteration) {
  const auto a = diffusion(is_fast ? 30 : 7).assembled<double>();
  const Vector<double> b = to_view(rough_terms<double>(a.rows()));
  for (const Method method : krylov_methods) {
    Index heard = 0;
    double latest = 1;
    const auto monitor = [&](Index iteration, double residual) {
      EXPECT_EQ(iteration, ++heard);
      EXPECT_GT(std::exchange(latest, residual), 1e-4);
    };
    const solvers::Report report =
        method(a, b, Vector<double>("x", a.rows()), {.tolerance = 1e-4, .monitor = monitor}, {});
    EXPECT_EQ(report.iterations, heard);
    EXPECT_NEAR(report.residual, latest, 1e-9);
  }
}

/// Gaussian elimination of a dense table, in which only the places of the entries are kept.
Table incomplete_product(const Triplets& entries) {
  const Index order = entries.rows;
  const Sums kept = entries.sums();
  Table both{order, order};
  for (const auto& [place, value] : kept) both(place.first, place.second) = value;
  for (Index k = 0; k < order; ++k) {
    for (Index i = k + 1; i < order; ++i) {
      both(i, k) /= both(k, k);
      for (Index j = k + 1; j < order; ++j)
        if (kept.contains({i, j})) both(i, j) -= both(i, k) * both(k, j);
    }
  }
  return both.with([](Index i, Index j, Exact z) {
    return i == j ? 1 : j < i ? z : 0;
  }) * both.with([](Index i, Index j, Exact z) { return i <= j ? z : 0; });
}

template <class T>
void check_sweeps(int seed) {
  SCOPED_TRACE(seed);
  Cases<T> cases(seed);
  const Index order = cases.size(25);
  Triplets general = lopsided(cases, order, order, 3 * order), lower{order, order}, hermitian = lower;
  for (Index i = 0; i < order; ++i) general.add(i, i, 200);
  Table dense{order, order};
  for (const auto& [place, value] : general.sums()) {
    const auto [i, j] = place;
    dense(i, j) = value;
    if (j <= i) lower.add(i, j, i == j ? value.real() : value), hermitian.add(i, j, lower.values.back());
    if (j < i) hermitian.add(j, i, std::conj(value));
  }
  const auto inverts = [&](const auto& preconditioner, const Table& matrix) {
    const Table x = cases.table(order);
    const Placed<T> found(cases, x.poisoned());
    preconditioner(Space(), Placed<T>(cases, matrix * x).vector(), found.vector());
    return found.holds(x, 1e-12);
  };
  EXPECT_TRUE(inverts(solvers::IncompleteLu(general.as_given<T>()), incomplete_product(general)));
  EXPECT_TRUE(inverts(solvers::IncompleteCholesky(lower.as_given<T>()), incomplete_product(hermitian)));
  EXPECT_TRUE(inverts(solvers::SymmetricGaussSeidel(general.as_given<T>()), dense.with([&](Index i, Index j, Exact z) {
    return j <= i ? z / dense(j, j) : 0;
  }) * dense.with([](Index i, Index j, Exact z) { return i <= j ? z : 0; })));
}

TEST(Preconditioners, SweepsMatchTheirDefinitions) {
  for (int seed = 0; seed < rounds / 6; ++seed) check_sweeps<double>(seed);
  check_sweeps<Z>(3);
}

TEST(Preconditioners, EachSavesIterations) {
  const Triplets entries = diffusion(is_fast ? 30 : 9);
  const auto a = entries.assembled<double>();
  const auto iterations = [&](const auto& preconditioner) {
    return check_solve<double>(entries, 1,
                               [&](const auto& b, const auto& x) { return solvers::cg(a, b, x, {}, preconditioner); });
  };
  const Index plain = iterations(solvers::Jacobi(a));
  for (const auto ordering : {solvers::Ordering::natural, solvers::Ordering::colours}) {
    EXPECT_LT(iterations(solvers::IncompleteCholesky(a, ordering)), 0.7 * plain);
    EXPECT_LT(iterations(solvers::SymmetricGaussSeidel(a, ordering)), 0.7 * plain);
  }
  for (const int degree : {3, 4}) EXPECT_LT(iterations(solvers::Chebyshev(a, degree)), 0.6 * plain);
}

TEST(Preconditioners, FaultsAreNamed) {
  const auto hollow = Triplets{2, 2, {0, 0, 1}, {0, 1, 0}, {1, 1, 1}}.assembled<double>();
  const auto square = [](double corner) {
    return Triplets{2, 2, {0, 0, 1, 1}, {0, 1, 0, 1}, {1, 1, 1, corner}}.assembled<double>();
  };
  EXPECT_TRUE(refuses({"IncompleteLu", "row 1", "no entry on the diagonal"}, [&] { solvers::IncompleteLu{hollow}; }));
  EXPECT_TRUE(refuses({"Multigrid", "row 1", "no entry on the diagonal"}, [&] { solvers::Multigrid{hollow}; }));
  EXPECT_TRUE(refuses({"Chebyshev", "row 1", "zero"}, [&] { solvers::Chebyshev(square(0)); }));
  EXPECT_TRUE(refuses({"GaussSeidel", "row 1", "zero"}, [&] { solvers::SymmetricGaussSeidel(square(0)); }));
  EXPECT_TRUE(refuses({"pivot in row 1", "zero"}, [&] { solvers::IncompleteLu(square(1)); }));
  EXPECT_TRUE(refuses({"pivot in row 1", "negative", "shift"}, [&] { solvers::IncompleteCholesky(square(0.9)); }));
  EXPECT_NO_THROW(solvers::IncompleteCholesky(square(0.9), solvers::Ordering::natural, 0.1));
  const auto spoilt = Triplets{2, 2, {0, 1, 1}, {0, 0, 1}, {1, not_a_number, 1}}.assembled<double>();
  EXPECT_TRUE(refuses({"row 1", "NaN"}, [&] { solvers::Multigrid{spoilt}; }));
  EXPECT_TRUE(refuses({"2 rows", "3 unknowns"}, [&] { solvers::Multigrid(square(2), {3}); }));
  EXPECT_TRUE(
      refuses({"near-null space is 3 x 1"}, [&] { solvers::Multigrid(square(2), View<double**, Space>("v", 3, 1)); }));
  const Vector<double> three("three", 3);
  EXPECT_TRUE(refuses({"length 3"}, [&] { solvers::Multigrid(square(2))(Space(), three, Vector<double>("y", 2)); }));
}

using Csr = sparse::CsrMatrix<double, Space>;

/// Returns the iterations that CG takes to a random solution, and leaves that in `x`.
Index iterations_with(const solvers::Multigrid<double, Space>& multigrid, const Csr& a, const Space& queue = {},
                      Vector<double> x = {}) {
  const Vector<double> b("b", a.rows());
  if (x.empty()) x = Vector<double>("x", a.rows());
  sparse::spmv(1, a, to_view(rough_terms<double>(a.rows())), 0, b);
  fence();
  const solvers::Report report = solvers::cg(queue, a, b, x, {.most_iterations = 50}, multigrid);
  EXPECT_TRUE(report.converged()) << name_of(report.stop);
  return report.iterations;
}

constexpr Cube test_cube{is_fast ? 24 : 5};

TEST(Multigrid, NeedsFewIterationsAtAnyContrastOrAnisotropy) {
  std::vector<Csr> problems{diffusion_on_tetrahedra<Space>(test_cube, {Medium::random_cells}, 0.2)};
  if (is_fast)
    problems.insert(problems.end(), {diffusion_on_tetrahedra<Space>(test_cube, {Medium::inclusions}),
                                     diffusion_on_tetrahedra<Space>(test_cube, {Medium::uniform, {1e-4, 1, 1}}),
                                     diffusion_on_tetrahedra<Space>(test_cube, {}, 0, false),
                                     on_hexahedra<Space, 1>(test_cube, {Medium::uniform, {1e-3, 1, 1e-3}})});
  for (const Csr& a : problems) {
    const solvers::Multigrid multigrid(a);
    EXPECT_LE(iterations_with(multigrid, a), 20);
    EXPECT_GE(multigrid.levels(), 2);
    EXPECT_LT(multigrid.complexity(), 2.6);
  }
}

TEST(Multigrid, RigidMotionsServeElasticity) {
  constexpr Cube cube{is_fast ? 14 : 3};
  const Csr a = on_hexahedra<Space, 3>(cube, {});
  const Index with_rotations = iterations_with({a, rigid_motions<Space>(cube), {3}}, a);
  EXPECT_LE(with_rotations, 20);
  EXPECT_LE(with_rotations, iterations_with(solvers::Multigrid(a, {3}), a));
}

TEST(Multigrid, AnUpdateFollowsNewValues) {
  const Csr a = diffusion_on_tetrahedra<Space>(test_cube, {});
  solvers::Multigrid multigrid(a);
  // The last of these fills entries that were zero.
  for (const Csr& changed : {diffusion_on_tetrahedra<Space>(test_cube, {Medium::uniform, {-1e3, -2e3, -1e3}}),
                             diffusion_on_tetrahedra<Space>(test_cube, {Medium::layers, {1, 1, 1}, 3}, 0.1)}) {
    multigrid.update(changed);
    EXPECT_LE(iterations_with(multigrid, changed), 16);
  }
  EXPECT_TRUE(refuses({"update was given 4"}, [&] { multigrid.update(diffusion(2).assembled<double>()); }));
}

TEST(Multigrid, TakesMatricesThatNeedNoCoarsening) {
  for (const Index order : {0, 1, 500}) {
    Triplets diagonal{order, order};
    for (Index i = 0; i < order; ++i) diagonal.add(i, i, static_cast<double>(1 + i));
    const Csr a = diagonal.assembled<double>();
    EXPECT_LE(iterations_with(solvers::Multigrid(a), a), 1);
  }
}

#if defined(HEDDLE_ENABLE_OPENMP) && !defined(HEDDLE_GPU_NAME)
TEST(Multigrid, BitsDoNotDependOnTheThreadCount) {
  std::vector<std::vector<double>> results;
  const int threads = omp_get_max_threads();
  for (const int count : {1, 2, 5}) {
    omp_set_num_threads(count);
    const Csr a = diffusion_on_tetrahedra<Space>(test_cube, {Medium::random_cells}, 0.2);
    const Vector<double> x("x", a.rows());
    iterations_with(solvers::Multigrid(a), a, Space(), x);
    results.push_back(elements(x));
    EXPECT_TRUE(results.back() == results.front());
  }
  omp_set_num_threads(threads);
}
#endif

}  // namespace heddle::test
