// The factorisations and solves, held to the residual ratios of LAPACK's own tests, on matrices of its kinds.
#include <heddle/lapack.hpp>

#include "dense.hpp"

namespace heddle::test::factors {

/// LAPACK accepts a residual of up to this many roundings.
constexpr double threshold = 30;
constexpr Index largest_order = is_fast ? 130 : 20;
constexpr int matrices = is_fast ? 48 : 6;

template <class T>
using Limits = std::numeric_limits<decltype(abs(T()))>;

/// The largest column sum. NaN is kept.
double norm(const Table& a) {
  double most = 0;
  for (Index j = 0; j < a.columns; ++j) {
    double sum = 0;
    for (Index i = 0; i < a.rows; ++i) sum += std::abs(a(i, j));
    if (std::isnan(sum) || sum > most) most = sum;
  }
  return most;
}

/// How far apart two matrices are, in roundings of `scale` for each of `terms`.
template <class T>
double ratio(const Table& found, const Table& wanted, double scale, Index terms) {
  const double distance = norm(found + -1.0 * wanted);
  return distance == 0 ? 0 : distance / scale / static_cast<double>(terms) / Limits<T>::epsilon();
}

Table identity(Index rows, Index columns) {
  return Table{rows, columns}.with([](Index i, Index j, Exact) { return i == j ? 1.0 : 0.0; });
}
Table corner(const Table& a, Index rows, Index columns) {
  return Table{rows, columns}.with([&](Index i, Index j, Exact) { return i < a.rows ? a(i, j) : 0; });
}
Table upper_part(const Table& a) {
  return a.with([](Index i, Index j, Exact z) { return i <= j ? z : 0; });
}

template <class T>
class Matrices : public Cases<T> {
 public:
  explicit Matrices(int seed) : Cases<T>(seed), seed_(seed) {}

  /// The first few are past every size at which a routine changes its method.
  Index side() { return seed_ < 3 ? (is_fast ? 2 : 1) * largest_order + seed_ : this->size(largest_order); }

  /// Well or badly conditioned, and of ordinary size or near either end of the range. Its singular values fall evenly.
  Table general(Index rows, Index columns, bool is_definite = false) {
    const double epsilon = Limits<T>::epsilon(), conditions[] = {2, std::sqrt(0.1 / epsilon), 0.1 / epsilon};
    const double condition = conditions[seed_ % 3], steps = static_cast<double>(heddle::min(rows, columns));
    const double extreme = std::ldexp(epsilon, Limits<T>::max_exponent - 12);
    const double scale = seed_ % 8 == 6 ? extreme : seed_ % 8 == 7 ? 1 / extreme : 1;
    Table a = Table{rows, columns}.with(
        [&](Index i, Index j, Exact) { return i == j ? std::pow(condition, -static_cast<double>(i) / steps) : 0; });
    for (int turn = 0; turn < 3; ++turn) {
      const Table left = direction(rows), right = is_definite ? left : direction(columns);
      a = a + -2.0 * (left * (left.adjusted('C') * a));
      a = a + -2.0 * ((a * right) * right.adjusted('C'));
    }
    if (is_definite) a = 0.5 * (a + a.adjusted('C'));
    return a.with([&](Index, Index, Exact z) { return exact(rounded<T>(scale * z)); });
  }

 private:
  Table direction(Index length) {
    const Table v = this->table(length).with([](Index i, Index, Exact z) { return z + (i % 2 == 0 ? 0.3 : -0.7); });
    return length == 0 ? v : 1 / std::sqrt((v.adjusted('C') * v)(0).real()) * v;
  }

  int seed_;
};

/// `solve(b)` is given a vector or a matrix, and must leave x in it.
template <class T, class Solve>
testing::AssertionResult solves(Matrices<T>& cases, const Table& a, const Solve& solve) {
  const Index count = cases.flip() ? 1 : cases.size(is_fast ? 40 : 3), longer = heddle::max(a.rows, a.columns);
  const Table b = (a * cases.table(a.columns, count)).with([](Index, Index, Exact z) { return exact(rounded<T>(z)); });
  const Placed<T> placed(
      cases, corner(b, longer, count).with([&](Index i, Index, Exact z) { return i < a.rows ? z : not_a_number; }));
  if (count == 1) solve(placed.vector());
  if (count != 1) solve(placed.matrix());
  const Table x = corner(placed.table(), a.columns, count);
  const double roundings = ratio<T>(a * x, b, norm(a) * norm(x), longer);
  if (roundings < threshold) return placed.holds(placed.table());
  return testing::AssertionFailure() << "a ratio of " << roundings << " for " << a.rows << " x " << a.columns;
}

TYPED_TEST(Dense, LuAndItsSolves) {
  using T = TypeParam;
  for (int seed = 0; seed < matrices; ++seed) {
    SCOPED_TRACE(seed);
    Matrices<T> cases(seed);
    const Index rows = cases.side(), columns = seed % 5 == 4 ? cases.side() : rows, steps = heddle::min(rows, columns);
    const Table a = cases.general(rows, columns);
    const Placed<T> given(cases, a), factors(cases, a);
    const View<int*, Space> pivots("pivots", steps);
    lapack::lu(factors.matrix(), pivots);
    const Table both = factors.table();
    Table exchanged = a;
    const auto chosen = on_host(pivots);
    for (Index k = 0; k < steps; ++k)
      for (Index j = 0; j < columns; ++j) std::swap(exchanged(k, j), exchanged(chosen(k), j));
    const Table lower = corner(both + -1.0 * upper_part(both), rows, steps) + identity(rows, steps);
    ASSERT_LT(ratio<T>(lower * corner(upper_part(both), steps, columns), exchanged, norm(a), columns), threshold);
    for (const Exact& z : lower.values) ASSERT_LT(std::abs(z), 1.5);
    if (rows != columns) continue;

    const View<std::int64_t*, HostSpace> wide_pivots("wide", steps);
    for (Index k = 0; k < steps; ++k) wide_pivots(k) = chosen(k);
    const auto wide = create_mirror_view_and_copy(Memory(), wide_pivots);
    ASSERT_TRUE(solves(cases, a, [&](auto b) { lapack::lu_solve(factors.matrix(), pivots, b); }));
    ASSERT_TRUE(solves(cases, a.adjusted('C'), [&](auto b) { lapack::lu_solve_adjoint(factors.matrix(), wide, b); }));
    const char* const letter = cases.transpose();
    ASSERT_TRUE(
        solves(cases, a.adjusted(*letter), [&](auto b) { lapack::solve(blas::adjusted(letter, given.matrix()), b); }));
    ASSERT_TRUE(given.holds(a));
  }
}

TYPED_TEST(Dense, CholeskyAndItsSolve) {
  using T = TypeParam;
  for (int seed = 0; seed < matrices; ++seed) {
    SCOPED_TRACE(seed);
    Matrices<T> cases(seed);
    const Index order = cases.side();
    const blas::Triangle triangle = cases.triangle();
    const Table a = cases.general(order, order, true);
    const Placed<T> factor(cases, only(triangle, a));
    lapack::cholesky(triangle, factor.matrix());
    ASSERT_TRUE(factor.holds(only(triangle, factor.table())));
    const Table upper = upper_part(factor.table().adjusted(triangle == blas::Triangle::lower ? 'C' : 'N'));
    ASSERT_LT(ratio<T>(upper.adjusted('C') * upper, a, norm(a), order), threshold);
    ASSERT_TRUE(solves(cases, a, [&](auto b) { lapack::cholesky_solve(triangle, factor.matrix(), b); }));
  }
}

TYPED_TEST(Dense, QrAndLeastSquares) {
  using T = TypeParam;
  for (int seed = 0; seed < matrices; ++seed) {
    SCOPED_TRACE(seed);
    Matrices<T> cases(seed);
    const Index rows = cases.side(), columns = cases.flip() ? cases.side() : cases.size(largest_order);
    const Table full = cases.general(rows, columns);
    // QR takes any rank.
    const bool is_deficient = seed % 4 == 3;
    const Table a = full.with([&](Index i, Index j, Exact z) {
      return !is_deficient || j % 3 == 0 ? z : j % 3 == 1 ? full(i, 0) : 0;
    });
    const Placed<T> factors(cases, a), tau(cases, Table{heddle::min(rows, columns), 1}.poisoned());
    const Placed<T> q(cases, identity(rows, rows)), turned(cases, a), given(cases, full);
    lapack::qr(factors.matrix(), tau.vector());
    lapack::apply_q(factors.matrix(), tau.vector(), q.matrix());
    lapack::apply_q_adjoint(factors.matrix(), tau.vector(), turned.matrix());
    const Table r = upper_part(factors.table());
    ASSERT_LT(ratio<T>(q.table() * r, a, norm(a), rows), threshold);
    ASSERT_LT(ratio<T>(turned.table(), r, norm(a), rows), threshold);
    ASSERT_LT(ratio<T>(q.table().adjusted('C') * q.table(), identity(rows, rows), 1, rows), threshold);
    ASSERT_TRUE(solves(cases, full, [&](auto b) { lapack::least_squares(given.matrix(), b); }));
    ASSERT_TRUE(given.holds(full));
    if (rows < columns || is_deficient) continue;
    ASSERT_TRUE(solves(cases, a, [&](auto b) { lapack::qr_solve(factors.matrix(), tau.vector(), b); }));
  }
}

TYPED_TEST(Dense, LeastSquaresFindsTheNearestAndTheShortest) {
  using T = TypeParam;
  Matrices<T> cases(0);
  const Table tall = cases.general(45, 17), wide = tall.adjusted('C'), b = cases.table(45);
  const Placed<T> a(cases, tall), nearest(cases, b), shortest(cases, corner(wide * tall * corner(b, 17, 1), 45, 1));
  lapack::least_squares(a.matrix(), nearest.vector());
  EXPECT_LT(ratio<T>(wide * tall * corner(nearest.table(), 17, 1), wide * b, norm(tall) * norm(b), 45), threshold);
  // The shortest solution is the one in the span of the rows.
  lapack::least_squares(blas::conjugate_transposed(a.matrix()), shortest.vector());
  EXPECT_LT(ratio<T>(shortest.table(), tall * corner(b, 17, 1), norm(tall) * norm(b), 45), threshold);
}

TYPED_TEST(Dense, ScalingNeverMakesAMatrixSingular) {
  using T = TypeParam;
  Matrices<T> cases(0);
  const auto weight = [](Index i) { return std::ldexp(1, static_cast<int>(i % 7 - 3) * Limits<T>::max_exponent / 10); };
  const Table a = cases.general(40, 40, true);
  const Table by_columns = a.with([&](Index, Index j, Exact z) { return z * weight(j); });
  const Table by_rows = by_columns.adjusted('C');
  const Placed<T> both(cases, by_rows.with([&](Index, Index j, Exact z) { return z * weight(j); }));
  EXPECT_TRUE(solves(cases, by_rows, [&](auto b) { lapack::solve(Placed<T>(cases, by_rows).matrix(), b); }));
  EXPECT_TRUE(solves(cases, by_columns, [&](auto b) { lapack::solve(Placed<T>(cases, by_columns).matrix(), b); }));
  EXPECT_TRUE(
      solves(cases, by_columns, [&](auto b) { lapack::least_squares(Placed<T>(cases, by_columns).matrix(), b); }));
  EXPECT_NO_THROW(lapack::cholesky(both.matrix()));
}

TYPED_TEST(Dense, APivotAtFaultIsNamedAndTheRightHandSideKept) {
  using T = TypeParam;
  for (int seed = 0; seed < matrices / 3; ++seed) {
    SCOPED_TRACE(seed);
    Matrices<T> cases(24 * seed + 3);
    const Index order = 2 + cases.size(largest_order), step = cases.between(1, order - 1),
                twin = cases.between(0, step - 1);
    const std::string pivot = ": pivot " + std::to_string(step) + " ";
    const Table a = cases.general(order, order, true), b = cases.table(order);
    const Placed<T> right(cases, b);
    const auto source = [&](Index i) { return i == step ? twin : i; };
    const auto changed = [&](auto element) { return Placed<T>(cases, a.with(element)); };
    const auto repeated = changed([&](Index i, Index j, Exact) { return a(source(i), source(j)); });
    const auto dependent = changed([&](Index i, Index j, Exact) { return a(i, source(j)); });
    const auto empty = changed([&](Index, Index j, Exact z) { return j == step ? 0 : z; });
    const auto negative = changed([&](Index i, Index j, Exact z) { return i == step && j == step ? -z : z; });
    EXPECT_TRUE(refuses({"is singular"}, [&] { lapack::solve(repeated.matrix(), right.vector()); }));
    EXPECT_TRUE(refuses({"is singular", pivot.c_str()}, [&] { lapack::solve(empty.matrix(), right.vector()); }));
    for (const auto& singular : {dependent, empty})
      EXPECT_TRUE(refuses({"does not have full rank", pivot.c_str()},
                          [&] { lapack::least_squares(singular.matrix(), right.vector()); }));
    EXPECT_TRUE(refuses({"is not positive definite", pivot.c_str()},
                        [&] { lapack::cholesky(cases.triangle(), negative.matrix()); }));
    EXPECT_TRUE(refuses({"is not positive definite", pivot.c_str()},
                        [&] { lapack::cholesky(cases.triangle(), repeated.matrix()); }));

    const double wrong = cases.flip() ? not_a_number : HUGE_VAL;
    const auto spoilt = changed([&](Index i, Index j, Exact z) { return i == step && j == twin ? wrong : z; });
    EXPECT_TRUE(refuses({"is not finite"}, [&] { lapack::solve(spoilt.matrix(), right.vector()); }));
    EXPECT_TRUE(refuses({"is not finite"}, [&] { lapack::least_squares(spoilt.matrix(), right.vector()); }));
    EXPECT_TRUE(refuses({"is not finite"}, [&] { lapack::cholesky(spoilt.matrix()); }));
    ASSERT_TRUE(right.holds(b));
  }
}

TEST(Lapack, ADependentColumnIsFoundInALargeMatrix) {
  constexpr int order = is_fast ? 500 : 24;
  const View<double**, HostSpace> host("a", order, order);
  const View<double*, Space> b("b", order);
  for (int seed = 0; seed < (is_fast ? 12 : 2); ++seed) {
    for (std::size_t k = 0; k < host.size(); ++k)
      host.data()[k] = static_cast<double>(mix(k + seed * host.size()) >> 11) * 0x1p-52 - 1;
    const auto solve = [&] { lapack::solve(create_mirror_view_and_copy(Memory(), host), b); };
    EXPECT_NO_THROW(solve());
    for (int i = 0; i < order; ++i) host(i, order - 1 - seed) = host(i, seed) + seed % 2 * host(i, 1);
    EXPECT_TRUE(refuses({"is singular"}, solve)) << seed;
  }
}

#ifndef HEDDLE_VENDOR_BLAS
TEST(Lapack, BitsDoNotDependOnTheThreadCount) {
  Matrices<double> cases(0);
  const Table a = cases.general(2 * largest_order, 2 * largest_order), b = cases.table(a.rows, 3);
  std::vector<std::vector<Exact>> solutions;
  for (const Space& queue : varied_queues()) {
    Random same(1);
    const Placed<double> matrix(same, a), by_lu(same, b), by_qr(same, b);
    lapack::solve(queue, matrix.matrix(), by_lu.matrix());
    lapack::least_squares(queue, matrix.matrix(), by_qr.matrix());
    queue.fence();
    solutions.push_back((by_lu.table() + Exact(0, 1) * by_qr.table()).values);
    EXPECT_TRUE(solutions.back() == solutions.front());
  }
}
#endif

TEST(Lapack, OperandsThatDoNotFitAreRefused) {
  const View<double**, Space> square("square", 4, 4), wide("wide", 3, 4);
  const View<double*, Space> three("three", 3), four("four", 4);
  const View<int*, Space> pivots("pivots", 4);
  EXPECT_TRUE(refuses({"square"}, [&] { lapack::solve(wide, three); }));
  EXPECT_TRUE(refuses({"\"three\""}, [&] { lapack::solve(square, three); }));
  EXPECT_TRUE(refuses({"overlap"}, [&] { lapack::solve(square, subview(square, ALL, 0)); }));
  EXPECT_TRUE(refuses({"must have 4 rows"}, [&] { lapack::least_squares(wide, three); }));
  EXPECT_TRUE(refuses({"\"pivots\""}, [&] { lapack::lu(wide, pivots); }));
  EXPECT_TRUE(refuses({"wider than it is tall"}, [&] { lapack::qr_solve(wide, three, View<double*, Space>("b", 3)); }));
  blas::fill(square, 1);
  EXPECT_TRUE(refuses({"pivots that lu did not make: pivot 1 "}, [&] { lapack::lu_solve(square, pivots, four); }));
}

}  // namespace heddle::test::factors
