// What holds for BLAS as a whole: layouts and types, accuracy, reproducibility, errors, and Kokkos Kernels' names.
#include <KokkosBlas3_gemm.hpp>
#include <set>

#include "dense.hpp"

namespace heddle::test {

template <class T, class Layout = LayoutLeft>
View<T**, Layout, Space> rough_matrix(Index rows, Index columns, Index seed, T offset = 0) {
  const View<T**, Layout, HostSpace> host("rough", rows, columns);
  for (std::size_t k = 0; k < host.size(); ++k)
    host.data()[k] = offset + rough<T>(seed * 1000003 + static_cast<Index>(k));
  return create_mirror_view_and_copy(Memory(), host);
}

/// The worst error of a * b, as a share of the sum of the terms' sizes, in units of the type's epsilon.
template <class T, class Layout>
long double gemm_error(Index rows, Index columns, Index depth) {
  const auto a = rough_matrix<T, Layout>(rows, depth, 1, 1.1), b = rough_matrix<T, Layout>(depth, columns, 2, 1.1);
  const View<T**, Layout, Space> c("c", rows, columns);
  blas::gemm(1, a, b, 0, c);
  const auto left = on_host(a), right = on_host(b), found = on_host(c);
  long double worst = 0;
  for (Index i = 0; i < rows; i += 1 + rows / 8) {
    for (Index j = 0; j < columns; j += 1 + columns / 8) {
      long double sum = 0;
      for (Index k = 0; k < depth; ++k) sum += static_cast<long double>(left(i, k)) * right(k, j);
      worst = std::max(worst, std::abs(found(i, j) - sum) / sum / std::numeric_limits<T>::epsilon());
    }
  }
  return worst;
}

TEST(Blas, NoPrecisionIsLost) {
  constexpr Index side = is_fast ? 300 : 40;
  EXPECT_LT((gemm_error<float, LayoutLeft>(side, side, side)), 16);
  EXPECT_LT((gemm_error<double, LayoutLeft>(side, side, side)), 16);
}

// One chain of additions would be wrong by many thousands of epsilons.
TEST(Blas, LongSumsKeepTheAccuracyOfATree) {
  constexpr Index depth = is_fast ? 3'000'000 : 20'000;
  for (const auto& [rows, columns] : {pair(1, 1), pair(4, 1), pair(3, 2)}) {
    EXPECT_LT((gemm_error<float, LayoutLeft>(rows, columns, depth)), 32) << rows;
    EXPECT_LT((gemm_error<float, LayoutRight>(rows, columns, depth)), 32) << rows;
  }
}

TEST(Blas, ResultsDoNotDependOnTheThreadCount) {
  constexpr Index order = is_fast ? 331 : 37;
  const auto tall = rough_matrix<double>(30 * order, 21, 1), square = rough_matrix<double>(order, order, 2);
  std::vector<std::vector<double>> results;
  for (const Space& queue : varied_queues()) {
    const View<double**, LayoutLeft, Space> gram("gram", 21, 21), product("product", order, order);
    const Vector<double> x("x", 21), y("y", tall.extent(0));
    blas::gemm(queue, 0.3, blas::transposed(tall), tall, 0, gram);
    blas::dot(queue, gram, gram, x);
    blas::gemv(queue, 1, tall, x, 0, y);
    blas::gemv(queue, 1, blas::transposed(tall), y, 0.7, x);
    blas::symm(queue, blas::Side::right, blas::Triangle::upper, 0.3, square, square, 0, product);
    blas::syrk(queue, blas::Triangle::lower, 0.3, square, 0.7, product);
    blas::trsm(queue, blas::Side::left, blas::Triangle::lower, blas::Diagonal::unit, 0.3, square, product);
    queue.fence();
    results.push_back(elements(View<double*, Space>(product.data(), product.size())));
    for (const double value : elements(x)) results.back().push_back(value);
    EXPECT_TRUE(results.back() == results.front());
  }
}

TEST(Blas, LayoutsWithoutStridesAreCopied) {
  const auto a = rough_matrix<double>(13, 9, 1);
  const View<double**, LayoutTiled<4, 8>, Space> tiled("tiled", 13, 9), product("product", 9, 9);
  const View<double**, LayoutRight, Space> wanted("wanted", 9, 9);
  blas::copy(a, tiled);
  blas::gemm(1, blas::transposed(tiled), tiled, 0, product);
  blas::gemm(1, blas::transposed(a), a, 0, wanted);
  EXPECT_GT(blas::nrm2(subview(wanted, ALL, 0)), 0);
  blas::axpy(-1, product, wanted);
  EXPECT_LT(blas::nrm2(Vector<double>(wanted.data(), wanted.size())), 1e-15);
}

TEST(Blas, OtherScalarsTakeTheGenericPath) {
  const View<int**, Space> a("a", 40, 4);
  const Vector<short> x("x", 4);
  const View<long*, LayoutTiled<7>, Space> y("y", 40);
  const View<int**, Space> gram("gram", 4, 4);
  deep_copy(a, 2);
  deep_copy(x, 3);
  blas::gemv(1, a, x, 0, y);
  EXPECT_EQ(blas::dot(y, subview(a, ALL, 0)), 40 * 24 * 2);
  EXPECT_EQ(blas::nrm2(x), 6.0);
  blas::gemm(1, blas::transposed(a), a, 0, gram);
  EXPECT_EQ(elements(subview(gram, 3, ALL)), std::vector<int>(4, 160));
}

TEST(Blas, MixedTypesAreRoundedOnce) {
  const Vector<double> precise("precise", 1);
  const Vector<float> coarse("coarse", 1);
  deep_copy(precise, 1 + 0x1p-40);
  deep_copy(coarse, 1);
  blas::axpy(-1, precise, coarse);
  EXPECT_EQ(elements(coarse)[0], -0x1p-40F);

  const Vector<complex<double>> z("z", 1);
  const View<double, Space> norm("norm");
  deep_copy(z, complex<double>(3, 4));
  blas::nrm2(z, norm);
  blas::scal(norm, z);
  EXPECT_EQ(elements(z)[0], complex<double>(15, 20));
}

TEST(Blas, TermsAreFormedInAWiderOutputsType) {
  const View<int**, Space> a("a", 3, 3);
  const Vector<long> y("y", 3);
  deep_copy(a, -100'000);
  blas::gemv(1, a, subview(a, ALL, 0), 0, y);
  EXPECT_EQ(elements(y), std::vector<long>(3, 30'000'000'000));
  blas::symv(blas::Triangle::lower, 2.0, a, subview(a, ALL, 0), 0, y);
  EXPECT_EQ(elements(y), std::vector<long>(3, 60'000'000'000));

  const Vector<float> x("x", 2);
  const View<double, Space> sum("sum");
  deep_copy(x, 0x1p100F);
  blas::dot(x, x, sum);
  EXPECT_EQ(value_of(sum), 0x1p201);
  blas::asum(x, sum);
  EXPECT_EQ(value_of(sum), 0x1p101);
}

TEST(Blas, IntegersDropNoFraction) {
  const View<int**, Space> a("a", 3, 3);
  const Vector<long> y("y", 3);
  const auto x = subview(a, ALL, 0);
  EXPECT_TRUE(refuses({"0.5", "not an integer"}, [&] { blas::gemv(0.5, a, x, 0, y); }));
  EXPECT_TRUE(refuses({"nan", "not an integer"}, [&] { blas::gemv(1, a, x, not_a_number, y); }));
  EXPECT_TRUE(refuses({"-2.5", "not an integer"}, [&] { blas::scal(-2.5, y); }));
  EXPECT_TRUE(
      refuses({"trsv", "\"y\"", "integers"}, [&] { blas::trsv(blas::Triangle::lower, blas::Diagonal::stored, a, y); }));
  deep_copy(a, 2);
  deep_copy(y, 1);
  blas::trsv(blas::Triangle::lower, blas::Diagonal::unit, a, y);
  EXPECT_EQ(elements(y), (std::vector<long>{1, -1, 1}));

  const View<std::int8_t, Space> place("place");
  EXPECT_NO_THROW(blas::iamax(Vector<double>("x", 128), place));
  EXPECT_TRUE(refuses({"129", "\"place\"", "127"}, [&] { blas::iamax(Vector<double>("x", 129), place); }));
}

TEST(Blas, AZeroOnASolvesDiagonalShowsInTheSolution) {
  for (const Index order : {3, 70}) {
    const View<double**, Space> a("a", order, order), b("b", order, 2);
    deep_copy(a, 1);
    deep_copy(subview(a, 1, 1), 0);
    deep_copy(subview(b, 0, ALL), 1);
    blas::trsm(blas::Side::left, blas::Triangle::lower, blas::Diagonal::stored, 1, a, b);
    EXPECT_FALSE(std::isfinite(on_host(b)(1, 1))) << order;
  }
}

TEST(Blas, ACoefficientThatIsNanSpreads) {
  for (const Index order : {1, 4, 50}) {
    const View<double**, Space> a("a", order, order), c("c", order, order);
    for (const bool is_alpha : {false, true}) {
      deep_copy(c, 1);
      blas::gemm(is_alpha ? not_a_number : 1, a, a, is_alpha ? 0 : not_a_number, c);
      EXPECT_TRUE(std::isnan(on_host(c)(order - 1, 0))) << order;
    }
  }
}

TEST(Blas, TheDefaultQueueReachesEveryOperand) {
  const View<double*, HostSpace> host("host", 3);
  const View<double*, SharedSpace> shared("shared", 3);
  deep_copy(shared, 2);
  blas::axpy(1, shared, host);
  EXPECT_EQ(blas::dot(shared, host), 12);
}

TEST(Blas, StandardComplexNumbersNeedNoAlignment) {
  const Vector<double> storage("storage", 9);
  deep_copy(storage, 1);
  const Vector<Exact> x(reinterpret_cast<Exact*>(storage.data() + 1), 4);
  blas::scal(Exact(0, 2), x);
  EXPECT_EQ(elements(storage), (std::vector<double>{1, -2, 2, -2, 2, -2, 2, -2, 2}));
  EXPECT_EQ(blas::dotu(x, x), Exact(0, -32));
}

TEST(Blas, SpansBeyond32Bits) {
  if (!is_fast) GTEST_SKIP();
  // Only the elements are touched, so a host commits next to none of this.
  constexpr Index stride = (Index{1} << 31) / 63 + 1;
  const View<float*, Space> storage(view_alloc(WithoutInitializing, "sparse"), 63 * stride + 200);
  const View<float**, LayoutStride, Space> a(storage.data(), LayoutStride(200, 1, 64, stride));
  const View<float**, LayoutLeft, Space> b("b", 64, 200), c("c", 200, 200);
  deep_copy(a, 1);
  deep_copy(subview(a, ALL, 63), 5);
  deep_copy(b, 1);
  blas::gemm(1, a, b, 0, c);
  EXPECT_EQ(elements(subview(c, 199, ALL)), std::vector<float>(200, 68));
  blas::gemm(1, c, blas::transposed(b), 1, a);
  EXPECT_EQ(blas::asum(subview(a, 7, ALL)), 64 * 200 * 68 + 68);
}

TEST(Blas, DimensionsBeyond32Bits) {
  if (!is_fast) GTEST_SKIP();
  constexpr Index length = (Index{1} << 31) + 7;
  // With a stride of zero, a long input takes no memory.
  const Vector<double> ones("ones", 2);
  deep_copy(ones, 1);
  const View<double**, LayoutStride, Space> tall(ones.data(), LayoutStride(length, 0, 2, 1));
  const View<double**, Space> gram("gram", 2, 2);
  blas::gemm(1, blas::transposed(tall), tall, 0, gram);
  EXPECT_EQ(elements(subview(gram, 1, ALL)), std::vector<double>(2, length));
  // A long output takes 34 GB.
  if (Memory::host_accessible || Space::concurrency() < 200'000) return;
  const View<double**, Space> product("product", length, 2);
  blas::gemm(1.0 / length / 2, tall, gram, 0, product);
  EXPECT_NEAR(blas::asum(subview(product, ALL, 1)), length, 1e-3);
}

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

  const View<double**, Space> wide("wide", 5, 6);
  const View<double, Space> one("one");
  constexpr auto lower = blas::Triangle::lower;
  EXPECT_TRUE(refuses({"gemm", "\"wide\") is 5 x 6", "\"basis\") is 6 x 6"}, [&] { blas::gemm(1, a, wide, 0, a); }));
  EXPECT_TRUE(refuses({"gemm", "overlaps", "wide"}, [&] { blas::gemm(1, wide, a, 0, wide); }));
  EXPECT_TRUE(refuses({"trsv", "wide", "square"}, [&] { blas::trsv(lower, blas::Diagonal::unit, wide, v); }));
  EXPECT_TRUE(refuses({"syrk", "overlaps"}, [&] { blas::syrk(lower, 1, a, 0, a); }));
  EXPECT_TRUE(refuses({"ger", "\"u\"", "wide"}, [&] { blas::ger(1, u, u, wide); }));
  EXPECT_TRUE(refuses({"nrm2", "basis", "\"one\""}, [&] { blas::nrm2(a, one); }));
  EXPECT_TRUE(refuses({"axpby", "alpha", "\"v\""}, [&] { blas::axpby(v, a, 1, a); }));
  EXPECT_TRUE(refuses({"scal", "overlaps"}, [&] { blas::scal(subview(u, 2), u); }));
  EXPECT_TRUE(refuses({"\"X\"", "NTC"}, [&] { blas::adjusted("X", a); }));
}

TEST(Blas, OverlapIsJudgedByElementsNotByAddressRanges) {
  const Vector<double> storage("storage", 400);
  Random random(7);
  for (int round = 0; round < 4 * rounds; ++round) {
    std::set<Index> touched[2];
    const auto pick = [&](std::set<Index>& offsets, Index rows, Index columns) {
      const Index first = random.between(0, 30), near = random.between(1, 4), far = near * 5 + random.between(0, 3);
      const Index strides[] = {round % 3 == 0 && first % 2 == 0 ? far : near,
                               round % 3 == 0 && first % 2 == 0 ? near : far};
      for (Index k = 0; k < rows * columns; ++k) offsets.insert(first + k % rows * strides[0] + k / rows * strides[1]);
      return View<double**, LayoutStride, Space>(storage.data() + first,
                                                 LayoutStride(rows, strides[0], columns, strides[1]));
    };
    const Index rows = random.between(1, 5), columns = random.between(1, 5);
    const auto x = pick(touched[0], rows, columns), y = pick(touched[1], rows, columns);
    if (x.data() == y.data()) continue;
    const bool shares = std::ranges::any_of(touched[0], [&](Index offset) { return touched[1].contains(offset); });
    ASSERT_EQ(static_cast<bool>(refuses({"overlaps"}, [&] { blas::axpy(1, x, y); })), shares) << round;
  }
}

TEST(Blas, AnOutputThatRepeatsAnElementIsRefused) {
  const Vector<double> storage("storage", 64), x("x", 4);
  for (int code = 0; code < 4 * 4 * 7 * 7; code += is_fast ? 1 : 11) {
    const Index rows = 1 + code % 4, columns = 1 + code / 4 % 4, down = code / 16 % 7, across = code / 16 / 7;
    std::set<Index> offsets;
    for (Index k = 0; k < rows * columns; ++k) offsets.insert(k % rows * down + k / rows * across);
    const View<double**, LayoutStride, Space> a(storage.data(), LayoutStride(rows, down, columns, across));
    const auto update = [&] { blas::ger(1, Vector<double>(x.data(), rows), Vector<double>(x.data(), columns), a); };
    ASSERT_EQ(static_cast<bool>(refuses({"one address"}, update)), std::ssize(offsets) < rows * columns) << code;
  }
  EXPECT_TRUE(refuses({"the result", "not been allocated"}, [&] { blas::dot(x, x, View<double, Space>()); }));
}

TEST(Blas, KokkosKernelsNames) {
  using Z = complex<double>;
  Cases<Z> cases(3);
  const Table a = cases.table(4, 4), x = cases.table(4);
  const Placed<Z> square(cases, a), vector(cases, x), product(cases, a.poisoned()), scaled(cases, x.poisoned());
  KokkosBlas::gemm("c", "Transpose", 2, square.matrix(), square.matrix(), 0, product.matrix());
  Table wanted = 2.0 * (a.adjusted('C') * a.adjusted('T'));
  KokkosBlas::ger("H", 1, vector.vector(), vector.vector(), product.matrix());
  wanted = wanted + x * x.adjusted('C');
  KokkosBlas::trmm("R", "U", "T", "N", 1, square.matrix(), product.matrix());
  wanted = wanted * a.with([](Index i, Index j, Exact z) { return i <= j ? z : 0; }).adjusted('T');
  KokkosBlas::trmm(Space(), "L", "L", "C", "U", 1, square.matrix(), product.matrix());
  KokkosBlas::trsm("L", "L", "C", "U", 1, square.matrix(), product.matrix());
  KokkosBlas::syr("T", "L", 1, vector.vector(), product.matrix());
  EXPECT_TRUE(product.holds(wanted.with([&](Index i, Index j, Exact z) { return j <= i ? z + x(i) * x(j) : z; })));

  KokkosBlas::scal(scaled.vector(), 3, vector.vector());
  KokkosBlas::gemv("T", 1, square.matrix(), vector.vector(), 1, scaled.vector());
  EXPECT_TRUE(scaled.holds(3.0 * x + a.adjusted('T') * x));

  const View<double, Space> squares("squares");
  KokkosBlas::nrm2_squared(squares, vector.vector());
  EXPECT_EQ(value_of(squares), (x.adjusted('C') * x)(0).real());

  const Placed<double> reals(cases, Table{3, 1, {3, -4, 0}});
  const View<double, HostSpace> sum("sum");
  const View<std::size_t, Space> location("location");
  KokkosBlas::dot(sum, reals.vector(), reals.vector());
  EXPECT_EQ(sum(), KokkosBlas::nrm2_squared(reals.vector()));
  KokkosBlas::nrm2(sum, reals.vector());
  EXPECT_EQ(sum(), 5);
  KokkosBlas::nrm1(sum, reals.vector());
  EXPECT_EQ(sum(), 7);
  KokkosBlas::iamax(location, reals.vector());
  EXPECT_EQ(value_of(location), 2U);
  EXPECT_EQ(KokkosBlas::iamax(reals.vector()), 2U);
}

/// Every pattern of bits, against the format's definition, and every tie between neighbours.
template <class Half>
void check_conversions() {
  constexpr int fraction_bits = std::numeric_limits<Half>::digits - 1;
  const int infinity = std::numeric_limits<Half>::infinity().bits();
  const auto value_of_bits = [](int bits) {
    const int exponent = bits >> fraction_bits, fraction = bits % (1 << fraction_bits);
    return std::ldexp(fraction + (exponent == 0 ? 0 : 1 << fraction_bits),
                      std::max(exponent, 1) - Half::bias - fraction_bits);
  };
  for (int bits = 0; bits < infinity; ++bits) {
    const auto tie = static_cast<float>((value_of_bits(bits) + value_of_bits(bits + 1)) / 2);
    ASSERT_EQ(Half::from_bits(bits | 0x8000), -value_of_bits(bits));
    ASSERT_EQ(Half(-tie).bits(), 0x8000 + bits + bits % 2);
    ASSERT_EQ(Half(std::nextafter(tie, 0.0F)).bits(), bits);
    ASSERT_EQ(Half(std::nextafter(tie, HUGE_VALF)).bits(), bits + 1);
  }
  EXPECT_EQ(Half(std::numeric_limits<float>::max()), HUGE_VALF);
  EXPECT_TRUE(std::isnan(static_cast<float>(Half(not_a_number))));
}

TEST(Blas, HalvesRoundToNearestEven) {
  check_conversions<half_t>();
  check_conversions<bhalf_t>();
  EXPECT_EQ(finite_max_v<half_t>, 65504);
}

}  // namespace heddle::test
