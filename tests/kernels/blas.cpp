#include <heddle/blas.hpp>

#include <complex>
#include <limits>

#include "support.hpp"

namespace heddle::test {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// Every `stride`-th element of a larger view, whose other elements are NaN.
template <class T>
View<T*, LayoutStride, Space> make_vector(Index size, Index stride, Index seed) {
  const View<T**, LayoutRight, HostSpace> host("host", size, stride);
  deep_copy(host, static_cast<T>(not_a_number));
  for (Index i = 0; i < size; ++i) host(i, stride - 1) = static_cast<T>(mix(seed * 1000003 + i) % 2001) / 1000 - 1;
  return subview(create_mirror_view_and_copy(Memory(), host), ALL, stride - 1);
}

template <class T>
long double tolerance(Index terms) {
  return 8 * std::numeric_limits<T>::epsilon() * (2 + std::sqrt(static_cast<long double>(terms)));
}

template <class T>
void check_level1() {
  for (const Index size : {0, 1, 7, 1000, 300001}) {
    for (const Index stride : {1, 3}) {
      const auto x = make_vector<T>(size, stride, 1);
      const auto y = make_vector<T>(size, size % 2 == 0 ? 1 : stride, 2);
      const std::vector<T> xs = elements(x);
      const std::vector<T> ys = elements(y);
      long double dot = 0;
      long double squares = 0;
      for (Index i = 0; i < size; ++i) {
        dot += static_cast<long double>(xs[i]) * ys[i];
        squares += static_cast<long double>(xs[i]) * xs[i];
      }
      EXPECT_LE(std::abs(blas::dot(x, y) - dot), tolerance<T>(size)) << size;
      EXPECT_LE(std::abs(blas::nrm2(Space(), x) - std::sqrt(squares)), tolerance<T>(size)) << size;
      blas::axpy(-0.5, x, y);
      const std::vector<T> sums = elements(y);
      for (Index i = 0; i < size; ++i) ASSERT_EQ(sums[i], ys[i] - xs[i] / 2) << size;
    }
  }
}

TEST(Blas, Level1MatchesLongDouble) {
  check_level1<float>();
  check_level1<double>();
}

template <class T>
T norm_of(T a, T b) {
  T pair[] = {a, b};
  return blas::nrm2(create_mirror_view_and_copy(Memory(), View<T*, HostSpace>(pair, 2)));
}

TEST(Blas, NormsNeitherOverflowNorUnderflow) {
  EXPECT_DOUBLE_EQ(norm_of(3e200, -4e200), 5e200);
  EXPECT_DOUBLE_EQ(norm_of(3e-200, 4e-200), 5e-200);
  EXPECT_FLOAT_EQ(norm_of(3e30F, 4e30F), 5e30F);
  EXPECT_FLOAT_EQ(norm_of(3e-21F, 4e-21F), 5e-21F);
  EXPECT_EQ(norm_of(0x3p-1074, 0x4p-1074), 0x5p-1074);
  EXPECT_EQ(norm_of(0.0, 0.0), 0);
  EXPECT_TRUE(std::isinf(norm_of(1.0, std::numeric_limits<double>::infinity())));
  EXPECT_TRUE(std::isnan(norm_of(1e300, not_a_number)));
}

template <class T, class Matrix>
void check_gemv(const Matrix& a, int seed) {
  const auto rows = static_cast<Index>(a.extent(0));
  const auto columns = static_cast<Index>(a.extent(1));
  const View<T**, HostSpace> host("host", rows, columns);
  for (std::size_t k = 0; k < host.size(); ++k) host.data()[k] = static_cast<T>(mix(k + seed) % 201) / 100 - 1;
  deep_copy(a, host);
  const auto x = make_vector<T>(columns, 1 + seed % 2, 3);
  const auto y = make_vector<T>(rows, 1 + seed % 3, 4);
  const T beta = seed % 4 < 2 ? 0 : 0.25;
  const std::vector<T> xs = elements(x);
  const std::vector<T> before = elements(y);
  if (beta == 0) deep_copy(y, static_cast<T>(not_a_number));
  blas::gemv(2, a, x, beta, y);
  const std::vector<T> after = elements(y);
  for (Index i = 0; i < rows; ++i) {
    long double sum = 0;
    for (Index j = 0; j < columns; ++j) sum += static_cast<long double>(host(i, j)) * xs[j];
    ASSERT_LE(std::abs(after[i] - (2 * sum + beta * before[i])), 4 * tolerance<T>(columns))
        << rows << " x " << columns << ", row " << i;
  }
}

TEST(Blas, GemvOnAnyShapeAndLayout) {
  const pair<Index, Index> shapes[] = {{0, 3},    {3, 0},     {1, 1},     {5, 7},     {1, 300},  {300, 1},
                                       {67, 131}, {2100, 19}, {17, 9000}, {3, 20000}, {520, 300}};
  int seed = 0;
  for (const auto& [m, n] : shapes) {
    check_gemv<double>(View<double**, LayoutLeft, Space>("left", m, n), seed++);
    check_gemv<float>(blas::transposed(View<float**, LayoutLeft, Space>("transposed", n, m)), seed++);
    check_gemv<float>(blas::transposed(subview(View<float**, LayoutRight, Space>("padded", n, m + 3), ALL,
                                               pair<Index, Index>(1, m + 1))),
                      seed++);
    check_gemv<double>(subview(View<double** [2], LayoutRight, Space>("strided", m, n), ALL, ALL, 1), seed++);
    check_gemv<double>(blas::transposed(View<double**, LayoutTiled<4, 8>, Space>("tiled", n, m)), seed++);
  }
}

TEST(Blas, ZeroAlphaReadsNoInput) {
  const View<double**, Space> a("a", 20, 20);
  const Vector<double> x = poisoned<double>(20);
  const Vector<double> y("y", 20);
  deep_copy(y, 3);
  blas::axpy(0, x, y);
  blas::gemv(0, a, x, 2, y);
  EXPECT_EQ(elements(y), std::vector<double>(20, 6));
}

TEST(Blas, ResultsDoNotDependOnTheThreadCount) {
  const auto numbers = make_vector<double>(Index{40} * 9000, 1, 5);
  const View<double**, LayoutLeft, Space> a(numbers.data(), 40, 9000);
  const auto x = make_vector<double>(9000, 1, 6);
  std::vector<std::vector<double>> results;
  for (const Space& queue : varied_queues()) {
    const Vector<double> y("y", 40);
    const Vector<double> z("z", 9000);
    blas::gemv(queue, 1, a, x, 0, y);
    blas::gemv(queue, 1, blas::transposed(a), y, 0, z);
    const double norm = blas::nrm2(queue, z);
    results.push_back(elements(z));
    results.back().push_back(norm);
    EXPECT_TRUE(results.back() == results.front());
  }
}

TEST(Blas, OtherScalarsTakeTheGenericPath) {
  const View<int**, Space> a("a", 30, 4);
  const Vector<short> x("x", 4);
  const View<long*, LayoutTiled<7>, Space> y("y", 30);
  deep_copy(a, 2);
  deep_copy(x, 3);
  blas::gemv(1, a, x, 0, y);
  EXPECT_EQ(blas::dot(y, subview(a, ALL, 0)), 30 * 24 * 2);
  EXPECT_EQ(blas::nrm2(x), 6.0);
}

#ifndef HEDDLE_GPU_NAME
TEST(Blas, ComplexOperandsAreConjugatedWhereBlasSays) {
  using Complex = std::complex<double>;
  const View<Complex**, Space> a("a", 2, 1);
  const Vector<Complex> x("x", 2);
  const Vector<Complex> y("y", 1);
  deep_copy(a, Complex(0, 1));
  deep_copy(x, Complex(3, 4));
  EXPECT_EQ(blas::dot(subview(a, ALL, 0), x), Complex(8, -6));
  EXPECT_DOUBLE_EQ(blas::nrm2(x), std::sqrt(50.0));
  blas::gemv(1, blas::conjugate_transposed(a), x, 0, y);
  EXPECT_EQ(elements(y)[0], Complex(8, -6));
  blas::gemv(1, blas::transposed(a), x, 0, y);
  EXPECT_EQ(elements(y)[0], Complex(-8, 6));
}
#endif

TEST(Blas, MismatchesAndOverlapsAreRefusedByName) {
  const View<double**, LayoutLeft, Space> a("basis", 6, 6);
  const Vector<double> u("u", 6);
  const Vector<double> v("v", 5);
  EXPECT_TRUE(refuses({"dot", "\"u\"", "\"v\"", "5", "6"}, [&] { blas::dot(u, v); }));
  EXPECT_TRUE(refuses({"axpy", "\"v\""}, [&] { blas::axpy(1, u, v); }));
  EXPECT_TRUE(refuses({"gemv", "basis", "\"v\""}, [&] { blas::gemv(1, a, v, 0, u); }));
  EXPECT_TRUE(refuses({"gemv", "overlaps", "\"u\""}, [&] { blas::gemv(1, a, u, 0, u); }));
  EXPECT_TRUE(refuses({"overlaps", "basis"}, [&] { blas::gemv(1, a, u, 0, subview(a, 2, ALL)); }));
  EXPECT_TRUE(refuses({"overlaps"}, [&] { blas::axpy(1, subview(u, pair(0, 5)), subview(u, pair(1, 6))); }));
  EXPECT_NO_THROW(blas::axpy(1, u, u));
  EXPECT_NO_THROW(blas::axpy(1, subview(a, 0, ALL), subview(a, 1, ALL)));
  EXPECT_NO_THROW(blas::gemv(1, subview(a, pair(1, 6), ALL), u, 0, subview(a, 0, pair(1, 6))));
}

}  // namespace heddle::test
