#include <heddle/heddle.hpp>

int main() {
  const int n = 1000;
  const heddle::View<float*> x("x", n), y("y", n);
  heddle::deep_copy(x, 1.5F);
  heddle::parallel_for("saxpy", y, HEDDLE_LAMBDA(int i) { y(i) += 2 * x(i); });
  const float total = heddle::parallel_sum("total", y, HEDDLE_LAMBDA(int i) { return y(i); });
  return total == 3 * n ? 0 : 1;
}
