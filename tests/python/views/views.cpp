// The functions that the Python tests call.
#include <heddle/npy.hpp>
#include <heddle/python.hpp>

#include <nanobind/stl/string.h>

#include <algorithm>
#include <complex>

namespace heddle::test {

namespace nb = nanobind;

template <class V>
void number_elements(V a) {
  parallel_for(a, HEDDLE_LAMBDA(int i, int j) { a(i, j) = 100 * i + j; });
}

/// Slow enough for a reader that did not wait to see old values.
template <class Space>
void slowly_double(View<const double*, Space> x, View<double*, Space> y) {
  parallel_for(
      y, HEDDLE_LAMBDA(int i) {
        double delay = x(i);
        for (int k = 0; k < 100'000; ++k) delay = sqrt(delay);
        y(i) = delay < 0 ? 0 : 2 * x(i);
      });
}

/// Saves what it loads, by way of a V.
template <class V>
void copy_file(const std::string& from, const std::string& to) {
  npy::save(to, npy::load<V>(from));
}

template <class Space>
void define_kernels(nb::module_ m) {
  using Strided = View<double**, LayoutStride, Space>;
  static View<const double*, Space> kept;
  m.def("number_right", number_elements<View<double**, LayoutRight, Space>>);
  m.def("number_left", number_elements<View<double**, LayoutLeft, Space>>);
  m.def("number_strided", number_elements<Strided>);
  m.def("number_triples", number_elements<View<double* [3], LayoutRight, Space>>);
  m.def("slowly_double", slowly_double<Space>);
  m.def("element_bytes", [](View<float*, Space> /*x*/, double /*a*/) { return 4; }, nb::arg().noconvert(), nb::arg());
  m.def("element_bytes", [](View<double*, Space> /*x*/, double /*a*/) { return 8; }, nb::arg().noconvert(), nb::arg());
  m.def("keep", [](View<const double*, Space> x) { kept = x; });
  m.def("kept", [] { return kept; });
  m.def("forget", [] { kept = {}; });
  m.def("column", [](const Strided& a, int j) { return subview(a, ALL, j); });
  m.def("numbered", [](int rows, int columns) {
    View<double**, LayoutLeft, Space> a("a", rows, columns);
    number_elements(a);
    return a;
  });
  m.def("save", [](const std::string& path, const Strided& a) { npy::save(path, a); });
  m.def("load_into", [](const std::string& path, const Strided& a) { npy::load(path, a); });
}

/// A row for each point, in the order that test_special_functions.py has.
template <class T>
View<complex<T>**, HostSpace> special_functions(View<const complex<T>*, HostSpace> points) {
  const View<complex<T>**, HostSpace> values("values", points.size(), 15);
  for (std::size_t p = 0; p < points.size(); ++p) {
    const complex<T> z = points(p);
    const complex<T> row[] = {bessel_i<0>(z), bessel_i<1>(z), bessel_j<0>(z), bessel_j<1>(z), bessel_k<0>(z),
                              bessel_k<1>(z), bessel_y<0>(z), bessel_y<1>(z), hankel1<0>(z),  hankel1<1>(z),
                              hankel2<0>(z),  hankel2<1>(z),  erf(z),         erfcx(z),       expint1(abs(z.real()))};
    std::ranges::copy(row, &values(p, 0));
  }
  return values;
}

}  // namespace heddle::test

NB_MODULE(views, m) {
  using namespace heddle;
  using test::copy_file;
  test::define_kernels<DefaultHostExecutionSpace>(m.def_submodule("host"));
  test::define_kernels<DefaultExecutionSpace>(m.def_submodule("device"));
  m.def("special_functions_complex64", test::special_functions<float>);
  m.def("special_functions_complex128", test::special_functions<double>);
  m.def("copy_bool", copy_file<View<bool**>>);
  m.def("copy_uint8", copy_file<View<std::uint8_t**, LayoutLeft>>);
  m.def("copy_int16", copy_file<View<std::int16_t**, LayoutRight>>);
  m.def("copy_int64", copy_file<View<const std::int64_t**, LayoutLeft, HostSpace>>);
  m.def("copy_float16", copy_file<View<half_t**>>);
  m.def("copy_float32", copy_file<View<float**, LayoutTiled<2, 4>>>);
  m.def("copy_float64", copy_file<View<double**, LayoutRight, HostSpace>>);
  m.def("copy_complex64", copy_file<View<complex<float>**, LayoutLeft>>);
  m.def("copy_complex128", copy_file<View<std::complex<double>**, HostSpace>>);
  m.def("copy_rank_0", copy_file<View<double>>);
  m.def("copy_rank_1", copy_file<View<double*>>);
  m.def("copy_rank_4", copy_file<View<double*** [3]>>);
}
