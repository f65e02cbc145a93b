// What the check back end costs: time and memory for sweeps of a 7-point stencil.
// Usage: check_stencil [POINTS_PER_SIDE]
#include <heddle/heddle.hpp>

#include <sys/resource.h>

#include <cstdio>
#include <cstdlib>

int main(int argc, char** argv) {
  const int n = argc > 1 ? std::atoi(argv[1]) : 102;
  heddle::View<double***> u("u", n, n, n), next("next", n, n, n);
  for (int sweep = 0; sweep < 3; ++sweep) {
    const heddle::Timer timer;
    heddle::parallel_for(
        "stencil", heddle::MDRangePolicy<heddle::Rank<3>>({1, 1, 1}, {n - 1, n - 1, n - 1}),
        HEDDLE_LAMBDA(int i, int j, int k) {
          next(i, j, k) = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) + u(i, j, k - 1) +
                          u(i, j, k + 1) - 6 * u(i, j, k);
        });
    heddle::fence();
    std::printf("sweep of %d^3 points: %.2f s\n", n - 2, timer.seconds());
    std::swap(u, next);
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("data: %zu MB, peak memory: %ld MB\n", 2 * u.size() * sizeof(double) / 1000000,
              usage.ru_maxrss * 1024 / 1000000);
}
