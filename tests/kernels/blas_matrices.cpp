// Levels 2 and 3, on seeded shapes, strides and coefficients. What must not be read is NaN.
#include "dense.hpp"
#ifndef HEDDLE_GPU_NAME
#include "minimal_backend.hpp"
#endif

namespace heddle::test {

using blas::Diagonal, blas::Side, blas::Triangle;

constexpr Index largest_side = is_fast ? 150 : 70;

/// With the diagonal's imaginary parts, which are to be ignored, replaced.
inline Table with_imaginary_diagonal(double imaginary, const Table& table) {
  return table.with([&](Index i, Index j, Exact z) { return i == j ? Exact(z.real(), imaginary) : z; });
}

template <class A, class C = A>
void check_gemm(int seed, Index rows, Index columns, Index depth, bool has_terms = false) {
  SCOPED_TRACE(testing::Message() << "seed " << seed << ", depth " << depth);
  Cases<A> cases(seed);
  const Table a = cases.table(rows, depth), b = cases.table(depth, columns), c = cases.table(rows, columns);
  const Exact drawn = cases.coefficient();
  const Exact alpha = has_terms && drawn == 0.0 ? 2 : drawn;
  const Exact beta = cases.coefficient();
  const char* const letters[] = {cases.transpose(), cases.transpose()};
  const Placed<A> left(cases, (alpha == 0.0 ? a.poisoned() : a).adjusted(*letters[0]));
  const Placed<C> result(cases, beta == 0.0 ? c.poisoned() : c);
  if (columns == 1 && cases.flip())
    blas::gemv(rounded<C>(alpha), blas::adjusted(letters[0], left.matrix()), Placed<A>(cases, b).vector(),
               rounded<C>(beta), result.vector());
  else
    blas::gemm(rounded<C>(alpha), blas::adjusted(letters[0], left.matrix()),
               blas::adjusted(letters[1], Placed<A>(cases, b.adjusted(*letters[1])).matrix()), rounded<C>(beta),
               result.matrix());
  ASSERT_TRUE(result.holds(alpha * (a * b) + beta * c));
}

template <class A, class C = A>
void check_gemm_shapes() {
  Cases<A> cases(0);
  for (int seed = 0; seed < rounds; ++seed)
    check_gemm<A, C>(seed, cases.size(largest_side), cases.size(largest_side), cases.size(2 * largest_side));
  // Tall, wide, deep, and large enough for the largest tiles, with depths that are and are not whole stages.
  constexpr Index scale = is_fast ? 8 : 1;
  const Index shapes[][3] = {{900 * scale, 13, 16},  {16, 700 * scale, 40}, {9, 16, 1100 * scale},
                             {250 * scale, 509, 72}, {3, 2100, 5},          {40, 36, 520}};
  int seed = rounds;
  for (const auto& [rows, columns, depth] : shapes) check_gemm<A, C>(seed++, rows, columns, depth, true);
}

TYPED_TEST(Dense, Gemm) { check_gemm_shapes<TypeParam>(); }

// Too large to multiply out, so both sides are compared on a few random vectors.
template <class A, class C = A>
void check_large_gemm() {
  if (!is_fast) GTEST_SKIP();
  const Index shapes[][3] = {{1536, 1536, 1000}, {2040, 2100, 300}};
  for (int seed = 0; seed < (Memory::host_accessible ? 1 : 3); ++seed) {
    const auto [rows, columns, depth] = shapes[(seed + 1) % 2];
    Cases<A> cases(seed);
    const Table a = cases.table(rows, depth), b = cases.table(depth, columns), probes = cases.table(columns, 2);
    const Placed<C> c(cases, Table{rows, columns}.poisoned());
    blas::gemm(1, Placed<A>(cases, a).matrix(), Placed<A>(cases, b).matrix(), 0, c.matrix());
    ASSERT_TRUE((c.table() * probes).values == (a * (b * probes)).values) << seed;
  }
}

TYPED_TEST(Dense, LargeGemm) { check_large_gemm<TypeParam>(); }
TEST(Blas, LargeGemmOf16BitInputs) { check_large_gemm<bhalf_t, float>(); }

TEST(Blas, GemmSums16BitInputsInFloat) {
  check_gemm_shapes<half_t, float>();
  check_gemm_shapes<bhalf_t, float>();
  for (int seed = 0; seed < 6; ++seed) check_gemm<half_t>(seed, 33, 20, 64);
}

TYPED_TEST(Dense, Gemv) {
  Cases<TypeParam> cases(1);
  for (int seed = 0; seed < rounds; ++seed) check_gemm<TypeParam>(seed, cases.size(300), 1, cases.size(300));
  const Index shapes[][2] = {{4200, 19}, {17, 9000}, {3, 20000}, {530, 520}};
  for (int seed = 0; seed < (is_fast ? 24 : 4); ++seed)
    check_gemm<TypeParam>(seed, shapes[seed % 4][0], 1, shapes[seed % 4][1], true);
}

TYPED_TEST(Dense, SymmetricAndHermitianProducts) {
  using T = TypeParam;
  for (int seed = 0; seed < rounds; ++seed) {
    SCOPED_TRACE(seed);
    Cases<T> cases(seed);
    const bool is_hermitian = cases.flip(), is_vector = seed % 3 == 0;
    const Side side = is_vector || cases.flip() ? Side::left : Side::right;
    const Triangle triangle = cases.triangle();
    // The first two are large enough for several blocks of rows, and for several panels.
    const Index order = is_fast && seed < 2 && sizeof(T) == 16 ? 1500 : cases.size(largest_side);
    const Index other = is_vector ? 1 : order > largest_side ? 2 : cases.size(40);
    const Table half = cases.table(order, order);
    const Table a = half + half.adjusted(is_hermitian ? 'C' : 'T');
    const Table b = side == Side::left ? cases.table(order, other) : cases.table(other, order);
    const Table c = cases.table(b.rows, b.columns);
    const T alpha = rounded<T>(seed < 2 ? 1 : cases.coefficient()), beta = rounded<T>(cases.coefficient());
    const Placed<T> square(cases, only(triangle, is_hermitian ? with_imaginary_diagonal(not_a_number, a) : a));
    const Placed<T> factor(cases, b), result(cases, beta == T() ? c.poisoned() : c);
    if (is_vector && is_hermitian) blas::hemv(triangle, alpha, square.matrix(), factor.vector(), beta, result.vector());
    if (is_vector && !is_hermitian)
      blas::symv(triangle, alpha, square.matrix(), factor.vector(), beta, result.vector());
    if (!is_vector && is_hermitian)
      blas::hemm(side, triangle, alpha, square.matrix(), factor.matrix(), beta, result.matrix());
    if (!is_vector && !is_hermitian)
      blas::symm(side, triangle, alpha, square.matrix(), factor.matrix(), beta, result.matrix());
    ASSERT_TRUE(result.holds(exact(alpha) * (side == Side::left ? a * b : b * a) + exact(beta) * c));
  }
}

TYPED_TEST(Dense, RankUpdates) {
  using T = TypeParam;
  for (int seed = 0; seed < rounds; ++seed) {
    SCOPED_TRACE(seed);
    Cases<T> cases(seed);
    const bool is_hermitian = cases.flip();
    const char mirror = is_hermitian ? 'C' : 'T';
    const Triangle triangle = cases.triangle();
    // The second is deep enough for a GPU to cut its triangle into slices.
    const Table a = is_fast && seed < 12 ? cases.table(seed == 0 ? 1100 : 300, seed == 1 ? 700 : 5)
                                         : cases.table(cases.size(largest_side), cases.size(40));
    const Table c = with_imaginary_diagonal(0, cases.table(a.rows, a.rows));
    const Exact alpha = is_hermitian ? cases.coefficient().real() : cases.coefficient();
    const Exact beta = is_hermitian ? cases.coefficient().real() : cases.coefficient();
    const char* const letter = cases.transpose();
    const Placed<T> factor(cases, a.adjusted(*letter)), result(cases, only(triangle, beta == 0.0 ? c.poisoned() : c));
    const auto input = blas::adjusted(letter, factor.matrix());
    if (is_hermitian) blas::herk(triangle, alpha.real(), input, beta.real(), result.matrix());
    if (!is_hermitian) blas::syrk(triangle, rounded<T>(alpha), input, rounded<T>(beta), result.matrix());
    const Table updated = only(triangle, alpha * (a * a.adjusted(mirror)) + beta * c);
    ASSERT_TRUE(result.holds(updated));

    const Table x = cases.table(a.rows);
    const Placed<T> column(cases, x);
    if (is_hermitian) blas::her(triangle, alpha.real(), column.vector(), result.matrix());
    if (!is_hermitian) blas::syr(triangle, rounded<T>(alpha), column.vector(), result.matrix());
    ASSERT_TRUE(result.holds(updated + alpha * (x * x.adjusted(mirror))));

    const Table y = cases.table(a.columns);
    const Placed<T> row(cases, y), rectangle(cases, a);
    if (is_hermitian) blas::gerc(rounded<T>(alpha), column.vector(), row.vector(), rectangle.matrix());
    if (!is_hermitian) blas::ger(rounded<T>(alpha), column.vector(), row.vector(), rectangle.matrix());
    ASSERT_TRUE(rectangle.holds(a + alpha * (x * y.adjusted(mirror))));
  }
}

TYPED_TEST(Dense, TwofoldUpdates) {
  using T = TypeParam;
  for (int seed = 0; seed < rounds; ++seed) {
    SCOPED_TRACE(seed);
    Cases<T> cases(seed);
    const bool is_hermitian = cases.flip(), is_vector = seed % 3 == 2;
    const Triangle triangle = cases.triangle();
    const Index order = is_fast && seed < 6 ? 300 : cases.size(largest_side), depth = is_vector ? 1 : cases.size(40);
    const Table a = cases.table(order, depth), b = cases.table(order, depth);
    const Table c = with_imaginary_diagonal(0, cases.table(order, order));
    const Exact drawn = cases.coefficient(), beta = is_vector ? 1 : is_hermitian ? drawn.real() : drawn;
    const T alpha = rounded<T>(cases.coefficient());
    const char* const letters[] = {is_vector ? "N" : cases.transpose(), is_vector ? "N" : cases.transpose()};
    const Placed<T> x(cases, a.adjusted(*letters[0])), y(cases, b.adjusted(*letters[1]));
    const Placed<T> result(cases, only(triangle, beta == 0.0 ? c.poisoned() : c));
    const auto left = blas::adjusted(letters[0], x.matrix()), right = blas::adjusted(letters[1], y.matrix());
    if (is_vector && is_hermitian) blas::her2(triangle, alpha, x.vector(), y.vector(), result.matrix());
    if (is_vector && !is_hermitian) blas::syr2(triangle, alpha, x.vector(), y.vector(), result.matrix());
    if (!is_vector && is_hermitian) blas::her2k(triangle, alpha, left, right, beta.real(), result.matrix());
    if (!is_vector && !is_hermitian) blas::syr2k(triangle, alpha, left, right, rounded<T>(beta), result.matrix());
    const char mirror = is_hermitian ? 'C' : 'T';
    const Table term = exact(alpha) * (a * b.adjusted(mirror));
    ASSERT_TRUE(result.holds(only(triangle, term + term.adjusted(mirror) + beta * c)));
  }
}

inline Table within(Index lower, Index upper, const Table& a) {
  return a.with([&](Index i, Index j, Exact z) { return i - j <= lower && j - i <= upper ? z : 0; });
}

/// In BLAS's band storage, with NaN in the corners.
inline Table diagonals(Index lower, Index upper, const Table& a) {
  return Table{lower + upper + 1, a.columns}.with([&](Index row, Index j, Exact) {
    const Index i = row + j - upper;
    return 0 <= i && i < a.rows ? a(i, j) : not_a_number;
  });
}

TYPED_TEST(Dense, BandedProducts) {
  using T = TypeParam;
  for (int seed = 0; seed < rounds; ++seed) {
    SCOPED_TRACE(seed);
    Cases<T> cases(seed);
    const bool is_general = seed % 3 == 0, is_hermitian = seed % 3 == 1, is_lower = cases.flip();
    const Index rows = is_fast && seed < 6 ? 700 : cases.size(largest_side);
    const Index columns = is_general ? cases.size(2 * largest_side) : rows;
    const Index lower = is_general || is_lower ? cases.size(40) : 0,
                upper = is_general || !is_lower ? cases.size(40) : 0;
    const Table drawn = cases.table(rows, columns);
    const Table whole = is_general ? drawn : drawn + drawn.adjusted(is_hermitian ? 'C' : 'T');
    const char* const letter = is_general ? cases.transpose() : "N";
    const Table a =
        (is_general ? within(lower, upper, whole) : within(lower + upper, lower + upper, whole)).adjusted(*letter);
    const Table x = cases.table(a.columns), y = cases.table(a.rows);
    const T alpha = rounded<T>(cases.coefficient()), beta = rounded<T>(cases.coefficient());
    const Placed<T> stored(
        cases, diagonals(lower, upper, is_hermitian ? with_imaginary_diagonal(not_a_number, whole) : whole));
    const Placed<T> in(cases, x), out(cases, beta == T() ? y.poisoned() : y);
    const auto band = blas::adjusted(letter, blas::banded(stored.matrix(), lower, upper));
    if (is_general) blas::gbmv(alpha, band, in.vector(), beta, out.vector());
    if (is_hermitian) blas::hbmv(alpha, band, in.vector(), beta, out.vector());
    if (!is_general && !is_hermitian) blas::sbmv(alpha, band, in.vector(), beta, out.vector());
    ASSERT_TRUE(out.holds(exact(alpha) * (a * x) + exact(beta) * y));
  }
}

/// Small off the diagonal.
template <class T>
Table well_conditioned(Cases<T>& cases, Index order, Triangle triangle, bool is_unit) {
  return cases.table(order, order).with([&](Index i, Index j, Exact z) {
    return i == j ? (is_unit ? 1 : z + 4.0) : is_in(triangle, i, j) ? z / 256.0 : 0;
  });
}

inline Table without_diagonal(const Table& a) {
  return a.with([](Index i, Index j, Exact z) { return i == j ? not_a_number : z; });
}

TYPED_TEST(Dense, BandedTriangles) {
  using T = TypeParam;
  for (int seed = 0; seed < rounds; ++seed) {
    SCOPED_TRACE(seed);
    Cases<T> cases(seed);
    const bool is_unit = cases.flip();
    const Triangle triangle = cases.triangle();
    const Index order = is_fast && seed < 6 ? 700 : cases.size(largest_side), reach = cases.size(largest_side);
    const Index lower = triangle == Triangle::lower ? reach : 0, upper = reach - lower;
    const Table a = within(lower, upper, well_conditioned(cases, order, triangle, is_unit)), x = cases.table(order);
    const Placed<T> stored(cases, diagonals(lower, upper, is_unit ? without_diagonal(a) : a)), result(cases, x);
    const char* const letter = cases.transpose();
    const auto band = blas::adjusted(letter, blas::banded(stored.matrix(), triangle));
    blas::tbmv(is_unit ? Diagonal::unit : Diagonal::stored, band, result.vector());
    ASSERT_TRUE(result.holds(a.adjusted(*letter) * x));
    blas::tbsv(is_unit ? Diagonal::unit : Diagonal::stored, band, result.vector());
    ASSERT_TRUE(result.holds(x, 1024 * std::numeric_limits<decltype(abs(T()))>::epsilon()));
  }
}

TYPED_TEST(Dense, TriangularProductsAndSolves) {
  using T = TypeParam;
  for (int seed = 0; seed < rounds; ++seed) {
    SCOPED_TRACE(seed);
    Cases<T> cases(seed);
    const bool is_vector = seed % 3 == 0, is_unit = cases.flip();
    const Side side = is_vector || cases.flip() ? Side::left : Side::right;
    const Triangle triangle = cases.triangle();
    const Diagonal diagonal = is_unit ? Diagonal::unit : Diagonal::stored;
    const Index order = seed < 4 ? largest_side : is_fast && seed < 10 ? 600 : cases.size(largest_side);
    const Index other = is_vector ? 1 : cases.size(is_fast ? 70 : 9);
    const Table a = well_conditioned(cases, order, triangle, is_unit);
    const Table stored = only(triangle, is_unit ? without_diagonal(a) : a);
    const Table b = side == Side::left ? cases.table(order, other) : cases.table(other, order);
    const Exact alpha = is_vector ? 1 : cases.coefficient();
    const char* const letter = cases.transpose();
    const Placed<T> square(cases, (alpha == 0.0 ? a.poisoned() : stored).adjusted(*letter));
    const Placed<T> result(cases, alpha == 0.0 ? b.poisoned() : b);
    const auto input = blas::adjusted(letter, square.matrix());

    if (is_vector) blas::trmv(triangle, diagonal, input, result.vector());
    if (!is_vector) blas::trmm(side, triangle, diagonal, rounded<T>(alpha), input, result.matrix());
    ASSERT_TRUE(result.holds(alpha * (side == Side::left ? a * b : b * a)));
    if (is_vector) blas::trsv(triangle, diagonal, input, result.vector());
    if (!is_vector) blas::trsm(side, triangle, diagonal, rounded<T>(alpha), input, result.matrix());
    ASSERT_TRUE(result.holds(alpha * alpha * b, 1024 * std::numeric_limits<decltype(abs(T()))>::epsilon()));
  }
}

// Neither the reciprocal of the least number nor that of the greatest is a normal number.
TYPED_TEST(Dense, SolvesDivideByAnyDiagonal) {
  using T = TypeParam;
  using Limits = std::numeric_limits<decltype(abs(T()))>;
  if (blas::detail::HasVendor<Space>) GTEST_SKIP() << "A vendor's library may multiply by reciprocals.";
  const double sizes[] = {3 * Limits::denorm_min(), 3, 49, std::ldexp(3, Limits::max_exponent - 3)};
  Cases<T> cases(1);
  for (const Index order : {9, 40}) {
    for (const Index columns : {1, 3}) {
      const Table a = Table{order, order}.with([&](Index i, Index j, Exact) { return i == j ? sizes[i % 4] : 0; });
      const Table x = Table{order, columns}.with([](Index i, Index j, Exact) { return (i + j) % 3 - 1.0; });
      const Placed<T> square(cases, a), result(cases, a * x);
      blas::trsm(Side::left, cases.triangle(), Diagonal::stored, 1, square.matrix(), result.matrix());
      ASSERT_TRUE(result.holds(x));
    }
  }
}

#ifndef HEDDLE_GPU_NAME
TEST(Blas, SolvesOnADeviceWithNoVectorLanes) {
  constexpr int order = 40;
  for (const int columns : {1, 2}) {
    const View<double**, Minimal> a("a", order, order), b("b", order, columns);
    deep_copy(a, 2);
    deep_copy(b, 2);
    blas::trsm(Side::left, Triangle::lower, Diagonal::stored, 1, a, b);
    std::vector<double> want(order);
    want[0] = 1;
    EXPECT_EQ(elements(subview(b, ALL, columns - 1)), want);
  }
}
#endif

}  // namespace heddle::test
