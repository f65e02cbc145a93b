// heddle.lapack
#include <heddle/lapack.hpp>

#include "routines.hpp"

namespace heddle::python::detail {
namespace {

/// Of 32 or 64 bits, as SciPy's are the one and NumPy's default the other.
template <bool IsWritten>
struct Pivots : ArrayParameter {
  template <class Space>
  struct Converted {
    const char* name;
    const Descriptor* array;

    void visit(const auto& routine) const {
      if (array->type == foreign::element_type_of<int>()) return routine(view<int>());
      routine(view<std::int64_t>());
    }
    template <class I>
    auto view() const {
      return foreign::view_of<View<std::conditional_t<IsWritten, I, const I>*, LayoutStride, Space>>(name, *array);
    }
  };

  template <class Typed>
  Converted<typename Typed::execution_space> convert(Typed /*typed*/, const Loan& held) const {
    return {name, &held.array};
  }
};

#define HEDDLE_PIVOTING_ROUTINE(routine)                                              \
  m, #routine, [](const auto& matrix, const auto& given, const auto&... rest) {       \
    given.visit([&](const auto& steps) { lapack::routine(matrix, steps, rest...); }); \
  }

void define_lapack(nb::module_& m) {
  constexpr Input<> a{"a"};
  constexpr Matrix<true> written_a{{"a"}};
  constexpr Matrix<false> factors{{"factors"}};
  constexpr Vectors<true> b{{{"b"}}};
  constexpr Vector<false> tau{{"tau"}};
  constexpr Pivots<false> pivots{{"pivots"}};
  constexpr Plain<blas::Triangle> triangle{"triangle"};
  define(HEDDLE_ROUTINE(lapack, solve), "b = inverse(a) b", a, b);
  define(HEDDLE_ROUTINE(lapack, least_squares), "Leaves the x that brings a x nearest to b in the first rows of b.", a,
         b);
  define(HEDDLE_PIVOTING_ROUTINE(lu), "Replaces a by L and U.", written_a, Pivots<true>{{"pivots"}});
  define(HEDDLE_PIVOTING_ROUTINE(lu_solve), "Solves with what lu made.", factors, pivots, b);
  define(HEDDLE_PIVOTING_ROUTINE(lu_solve_adjoint), "The same for the conjugate transpose.", factors, pivots, b);
  define(HEDDLE_ROUTINE(lapack, cholesky), "Replaces the lower triangle of a by its factor.", written_a);
  define(HEDDLE_ROUTINE(lapack, cholesky), "The same for either triangle.", triangle, written_a);
  define(HEDDLE_ROUTINE(lapack, cholesky_solve), "Solves with what cholesky made.", factors, b);
  define(HEDDLE_ROUTINE(lapack, cholesky_solve), "The same for either triangle.", triangle, factors, b);
  define(HEDDLE_ROUTINE(lapack, qr), "Replaces a by R and by the reflectors of Q.", written_a, Vector<true>{{"tau"}});
  define(HEDDLE_ROUTINE(lapack, apply_q), "b = Q b", factors, tau, b);
  define(HEDDLE_ROUTINE(lapack, apply_q_adjoint), "b = Q^H b", factors, tau, b);
  define(HEDDLE_ROUTINE(lapack, qr_solve), "least_squares with what qr made.", factors, tau, b);
}

}  // namespace
}  // namespace heddle::python::detail

NB_MODULE(lapack, m) {
  m.doc() = "Heddle's dense solves, with the names and the order of arguments that they have in C++.";
  m.attr("Triangle") = nanobind::module_::import_("heddle.blas").attr("Triangle");
  heddle::python::detail::define_lapack(m);
}
