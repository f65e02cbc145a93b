#include <heddle/blas.hpp>

extern "C" int count_from_c();
double value_from_cxx();

int main() {
  const heddle::View<double*> x("x", count_from_c());
  const double value = value_from_cxx();
  heddle::parallel_for(x, HEDDLE_LAMBDA(int i) { x(i) = value; });
  return heddle::blas::nrm2(x) == 20 ? 0 : 1;
}
