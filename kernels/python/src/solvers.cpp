// heddle._solvers, which heddle.solvers gives plain arrays.
#include "solvers.hpp"

#include <heddle/python/dlpack.hpp>

#include <deque>

namespace heddle::python::detail {
namespace {

/// The arrays of one call.
class Loans {
 public:
  const Descriptor& borrow(const char* role, nb::handle array) {
    Loan& loan = loans_.emplace_back(role, array);
    loan.share();
    return loan.array;
  }

  /// From a tuple of the rows, the columns and the three arrays.
  const SparseMatrix& matrix(nb::handle parts) {
    return matrices_.emplace_back(SparseMatrix{nb::cast<Index>(parts[0]), nb::cast<Index>(parts[1]),
                                               borrow("indptr", parts[2]), borrow("indices", parts[3]),
                                               borrow("The matrix", parts[4])});
  }

  Operator operator_of(nb::handle given) {
    if (given.is_none()) return {};
    if (nb::isinstance<nb::tuple>(given)) return {.matrix = &matrix(given)};
    if (nb::isinstance<Prepared>(given)) return {.prepared = nb::inst_ptr<Prepared>(given)};
    return {.function = [given](const Descriptor& x, const Descriptor& y) {
      const nb::gil_scoped_acquire lock;
      // Borrowing the result orders the stream that made it.
      const Loan result("y", given(lend(x), lend(y)));
    }};
  }

 private:
  std::deque<Loan> loans_;
  std::deque<SparseMatrix> matrices_;
};

template <class F>
auto with_solvers(const char* role, const Descriptor& array, const F& f) {
  const nb::gil_scoped_release others_may_run;
  return foreign::dispatch(role, array,
                           [&]<class T, class Space>(foreign::Typed<T, Space>) { return f(Solvers<T, Space>()); });
}

nb::tuple solve(Method method, nb::handle a, nb::handle b, nb::handle x, nb::handle given, nb::handle preconditioner) {
  Loans loans;
  const Operator multiply = loans.operator_of(a), precondition = loans.operator_of(preconditioner);
  const Descriptor &load = loans.borrow("b", b), &solution = loans.borrow("x", x);
  const nb::object monitor = given.attr("monitor");
  // Another thread may keep the GIL for milliseconds, so a solve does not ask for it at each iteration.
  auto watch = [&monitor, since_signals = Timer()](Index iteration, double residual) mutable {
    if (monitor.is_none() && since_signals.seconds() < 0.05) return;
    const nb::gil_scoped_acquire lock;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (!monitor.is_none()) monitor(iteration, residual);
    since_signals.reset();
  };
  const solvers::Options options{nb::cast<double>(given.attr("tolerance")),
                                 nb::cast<Index>(given.attr("most_iterations")), nb::cast<int>(given.attr("restart")),
                                 watch};
  const solvers::Report report = with_solvers(
      "x", solution, [&](auto typed) { return typed.solve(method, multiply, load, solution, options, precondition); });
  return nb::make_tuple(report.stop, report.iterations, report.residual);
}

Prepared prepare(Recipe recipe, nb::handle a, int count, bool in_colours, double shift, nb::handle vectors) {
  Loans loans;
  const SparseMatrix& matrix = loans.matrix(a);
  const Settings settings{count, in_colours, shift,
                          vectors.is_none() ? nullptr : &loans.borrow("near_null_space", vectors)};
  return with_solvers("The matrix", matrix.values, [&](auto typed) { return typed.prepare(recipe, matrix, settings); });
}

Prepared updated(const Prepared& old, nb::handle a) {
  Loans loans;
  const SparseMatrix& matrix = loans.matrix(a);
  return with_solvers("The matrix", old.values, [&](auto typed) { return typed.updated(old, matrix); });
}

}  // namespace
}  // namespace heddle::python::detail

NB_MODULE(_solvers, m) {
  using namespace heddle::python::detail;
  using heddle::solvers::Stop, nb::arg;
  nb::enum_<Stop>(m, "Stop", "Why a solver stopped.")
      .value("converged", Stop::converged)
      .value("iteration_limit", Stop::iteration_limit)
      .value("breakdown", Stop::breakdown)
      .value("stagnation", Stop::stagnation)
      .value("not_finite", Stop::not_finite);
  nb::enum_<Method>(m, "Method")
      .value("cg", Method::cg)
      .value("bicgstab", Method::bicgstab)
      .value("gmres", Method::gmres);
  nb::enum_<Recipe>(m, "Recipe")
      .value("jacobi", Recipe::jacobi)
      .value("block_jacobi", Recipe::block_jacobi)
      .value("chebyshev", Recipe::chebyshev)
      .value("incomplete_cholesky", Recipe::incomplete_cholesky)
      .value("incomplete_lu", Recipe::incomplete_lu)
      .value("gauss_seidel", Recipe::gauss_seidel)
      .value("multigrid", Recipe::multigrid);
  nb::class_<Prepared>(m, "Prepared")
      .def_ro("levels", &Prepared::levels)
      .def_ro("complexity", &Prepared::complexity)
      .def("updated", updated, arg("a"));
  m.def("solve", solve, arg("method"), arg("a"), arg("b"), arg("x"), arg("options"), arg("preconditioner").none());
  m.def("prepare", prepare, arg("recipe"), arg("a"), arg("count") = 1, arg("in_colours") = false, arg("shift") = 0.0,
        arg("vectors") = nb::none());
}
