// Kokkos Kernels' names that have logic of their own. A solver must find a known solution again.
#include <KokkosBatched_Gemm_Decl.hpp>
#include <KokkosBlas1_update.hpp>
#include <KokkosLapack_gesv.hpp>

#include "dense.hpp"

namespace heddle::test::kokkos_kernels {

namespace kb = KokkosBatched;
using kb::Diag, kb::Mode, kb::Side, kb::Trans, kb::Uplo;
using Z = complex<double>;
using Unblocked = kb::Algo::Level3::Unblocked;
using Strided = View<Z**, LayoutStride, Space>;
using StridedVector = View<Z*, LayoutStride, Space>;
constexpr double tolerance = 1e-11;

Table well_conditioned(Cases<Z>& cases, Index order) {
  return cases.table(order, order).with([&](Index i, Index j, Exact z) {
    return i == j ? z + 8.0 * static_cast<double>(order) : z;
  });
}

Table identity_of(Index order) {
  return Table{order, order}.with([](Index i, Index j, Exact) { return i == j ? 1 : 0; });
}

/// A row with the total of each column.
Table column_sums(const Table& table) {
  return Table{1, table.rows}.with([](Index, Index, Exact) { return 1; }) * table;
}

TEST(KokkosKernels, ElementwiseRoutines) {
  for (int seed = 0; seed < 8; ++seed) {
    Cases<Z> cases(seed);
    const Index rows = cases.size(40), columns = cases.between(1, 3);
    const Table x = cases.table(rows, columns).with([](Index, Index, Exact z) { return z + 4.0; });
    const Table y = cases.table(rows, columns), weights = cases.table(rows);
    const Placed<Z> px(cases, x), py(cases, y), pw(cases, weights), unread(cases, y.poisoned()),
        out(cases, x.poisoned());

    KokkosBlas::update(2.0, px.matrix(), 3.0, py.matrix(), 0.0, out.matrix());
    KokkosBlas::update(Space(), 1.0, px.matrix(), 0.0, unread.matrix(), -1.0, out.matrix());
    EXPECT_TRUE(out.holds(-1 * x + -3 * y));
    KokkosBlas::mult(2.0, py.matrix(), 3.0, pw.vector(), px.matrix());
    EXPECT_TRUE(py.holds(y.with([&](Index i, Index j, Exact z) { return 2.0 * z + 3.0 * weights(i) * x(i, j); })));
    KokkosBlas::reciprocal(out.matrix(), px.matrix());
    EXPECT_TRUE(out.holds(x.with([](Index, Index, Exact z) { return 1.0 / z; }), tolerance));
    KokkosBlas::abs(px.matrix(), px.matrix());
    EXPECT_TRUE(px.holds(x.with([](Index, Index, Exact z) { return std::abs(z); }), tolerance));
  }
}

TEST(KokkosKernels, Reductions) {
  for (int seed = 0; seed < 8; ++seed) {
    Cases<double> cases(seed);
    const Index rows = cases.size(300), columns = cases.between(1, 3);
    const Table x = cases.table(rows, columns);
    const Table weights = cases.table(rows, columns).with([](Index, Index, Exact z) { return z + 4.0; });
    const Placed<double> px(cases, x), pw(cases, weights), out(cases, Table{columns, 1}.poisoned());

    KokkosBlas::sum(out.vector(), px.matrix());
    EXPECT_TRUE(out.holds(column_sums(x).adjusted('T')));
    const Table squares = column_sums(x.with([&](Index i, Index j, Exact z) { return std::norm(z / weights(i, j)); }));
    KokkosBlas::nrm2w(out.vector(), px.matrix(), pw.matrix());
    EXPECT_TRUE(out.holds(squares.adjusted('T').with([](Index, Index, Exact z) { return std::sqrt(z); }), tolerance));
    double greatest = 0;
    for (Index i = 0; i < rows; ++i) greatest = std::max(greatest, std::abs(x(i)));
    EXPECT_EQ(KokkosBlas::nrminf(px.vector()), greatest);
  }
  Cases<double> cases(0);
  EXPECT_TRUE(std::isnan(KokkosBlas::nrminf(Placed<double>(cases, Table{3, 1, {1, not_a_number, 2}}).vector())));
}

TEST(KokkosKernels, GesvLeavesTheFactorsAndPivotsThatCountFromOne) {
  Cases<Z> cases(1);
  const Table a{2, 2, {1, 2, 4, 6}}, x = cases.table(2, 3);
  const Placed<Z> pa(cases, a), pb(cases, a * x);
  const View<int*, HostSpace> pivots("pivots", 2);
  KokkosLapack::gesv(pa.matrix(), pb.matrix(), pivots);
  EXPECT_TRUE(pb.holds(x, tolerance));
  EXPECT_TRUE(pa.holds(Table{2, 2, {2, 0.5, 6, 1}}));
  EXPECT_EQ(pivots(0), 2);
  EXPECT_EQ(pivots(1), 2);
}

TEST(KokkosKernels, WrongShapesAreRefused) {
  Cases<Z> cases(1);
  const Table square = cases.table(3, 3);
  const Placed<Z> a(cases, square), b(cases, cases.table(2, 3));
  EXPECT_TRUE(refuses({"abs"}, [&] { KokkosBlas::abs(a.matrix(), b.matrix()); }));
  EXPECT_TRUE(refuses({"mult"}, [&] { KokkosBlas::mult(2.0, a.matrix(), 3.0, b.vector(), a.matrix()); }));
  EXPECT_TRUE(refuses({"gesv"}, [&] { KokkosLapack::gesv(a.matrix(), b.matrix(), View<int*, HostSpace>()); }));
  EXPECT_TRUE(a.holds(square));
}

/// One call of each routine that takes a Mode. The serial forms run in a team of one.
template <class Sharing>
struct InOneTeam {
  Strided a, x, product, factors, solved, triangle, from_right;
  StridedVector column, image;

  HEDDLE_FUNCTION void operator()(const Team& team) const {
    kb::Gemm<Team, Trans::ConjTranspose, Trans::NoTranspose, Sharing, Unblocked>::invoke(team, 2.0, a, x, 0.0, product);
    KokkosBlas::Experimental::Gemv<Sharing>::invoke(team, 't', 3.0, a, column, 0.0, image);
    kb::Copy<Team, Trans::Transpose, Sharing>::invoke(team, a, factors);
    kb::LU<Team, Sharing, Unblocked>::invoke(team, factors);
    kb::SolveLU<Team, Trans::Transpose, Sharing, Unblocked>::invoke(team, factors, solved);
    kb::Trsm<Team, Side::Right, Uplo::Upper, Trans::ConjTranspose, Diag::NonUnit, Sharing, Unblocked>::invoke(
        team, 2.0, triangle, from_right);
  }
};

template <class Sharing>
void try_in_mode(int threads, int lanes) {
  for (const Index order : {1, 7}) {
    Cases<Z> cases(order + threads);
    const Table a = well_conditioned(cases, order), x = cases.table(order, 3), v = cases.table(order);
    const Table upper = a.with([](Index i, Index j, Exact z) { return i <= j ? z : 0; });
    const Placed<Z> pa(cases, a), px(cases, x), product(cases, x.poisoned()), factors(cases, a.poisoned()),
        solved(cases, a * x), triangle(cases, only(blas::Triangle::upper, a)),
        from_right(cases, x.adjusted('T') * upper.adjusted('C')), column(cases, v), image(cases, v.poisoned());
    parallel_for(Teams<>(1, threads, lanes),
                 InOneTeam<Sharing>{pa.matrix(), px.matrix(), product.matrix(), factors.matrix(), solved.matrix(),
                                    triangle.matrix(), from_right.matrix(), column.vector(), image.vector()});
    EXPECT_TRUE(product.holds(2 * a.adjusted('C') * x));
    EXPECT_TRUE(image.holds(3 * a.adjusted('T') * v));
    EXPECT_TRUE(solved.holds(x, tolerance));
    EXPECT_TRUE(from_right.holds(2 * x.adjusted('T'), tolerance));
  }
}

TEST(KokkosKernels, EveryModeMultipliesAndSolves) {
  try_in_mode<Mode::Serial>(1, 1);
  try_in_mode<Mode::Team>(3, 1);
  try_in_mode<Mode::TeamVector>(5, 4);
}

struct TeamOnly {
  Strided a, x, y;
  StridedVector work, alpha, dots;

  HEDDLE_FUNCTION void operator()(const Team& team) const {
    kb::TeamAddRadial<Team>::invoke(team, 1.0, a);
    kb::TeamLU<Team, Unblocked>::invoke(team, a);
    kb::TeamInverseLU<Team, Unblocked>::invoke(team, a, work);
    KokkosBlas::Experimental::scal(team, y, 2.0, x);
    kb::TeamAxpy<Team>::invoke(team, alpha, x, y);
    kb::TeamDot<Team>::invoke(team, x, y, dots);
  }
};

TEST(KokkosKernels, ATeamInvertsAndCombinesRows) {
  constexpr Index order = 6;
  Cases<Z> cases(2);
  const Table a = well_conditioned(cases, order), x = cases.table(order, 4), alpha = cases.table(order);
  const Placed<Z> pa(cases, a), px(cases, x), py(cases, x.poisoned()), work(cases, Table{order * order, 1}.poisoned()),
      palpha(cases, alpha), dots(cases, alpha.poisoned());
  parallel_for(Teams<>(1, 3),
               TeamOnly{pa.matrix(), px.matrix(), py.matrix(), work.vector(), palpha.vector(), dots.vector()});
  EXPECT_TRUE(Placed<Z>(cases, (a + identity_of(order)) * pa.table()).holds(identity_of(order), tolerance));
  const Table y = x.with([&](Index i, Index, Exact z) { return (2.0 + alpha(i)) * z; });
  EXPECT_TRUE(py.holds(y));
  const Table terms = y.with([&](Index i, Index j, Exact z) { return std::conj(x(i, j)) * z; });
  EXPECT_TRUE(dots.holds(column_sums(terms.adjusted('T')).adjusted('T')));
}

struct Pivoted {
  Strided a, plain, adjoint, singular;
  View<int*, Space> pivots;
  Checks checks;

  HEDDLE_FUNCTION void operator()(Index /*only*/) const {
    checks.expect(kb::SerialGetrf<Unblocked>::invoke(singular, pivots) == 2);
    checks.expect(kb::SerialGetrf<Unblocked>::invoke(a, pivots) == 0);
    kb::SerialGetrs<Trans::NoTranspose, Unblocked>::invoke(a, pivots, plain);
    kb::SerialGetrs<Trans::ConjTranspose, Unblocked>::invoke(a, pivots, adjoint);
  }
};

TEST(KokkosKernels, OneThreadSolvesWithPivots) {
  constexpr Index order = 6;
  Cases<Z> cases(3);
  // Rows are rotated, so that the order of the exchanges matters.
  const Table sound = well_conditioned(cases, order), x = cases.table(order, 2);
  const Table a = sound.with([&](Index i, Index j, Exact) { return sound((i + 1) % order, j); });
  const Placed<Z> pa(cases, a), plain(cases, a * x), adjoint(cases, a.adjusted('C') * x),
      singular(cases, Table{2, 2, {1, 2, 2, 4}});
  const Pivoted kernel{
      pa.matrix(), plain.matrix(), adjoint.matrix(), singular.matrix(), View<int*, Space>("pivots", order), {}};
  parallel_for(Range<>(0, 1), kernel);
  EXPECT_TRUE(kernel.checks.all_held());
  EXPECT_TRUE(plain.holds(x, tolerance));
  EXPECT_TRUE(adjoint.holds(x, tolerance));
}

struct WholeSolve {
  Strided a;
  StridedVector x, y;
  Checks checks;

  HEDDLE_FUNCTION void operator()(const Team& team) const {
    checks.expect(kb::TeamVectorGesv<Team, kb::Gesv::StaticPivoting>::invoke(team, a, x, y) == 0);
  }
};

TEST(KokkosKernels, ATeamSolvesWithPivots) {
  Cases<Z> cases(4);
  const Table a = cases.table(7, 7), x = cases.table(7);
  const Placed<Z> pa(cases, a), px(cases, x.poisoned()), py(cases, a * x);
  const WholeSolve kernel{pa.matrix(), px.vector(), py.vector(), {}};
  parallel_for(Teams<>(1, 3, 4), kernel);
  EXPECT_TRUE(kernel.checks.all_held());
  EXPECT_TRUE(px.holds(x, tolerance));
}

}  // namespace heddle::test::kokkos_kernels
