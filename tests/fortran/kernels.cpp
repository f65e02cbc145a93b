// The kernels that suite.f90 calls.
#include <heddle/fortran.hpp>

namespace heddle::test {

template <class V>
void number_elements(const V& a) {
  parallel_for(a, HEDDLE_LAMBDA(int i, int j) { a(i, j) = 100 * (i + 1) + j + 1; });
}

extern "C" void number_section(CFI_cdesc_t* a, int* stat, CFI_cdesc_t* errmsg) {
  fortran::guarded(stat, errmsg, [&] { number_elements(fortran::view<View<double**, LayoutStride, HostSpace>>(a)); });
}

extern "C" void number_block(CFI_cdesc_t* a, int* stat, CFI_cdesc_t* errmsg) {
  fortran::guarded(stat, errmsg, [&] { number_elements(fortran::view<View<double**, LayoutLeft, HostSpace>>(a)); });
}

extern "C" void number_on_device(fortran::Handle a, int* stat, CFI_cdesc_t* errmsg) {
  fortran::guarded(stat, errmsg, [&] { number_elements(fortran::view<View<double**, LayoutLeft>>(a)); });
}

}  // namespace heddle::test
