// SpMV on two matrices of over 50 million entries, beside cuSPARSE, or on a CPU beside the bandwidth of a triad.
#include <heddle/sparse.hpp>

#include <algorithm>

#include "race.hpp"

#ifdef HEDDLE_ENABLE_CUDA
#include "cusparse.hpp"
#endif

namespace heddle::benchmark::spmv {

using Matrix = sparse::CsrMatrix<double>;
using Vector = View<double*>;

/// Each point of a cube that wraps round, with its 26 neighbours.
struct Stencil {
  static constexpr int side = 128;
  static constexpr Index rows = side * side * side;

  HEDDLE_FUNCTION static int length(Index /*row*/) { return 27; }
  HEDDLE_FUNCTION static Index column(Index row, int k) {
    const auto along = [&](int place, int step) { return (row / place + step % 3 + side - 1) % side * place; };
    return along(1, k) + along(side, k / 3) + along(side * side, k / 9);
  }
};

/// Row lengths from a Pareto distribution of exponent 1.2, up to a million, and rising columns spread at random.
struct PowerLaw {
  static constexpr Index rows = 1 << 22;

  HEDDLE_FUNCTION static double uniform(std::uint64_t seed) {
    return static_cast<double>(detail::mix64(seed + 1) >> 11) * 0x1p-53;
  }
  HEDDLE_FUNCTION static int length(Index row) {
    return static_cast<int>(fmin(3 * pow(1 - uniform(row), -1 / 1.2), 1e6));
  }
  HEDDLE_FUNCTION static Index column(Index row, int k) {
    const Index share = rows / length(row);
    return k * share + static_cast<Index>(uniform((row + 1) << 22 | k) * static_cast<double>(share));
  }
};

template <class Pattern>
Matrix make_matrix() {
  const View<int*> offsets("offsets", Pattern::rows + 1);
  int entries = 0;
  parallel_scan(
      Pattern::rows,
      HEDDLE_LAMBDA(Index row, int& count, bool is_final) {
        count += Pattern::length(row);
        if (is_final) offsets(row + 1) = count;
      },
      entries);
  const View<int*> indices("indices", entries);
  const Vector values("values", entries);
  parallel_for(
      Pattern::rows, HEDDLE_LAMBDA(Index row) {
        for (int k = offsets(row); k < offsets(row + 1); ++k) {
          indices(k) = static_cast<int>(Pattern::column(row, k - offsets(row)));
          values(k) = PowerLaw::uniform(k);
        }
      });
  return {Pattern::rows, Pattern::rows, offsets, indices, values};
}

#ifdef HEDDLE_ENABLE_CUDA
/// The faster of cuSPARSE's two algorithms, each after its preprocessing. Only the second is reproducible.
Race beside_peer(const Matrix& a, const Vector& x, const Vector& y, double /*bytes*/) {
  const Vector theirs("theirs", y.size());
  Race best;
  for (const cusparseSpMVAlg_t algorithm : {CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2}) {
    const Race result = race([&] { sparse::spmv(1, a, x, 0, y); }, cusparse::Spmv(a, x, theirs, algorithm));
    best = {std::min(best.ours, result.ours), std::min(best.theirs, result.theirs)};
    blas::axpy(-1, y, theirs);
    require(blas::nrm2(theirs) <= 1e-12 * blas::nrm2(y));
  }
  return best;
}
#else
/// A triad over as many bytes.
Race beside_peer(const Matrix& a, const Vector& x, const Vector& y, double bytes) {
  const auto length = static_cast<Index>(bytes / 3 / sizeof(double));
  const Vector u("u", length), v("v", length), w("w", length);
  return race([&] { sparse::spmv(1, a, x, 0, y); },
              [&] { parallel_for(length, HEDDLE_LAMBDA(Index i) { u(i) = v(i) + 3 * w(i); }); });
}
#endif

template <class Pattern>
Race measure() {
  const Matrix a = make_matrix<Pattern>();
  const Vector x("x", a.rows()), y("y", a.rows());
  parallel_for(x.size(), HEDDLE_LAMBDA(Index i) { x(i) = PowerLaw::uniform(i); });
  // Every array once.
  const double bytes = 12.0 * a.entries() + 20.0 * a.rows();
  return beside_peer(a, x, y, bytes).moving(bytes);
}

/// The peer is the plain product.
template <class Pattern>
Race transposed() {
  const Matrix a = make_matrix<Pattern>();
  const Vector x("x", a.rows()), y("y", a.rows());
  fill_with_noise(x, 1);
  return race([&] { sparse::spmv(1, sparse::transposed(a), x, 0, y); }, [&] { sparse::spmv(1, a, x, 0, y); });
}

const Cases cases([] {
  add_case("spmv/stencil", measure<Stencil>);
  add_case("spmv/power_law", measure<PowerLaw>);
  add_case("spmv/transposed/stencil", transposed<Stencil>);
  add_case("spmv/transposed/power_law", transposed<PowerLaw>);
});

}  // namespace heddle::benchmark::spmv
