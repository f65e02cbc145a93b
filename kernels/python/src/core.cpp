// heddle._core: the runtime, its errors, and the base of a ufunc.
#include <nanobind/stl/string.h>

#include "ufunc.hpp"

NB_MODULE(_core, m) {
  using namespace heddle::python::detail;
  const nb::exception<heddle::Error> error(m, "Error", PyExc_RuntimeError);
  error.attr("__module__") = "heddle";
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Mismatch& mismatch) {
      PyErr_SetString(PyExc_TypeError, mismatch.what());
    }
  });

  m.attr("backend") = heddle::DefaultExecutionSpace::name();
  m.def("fence", [] { heddle::fence(); }, nb::call_guard<nb::gil_scoped_release>(), "Waits for all of Heddle's work.");
  nb::class_<Ufunc>(m, "Ufunc")
      .def(nb::init<std::string, std::size_t>(), nb::arg("label"), nb::arg("most_inputs"))
      .def(
          "__call__",
          [](nb::pointer_and_handle<Ufunc> self, const nb::args& inputs, nb::handle out) {
            return self.p->call(self.h, inputs, out);
          },
          nb::arg("inputs"), nb::arg("out") = nb::none());
}
