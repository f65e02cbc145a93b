// Has a data race, which the check back end reports. With any argument it runs the mended version.
#include <heddle/heddle.hpp>

#include <cstdio>

int main(int argc, char** /*argv*/) {
  const int n = 100;
  heddle::View<double*> u("u", n);
  heddle::View<double*> next = argc > 1 ? heddle::View<double*>("next", n) : u;
  const heddle::RangePolicy interior(1, n - 1);
  heddle::parallel_for("spike", interior, HEDDLE_LAMBDA(int i) { u(i) = i == n / 2 ? 1 : 0; });
  for (int sweep = 0; sweep < 10; ++sweep) {
    heddle::parallel_for("smooth", interior, HEDDLE_LAMBDA(int i) { next(i) = (u(i - 1) + u(i + 1)) / 2; });
    std::swap(u, next);
  }
  double middle = 0;
  heddle::deep_copy(middle, heddle::subview(u, n / 2));
  std::printf("%g\n", middle);
}
