// Sparse assembly, products and algebra, against sums over the list of entries.
#include "sparse.hpp"

#include <KokkosGraph_MIS2.hpp>
#include <KokkosSparse_spgemm.hpp>

#include <set>

namespace heddle::test {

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

Sums product_of(const Triplets& a, const Triplets& b) {
  Sums product;
  for (const Sums right = b.sums(); const auto& [i_k, first] : a.sums())
    for (auto k_j = right.lower_bound({i_k.second, 0}); k_j != right.end() && k_j->first.first == i_k.second; ++k_j)
      product[{i_k.first, k_j->first.second}] += first * k_j->second;
  return product;
}

template <class T, class Offset>
void check_algebra(int seed, Index side, Index count) {
  SCOPED_TRACE(seed);
  Cases<T> cases(seed);
  const Index rows = cases.size(60), depth = cases.size(60), columns = side > 60 ? side : cases.size(60);
  const Triplets a = lopsided(cases, rows, depth, cases.size(300));
  const Triplets b = lopsided(cases, depth, columns, count), other = lopsided(cases, depth, columns, cases.size(300));
  Sums sum;
  for (const auto& [place, value] : b.sums()) sum[place] += 2.0 * value;
  for (const auto& [place, value] : other.sums()) sum[place] -= value;
  const auto left = a.as_given<T, Offset>(), third = other.as_given<T, Offset>();
  const auto right = seed % 2 == 0 ? b.as_given<T, Offset>() : b.assembled<T, Offset>();
  const auto check_both_forms = [](const auto& made, const Sums& wanted, const auto& compute_again) {
    ASSERT_EQ(sums_of(made), wanted);
    deep_copy(made.values(), rounded<T>(not_a_number));
    compute_again(made);
    ASSERT_EQ(sums_of(made), wanted);
  };
  ASSERT_EQ(sums_of(sparse::sorted(right)), b.sums());
  check_both_forms(sparse::transpose(right), b.adjusted('T').sums(),
                   [&](const auto& c) { sparse::transpose(right, c); });
  check_both_forms(sparse::add(2, right, -1, third), sum, [&](const auto& c) { sparse::add(2, right, -1, third, c); });
  check_both_forms(sparse::spgemm(left, right), product_of(a, b),
                   [&](const auto& c) { sparse::spgemm(left, right, c); });
}

TEST(Sparse, SumsProductsAndTransposes) {
  for (int seed = 0; seed < rounds / 3; ++seed) check_algebra<double, int>(seed, 60, 5 * seed);
  // Rows that outgrow every kind of table, among more columns than are worth a slot each.
  for (int seed = 100; seed < (is_fast ? 108 : 101); ++seed)
    check_algebra<double, int>(seed, seed % 4 < 2 ? 3'000'000 >> (is_fast ? 0 : 8) : 9000, is_fast ? 40'000 : 1500);
  for (int seed = 0; seed < rounds / 12; ++seed) check_algebra<Z, std::int64_t>(seed, 60, 300);
}

TEST(Sparse, AKeptPatternMayBeLargerButNotSmaller) {
  const auto a = Triplets{2, 2, {0, 1}, {1, 0}, {2, 3}}.assembled<double>();
  const auto square = sparse::spgemm_pattern(a, a), both = sparse::add(1, a, 1, square);
  EXPECT_EQ(sums_of(square), (Sums{{{0, 0}, 0}, {{1, 1}, 0}}));
  sparse::spgemm(a, a, both);
  EXPECT_EQ(elements(both.values()), (std::vector<double>{6, 0, 0, 6}));
  EXPECT_TRUE(refuses({"spgemm", "row 0", "lacks an entry"}, [&] { sparse::spgemm(a, both, square); }));
  EXPECT_TRUE(refuses({"add", "lacks an entry"}, [&] { sparse::add(1, a, 1, a, square); }));
  EXPECT_TRUE(refuses({"transpose", "row 1", "lacks an entry"}, [&] { sparse::transpose(a, square); }));
  EXPECT_TRUE(refuses({"overlaps"}, [&] { sparse::spgemm(a, a, a); }));
}

TEST(Sparse, ATransposedProductSeesChangesToTheMatrix) {
  const Vector<int> indices = to_view<int>({0, 1, 1});
  const sparse::CsrMatrix<double, Space> a(2, 2, to_view<int>({0, 2, 3}), indices, to_view<double>({1, 2, 4}));
  const auto product = [&] {
    const Vector<double> y = poisoned<double>(2);
    sparse::spmv(1, sparse::transposed(a), to_view<double>({1, 10}), 0, y);
    return elements(y);
  };
  EXPECT_EQ(product(), (std::vector<double>{1, 42}));
  deep_copy(a.values(), 1);
  EXPECT_EQ(product(), (std::vector<double>{1, 11}));
  deep_copy(indices, to_view<int>({0, 1, 0}));
  EXPECT_EQ(product(), (std::vector<double>{11, 1}));
}

TEST(Sparse, BitsDoNotDependOnTheThreadCount) {
  Cases<double> cases(3);
  Triplets entries = lopsided(cases, is_fast ? 9000 : 90, is_fast ? 9000 : 90, is_fast ? 90'000 : 900);
  for (Index k = 0; Exact & value : entries.values) value = rough<double>(k++);
  const auto a = entries.as_given<double>();
  const Vector<double> x = to_view(rough_terms<double>(a.rows()));
  std::vector<std::vector<double>> results;
  for (const Space& queue : varied_queues()) {
    const Vector<double> y("y", a.rows());
    sparse::spmv(queue, 1, sparse::transposed(a), x, 0, y);
    sparse::spmv(queue, 1, sparse::spgemm(queue, a, sparse::transpose(queue, a)), x, 1, y);
    results.push_back(elements(y));
    EXPECT_TRUE(results.back() == results.front());
  }
}

KERNEL_TEST(Sparse, ElementsAreAssembledInTheirPattern) {
  for (int seed = 0; seed < rounds / 6; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Index nodes = random.between(1, 80), count = seed == 2 ? 9000 : random.between(0, is_fast ? 300 : 70),
                unknowns = 1 + seed % 2;
    const View<int* [3], HostSpace> given("elements", count);
    Sums wanted;
    for (Index e = 0; e < count; ++e) {
      // Every element has the first node, so that they need many colours.
      for (int c = 0; c < 3; ++c)
        given(e, c) = static_cast<int>(c == 0 && seed % 3 == 0 ? 0 : random.between(0, nodes - 1));
      for (Index i = 0; i < 3 * unknowns; ++i)
        for (Index j = 0; j < 3 * unknowns; ++j)
          wanted[{given(e, i / unknowns) * unknowns + i % unknowns,
                  given(e, j / unknowns) * unknowns + j % unknowns}] += static_cast<double>(e + i - 2 * j);
    }
    const auto mesh = create_mirror_view_and_copy(Memory(), given);
    const sparse::CsrMatrix<double, Space> a =
        sparse::pattern_of_elements(Space(), mesh, nodes, static_cast<int>(unknowns));
    const auto add = HEDDLE_LAMBDA(Index e, bool is_exclusive) {
      Index rows[6];
      for (Index k = 0; k < 3 * unknowns; ++k) rows[k] = mesh(e, k / unknowns) * unknowns + k % unknowns;
      const View<const Index*, Memory, MemoryUnmanaged> listed(rows, 3 * unknowns);
      const auto local = [&](Index i, Index j) { return static_cast<double>(e + i - 2 * j); };
      is_exclusive ? sparse::add_element_exclusively(a, listed, local) : sparse::add_element(a, listed, local);
    };
    parallel_for(Range<>(0, count), HEDDLE_LAMBDA(Index e) { add(e, false); });
    ASSERT_EQ(sums_of(a), wanted);
    deep_copy(a.values(), 0);
    sparse::for_each_element(
        "again", sparse::ElementSchedule<Space>(mesh, nodes), HEDDLE_LAMBDA(Index e) { add(e, true); });
    ASSERT_EQ(sums_of(a), wanted);
  }
  const View<int* [2], Space> mesh("mesh", 3);
  deep_copy(subview(mesh, 1, 1), 7);
  EXPECT_TRUE(refuses({"element 1", "mesh", "node 7", "5 nodes"}, [&] { sparse::pattern_of_elements(mesh, 5); }));
  EXPECT_TRUE(refuses({"element 1"}, [&] { sparse::ElementSchedule(mesh, 7); }));
}

TEST(Sparse, DirichletConditionsKeepSymmetry) {
  const auto a =
      Triplets{3, 3, {0, 0, 1, 1, 1, 2, 2}, {0, 1, 0, 1, 2, 1, 2}, {2, -1, -1, 4, -3, -3, 0}}.as_given<double>();
  const sparse::Dirichlet fixed(a, to_view<int>({2, 0, 2}));
  EXPECT_EQ(elements(a.values()), (std::vector<double>{2, 0, 0, 4, 0, 0, 1}));
  const Vector<double> b = to_view<double>({not_a_number, 1, not_a_number});
  fixed.apply(b, to_view<double>({99, 10, 100}));
  EXPECT_EQ(elements(b), (std::vector<double>{20, 311, 100}));
  EXPECT_TRUE(refuses({"the values", "length 3"}, [&] { fixed.apply(b, to_view<double>({1})); }));
  EXPECT_TRUE(refuses({"row 3"}, [&] { sparse::Dirichlet(a, to_view<int>({3})); }));
  const auto hollow = Triplets{2, 2, {0, 1}, {0, 0}, {1, 5}}.assembled<double>();
  EXPECT_TRUE(refuses({"row 1", "no entry on the diagonal"}, [&] { sparse::Dirichlet(hollow, to_view<int>({0, 1})); }));
  EXPECT_EQ(elements(hollow.values()), (std::vector<double>{1, 5}));
}

TEST(Sparse, ColouringsAndIndependentSets) {
  for (int seed = 0; seed < rounds / 6; ++seed) {
    SCOPED_TRACE(seed);
    Cases<double> cases(seed);
    const Index order = seed == 2 ? 70 : cases.size(is_fast ? 200 : 40);
    Triplets entries = lopsided(cases, order, order, 2 * order);
    for (Index k = 0; seed == 2 && k < order * order; ++k) entries.add(k / order, k % order, 0);
    std::vector<std::set<Index>> near(order);
    for (const auto& [place, value] : entries.sums())
      near[place.first].insert(place.second), near[place.second].insert(place.first);
    const auto a = entries.as_given<double>();
    const auto [colours, count] = sparse::colour(a);
    const std::vector<int> found = elements(colours);
    ASSERT_EQ(std::ssize(std::set(found.begin(), found.end())), count);
    for (Index v = 0; v < order; ++v) {
      ASSERT_TRUE(0 <= found[v] && found[v] <= std::ssize(near[v]));
      for (const Index other : near[v]) ASSERT_TRUE(other == v || found[other] != found[v]);
    }
    for (const int distance : {1, 2}) {
      const std::vector<int> set = elements(sparse::independent_set(a, distance));
      ASSERT_TRUE(std::ranges::is_sorted(set));
      for (Index v = 0; v < order; ++v) {
        std::set<Index> within{v};
        for (int step = 0; step < distance; ++step)
          for (const Index from : std::set(within)) within.insert(near[from].begin(), near[from].end());
        const auto members = std::ranges::count_if(set, [&](int member) { return within.contains(member); });
        ASSERT_TRUE(std::ranges::binary_search(set, v) ? members == 1 : members >= 1);
      }
    }
  }
}

template <class T>
void check_triangular_solve(int seed, Index order) {
  SCOPED_TRACE(seed);
  Cases<T> cases(seed);
  const blas::Triangle triangle = cases.triangle();
  const bool is_unit = cases.flip();
  Triplets all = lopsided(cases, order, order, order), kept{order, order};
  for (Index i = 0; i < order; ++i) all.add(i, i, 64);
  for (const auto& [place, value] : all.sums()) {
    const auto [i, j] = place;
    if (is_in(triangle, i, j)) kept.add(i, j, i == j && is_unit ? 1 : value);
  }
  const Table x = cases.table(order);
  const Placed<T> b(cases, kept * x), found(cases, x.poisoned());
  const sparse::TriangularSolver solver(all.as_given<T>(), triangle,
                                        is_unit ? blas::Diagonal::unit : blas::Diagonal::stored);
  solver.solve(b.vector(), found.vector());
  ASSERT_TRUE(found.holds(x, 1e-9));
  solver.solve(varied_queues().back(), b.vector(), b.vector());
  ASSERT_TRUE(b.holds(x, 1e-9));
}

TEST(Sparse, TriangularSolves) {
  for (int seed = 0; seed < rounds / 6; ++seed)
    check_triangular_solve<double>(seed, seed % 8 == 1 ? (is_fast ? 60'000 : 900) : 3 * seed);
  check_triangular_solve<Z>(1, 30);
  const auto a = Triplets{2, 2, {0, 1}, {0, 0}, {1, 5}}.assembled<double>();
  EXPECT_TRUE(
      refuses({"row 1", "no entry on the diagonal"}, [&] { sparse::TriangularSolver(a, blas::Triangle::lower); }));
}

TEST(Sparse, AGraphKeepsItsTriangularSolverAndConditions) {
  const auto b = to_view(std::vector{0.0, 14.0}, "b");
  const Graph graph = [&] {
    const auto a = Triplets{2, 2, {0, 1, 1}, {0, 0, 1}, {2, 3, 4}}.assembled<double>();
    const sparse::Dirichlet conditions(a, to_view(std::vector{0}, "fixed"));
    const sparse::TriangularSolver solver(a, blas::Triangle::lower);
    const auto value = to_view(std::vector{2.0}, "value");
    return record(Space(), [&] { conditions.apply(b, value), solver.solve(b, b); });
  }();
  graph.replay();
  EXPECT_EQ(elements(b), (std::vector{2.0, 2.0}));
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

TEST(Sparse, KokkosKernelsAlgebraAndGraphs) {
  using Matrix = KokkosSparse::CrsMatrix<double, int, Space, void, int>;
  const Triplets entries{3, 3, {0, 1, 1, 2, 2}, {0, 1, 0, 1, 2}, {2, 4, 1, -1, 1}};
  const Matrix a(entries.as_given<double>());
  KokkosKernels::Experimental::KokkosKernelsHandle<int, int, double, Space, Memory, Memory> handle;
  Matrix c;
  EXPECT_TRUE(refuses({"create_spgemm_handle"}, [&] { KokkosSparse::spgemm_symbolic(handle, a, false, a, false, c); }));
  handle.create_spgemm_handle();
  KokkosSparse::spgemm_symbolic(handle, a, false, a, false, c);
  KokkosSparse::spgemm_numeric(handle, a, false, a, false, c);
  EXPECT_EQ(sums_of(c.as_heddle()), product_of(entries, entries));
  handle.create_spadd_handle();
  const Matrix turned = KokkosSparse::Impl::transpose_matrix(a);
  KokkosSparse::spadd_symbolic(&handle, a, turned, c);
  KokkosSparse::spadd_numeric(&handle, 1.0, a, 2.0, turned, c);
  EXPECT_EQ(elements(c.values), (std::vector<double>{6, 2, 1, 12, -2, -1, 3}));

  handle.create_sptrsv_handle(KokkosSparse::Experimental::SPTRSVAlgorithm::SEQLVLSCHD_RP, 3, true);
  KokkosSparse::sptrsv_symbolic(&handle, a.graph.row_map, a.graph.entries);
  const Vector<double> x = poisoned<double>(3);
  KokkosSparse::sptrsv_solve(&handle, a.graph.row_map, a.graph.entries, a.values, to_view<double>({2, 9, 1}), x);
  EXPECT_EQ(elements(x), (std::vector<double>{1, 2, 3}));
  KokkosSparse::sort_crs_matrix(a);
  EXPECT_EQ(sums_of(a.as_heddle()), entries.sums());

  handle.create_graph_coloring_handle();
  KokkosGraph::Experimental::graph_color(&handle, 3, 3, c.graph.row_map, c.graph.entries);
  const std::vector<int> colours = elements(handle.get_graph_coloring_handle()->get_vertex_colors());
  EXPECT_TRUE(colours[0] == colours[2] && colours[0] + colours[1] == 3);
  handle.create_distance2_graph_coloring_handle();
  KokkosGraph::Experimental::graph_color_distance2(&handle, 3, c.graph.row_map, c.graph.entries);
  EXPECT_EQ(handle.get_distance2_graph_coloring_handle()->get_num_colors(), 3);
  EXPECT_EQ(KokkosGraph::graph_d2_mis<Space>(c.graph.row_map, c.graph.entries).size(), 1U);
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

}  // namespace heddle::test
