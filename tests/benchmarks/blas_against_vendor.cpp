// Heddle's BLAS beside cuBLAS or a CBLAS. Each figure is the vendor's time over Heddle's.
// Usage: blas_against_vendor [PART]   Runs the tables whose names hold PART.
#include <heddle/blas.hpp>
#include <heddle/random.hpp>

#include <cstdio>

#include "race.hpp"
#include HEDDLE_BLAS_LIBRARY

namespace {

using namespace heddle;
using namespace heddle::benchmark;
using blas::detail::Matrix, blas::detail::widened;

const DefaultExecutionSpace queue;
constexpr bool on_gpu = !DefaultExecutionSpace::memory_space::host_accessible;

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
  return beside_vendor(blas::detail::Product<A>{1, a.theirs().input(), b.theirs().input(), 0, c.theirs()}, [&] {
    if (c.is_transposed) return blas::gemm(1, a.ours(), b.ours(), 0, blas::transposed(c.view));
    blas::gemm(1, a.ours(), b.ours(), 0, c.view);
  });
}

template <class A>
void sweep(const char* name) {
  std::printf("%s: side, GFLOP/s of NN, then NN TN NT TT into a column-major and a row-major c\n", name);
  for (const Index n : {16, 24, 32, 47, 64, 96, 128, 191, 256, 384, 512, 767, 1024, 1536, 2048, 3071, 4096}) {
    for (int form = 0; form < 8; ++form) {
      const Race result = gemm<A>(n, n, n, form);
      if (form == 0) std::printf("%6d %8.0f", static_cast<int>(n), 2e-9 * n * n * n / result.ours);
      std::printf(" %5.2f", result.speed());
    }
    std::printf("\n");
  }
}

template <class A>
void skinny(const char* name) {
  constexpr Index tall = on_gpu ? 1 << 21 : 1 << 17;
  std::printf("%s: width, then V^T W and V C with column-major and row-major vectors\n", name);
  for (const Index n : {2, 4, 8, 16, 24, 32, 48, 64, 128})
    std::printf("%6d %5.2f %5.2f %5.2f %5.2f\n", static_cast<int>(n), gemm<A>(n, n, tall, 1).speed(),
                gemm<A>(n, n, tall, 6).speed(), gemm<A>(tall, n, n, 0).speed(), gemm<A>(tall, n, n, 7).speed());
}

template <class A>
void squares(const char* name) {
  if constexpr (blas::detail::library::Library::takes<A>) {
    std::printf("%-16s", name);
    for (const Index n : {64, 256, 1024, on_gpu ? 4096 : 2048}) std::printf(" %5.2f", gemm<A>(n, n, n).speed());
    std::printf("\n");
  }
}

void triangles() {
  constexpr auto lower = blas::Triangle::lower;
  constexpr auto unit = blas::Diagonal::unit;
  std::printf("triangles: order, then syrk trmm trsm trsv\n");
  for (const Index n : {16, 32, 64, 128, 256, 512, 1024, on_gpu ? 4096 : 2048}) {
    const Operand<double> a(n, n), b(n, n), x(n, 1);
    using Call = blas::detail::Triangular<double>;
    const auto square = a.theirs().input();
    const Race races[] = {beside_vendor(blas::detail::RankUpdate<double>{lower, false, 1, square, 0, b.theirs()},
                                        [&] { blas::syrk(lower, 1, a.view, 0, b.view); }),
                          beside_vendor(Call{false, lower, unit, 1, square, b.theirs()},
                                        [&] { blas::trmm(blas::Side::left, lower, unit, 1, a.view, b.view); }),
                          beside_vendor(Call{true, lower, unit, 1, square, b.theirs()},
                                        [&] { blas::trsm(blas::Side::left, lower, unit, 1, a.view, b.view); }),
                          beside_vendor(Call{true, lower, unit, 1, square, x.theirs()},
                                        [&] { blas::trsv(lower, unit, a.view, subview(x.view, ALL, 0)); })};
    std::printf("%6d", static_cast<int>(n));
    for (const Race& result : races) std::printf(" %5.2f", result.speed());
    std::printf("\n");
  }
}

void vectors() {
  constexpr Index elements = on_gpu ? 1 << 26 : 1 << 23;
  std::printf("gemv: rows, then GB/s and speed for a column-major and a row-major matrix\n");
  for (Index rows = 4; rows < elements; rows *= 8) {
    std::printf("%9d", static_cast<int>(rows));
    for (const int form : {0, 1}) {
      const Race result = gemm<double>(rows, 1, elements / rows, form);
      std::printf(" %6.0f %5.2f", 8e-9 * elements / result.ours, result.speed());
    }
    std::printf("\n");
  }
}

}  // namespace

int main(int argc, char** argv) {
  const auto is_wanted = [&](std::string_view name) {
    return argc < 2 || name.find(argv[1]) != std::string_view::npos;
  };
  if (is_wanted("dgemm sweep")) sweep<double>("dgemm");
  if (is_wanted("sgemm sweep")) sweep<float>("sgemm");
  if (is_wanted("dgemm skinny")) skinny<double>("skinny dgemm");
  if (is_wanted("sgemm skinny")) skinny<float>("skinny sgemm");
  if (is_wanted("zgemm skinny")) skinny<complex<double>>("skinny zgemm");
  if (is_wanted("types")) {
    std::printf("other types, at sides of 64, 256, 1024 and %d\n", on_gpu ? 4096 : 2048);
    squares<complex<float>>("complex<float>");
    squares<complex<double>>("complex<double>");
    squares<half_t>("half_t");
    squares<bhalf_t>("bhalf_t");
  }
  if (is_wanted("triangles")) triangles();
  if (is_wanted("gemv")) vectors();
}
