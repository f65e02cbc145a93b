// Solves a * x = a * ones, for the matrix in a Matrix Market file, by Jacobi-preconditioned conjugate gradients.
// Usage: solve FILE.mtx
#include <unistd.h>

#include <heddle/matrix_market.hpp>
#include <heddle/solvers.hpp>

#include <cstdio>
#include <cstdlib>

namespace solvers = heddle::solvers;

/// Keeps one line of a terminal up to date, once the solve has taken a second.
class Progress {
 public:
  ~Progress() {
    if (is_shown_) std::fputs("\r\x1B[K", stderr);
  }

  void show(heddle::Index iteration, double residual) {
    if (!is_terminal_ || since_shown_.seconds() < (is_shown_ ? 0.2 : 1)) return;
    std::fprintf(stderr, "\riteration %lld, residual about %.2e", static_cast<long long>(iteration), residual);
    is_shown_ = true;
    since_shown_.reset();
  }

 private:
  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  bool is_shown_ = false;
  heddle::Timer since_shown_;
};

template <class Matrix>
solvers::Report solve(const Matrix& a) {
  const solvers::Jacobi jacobi(a);
  const heddle::View<double*> ones("ones", a.rows()), b("b", a.rows()), x("x", a.rows());
  heddle::deep_copy(ones, 1);
  heddle::sparse::spmv(1, a, ones, 0, b);
  Progress progress;
  const auto monitor = [&](heddle::Index iteration, double residual) { progress.show(iteration, residual); };
  return solvers::cg(a, b, x, {.tolerance = 1e-10, .most_iterations = 10000 + 10 * a.rows(), .monitor = monitor},
                     jacobi);
}

int main(int argc, char** argv) try {
  const heddle::ScopeGuard runtime(argc, argv);
  if (argc != 2 || argv[1][0] == '-') {
    std::fputs("Usage: solve FILE.mtx\nThe matrix should be symmetric and positive definite.\n", stderr);
    return EXIT_FAILURE;
  }
  const auto a = heddle::matrix_market::read_sparse<double>(argv[1]);
  std::printf("matrix: %lld x %lld, with %lld entries\n", static_cast<long long>(a.rows()),
              static_cast<long long>(a.columns()), static_cast<long long>(a.entries()));
  const solvers::Report report = solve(a);
  std::printf("iterations: %lld\nresidual: %.6e\n", static_cast<long long>(report.iterations), report.residual);
  if (report.converged()) return EXIT_SUCCESS;
  std::fprintf(stderr, "No solution: the solver %s. It needs a matrix that is symmetric and positive definite.\n",
               name_of(report.stop));
  return EXIT_FAILURE;
} catch (const heddle::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}
