// Solves a * x = a * ones, for the matrix in a Matrix Market file.
// Usage: solve FILE.mtx [--method NAME] [--preconditioner NAME]
#include <unistd.h>

#include <heddle/matrix_market.hpp>
#include <heddle/solvers.hpp>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>

namespace solvers = heddle::solvers;
using Matrix = heddle::sparse::CsrMatrix<double>;
using Vector = heddle::View<double*>;

constexpr const char* usage =
    "Usage: solve FILE.mtx [--method NAME] [--preconditioner NAME]\n"
    "  --method          cg (the default), bicgstab or gmres\n"
    "  --preconditioner  jacobi (the default), none, chebyshev, gauss-seidel, ilu, cholesky or multigrid\n"
    "For cg, the matrix should be symmetric and positive definite.\n";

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

/// Every preconditioner is a callable of this form.
using Preconditioner = std::function<void(const heddle::DefaultExecutionSpace&, const Vector&, const Vector&)>;

solvers::Report solve(const Preconditioner& preconditioner, const std::string& method, const Matrix& a) {
  const Vector ones("ones", a.rows()), b("b", a.rows()), x("x", a.rows());
  heddle::deep_copy(ones, 1);
  heddle::sparse::spmv(1, a, ones, 0, b);
  Progress progress;
  const auto monitor = [&](heddle::Index iteration, double residual) { progress.show(iteration, residual); };
  const solvers::Options options{.tolerance = 1e-10, .most_iterations = 10000 + 10 * a.rows(), .monitor = monitor};
  return method == "cg"      ? solvers::cg(a, b, x, options, preconditioner)
         : method == "gmres" ? solvers::gmres(a, b, x, options, preconditioner)
                             : solvers::bicgstab(a, b, x, options, preconditioner);
}

template <class Kind>
Preconditioner make(const Matrix& a) {
  return Kind(a);
}

int main(int argc, char** argv) try {
  const heddle::ScopeGuard runtime(argc, argv);
  const std::map<std::string, Preconditioner (*)(const Matrix&)> preconditioners{
      {"jacobi", make<solvers::Jacobi<double>>},
      {"none",
       [](const Matrix&) -> Preconditioner {
         return [](auto& queue, auto& x, auto& y) { heddle::deep_copy(queue, y, x); };
       }},
      {"chebyshev", make<solvers::Chebyshev<double>>},
      {"gauss-seidel", make<solvers::SymmetricGaussSeidel<double>>},
      {"ilu", make<solvers::IncompleteLu<double>>},
      {"cholesky", make<solvers::IncompleteCholesky<double>>},
      {"multigrid", make<solvers::Multigrid<double>>}};
  std::string path, method = "cg", preconditioner = "jacobi";
  bool is_understood = true;
  for (int k = 1; k < argc; ++k) {
    const std::string word = argv[k];
    if ((word == "--method" || word == "--preconditioner") && k + 1 < argc)
      (word == "--method" ? method : preconditioner) = argv[++k];
    else if (path.empty() && word[0] != '-')
      path = word;
    else
      is_understood = false;
  }
  if (!is_understood || path.empty() || !preconditioners.contains(preconditioner) ||
      (method != "cg" && method != "bicgstab" && method != "gmres")) {
    std::fputs(usage, stderr);
    return EXIT_FAILURE;
  }
  const auto a = heddle::matrix_market::read_sparse<double>(path);
  std::printf("matrix: %lld x %lld, with %lld entries\n", static_cast<long long>(a.rows()),
              static_cast<long long>(a.columns()), static_cast<long long>(a.entries()));
  const solvers::Report report = solve(preconditioners.at(preconditioner)(a), method, a);
  std::printf("iterations: %lld\nresidual: %.6e\n", static_cast<long long>(report.iterations), report.residual);
  if (report.converged()) return EXIT_SUCCESS;
  std::fprintf(stderr, "No solution: the solver %s.%s\n", name_of(report.stop),
               method == "cg" ? " It needs a matrix that is symmetric and positive definite." : "");
  return EXIT_FAILURE;
} catch (const heddle::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}
