// Level 1, on seeded shapes, strides and coefficients.
#include "dense.hpp"

namespace heddle::test {

constexpr Index longest = is_fast ? 20000 : 3000;

TYPED_TEST(Dense, ElementwiseRoutines) {
  using T = TypeParam;
  for (int seed = 0; seed < rounds; ++seed) {
    SCOPED_TRACE(seed);
    Cases<T> cases(seed);
    const Index columns = cases.flip() ? 1 : cases.size(9);
    const Table x = cases.table(cases.size(longest / 4), columns);
    const Table y = cases.table(x.rows, columns);
    const Exact alpha = cases.coefficient();
    const Exact beta = cases.coefficient();
    const Placed<T> from(cases, alpha == 0.0 ? x.poisoned() : x);
    const Placed<T> to(cases, beta == 0.0 ? y.poisoned() : y);
    blas::axpby(rounded<T>(alpha), from.matrix(), rounded<T>(beta), to.matrix());
    ASSERT_TRUE(to.holds(alpha * x + beta * y));

    const Placed<T> first(cases, x);
    blas::copy(first.matrix(), to.matrix());
    blas::scal(2, to.matrix());
    blas::axpy(Space(), Placed<T>(cases, Table{1, 1, {alpha}}).scalar(), first.matrix(), to.matrix());
    blas::swap(first.matrix(), to.matrix());
    ASSERT_TRUE(first.holds((2.0 + alpha) * x));
    ASSERT_TRUE(to.holds(x));

    const Table alphas = cases.table(columns);
    const Table betas = cases.table(columns);
    blas::fill(first.matrix(), T(1));
    blas::axpby(Placed<T>(cases, alphas).vector(), first.matrix(), Placed<T>(cases, betas).vector(), to.matrix());
    ASSERT_TRUE(to.holds(x.with([&](Index, Index j, Exact z) { return alphas(j) + betas(j) * z; })));
  }
}

TYPED_TEST(Dense, Reductions) {
  using T = TypeParam;
  using Real = decltype(abs(T()));
  for (int seed = 0; seed < rounds; ++seed) {
    SCOPED_TRACE(seed);
    Cases<T> cases(seed);
    const bool is_wide = seed % 4 == 0;
    const Index count = seed % 4 == 1 ? 1 : cases.size(is_wide ? 70 : 6);
    const Table x = cases.table(cases.size(is_wide ? 300 : longest), count);
    const Table y = cases.table(x.rows, seed % 3 == 0 ? 1 : count);
    Table dots{count, 1}, plain_dots = dots, norms = dots, sizes = dots, largest = dots;
    for (Index j = 0; j < count; ++j) {
      double most = -1;
      largest(j) = -1;
      for (Index i = 0; i < x.rows; ++i) {
        const double size = std::abs(x(i, j).real()) + std::abs(x(i, j).imag());
        dots(j) += std::conj(x(i, j)) * y(i, j % y.columns);
        plain_dots(j) += x(i, j) * y(i, j % y.columns);
        norms(j) += std::conj(x(i, j)) * x(i, j);
        sizes(j) += size;
        if (size > most) largest(j) = static_cast<double>(i);
        most = std::max(most, size);
      }
      norms(j) = std::sqrt(static_cast<Real>(norms(j).real()));
    }
    const Placed<T> left(cases, x), right(cases, y), sums(cases, dots.poisoned());
    const Placed<Real> reals(cases, dots.poisoned());
    const View<Index*, HostSpace> locations("locations", count);
    blas::dot(left.matrix(), right.matrix(), sums.vector());
    ASSERT_TRUE(sums.holds(dots));
    blas::dotu(right.matrix(), left.matrix(), sums.vector());
    ASSERT_TRUE(sums.holds(plain_dots));
    blas::nrm2(left.matrix(), reals.vector());
    ASSERT_TRUE(reals.holds(norms));
    blas::asum(left.matrix(), reals.vector());
    ASSERT_TRUE(reals.holds(sizes));
    blas::iamax(left.matrix(), locations);
    for (Index j = 0; j < count; ++j) ASSERT_EQ(locations(j), largest(j).real());
    if (count == 0) continue;
    ASSERT_EQ(exact(blas::dot(left.vector(), right.vector())), dots(0));
    ASSERT_EQ(exact(blas::dotu(left.vector(), right.vector())), plain_dots(0));
    ASSERT_EQ(blas::nrm2(left.vector()), norms(0).real());
    ASSERT_EQ(blas::asum(left.vector()), sizes(0).real());
    ASSERT_EQ(blas::iamax(left.vector()), largest(0).real());
  }
}

TYPED_TEST(Dense, NormsNeitherOverflowNorUnderflow) {
  using T = TypeParam;
  using Real = decltype(abs(T()));
  using Limits = std::numeric_limits<Real>;
  const double scales[] = {1,
                           std::ldexp(1, Limits::max_exponent - 4),
                           0,
                           Limits::min(),
                           Limits::denorm_min(),
                           std::ldexp(1, Limits::min_exponent / 2 - 9)};
  Cases<T> cases(0);
  const Table x = Table{2, 6}.with([&](Index i, Index j, Exact) {
    return scales[j] * (i == 0 ? 3 : is_complex<T> ? Exact(0, 4) : -4);
  });
  const Table norms = Table{6, 1}.with([&](Index j, Index, Exact) { return 5 * scales[j]; });
  const Placed<T> vectors(cases, x);
  const Placed<Real> found(cases, norms.poisoned());
  blas::nrm2(vectors.matrix(), found.vector());
  EXPECT_TRUE(found.holds(norms));
  const View<Real, Space> one("one");
  for (Index j = 0; j < x.columns; ++j) {
    EXPECT_EQ(blas::nrm2(subview(vectors.matrix(), ALL, j)), norms(j).real());
    blas::nrm2(subview(vectors.matrix(), ALL, j), one);
    EXPECT_EQ(value_of(one), norms(j).real());
  }
  const Placed<T> infinite(cases, Table{2, 1, {1, Limits::infinity()}});
  const Placed<T> undefined(cases, Table{3, 1, {Limits::max(), not_a_number, not_a_number}});
  EXPECT_TRUE(std::isinf(blas::nrm2(infinite.vector())));
  EXPECT_TRUE(std::isnan(blas::nrm2(undefined.vector())));
  EXPECT_EQ(blas::iamax(undefined.vector()), 1);
}

TYPED_TEST(Dense, RotationsZeroTheSecondElement) {
  using T = TypeParam;
  using Real = decltype(abs(T()));
  for (int seed = 0; seed < rounds; ++seed) {
    SCOPED_TRACE(seed);
    Cases<T> cases(seed);
    const double scale = std::ldexp(1, (seed % 3 - 1) * (std::numeric_limits<Real>::max_exponent * 2 / 3));
    const double tolerance = 32 * std::numeric_limits<Real>::epsilon() * scale;
    const Table x = scale * cases.table(1 + cases.size(300));
    const Table y = scale * cases.table(x.rows);
    const auto [c, s, r] = blas::rotg(rounded<T>(x(0)), rounded<T>(y(0)));
    ASSERT_NEAR(c * c + std::norm(exact(s)), 1, tolerance / scale);
    Table turned_x = Exact(c) * x + exact(s) * y;
    Table turned_y = Exact(c) * y + -std::conj(exact(s)) * x;
    turned_x(0) = exact(r);
    turned_y(0) = 0;

    const Placed<T> first(cases, x), second(cases, y);
    if (cases.flip()) {
      blas::rot(first.vector(), second.vector(), c, s);
    } else {
      const Placed<T> a(cases, Table{1, 1, {x(0)}}), b(cases, Table{1, 1, {y(0)}});
      const View<Real, Space> cosine("c");
      const View<T, Space> sine("s");
      blas::rotg(a.scalar(), b.scalar(), cosine, sine);
      blas::rot(first.vector(), second.vector(), cosine, sine);
      ASSERT_TRUE(a.holds(turned_x, tolerance));
    }
    ASSERT_TRUE(first.holds(turned_x, tolerance));
    ASSERT_TRUE(second.holds(turned_y, tolerance));
  }
}

// The scales span the thresholds at which they are rescaled.
TEST(Blas, ModifiedRotationsZeroTheSecondElementAndKeepTheLength) {
  for (int seed = 0; seed < rounds; ++seed) {
    SCOPED_TRACE(seed);
    Cases<double> cases(seed);
    const Table x = cases.table(1 + cases.size(300)), y = cases.table(x.rows);
    const auto scale = [&] { return std::ldexp(1.5, static_cast<int>(cases.between(-40, 40))); };
    const Table given{4, 1, {scale(), scale(), x(0), y(0)}};
    const Placed<double> first(cases, x), second(cases, y), scalars(cases, given), five(cases, Table{5, 1}.poisoned());
    const auto scalar = [&](int k) { return subview(scalars.vector(), k); };
    blas::rotmg(scalar(0), scalar(1), scalar(2), scalar(3), five.vector());
    blas::rotm(first.vector(), second.vector(), five.vector());
    const Table made = scalars.table(), u = first.table(), v = second.table();
    for (Index i = 0; i < x.rows; ++i) {
      const double length = (given(0) * x(i) * x(i) + given(1) * y(i) * y(i)).real();
      ASSERT_NEAR((made(0) * u(i) * u(i) + made(1) * v(i) * v(i)).real(), length, 1e-14 * length);
      ASSERT_TRUE(i > 0 || std::abs(made(0) * made(2) * u(0) - length) <= 1e-14 * length);
    }
  }
}

}  // namespace heddle::test
