#include <heddle/blas.hpp>

extern "C" int count_from_c();

int main() {
  const heddle::View<double*> x("x", count_from_c());
  heddle::parallel_for(x.size(), HEDDLE_LAMBDA(int i) { x(i) = 2; });
  return heddle::blas::nrm2(x) == 20 ? 0 : 1;
}
