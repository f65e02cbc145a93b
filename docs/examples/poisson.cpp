// Solves -laplacian(u) = f on the unit cube, with u = 0 on its faces, by conjugate gradients.
// Usage: poisson [POINTS_PER_SIDE]
#include <heddle/blas.hpp>
#include <heddle/heddle.hpp>

#include <cstdio>
#include <cstdlib>

namespace blas = heddle::blas;
using Field = heddle::View<double***>;

HEDDLE_FUNCTION double bump(double t) { return t * (1 - t) * heddle::exp(t); }
HEDDLE_FUNCTION double bump_curvature(double t) { return -t * (3 + t) * heddle::exp(t); }
HEDDLE_FUNCTION double exact(double x, double y, double z) { return bump(x) * bump(y) * bump(z); }

/// A field's elements as one vector, for BLAS.
heddle::View<double*> flat(const Field& field) { return heddle::View<double*>(field.data(), field.size()); }

int main(int argc, char** argv) try {
  const heddle::ScopeGuard runtime(argc, argv);
  const bool on_gpu = !heddle::DefaultExecutionSpace::memory_space::host_accessible;
  const int n = argc > 1 ? std::atoi(argv[1]) : on_gpu ? 320 : 96;
  if (n < 3) throw heddle::Error("poisson takes the number of points along a side, which is at least 3.");
  const double h = 1.0 / (n - 1);
  const Field u("u", n, n, n), r("residual", n, n, n), p("direction", n, n, n), q("laplacian", n, n, n);
  const auto interior = heddle::interior(u);

  heddle::parallel_for(
      "source", interior, HEDDLE_LAMBDA(int i, int j, int k) {
        const double x = i * h, y = j * h, z = k * h;
        r(i, j, k) = -h * h *
                     (bump_curvature(x) * bump(y) * bump(z) + bump(x) * bump_curvature(y) * bump(z) +
                      bump(x) * bump(y) * bump_curvature(z));
      });
  heddle::deep_copy(p, r);

  const heddle::Timer timer;
  const double goal = 1e-8 * blas::nrm2(flat(r));
  double rr = blas::dot(flat(r), flat(r));
  int iterations = 0;
  for (; heddle::sqrt(rr) > goal && iterations < 20 * n; ++iterations) {
    heddle::parallel_for(
        "stencil", interior, HEDDLE_LAMBDA(int i, int j, int k) {
          q(i, j, k) = 6 * p(i, j, k) - p(i - 1, j, k) - p(i + 1, j, k) - p(i, j - 1, k) - p(i, j + 1, k) -
                       p(i, j, k - 1) - p(i, j, k + 1);
        });
    const double alpha = rr / blas::dot(flat(p), flat(q));
    blas::axpy(alpha, flat(p), flat(u));
    blas::axpy(-alpha, flat(q), flat(r));
    const double previous = std::exchange(rr, blas::dot(flat(r), flat(r)));
    const double beta = rr / previous;
    heddle::transform("direction", p, HEDDLE_LAMBDA(double down, double last) { return down + beta * last; }, r, p);
  }
  heddle::fence();
  const double seconds = timer.seconds();

  const double error = heddle::parallel_max(
      "error", interior,
      HEDDLE_LAMBDA(int i, int j, int k) { return heddle::fabs(u(i, j, k) - exact(i * h, j * h, k * h)); });

  // Fields read or written in one iteration: the stencil 2, the dots 2 and 1, the axpys 3 each, the direction 3.
  const double bytes = 14.0 * sizeof(double) * static_cast<double>(u.size()) * iterations;
  std::printf("back end:   %s\n", heddle::DefaultExecutionSpace::name());
  std::printf("grid:       %d x %d x %d\n", n, n, n);
  std::printf("iterations: %d, in %.2f s\n", iterations, seconds);
  std::printf("error:      %.2e against the exact solution\n", error);
  std::printf("bandwidth:  %.1f GB/s\n", bytes / seconds / 1e9);
  // The stencil is second-order accurate.
  return heddle::sqrt(rr) <= goal && error < h * h ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const heddle::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}
