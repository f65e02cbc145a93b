#include <heddle/python.hpp>

void saxpy(float a, heddle::View<const float*> x, heddle::View<float*> y) {
  if (x.size() != y.size()) throw heddle::Error("x and y differ in length.");
  heddle::parallel_for("saxpy", y, HEDDLE_LAMBDA(heddle::Index i) { y(i) += a * x(i); });
}

NB_MODULE(my_kernels, m) { m.def("saxpy", saxpy); }
