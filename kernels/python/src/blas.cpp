// heddle.blas
#include "routines.hpp"

namespace heddle::python::detail {
namespace {

using blas::Diagonal, blas::Side, blas::Triangle;

constexpr Coefficient alpha{"alpha"}, beta{"beta"};
constexpr Plain<double> real_alpha{"alpha"}, real_beta{"beta"};
constexpr Plain<Side> side{"side"};
constexpr Plain<Triangle> triangle{"triangle"};
constexpr Plain<Diagonal> diagonal{"diagonal"};
constexpr Input<> a{"a"}, b{"b"};
constexpr Vector<false> x{{"x"}}, y{{"y"}};
constexpr Vector<true> written_x{{"x"}}, written_y{{"y"}};

AdjustedArray adjusted(nb::handle given, bool transposes, bool conjugates) {
  AdjustedArray result =
      nb::isinstance<AdjustedArray>(given) ? nb::cast<AdjustedArray>(given) : AdjustedArray{nb::borrow(given)};
  result.is_transposed = result.is_transposed != transposes;
  result.is_conjugated = result.is_conjugated != conjugates;
  return result;
}

void define_options(nb::module_& m) {
  using nb::literals::operator""_a;
  nb::enum_<Triangle>(m, "Triangle").value("lower", Triangle::lower).value("upper", Triangle::upper);
  nb::enum_<Diagonal>(m, "Diagonal").value("stored", Diagonal::stored).value("unit", Diagonal::unit);
  nb::enum_<Side>(m, "Side").value("left", Side::left).value("right", Side::right);
  const nb::class_<AdjustedArray> type(m, "Adjusted", "An input matrix, and how to read it. Nothing is copied.");
  m.def("transposed", [](nb::handle matrix) { return adjusted(matrix, true, false); }, "a"_a);
  m.def("conjugated", [](nb::handle matrix) { return adjusted(matrix, false, true); }, "a"_a);
  m.def("conjugate_transposed", [](nb::handle matrix) { return adjusted(matrix, true, true); }, "a"_a);
  const auto banded = [](nb::handle diagonals, Index lower, Index upper) {
    return AdjustedArray{.array = nb::borrow(diagonals), .is_banded = true, .lower = lower, .upper = upper};
  };
  m.def("banded", banded, "diagonals"_a, "lower"_a, "upper"_a,
        "The matrix whose element (i, j) is diagonals[upper + i - j, j].");
  m.def(
      "banded",
      [=](nb::handle diagonals, Triangle part) {
        const Index reach = heddle::max<Index>(Loan("diagonals", diagonals).array.extents[0], 1) - 1;
        return part == Triangle::lower ? banded(diagonals, reach, 0) : banded(diagonals, 0, reach);
      },
      "diagonals"_a, "triangle"_a);
}

void define_level_1(nb::module_& m) {
  constexpr Vectors<false> xs{{{"x"}}};
  constexpr Vectors<true> written_xs{{{"x"}}}, written_ys{{{"y"}}};
  define(HEDDLE_ROUTINE(blas, fill), "x = value", written_xs, Coefficient{"value"});
  define(HEDDLE_ROUTINE(blas, copy), "y = x", xs, written_ys);
  define(HEDDLE_ROUTINE(blas, swap), "Exchanges the elements.", written_xs, written_ys);
  define(HEDDLE_ROUTINE(blas, scal), "x = alpha x", alpha, written_xs);
  define(HEDDLE_ROUTINE(blas, axpy), "y = alpha x + y", alpha, xs, written_ys);
  define(HEDDLE_ROUTINE(blas, axpby), "y = alpha x + beta y", alpha, xs, beta, written_ys);
  define(HEDDLE_ROUTINE(blas, dot), "The sum of conj(x[i]) y[i].", x, y);
  define(HEDDLE_ROUTINE(blas, dotu), "The sum of x[i] y[i].", x, y);
  define(HEDDLE_ROUTINE(blas, nrm2), "The Euclidean norm.", x);
  define(HEDDLE_ROUTINE(blas, asum), "The sum of |real| + |imaginary|.", x);
  define(HEDDLE_ROUTINE(blas, iamax), "The first index at which |real| + |imaginary| is greatest.", x);
  define(HEDDLE_ROUTINE(blas, rot), "x, y = c x + s y, c y - conj(s) x", written_x, written_y, Plain<double>{"c"},
         Coefficient{"s"});
}

void define_level_2(nb::module_& m) {
  constexpr Matrix<true> written_a{{"a"}};
  constexpr Input<true> band{"a"};
  define(HEDDLE_ROUTINE(blas, gemv), "y = alpha a x + beta y", alpha, a, x, beta, written_y);
  define(HEDDLE_ROUTINE(blas, symv), "gemv for a symmetric a.", triangle, alpha, a, x, beta, written_y);
  define(HEDDLE_ROUTINE(blas, hemv), "gemv for a Hermitian a.", triangle, alpha, a, x, beta, written_y);
  define(HEDDLE_ROUTINE(blas, ger), "a += alpha x y^T", alpha, x, y, written_a);
  define(HEDDLE_ROUTINE(blas, gerc), "a += alpha x y^H", alpha, x, y, written_a);
  define(HEDDLE_ROUTINE(blas, syr), "a += alpha x x^T", triangle, alpha, x, written_a);
  define(HEDDLE_ROUTINE(blas, her), "a += alpha x x^H", triangle, real_alpha, x, written_a);
  define(HEDDLE_ROUTINE(blas, syr2), "a += alpha (x y^T + y x^T)", triangle, alpha, x, y, written_a);
  define(HEDDLE_ROUTINE(blas, her2), "a += alpha x y^H + conj(alpha) y x^H", triangle, alpha, x, y, written_a);
  define(HEDDLE_ROUTINE(blas, trmv), "x = a x, for a triangular a", triangle, diagonal, a, written_x);
  define(HEDDLE_ROUTINE(blas, trsv), "x = inverse(a) x, for a triangular a", triangle, diagonal, a, written_x);
  define(HEDDLE_ROUTINE(blas, gbmv), "gemv for a banded a.", alpha, band, x, beta, written_y);
  define(HEDDLE_ROUTINE(blas, sbmv), "symv for a banded a.", alpha, band, x, beta, written_y);
  define(HEDDLE_ROUTINE(blas, hbmv), "hemv for a banded a.", alpha, band, x, beta, written_y);
  define(HEDDLE_ROUTINE(blas, tbmv), "trmv for a banded a.", diagonal, band, written_x);
  define(HEDDLE_ROUTINE(blas, tbsv), "trsv for a banded a.", diagonal, band, written_x);
}

void define_level_3(nb::module_& m) {
  constexpr Matrix<true> written_b{{"b"}}, c{{"c"}};
  define(HEDDLE_ROUTINE(blas, gemm), "c = alpha a b + beta c", alpha, a, b, beta, c);
  define(HEDDLE_ROUTINE(blas, symm), "gemm for a symmetric a.", side, triangle, alpha, a, b, beta, c);
  define(HEDDLE_ROUTINE(blas, hemm), "gemm for a Hermitian a.", side, triangle, alpha, a, b, beta, c);
  define(HEDDLE_ROUTINE(blas, syrk), "c = alpha a a^T + beta c", triangle, alpha, a, beta, c);
  define(HEDDLE_ROUTINE(blas, herk), "c = alpha a a^H + beta c", triangle, real_alpha, a, real_beta, c);
  define(HEDDLE_ROUTINE(blas, syr2k), "c = alpha (a b^T + b a^T) + beta c", triangle, alpha, a, b, beta, c);
  define(HEDDLE_ROUTINE(blas, her2k), "c = alpha a b^H + conj(alpha) b a^H + beta c", triangle, alpha, a, b, real_beta,
         c);
  define(HEDDLE_ROUTINE(blas, trmm), "b = alpha a b, for a triangular a", side, triangle, diagonal, alpha, a,
         written_b);
  define(HEDDLE_ROUTINE(blas, trsm), "b = alpha inverse(a) b, for a triangular a", side, triangle, diagonal, alpha, a,
         written_b);
}

}  // namespace
}  // namespace heddle::python::detail

NB_MODULE(blas, m) {
  using namespace heddle::python::detail;
  m.doc() = "Heddle's BLAS, with the names and the order of arguments that it has in C++.";
  define_options(m);
  define_level_1(m);
  define_level_2(m);
  define_level_3(m);
}
