// CG on diffusion in a cube: its iterations beside a loop of library calls, and its time with each preconditioner.
#include <heddle/solvers.hpp>

#include "model_problems.hpp"
#include "race.hpp"

#ifdef HEDDLE_ENABLE_CUDA
#include <cublas_v2.h>

#include "cusparse.hpp"
#endif

namespace heddle::benchmark::krylov {

using Matrix = sparse::CsrMatrix<double>;
using Vector = View<double*>;

#ifdef HEDDLE_ENABLE_CUDA
struct Calls {
  cusparse::Spmv multiply;
  cublasHandle_t handle = nullptr;

  Calls(const Matrix& a, const Vector& p, const Vector& w) : multiply(a, p, w, CUSPARSE_SPMV_CSR_ALG1) {
    cublasCreate(&handle);
  }
  double dot(const Vector& x, const Vector& y) const {
    double result = 0;
    cublasDdot(handle, x.extent_int(0), x.data(), 1, y.data(), 1, &result);
    return result;
  }
  void axpy(double alpha, const Vector& x, const Vector& y) const {
    cublasDaxpy(handle, x.extent_int(0), &alpha, x.data(), 1, y.data(), 1);
  }
  void scal(double alpha, const Vector& x) const { cublasDscal(handle, x.extent_int(0), &alpha, x.data(), 1); }
};
#else
struct Calls {
  Work multiply;

  Calls(const Matrix& a, const Vector& p, const Vector& w) : multiply([=] { sparse::spmv(1, a, p, 0, w); }) {}
  static double dot(const Vector& x, const Vector& y) { return blas::dot(x, y); }
  static void axpy(double alpha, const Vector& x, const Vector& y) { blas::axpy(alpha, x, y); }
  static void scal(double alpha, const Vector& x) { blas::scal(alpha, x); }
};
#endif

/// A whole solve with no preconditioner. The peer is cuSPARSE and cuBLAS, or on a CPU Heddle's own calls.
Race iterations(const Matrix& a) {
  const Vector b("b", a.rows()), x("x", a.rows()), r("r", a.rows()), p("p", a.rows()), w("w", a.rows());
  fill_with_noise(b, 1);
  const Calls calls(a, p, w);
  Index count = 0;
  const auto ours = [&] {
    deep_copy(x, 0);
    count = solvers::cg(a, b, x, {.most_iterations = on_gpu ? 500 : 50}).iterations;
  };
  const auto theirs = [&] {
    deep_copy(x, 0), deep_copy(r, b), deep_copy(p, b);
    double rho = calls.dot(r, r);
    for (Index k = 0; k < count; ++k) {
      calls.multiply();
      const double alpha = rho / calls.dot(p, w);
      calls.axpy(alpha, p, x);
      calls.axpy(-alpha, w, r);
      const double previous = std::exchange(rho, calls.dot(r, r));
      calls.scal(rho / previous, p);
      calls.axpy(1, r, p);
    }
  };
  const Race whole = race(ours, theirs);
  return {whole.ours / count, whole.theirs / count};
}

/// Set-up and solve. The peer is Jacobi.
template <class Make>
void add_preconditioner(const std::string& name, Make make) {
  for (const int side : {22, 64}) {
    add_case("krylov/preconditioner/" + name + '/' + std::to_string(side * side * side), [=] {
      const Matrix a = test::diffusion_on_tetrahedra<Space>({side - 1}, {}, 0.2);
      const Vector b("b", a.rows()), x("x", a.rows());
      fill_with_noise(b, 1);
      const auto solve = [&](const auto& preconditioner) {
        deep_copy(x, 0);
        const solvers::Report report = solvers::cg(a, b, x, {}, preconditioner);
        require(report.converged());
        return report.iterations;
      };
      Index ours = 0, theirs = 0;
      Race result = race([&] { ours = solve(make(a)); }, [&] { theirs = solve(solvers::Jacobi(a)); });
      result.note = std::to_string(ours) + " iterations for " + std::to_string(theirs);
      return result;
    });
  }
}

void add_all() {
  for (const int side : {10, 22, 47, 100, 200}) {
    const std::string size = '/' + std::to_string(side * side * side);
    add_case("krylov/cg/tetrahedra" + size,
             [=] { return iterations(test::diffusion_on_tetrahedra<Space>({side - 1}, {})); });
    add_case("krylov/cg/hexahedra" + size, [=] { return iterations(test::on_hexahedra<Space, 1>({side - 1}, {})); });
  }
  constexpr auto colours = solvers::Ordering::colours;
  add_preconditioner("chebyshev", [](const Matrix& a) { return solvers::Chebyshev(a); });
  add_preconditioner("gauss_seidel", [](const Matrix& a) { return solvers::SymmetricGaussSeidel(a); });
  add_preconditioner("gauss_seidel_in_colours",
                     [](const Matrix& a) { return solvers::SymmetricGaussSeidel(a, colours); });
  add_preconditioner("cholesky", [](const Matrix& a) { return solvers::IncompleteCholesky(a); });
  add_preconditioner("cholesky_in_colours", [](const Matrix& a) { return solvers::IncompleteCholesky(a, colours); });
  add_preconditioner("multigrid", [](const Matrix& a) { return solvers::Multigrid(a); });
}
const Cases cases(add_all);

}  // namespace heddle::benchmark::krylov
