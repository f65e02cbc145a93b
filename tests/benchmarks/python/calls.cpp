// The same calls from C++, for calls.py to compare with. Each returns the seconds that one takes.
#include <heddle/blas.hpp>
#include <heddle/python.hpp>

namespace heddle::benchmark {

template <class Call>
double seconds_per_call(int calls, const Call& call) {
  fence();
  const Timer timer;
  for (int k = 0; k < calls; ++k) call();
  fence();
  return timer.seconds() / calls;
}

template <class Space>
struct Calls {
  using Vector = View<double*, Space>;
  using Matrix = View<double**, LayoutRight, Space>;

  static void saxpy(double a, const Vector& x, const Vector& y) {
    parallel_for("saxpy", y, HEDDLE_LAMBDA(Index i) { y(i) += a * x(i); });
  }
  static void affine(double a, const Vector& x, const Vector& y, const Vector& out) {
    transform(out, HEDDLE_LAMBDA(double xi, double yi) { return a * xi + yi; }, x, y);
  }

  static void define(nanobind::module_ m) {
    m.def("saxpy", saxpy);
    m.def("time_saxpy",
          [](int calls, double a, Vector x, Vector y) { return seconds_per_call(calls, [&] { saxpy(a, x, y); }); });
    m.def("time_transform", [](int calls, double a, Vector x, Vector y, Vector out) {
      return seconds_per_call(calls, [&] { affine(a, x, y, out); });
    });
    m.def("time_gemm", [](int calls, double alpha, Matrix a, Matrix b, double beta, Matrix c) {
      return seconds_per_call(calls, [&] { blas::gemm(alpha, a, b, beta, c); });
    });
  }
};

}  // namespace heddle::benchmark

NB_MODULE(from_cxx, m) {
  heddle::benchmark::Calls<heddle::DefaultHostExecutionSpace>::define(m.def_submodule("host"));
  heddle::benchmark::Calls<heddle::DefaultExecutionSpace>::define(m.def_submodule("device"));
}
