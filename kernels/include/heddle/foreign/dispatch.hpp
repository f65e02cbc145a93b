// Calls a template with the element type and the back end that an array turns out to have.
#pragma once
#include <heddle/core.hpp>
#include <heddle/foreign/descriptor.hpp>

namespace heddle::foreign {

/// Converts a call's arguments, each of which is named by its `role` if it does not fit.
template <class T, class Space>
struct Typed {
  using value_type = T;
  using execution_space = Space;

  template <class DataType>
  static auto view(const char* role, const Descriptor& array) {
    return foreign::view_of<View<DataType, LayoutStride, Space>>(role, array);
  }

  static T number(const char* role, complex<double> value) {
    if constexpr (operands::Complex<T>) {
      return T(value);
    } else {
      if (value.imag() != 0) foreign::fail_complex_coefficient(role);
      return static_cast<T>(value.real());
    }
  }
};

template <class Space, class F>
auto dispatch_on_type(const char* role, ElementType type, const F& f) {
  if (type == element_type_of<double>()) return f(Typed<double, Space>());
  if (type == element_type_of<float>()) return f(Typed<float, Space>());
  if (type == element_type_of<complex<double>>()) return f(Typed<complex<double>, Space>());
  if (type != element_type_of<complex<float>>()) foreign::fail_blas_type(role, type);
  return f(Typed<complex<float>, Space>());
}

/// Calls `f(Typed<T, Space>())`, where T is one of the four types of BLAS.
template <class F>
auto dispatch(const char* role, const Descriptor& array, const F& f) {
  if (array.is_on_device()) return foreign::dispatch_on_type<DefaultExecutionSpace>(role, array.type, f);
  return foreign::dispatch_on_type<DefaultHostExecutionSpace>(role, array.type, f);
}

}  // namespace heddle::foreign
