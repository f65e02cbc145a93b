// A program with known kernels, copies and views, for the tools to watch.
#include <heddle/heddle.hpp>

const heddle::View<char*> made_before_main("global", 10);

int main(int argc, char** argv) {
  const heddle::ScopeGuard runtime(argc, argv);
  const heddle::ScopedRegion region("outer");
  const heddle::View<double*> x("x", 250'000), y("y", 250'000);
  for (int step = 0; step < 3; ++step) {
    const heddle::View<char*> passing("passing", 1'000'000 * (step + 1));
    heddle::parallel_for("step", 100, HEDDLE_LAMBDA(int i) { x(i) += 1; });
  }
  int first = 0, second = 0;
  heddle::parallel_for(1, HEDDLE_LAMBDA(int){});
  heddle::parallel_reduce(1, HEDDLE_LAMBDA(int, int&, int&){}, first, second);
  heddle::deep_copy(y, x);
  const double sum =
      heddle::parallel_sum("say \"\\\n\x1B caf\xC3\xA9 caf\xE9", 100, HEDDLE_LAMBDA(int i) { return y(i); });
  return sum == 300 ? 0 : 1;
}
