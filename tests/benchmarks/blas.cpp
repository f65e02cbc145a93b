// Heddle's BLAS beside cuBLAS or a CBLAS.
#include <heddle/blas.hpp>
#include <heddle/random.hpp>

#include "race.hpp"
#include HEDDLE_BLAS_LIBRARY

namespace heddle::benchmark::dense {

using blas::detail::Matrix, blas::detail::widened;

template <class T>
struct Operand {
  View<T**, LayoutLeft> view;
  bool is_transposed;

  /// Small off the diagonal, so that repeated triangular products and solves stay in range.
  Operand(Index rows, Index columns, bool transposed = false)
      : view("operand", transposed ? columns : rows, transposed ? rows : columns), is_transposed(transposed) {
    const View<float**, LayoutLeft> noise("noise", view.extent(0), view.extent(1));
    fill_random(noise, RandomPool<>(rows + columns), -1e-5F, 1e-5F);
    blas::copy(noise, view);
  }

  auto ours() const { return blas::Adjusted<View<T**, LayoutLeft>>{view, is_transposed}; }
  Matrix<T> theirs() const {
    const auto stored = Matrix<T>::packed(view.data(), view.extent(0), view.extent(1));
    return is_transposed ? stored.transposed() : stored;
  }
};

template <class Call, class Ours>
Race beside_vendor(const Call& call, const Ours& ours) {
  namespace library = blas::detail::library;
  const Space queue;
  const auto lowered = blas::detail::lower(queue);
  const library::Library vendor(lowered);
  return race(ours, [&] {
    if (!library::call(vendor, call)) throw Error("the vendor cannot take these operands.");
  });
}

/// `form` has a bit for each of a, b and c that is row-major.
template <class A>
Race gemm(Index m, Index n, Index k, int form = 0) {
  using T = widened<A>;
  const Operand<A> a(m, k, (form & 1) != 0), b(k, n, (form & 2) != 0);
  const Operand<T> c(m, n, (form & 4) != 0);
  return beside_vendor(blas::detail::Product<A>{1, a.theirs().input(), b.theirs().input(), 0, c.theirs()},
                       [&] {
                         if (c.is_transposed) return blas::gemm(1, a.ours(), b.ours(), 0, blas::transposed(c.view));
                         blas::gemm(1, a.ours(), b.ours(), 0, c.view);
                       })
      .computing(2.0 * m * n * k * (blas::detail::Complex<A> ? 4 : 1));
}

template <class A>
void add_gemm(const std::string& name, Index m, Index n, Index k, int form = 0) {
  if constexpr (blas::detail::library::Library::takes<A>) {
    std::string layouts;
    for (const int operand : {1, 2, 4}) layouts += (form & operand) != 0 ? 'R' : 'C';
    add_case(
        "blas/" + name + '/' + std::to_string(m) + 'x' + std::to_string(n) + 'x' + std::to_string(k) + '/' + layouts,
        [=] { return gemm<A>(m, n, k, form); });
  }
}

template <class A>
void add_sweep(const std::string& name) {
  for (const Index n : {16, 24, 32, 47, 64, 96, 128, 191, 256, 384, 512, 767, 1024, 1536, 2048, 3071, 4096})
    for (int form = 0; form < 8; ++form) add_gemm<A>(name + "/sweep", n, n, n, form);
}

/// V^T W and V C, with column-major and row-major vectors.
template <class A>
void add_skinny(const std::string& name) {
  constexpr Index tall = on_gpu ? 1 << 21 : 1 << 17;
  for (const Index n : {2, 4, 8, 16, 24, 32, 48, 64, 128}) {
    for (const int form : {1, 6}) add_gemm<A>(name + "/skinny", n, n, tall, form);
    for (const int form : {0, 7}) add_gemm<A>(name + "/skinny", tall, n, n, form);
  }
}

template <class A>
void add_squares(const std::string& name) {
  for (const Index n : {64, 256, 1024, on_gpu ? 4096 : 2048}) add_gemm<A>(name + "/square", n, n, n);
}

Race triangular(const std::string& routine, Index n) {
  constexpr auto lower = blas::Triangle::lower;
  constexpr auto unit = blas::Diagonal::unit;
  const Operand<double> a(n, n), b(n, routine == "trsv" ? 1 : n);
  const auto square = a.theirs().input();
  if (routine == "syrk")
    return beside_vendor(blas::detail::RankUpdate<double>{lower, false, 1, square, 0, b.theirs()},
                         [&] { blas::syrk(lower, 1, a.view, 0, b.view); });
  const blas::detail::Triangular<double> call{routine != "trmm", lower, unit, 1, square, b.theirs()};
  if (routine == "trmm")
    return beside_vendor(call, [&] { blas::trmm(blas::Side::left, lower, unit, 1, a.view, b.view); });
  if (routine == "trsm")
    return beside_vendor(call, [&] { blas::trsm(blas::Side::left, lower, unit, 1, a.view, b.view); });
  return beside_vendor(call, [&] { blas::trsv(lower, unit, a.view, subview(b.view, ALL, 0)); });
}

// As a lambda, this crashes nvcc 13.0.
void add_all() {
  add_sweep<double>("dgemm");
  add_sweep<float>("sgemm");
  add_skinny<double>("dgemm");
  add_skinny<float>("sgemm");
  add_skinny<complex<double>>("zgemm");
  add_squares<complex<float>>("cgemm");
  add_squares<complex<double>>("zgemm");
  add_squares<half_t>("half");
  add_squares<bhalf_t>("bhalf");
  for (const std::string routine : {"syrk", "trmm", "trsm", "trsv"})
    for (const Index n : {16, 32, 64, 128, 256, 512, 1024, on_gpu ? 4096 : 2048})
      add_case("blas/" + routine + '/' + std::to_string(n), [=] { return triangular(routine, n); });
  constexpr Index elements = on_gpu ? 1 << 26 : 1 << 23;
  for (Index rows = 4; rows < elements; rows *= 8)
    for (const int form : {0, 1}) add_gemm<double>("gemv", rows, 1, elements / rows, form);
}
const Cases cases(add_all);

}  // namespace heddle::benchmark::dense
