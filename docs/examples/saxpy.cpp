#include <heddle/heddle.hpp>

int main() {
  const int n = 1000;
  const heddle::View<float*> x("x", n), y("y", n);
  heddle::deep_copy(x, 1.5F);
  heddle::parallel_for("saxpy", n, HEDDLE_LAMBDA(int i) { y(i) += 2 * x(i); });
  float total = 0;
  heddle::parallel_reduce("total", n, HEDDLE_LAMBDA(int i, float& sum) { sum += y(i); }, total);
  return total == 3 * n ? 0 : 1;
}
