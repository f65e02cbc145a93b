// Heddle's BLAS beside cuBLAS or a CBLAS.
#include <heddle/blas.hpp>
#include <heddle/random.hpp>

#include "column_major.hpp"
#include "race.hpp"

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

template <class Call>
Race beside_vendor(const Call& call, const Work& ours) {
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
  const auto left = a.ours(), right = b.ours();
  const auto turned = blas::transposed(c.view);
  return beside_vendor(blas::detail::Product<A>{1, a.theirs().input(), b.theirs().input(), 0, c.theirs()},
                       [&] {
                         if (c.is_transposed) return blas::gemm(1, left, right, 0, turned);
                         blas::gemm(1, left, right, 0, c.view);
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
  for (const Index n : {4,   5,   8,   11,  16,  24,  32,   47,   64,   96,   128,  191,
                        256, 384, 512, 640, 767, 896, 1024, 1200, 1536, 2048, 3071, 4096})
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
  for (const Index n : {64, 256, 1024, on_gpu ? 4096 : 2048})
    for (const int form : {0, 1}) add_gemm<A>(name + "/square", n, n, n, form);
}

/// The other routines, with a lower triangle whose diagonal is stored ones. The banded ones have 16 diagonals beside
/// the main one, and as many elements as a square of side n.
template <class T>
Race structured(const std::string& routine, Index n) {
  using namespace blas::detail;
  constexpr auto lower = blas::Triangle::lower;
  constexpr auto stored = blas::Diagonal::stored;
  constexpr Index reach = 16;
  const bool is_banded = routine[1] == 'b', is_level_3 = routine.back() == 'm' || routine.back() == 'k';
  const Index order = is_banded ? n * n / reach : n, columns = is_level_3 ? n : 1;
  const Operand<T> a(is_banded ? reach + 1 : n, order), b(order, columns), c(order, columns);
  const auto x = subview(b.view, ALL, 0), y = subview(c.view, ALL, 0);
  deep_copy(View<T*, LayoutStride>(a.view.data(), LayoutStride(order, is_banded ? reach + 1 : n + 1)), T(1));
  const auto band = blas::banded(a.view, lower);
  const Matrix<const T> square =
      is_banded ? Matrix<const T>{a.view.data(), order, order, 1, reach} : a.theirs().input();
  const Product<T> product{1, square, b.theirs().input(), 0, c.theirs()};
  const RankUpdate<T> update{lower, true, 1, square, 0, c.theirs()};
  const Triangular<T> triangle{routine[2] == 's', lower, stored, 1, square, b.theirs(), is_banded ? reach : Band::far};
  const auto outer = [&](const Operand<T>& second, Band part, bool is_twofold) {
    return OuterProduct<T>{1,
                           b.theirs().input(),
                           second.theirs().input().transposed().conjugated(),
                           a.theirs(),
                           part,
                           !part.is_whole(),
                           is_twofold};
  };
  if (routine == "gbmv")
    return beside_vendor(BandedProduct<T>{product, Band::of(lower, reach)}, [&] { blas::gbmv(1, band, x, 0, y); });
  if (routine == "hbmv")
    return beside_vendor(SymmetricProduct<T>{product, lower, true, reach}, [&] { blas::hbmv(1, band, x, 0, y); });
  if (routine == "hemv")
    return beside_vendor(SymmetricProduct<T>{product, lower, true}, [&] { blas::hemv(lower, 1, a.view, x, 0, y); });
  if (routine == "hemm")
    return beside_vendor(SymmetricProduct<T>{product, lower, true},
                         [&] { blas::hemm(blas::Side::left, lower, 1, a.view, b.view, 0, c.view); });
  if (routine == "gerc") return beside_vendor(outer(c, {}, false), [&] { blas::gerc(1, x, y, a.view); });
  if (routine == "her") return beside_vendor(outer(b, Band::of(lower), false), [&] { blas::her(lower, 1, x, a.view); });
  if (routine == "her2")
    return beside_vendor(outer(c, Band::of(lower), true), [&] { blas::her2(lower, 1, x, y, a.view); });
  if (routine == "herk") return beside_vendor(update, [&] { blas::herk(lower, 1, a.view, 0, c.view); });
  if (routine == "her2k")
    return beside_vendor(TwofoldUpdate<T>{update, b.theirs().input()},
                         [&] { blas::her2k(lower, 1, a.view, b.view, 0, c.view); });
  if (routine == "tbmv") return beside_vendor(triangle, [&] { blas::tbmv(stored, band, x); });
  if (routine == "tbsv") return beside_vendor(triangle, [&] { blas::tbsv(stored, band, x); });
  if (routine == "trmv") return beside_vendor(triangle, [&] { blas::trmv(lower, stored, a.view, x); });
  if (routine == "trsv") return beside_vendor(triangle, [&] { blas::trsv(lower, stored, a.view, x); });
  if (routine == "trmm")
    return beside_vendor(triangle, [&] { blas::trmm(blas::Side::left, lower, stored, 1, a.view, b.view); });
  return beside_vendor(triangle, [&] { blas::trsm(blas::Side::left, lower, stored, 1, a.view, b.view); });
}

/// Of real numbers, the Hermitian routines are the symmetric ones.
template <class T>
void add_structured(const std::string& family) {
  for (const std::string routine : {"gbmv", "hbmv", "hemv", "hemm", "gerc", "her", "her2", "herk", "her2k", "tbmv",
                                    "tbsv", "trmv", "trsv", "trmm", "trsm"})
    for (const Index n : {16, 64, 256, 1000, on_gpu ? 4096 : 2048})
      if (routine[1] != 'b' || n <= 1000)
        add_case(family + routine + '/' + std::to_string(n), [=] { return structured<T>(routine, n); });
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
  add_structured<float>("blas/s/");
  add_structured<double>("blas/d/");
  add_structured<complex<float>>("blas/c/");
  add_structured<complex<double>>("blas/z/");
  constexpr Index elements = on_gpu ? 1 << 26 : 1 << 23;
  for (Index rows = 4; rows < elements; rows *= 8)
    for (const int form : {0, 1}) add_gemm<double>("gemv", rows, 1, elements / rows, form);
}
const Cases cases(add_all);

}  // namespace heddle::benchmark::dense
