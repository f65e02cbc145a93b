#include "support.hpp"

#include <heddle/batched.hpp>
#include <heddle/random.hpp>
#include <heddle/sparse.hpp>

namespace heddle::test {

/// Large enough for the vendor's gemm, except on the checker.
constexpr Index graph_order = is_fast ? 300 : 20;

struct PowerIteration {
  View<double**, Space> a{"a", graph_order, graph_order}, square{"square", graph_order, graph_order};
  Vector<double> x{"x", graph_order}, y{"y", graph_order};
  View<double, Space> norm{"norm"}, overlap{"overlap"};
  View<double***, Space> batch{"batch", 5, 4, 4}, products{"products", 5, 4, 4};
  sparse::CsrMatrix<double> shift = make_shift();

  PowerIteration() {
    const RandomPool<Space> pool(1);
    fill_random(a, pool, 1);
    fill_random(x, pool, 1);
    fill_random(batch, pool, 1);
  }

  static sparse::CsrMatrix<double> make_shift() {
    const Vector<int> offsets("offsets", graph_order + 1), columns("columns", graph_order);
    const Vector<double> ones("ones", graph_order);
    deep_copy(ones, 1);
    parallel_for(
        columns, HEDDLE_LAMBDA(int i) {
          offsets(i + 1) = i + 1;
          columns(i) = (i + 1) % graph_order;
        });
    return {graph_order, graph_order, offsets, columns, ones};
  }

  void step() const {
    blas::gemm(1e-3, a, blas::transposed(a), 0.5, square);
    blas::gemv(1, square, x, 0, y);
    blas::nrm2(y, norm);
    blas::dot(x, y, overlap);
    sparse::spmv(1e-3, shift, y, 0, x);
    blas::axpy(overlap, y, x);
    transform(x, HEDDLE_LAMBDA(double value, double length) { return value / length; }, x, norm);
    batched::gemm(1, batch, batch, 1, products);
  }
};

TEST(Graphs, KernelsReplayAndKeepTheirOperands) {
  Graph graph;
  Vector<double> x;
  View<double***, Space> products;
  {
    const PowerIteration recorded;
    graph = record([&] { recorded.step(); });
    x = recorded.x;
    products = recorded.products;
  }
  const PowerIteration direct;
  for (int step = 0; step < 3; ++step) {
    graph.replay();
    direct.step();
  }
  EXPECT_EQ(elements(x), elements(direct.x));
  EXPECT_EQ(elements(subview(products, 4, 3, ALL)), elements(subview(direct.products, 4, 3, ALL)));
  EXPECT_TRUE(refuses({"returns its result"}, [&] { record([&] { blas::dot(x, x); }); }));
  EXPECT_TRUE(refuses({"fill_random"}, [&, pool = RandomPool<Space>(1)] { record([&] { fill_random(x, pool, 1); }); }));
}

}  // namespace heddle::test
