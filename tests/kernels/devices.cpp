// A call of each family on a GPU that is not the default. `check` reports any kernel that touches another's memory.
#include "support.hpp"

#include <KokkosSparse_CrsMatrix.hpp>
#include <heddle/batched.hpp>
#include <heddle/containers.hpp>
#include <heddle/random.hpp>
#include <heddle/solvers.hpp>
#include <heddle/sort.hpp>

namespace heddle::test::devices {

TEST(Devices, KokkosCountsThem) { EXPECT_EQ(num_devices(), detail::runs_on_host<Space> ? -1 : device_count()); }

#ifdef HEDDLE_GPU_NAME
using Reals = Vector<double>;
using Ints = Vector<int>;
using Numbers = std::vector<double>;
using Integers = std::vector<int>;

Space far() { return Space::on_device(Space::on_device(0) == Space() ? 1 : 0); }

template <class V>
bool is_far(const V& view) {
  return Space::device_of(view.data()) == far().device_id();
}

template <class T>
Vector<T> on(const Space& queue, const std::vector<T>& values) {
  const Vector<T> view(view_alloc(queue, "given"), values.size());
  deep_copy(view, View<const T*, HostSpace>(values.data(), values.size()));
  return view;
}
Reals reals(const Numbers& values) { return on(far(), values); }
Ints ints(const Integers& values) { return on(far(), values); }

template <class Action>
testing::AssertionResult is_refused(const Action& action) {
  return refuses({"is on GPU", "queue is on GPU"}, action);
}

/// [2 1; 1 3], with its last entry given in two parts.
auto far_matrix() {
  return sparse::from_triplets(2, 2, ints({0, 0, 1, 1, 1}), ints({0, 1, 0, 1, 1}), reals({2, 1, 1, 1, 2}));
}

#define DEVICES_TEST(name)                                           \
  void test_##name();                                                \
  TEST(Devices, name) {                                              \
    if (device_count() < 2) GTEST_SKIP() << "there is only one GPU"; \
    test_##name();                                                   \
  }                                                                  \
  void test_##name()

DEVICES_TEST(Blas) {
  const Reals x = reals({1, 2}), y = reals({3, 4}), storage = reals({1, 2, 3, 4}), product = reals({9, 9, 9, 9});
  const Reals near = on<double>(Space(), {1, 1});
  const View<double**, LayoutLeft, Space> a(storage.data(), 2, 2), c(product.data(), 2, 2);
  blas::axpy(2, x, y);
  EXPECT_EQ(blas::dot(x, y), 21);
  blas::gemm(1, blas::conjugate_transposed(a), a, 0, c);
  EXPECT_EQ(elements(product), (Numbers{5, 11, 11, 25}));
  KokkosBlas::gemv("T", 1, a, x, 0, y);
  EXPECT_EQ(elements(y), (Numbers{5, 11}));
  const View<double, HostSpace> sum("sum");
  KokkosBlas::dot(sum, x, y);
  EXPECT_EQ(sum(), 27);

  EXPECT_TRUE(is_refused([&] { blas::axpy(Space(), 2, x, y); }));
  EXPECT_TRUE(is_refused([&] { blas::axpy(2, x, near); }));
  EXPECT_TRUE(is_refused([&] { blas::copy(x, near); }));
  EXPECT_TRUE(is_refused([&] { blas::fill(far(), near, 0); }));
  EXPECT_TRUE(is_refused([&] { blas::dot(x, y, subview(near, 0)); }));
}

DEVICES_TEST(Batched) {
  const Reals storage = reals({2, 0, 0, 4}), x = reals({2, 8});
  const View<double***, LayoutRight, Space> a(storage.data(), 1, 2, 2), b(x.data(), 1, 2, 1);
  EXPECT_TRUE(is_refused([&] { batched::solve(a, b, Vector<batched::Status>("near", 1)); }));
  batched::solve(a, b, Vector<batched::Status>(view_alloc(far(), "statuses"), 1));
  EXPECT_EQ(elements(x), (Numbers{1, 2}));
}

DEVICES_TEST(Algorithms) {
  const Ints x = ints({1, 1, 2, 3}), sums = ints({0, 0, 0, 0}), near("near", 4);
  algorithms::inclusive_scan(x, sums);
  EXPECT_EQ(elements(sums), (Integers{1, 2, 4, 7}));
  EXPECT_EQ(algorithms::unique(x), 3);
  EXPECT_EQ(algorithms::reduce(x), 9);
  EXPECT_TRUE(is_refused([&] { algorithms::inclusive_scan(x, near); }));
  EXPECT_TRUE(is_refused([&] { algorithms::copy(x, near); }));
  EXPECT_TRUE(is_refused([&] { algorithms::reduce(Space(), x); }));
}

DEVICES_TEST(SparseAndSolvers) {
  const auto a = far_matrix();
  a.validate();
  const auto b = sparse::add(1, sparse::spgemm(a, a), -1, sparse::transpose(a));
  EXPECT_TRUE(is_far(b.values()) && is_far(b.indices()) && is_far(b.offsets()));
  EXPECT_EQ(elements(b.values()), (Numbers{3, 4, 4, 7}));
  const Reals y = reals({0, 0}), near("near", 2);
  sparse::spmv(1, a, reals({1, 2}), 0, y);
  EXPECT_EQ(elements(y), (Numbers{4, 7}));
  for (const bool by_blocks : {false, true}) {
    const Reals x = reals({0, 0});
    const solvers::Report report = by_blocks ? solvers::gmres(a, y, x, {}, solvers::BlockJacobi(a, 2))
                                             : solvers::cg(a, y, x, {}, solvers::Jacobi(a));
    EXPECT_TRUE(report.converged());
    EXPECT_NEAR(elements(x)[1], 2, 1e-7);
  }
  EXPECT_TRUE(is_refused([&] { sparse::spmv(1, a, near, 0, Reals("y", 2)); }));
  EXPECT_TRUE(is_refused([&] { sparse::transpose(Space(), a); }));
  EXPECT_TRUE(is_refused([&] { sparse::spgemm(Space(), a, a); }));
  EXPECT_TRUE(is_refused([&] { a.validate(Space()); }));
  EXPECT_TRUE(is_refused([&] { static_cast<void>(solvers::cg(a, y, near, {}, solvers::Jacobi(a))); }));
}

DEVICES_TEST(SortsAndRandomNumbers) {
  const Reals keys = reals({3, 1, 2}), near("near", 3);
  const Ints values = ints({0, 1, 2});
  BinSort<Reals, BinOp1D<Reals>> bins(keys, {4, 0, 4});
  bins.create_permute_vector();
  bins.sort(values);
  EXPECT_EQ(elements(values), (Integers{1, 2, 0}));
  sort_by_key(keys, values);
  EXPECT_EQ(elements(values), (Integers{2, 0, 1}));
  sort(values);
  EXPECT_EQ(elements(values), (Integers{0, 1, 2}));

  fill_random(keys, RandomPool<Space>(7), 1.0);
  fill_random(near, RandomPool<Space>(7), 1.0);
  EXPECT_EQ(elements(keys), elements(near));
  RandomPool<Space> pool(far(), 7);
  pool.init(8);
  parallel_for(keys, HEDDLE_LAMBDA(int i) { keys(i) = pool.get_state(i).drand(2, 3); });
  EXPECT_GE(elements(keys)[0], 2);

  EXPECT_TRUE(is_refused([&] { sort(Space(), values); }));
  EXPECT_TRUE(is_refused([&] { sort_by_key(near, values); }));
  EXPECT_TRUE(is_refused([&] { bins.sort(Ints("near", 3)); }));
  EXPECT_TRUE(is_refused([&] { fill_random(Space(), keys, pool, 1.0); }));
}

DEVICES_TEST(Containers) {
  const Range<> three(far(), 0, 3);
  ScatterView<int*> scatter(view_alloc(far(), "scatter"), 2);
  UnorderedMap<int, int> map(view_alloc(far(), "map"), 3);
  const UniqueToken<Space> tokens(64, far());
  const UniqueToken<Space, UniqueTokenScope::Global> near_global, global(far());
  parallel_for(
      three, HEDDLE_LAMBDA(int i) {
        scatter.access()(i % 2) += 1;
        map.insert(i, i);
        tokens.release(tokens.acquire());
        global.release(global.acquire());
      });
  scatter.resize(3);
  const Ints counts = ints({0, 0, 10});
  contribute(counts, scatter);
  EXPECT_EQ(elements(counts), (Integers{2, 1, 10}));
  EXPECT_TRUE(is_refused([&] { contribute(Ints("near", 3), scatter); }));

  map.rehash(500);
  map.begin_erase();
  parallel_for(three, HEDDLE_LAMBDA(int i) { map.erase(2 * i); });
  map.end_erase();
  EXPECT_EQ(map.size(), 1U);

  DualView<int*> dual(view_alloc(far(), "dual"), 2);
  dual.view_host()(1) = 5;
  dual.modify_host();
  dual.resize(3);
  dual.sync_device();
  EXPECT_TRUE(is_far(dual.view_device()));
  EXPECT_EQ(elements(dual.view_device()), (Integers{0, 5, 0}));
}

DEVICES_TEST(ResultsAndInputsOfThePatterns) {
  const Ints x = ints({1, 2}), near("near", 2);
  const auto count = HEDDLE_LAMBDA(int /*i*/, int& sum) { ++sum; };
  const auto scan = HEDDLE_LAMBDA(int /*i*/, int& sum, bool /*is_final*/) { ++sum; };
  parallel_reduce(Range<>(far(), 0, 5), count, subview(x, 0));
  EXPECT_EQ(elements(x), (Integers{5, 2}));
  EXPECT_TRUE(is_refused([&] { parallel_reduce(5, count, subview(x, 0)); }));
  EXPECT_TRUE(is_refused([&] { parallel_scan(5, scan, subview(x, 0)); }));
  EXPECT_TRUE(is_refused([&] { transform(near, algorithms::Identity(), x); }));
}

#undef DEVICES_TEST
#endif

}  // namespace heddle::test::devices
