// The batched routines. A solver is given the product of a matrix and a known solution, and must find it again.
#include <KokkosBlas1_team_dot.hpp>
#include <heddle/batched.hpp>

#include <algorithm>
#include <set>

#include "dense.hpp"

namespace heddle::test {

using batched::Status;
using Tables = std::vector<Table>;

/// Tables as a batch whose matrices are row-major, column-major or interleaved, by `order`.
template <class T>
struct Stack {
  View<T***, LayoutStride, Space> view;

  Stack(Index order, const Tables& tables) {
    const auto count = static_cast<Index>(tables.size());
    const Index rows = tables[0].rows, columns = tables[0].columns;
    const LayoutStride layouts[] = {LayoutStride(count, rows * columns, rows, columns, columns, 1),
                                    LayoutStride(count, (rows + 1) * columns, rows, 1, columns, rows + 1),
                                    LayoutStride(count, 1, rows, count, columns, count * rows)};
    view = decltype(view)("stack", layouts[order % 3]);
    const auto host = create_mirror_view(view);
    for (Index n = 0; n < count; ++n)
      for (Index k = 0; k < rows * columns; ++k) host(n, k % rows, k / rows) = rounded<T>(tables[n].values[k]);
    deep_copy(view, host);
  }

  auto vectors() const { return subview(view, ALL, ALL, 0); }

  testing::AssertionResult holds(const Tables& tables, double tolerance = 0) const {
    const auto host = on_host(view);
    for (std::size_t n = 0; n < tables.size(); ++n)
      for (Index k = 0, rows = tables[n].rows; k < rows * tables[n].columns; ++k)
        if (!(std::abs(exact(host(n, k % rows, k / rows)) - tables[n].values[k]) <= tolerance))
          return testing::AssertionFailure() << "problem " << n << ", element " << k << " of " << rows << " rows is "
                                             << exact(host(n, k % rows, k / rows)) << ", not " << tables[n].values[k];
    return testing::AssertionSuccess();
  }
};

template <class Make>
Tables make_each(Index count, const Make& make) {
  Tables tables;
  for (Index n = 0; n < count; ++n) tables.push_back(make(n));
  return tables;
}

Tables operator*(const Tables& a, const Tables& b) {
  return make_each(a.size(), [&](Index n) { return a[n] * b[n]; });
}

/// Well conditioned, with its large elements in the reverse order of its rows if it `needs_pivoting`.
template <class T>
Table dominant(Cases<T>& cases, Index order, bool needs_pivoting) {
  return cases.table(order, order).with([&](Index i, Index j, Exact z) {
    return (needs_pivoting ? order - 1 - i : i) == j ? z + 8.0 * static_cast<double>(order) : i == j ? 0 : z;
  });
}

/// The diagonal of each matrix that starts at (row, column).
template <class T>
auto band_of(const Tables& a, Index row, Index column) {
  const auto band = [&](Index n) {
    return Table{a[n].rows - row - column, 1}.with([&](Index i, Index, Exact) { return a[n](i + row, i + column); });
  };
  return Stack<T>(a[0].rows, make_each(a.size(), band)).vectors();
}

bool all_succeed(const Vector<Status>& statuses) {
  return elements(statuses) == std::vector(statuses.size(), Status::success);
}

template <class T>
class Batched : public testing::Test {};
using BatchedScalars = testing::Types<double, complex<float>>;
TYPED_TEST_SUITE(Batched, BatchedScalars, );

TYPED_TEST(Batched, Products) {
  using T = TypeParam;
  for (int seed = 0; seed < heddle::max(rounds / 2, 15); ++seed) {
    SCOPED_TRACE(seed);
    Cases<T> cases(seed);
    const Index most = Array<Index, 5>{8, 16, 32, 40, 4}[seed % 5];
    const auto size = [&] { return seed < 15 ? most : cases.between(1, most); };
    const Index count = cases.between(1, 600 / most / (is_fast ? 1 : 3)), rows = size(),
                columns = seed % 7 == 6 ? 1 : size(), depth = size();
    const Tables a = make_each(count, [&](Index) { return cases.table(rows, depth); });
    const Tables b = make_each(count, [&](Index) { return cases.table(depth, columns); });
    const Tables c = make_each(count, [&](Index) { return cases.table(rows, columns); });
    const Exact alpha = seed < 15 ? 2 : cases.coefficient(), beta = cases.coefficient();
    const Stack<T> left(
        seed, make_each(count, [&](Index n) { return (alpha == 0.0 ? a[n].poisoned() : a[n]).adjusted('T'); }));
    const Stack<T> right(cases.between(0, 2), b),
        result(cases.between(0, 2), make_each(count, [&](Index n) { return beta == 0.0 ? c[n].poisoned() : c[n]; }));
    if (columns == 1)
      batched::gemv(rounded<T>(alpha), batched::transposed(left.view), right.vectors(), rounded<T>(beta),
                    result.vectors());
    else
      batched::gemm(rounded<T>(alpha), batched::transposed(left.view), right.view, rounded<T>(beta), result.view);
    ASSERT_TRUE(result.holds(make_each(count, [&](Index n) { return alpha * (a[n] * b[n]) + beta * c[n]; })));
  }
}

TYPED_TEST(Batched, SolversFindAKnownSolution) {
  using T = TypeParam;
  const double tolerance = 256 * epsilon_v<decltype(abs(T()))>;
  int seed = 0;
  for (const Index order : {0, 1, 2, 5, 8, 17, 32, 33, 75}) {
    SCOPED_TRACE(order);
    Cases<T> cases(++seed);
    const Index count = is_fast ? 300 : order > 17 ? 1 : 9, columns = cases.between(1, 3);
    const Tables x = make_each(count, [&](Index) { return cases.table(order, columns); });
    const Tables general = make_each(count, [&](Index n) { return dominant(cases, order, n % 2 == 0); });
    const Vector<Status> statuses("statuses", count);
    const auto check = [&](const Tables& a, const auto& solve) {
      const Stack<T> matrices(seed, a), b(cases.between(0, 2), a * x);
      deep_copy(statuses, Status::not_finite);
      solve(matrices.view, b.view);
      EXPECT_TRUE(all_succeed(statuses));
      return b.holds(x, tolerance);
    };
    EXPECT_TRUE(check(general, [&](const auto& a, const auto& b) { batched::solve(a, b, statuses); }));
    EXPECT_TRUE(check(general, [&](const auto& a, const auto& b) {
      const View<int**, Space> pivots("pivots", count, order);
      batched::lu(a, pivots, statuses);
      batched::lu_solve(a, pivots, b, statuses);
    }));

    const Tables definite = make_each(count, [&](Index) {
      const Table half = dominant(cases, order, false);
      return half + half.adjusted('C');
    });
    EXPECT_TRUE(check(definite, [&](const auto& a, const auto& b) {
      batched::cholesky(a, statuses);
      batched::cholesky_solve(a, b, statuses);
    }));
    const Tables upper = make_each(
        count, [&](Index n) { return definite[n].with([](Index i, Index j, Exact z) { return i <= j ? z : 0; }); });
    EXPECT_TRUE(check(upper, [&](const auto& a, const auto& b) {
      batched::trsm(blas::Side::right, blas::Triangle::lower, blas::Diagonal::stored, 1, batched::transposed(a),
                    batched::transposed(b), statuses);
    }));
  }
}

TYPED_TEST(Batched, TridiagonalSystemsArePivoted) {
  using T = TypeParam;
  for (const Index order : {1, 2, 3, 10, 64}) {
    Cases<T> cases(order);
    constexpr Index count = 70;
    // In every other system, pairs of rows are dominant only once exchanged.
    const Tables a = make_each(count, [&](Index n) {
      return cases.table(order, order).with([&](Index i, Index j, Exact z) {
        const Index large = n % 2 == 0 || (i ^ 1) >= order ? i : i ^ 1;
        return j == large ? z + 20.0 : std::abs(i - j) <= 1 && (i != j || n % 4 == 1) ? z : 0;
      });
    });
    const Tables x = make_each(count, [&](Index) { return cases.table(order, 2); });
    const Stack<T> b(order, a * x);
    const Vector<Status> statuses("statuses", count);
    batched::solve_tridiagonal(band_of<T>(a, 1, 0), band_of<T>(a, 0, 0), band_of<T>(a, 0, 1), b.view, statuses);
    EXPECT_TRUE(all_succeed(statuses));
    EXPECT_TRUE(b.holds(x, 64 * epsilon_v<decltype(abs(T()))>));
  }
}

/// Systems with known solutions, whose rows and columns are then multiplied by powers of two, up to these.
template <class T>
struct Rescaled {
  Tables a, b, x;
  std::vector<std::vector<double>> column_scales;

  Rescaled(Cases<T>& cases, const Tables& plain, int row_exponent, int column_exponent) {
    for (const Table& matrix : plain) {
      const auto draw = [&](int most) {
        std::vector<double> scales(matrix.rows);
        for (double& scale : scales) scale = std::ldexp(1.0, static_cast<int>(cases.between(-most, most)));
        return scales;
      };
      const std::vector<double> rows = draw(row_exponent), &columns = column_scales.emplace_back(draw(column_exponent));
      x.push_back(cases.table(matrix.rows));
      a.push_back(matrix.with([&](Index i, Index j, Exact z) { return z * rows[i] * columns[j]; }));
      b.push_back((matrix * x.back()).with([&](Index i, Index, Exact z) { return z * rows[i]; }));
    }
  }

  double error_of(const Stack<T>& solutions) const {
    const auto host = on_host(solutions.view);
    double worst = 0;
    for (std::size_t n = 0; n < x.size(); ++n)
      for (Index i = 0; i < x[n].rows; ++i)
        worst = std::max(worst, std::abs(exact(host(n, i, 0)) * column_scales[n][i] - x[n](i)));
    return worst;
  }
};

TYPED_TEST(Batched, NoScaleOfARowOrColumnMatters) {
  using T = TypeParam;
  using Limits = std::numeric_limits<decltype(abs(T()))>;
  const double epsilon = Limits::epsilon(), tolerance = 1024 * epsilon;
  constexpr int far = Limits::max_exponent / 4, extreme = Limits::max_exponent * 5 / 8;
  constexpr Index count = is_fast ? 12 : 3;
  const Vector<Status> statuses("statuses", count);
  int seed = 0;
  for (const auto& [rows, columns] : {pair(far, 0), pair(0, far), pair(far, far), pair(extreme, 0), pair(0, extreme)}) {
    for (const Index order : {2, 3, 8, 19}) {
      SCOPED_TRACE(testing::Message() << "order " << order << ", scales " << rows << " and " << columns);
      Cases<T> cases(++seed);
      // Zeros, and elements that only a scale could make look like pivots.
      const auto with_traps = [&](Index large, Index j, Exact z) {
        return j == large ? z + 8.0 * static_cast<double>(order) : cases.flip() ? z : z * epsilon;
      };
      const auto make_dense = [&](Index n) {
        return cases.table(order, order).with([&](Index i, Index j, Exact z) {
          return with_traps((i + n) % order, j, z);
        });
      };
      const Rescaled<T> dense(cases, make_each(count, make_dense), rows, columns);
      const Stack<T> solved(seed, dense.b);
      batched::solve(Stack<T>(seed, dense.a).view, solved.view, statuses);
      EXPECT_TRUE(all_succeed(statuses));
      EXPECT_LT(dense.error_of(solved), tolerance);

      const Stack<T> factors(seed, dense.a), substituted(seed, dense.b);
      const View<int**, Space> pivots("pivots", count, order);
      batched::lu(factors.view, pivots, statuses);
      if (rows != extreme) {
        EXPECT_TRUE(all_succeed(statuses));
        batched::lu_solve(factors.view, pivots, substituted.view, statuses);
        EXPECT_LT(dense.error_of(substituted), tolerance);
      }

      const auto make_banded = [&](Index n) {
        return cases.table(order, order).with([&](Index i, Index j, Exact z) {
          const Index large = n % 3 == 0 || (i ^ 1) >= order ? i : i ^ 1;
          return std::abs(i - j) <= 1 ? with_traps(large, j, z) : 0;
        });
      };
      const Rescaled<T> banded(cases, make_each(count, make_banded), rows, columns);
      const Stack<T> b(seed, banded.b);
      batched::solve_tridiagonal(band_of<T>(banded.a, 1, 0), band_of<T>(banded.a, 0, 0), band_of<T>(banded.a, 0, 1),
                                 b.view, statuses);
      EXPECT_TRUE(all_succeed(statuses));
      EXPECT_LT(banded.error_of(b), tolerance);
    }
  }
}

// Kahan's matrix is well conditioned once rescaled, though the largest elements of its rows and columns are alike.
TEST(Batch, ScalesThatHideEachOtherDoNotMatter) {
  constexpr double small = 0x1p-80;
  const Stack<double> a(0, {{3, 3, {2, 1, 1, 1, small, small, 1, small, -small}}}),
      b(0, {{3, 1, {3, 4 * small, 2 * small}}});
  const Vector<Status> status("status", 1);
  batched::solve(a.view, b.view, status);
  EXPECT_TRUE(all_succeed(status));
  EXPECT_TRUE(b.holds({{3, 1, {small, 2, 1}}}, 1e-15));
}

TEST(Batch, FactorsOutOfRangeAreNoSuccess) {
  const Tables a = {
      {2, 2, {2e200, 1e-200, 1e200, 2e-200}}, {2, 2, {1e200, 2e-200, 2e200, 1e-200}}, {2, 2, {1e10, 1e-310, 1, 1}}};
  const Vector<Status> statuses("statuses", a.size());
  batched::lu(Stack<double>(0, a).view, View<int**, Space>("pivots", a.size(), 2), statuses);
  EXPECT_EQ(elements(statuses), (std::vector{Status::not_finite, Status::not_finite, Status::success}));
}

TEST(Batch, OverlapIsRefusedJustWhereElementsAreShared) {
  const Vector<double> storage("storage", 400);
  const View<double***, LayoutStride, Space> apart("apart", LayoutStride(3, 9, 3, 3, 3, 1));
  int refusals = 0;
  constexpr int trials = 400;
  for (int seed = 0; seed < trials; ++seed) {
    Random random(seed);
    const Index count = random.between(1, 3), rows = random.between(1, 3), columns = random.between(1, 3);
    const auto place = [&](std::multiset<Index>& offsets) {
      const Index first = random.between(0, 12),
                  strides[] = {random.between(0, 30), random.between(0, 12), random.between(1, 6)};
      for (Index k = 0; k < count * rows * columns; ++k)
        offsets.insert(first + k % count * strides[0] + k / count % rows * strides[1] + k / count / rows * strides[2]);
      return decltype(apart)(storage.data() + first,
                             LayoutStride(count, strides[0], rows, strides[1], columns, strides[2]));
    };
    std::multiset<Index> read, written;
    const auto a = place(read), c = place(written);
    const auto multiply = [&] {
      batched::gemm(1, a, decltype(apart)(apart.data(), LayoutStride(count, 9, columns, 3, columns, 1)), 0, c);
    };
    if (std::ranges::any_of(written, [&](Index k) { return written.count(k) + read.count(k) > 1; })) {
      ++refusals;
      ASSERT_TRUE(refuses({"gemm", "overlaps"}, multiply)) << seed;
    } else {
      ASSERT_NO_THROW(multiply()) << seed;
    }
  }
  EXPECT_GT(refusals, trials / 4);
  EXPECT_LT(refusals, trials * 3 / 4);

  const Stack<double> all(0, {Table{3, 4}});
  const auto column = [&](Index j, Index rows) { return subview(all.view, ALL, pair<Index, Index>(3 - rows, 3), j); };
  const decltype(all.view) b(all.view.data() + 3, LayoutStride(1, 12, 3, 4, 1, 1));
  const Vector<Status> status("status", 1);
  EXPECT_NO_THROW(batched::solve_tridiagonal(column(0, 2), column(1, 3), column(2, 2), b, status));
  EXPECT_TRUE(refuses({"upper", "overlaps middle"},
                      [&] { batched::solve_tridiagonal(column(0, 2), column(1, 3), column(1, 2), b, status); }));
  EXPECT_TRUE(refuses({"B", "overlaps lower"},
                      [&] { batched::solve_tridiagonal(column(3, 2), column(1, 3), column(2, 2), b, status); }));
}

TEST(Batch, EachFailureHasItsOwnStatus) {
  const Tables a = {{3, 3, {2, 1, 0, 1, 2, 1, 0, 1, 2}},
                    {3, 3, {1, 1, 0, 1, 1, 0, 0, 0, 1}},
                    {3, 3, {0.1, 0.2, 0.3, 0.2, 0.5, 0.7, 0.3, 0.7, 1}},
                    {3, 3, {1, 0, 0, 0, not_a_number, 0, 0, 0, 1}},
                    {3, 3, {1e-200, 0, 0, 0, 1, 0, 0, 0, 1e200}},
                    {3, 3, {0, 1, 0, 1, 0, 0, 0, 0, 1}},
                    {3, 3, {1e30, 1, 0, 1e30, 1, 0, 0, 0, 1}},
                    {3, 3, {1, 0, 0, 0, HUGE_VAL, 0, 0, 0, 1e30}}};
  const Tables ones(a.size(), Table{3, 1, {1, 1, 1}});
  const Vector<Status> statuses("statuses", a.size());
  using enum Status;
  batched::solve(Stack<double>(0, a).view, Stack<double>(0, ones).view, statuses);
  EXPECT_EQ(elements(statuses),
            (std::vector{success, singular, singular, not_finite, success, success, singular, not_finite}));
  batched::cholesky(Stack<double>(0, a).view, statuses);
  EXPECT_EQ(elements(statuses), (std::vector{success, not_positive_definite, not_positive_definite, not_finite, success,
                                             not_positive_definite, success, not_finite}));
  batched::trsm(blas::Side::left, blas::Triangle::lower, blas::Diagonal::stored, 1, Stack<double>(0, a).view,
                Stack<double>(0, ones).view, statuses);
  EXPECT_EQ(elements(statuses),
            (std::vector{success, success, success, not_finite, success, singular, success, not_finite}));

  const auto band = [](const Table& table) { return Stack<double>(0, {table}).vectors(); };
  const Vector<Status> one("one", 1);
  batched::solve_tridiagonal(band({2, 1, {1, 1}}), band({3, 1, {1, 2, 1}}), band({2, 1, {1, 1}}),
                             Stack<double>(0, {ones[0]}).view, one);
  EXPECT_EQ(elements(one)[0], singular);

  const Stack<double> square(0, a), tall(0, ones);
  EXPECT_TRUE(
      refuses({"batched::solve", "3 x 1", "do not fit"}, [&] { batched::solve(tall.view, square.view, statuses); }));
  EXPECT_TRUE(refuses({"cholesky", "\"one\", 1 problems"}, [&] { batched::cholesky(square.view, one); }));
  EXPECT_TRUE(refuses({"gemm", "overlaps"}, [&] { batched::gemm(1, square.view, tall.view, 0, tall.view); }));
}

/// Solves a * x = a * ones and x^T * a = ones^T * a on the spot, with the routines that a kernel calls.
struct InKernel {
  View<double***, LayoutStride, Space> a;
  View<double***, Space> work;
  View<double**, Space> ones;
  Checks checks;

  template <class ThreadGroup>
  HEDDLE_FUNCTION void run(const ThreadGroup& thread_group, Index n) const {
    namespace one = batched::one;
    const auto matrix = subview(a, n, ALL, ALL);
    const auto x = subview(work, n, ALL, 0);
    const auto row = subview(work, n, ALL, pair(1, 2));
    const double order = a.extent_int(1);
    one::gemv(thread_group, 1, matrix, subview(ones, ALL, 0), 0, x);
    one::gemm(thread_group, 2, blas::transposed(matrix), ones, 0, row);
    checks.expect(one::trsm(thread_group, blas::Side::right, blas::Triangle::lower, blas::Diagonal::stored, 0.5, matrix,
                            blas::transposed(row)) == Status::success);
    checks.expect(one::solve(thread_group, matrix, x) == Status::success);
    checks.expect(abs(KokkosBlas::Experimental::dot(thread_group, x, subview(row, ALL, 0)) - order) < 1e-12);
  }

  HEDDLE_FUNCTION void operator()(Index n) const { run(batched::Thread(), n); }
  HEDDLE_FUNCTION void operator()(const Team& team) const { run(team, team.league_rank()); }
};

struct SolveAugmented {
  View<double***, LayoutStride, Space> augmented;
  int column;
  Checks checks;

  HEDDLE_FUNCTION void operator()(const Team& team) const {
    const auto own = subview(augmented, team.league_rank(), ALL, ALL);
    checks.expect(batched::one::solve(team, subview(own, ALL, pair(0, 2)), subview(own, ALL, column)) ==
                  Status::success);
  }
};

TEST(Batch, AKernelMayPassSlicesOfOneViewThatShareNothing) {
  const Stack<double> systems(0, Tables(3, Table{2, 3, {2, 0, 0, 2, 4, 6}}));
  const SolveAugmented kernel{systems.view, 2, {}};
  parallel_for(Teams<>(3, 2), kernel);
  EXPECT_TRUE(kernel.checks.all_held());
  EXPECT_TRUE(systems.holds(Tables(3, Table{2, 3, {2, 0, 0, 2, 2, 3}})));
#ifndef HEDDLE_GPU_NAME
  EXPECT_TRUE(refuses({"solve", "stack", "overlaps"}, [&] {
    parallel_for(Teams<>(3, 2), SolveAugmented{systems.view, 1, {}});
    fence();
  }));
#endif
}

TEST(Batch, OneThreadOrOneTeamCanCallTheRoutines) {
  constexpr Index count = 5, order = 11;
  Cases<double> cases(1);
  const Tables lower = make_each(count, [&](Index) {
    return dominant(cases, order, false).with([](Index i, Index j, Exact z) { return j <= i ? z : 0; });
  });
  const View<double**, Space> ones("ones", order, 1);
  deep_copy(ones, 1);
  for (const auto& [threads, lanes] : {pair(0, 0), pair(1, 1), pair(3, 1), pair(5, 4), pair(70, 1)}) {
    const InKernel kernel{
        Stack<double>(threads, lower).view, View<double***, Space>("work", count, order, 2), ones, {}};
    if (threads == 0)
      parallel_for(Range<>(0, count), kernel);
    else
      parallel_for(Teams<>(count, threads, lanes), kernel);
    EXPECT_TRUE(kernel.checks.all_held()) << threads;
  }
}

}  // namespace heddle::test
