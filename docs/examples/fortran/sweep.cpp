// The loop of relax.f90, as a kernel.
#include <heddle/fortran.hpp>

using namespace heddle;
using Grid = View<double**, LayoutLeft>;

void relax(const Grid& old, const Grid& next) {
  parallel_for(
      "sweep", box({1, 1}, {old.extent_int(0) - 1, old.extent_int(1) - 1}), HEDDLE_LAMBDA(int i, int j) {
        next(i, j) = (old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1)) / 4;
      });
}

extern "C" void sweep(fortran::Handle old, fortran::Handle next) {
  fortran::guarded([&] { relax(fortran::view<Grid>(old), fortran::view<Grid>(next)); });
}
