// Binds a routine of BLAS or LAPACK for the four types, on the host and on the GPU, from a list of its parameters.
#pragma once
#include <heddle/blas.hpp>
#include <heddle/foreign/dispatch.hpp>
#include <heddle/python/dlpack.hpp>

#include <nanobind/stl/complex.h>

#include <tuple>

namespace heddle::python::detail {

/// An array, and how a routine is to read it.
struct AdjustedArray {
  nb::object array;
  bool is_transposed = false;
  bool is_conjugated = false;
  bool is_banded = false;
  Index lower = 0;
  Index upper = 0;
};

// A kind of parameter has a name, says what Python has `Given`, and `hold`s that for the call. It then `convert`s it
// to the call's element type and back end, with no need of the GIL.

template <class T>
struct Plain {
  using Given = T;
  const char* name;

  static T hold(T given) { return given; }
  static T convert(auto /*typed*/, T held) { return held; }
};

struct Coefficient {
  using Given = std::complex<double>;
  const char* name;

  static complex<double> hold(Given given) { return given; }
  auto convert(auto typed, complex<double> held) const { return typed.number(name, held); }
};

struct ArrayParameter {
  using Given = nb::handle;
  const char* name;

  Loan hold(nb::handle given) const { return {name, given}; }
};

template <bool IsWritten, class Typed>
using element_for = std::conditional_t<IsWritten, typename Typed::value_type, const typename Typed::value_type>;

template <bool IsWritten>
struct Vector : ArrayParameter {
  template <class Typed>
  auto convert(Typed /*typed*/, const Loan& held) const {
    return Typed::template view<element_for<IsWritten, Typed>*>(name, held.array);
  }
};

template <bool IsWritten>
struct Matrix : ArrayParameter {
  template <class Typed>
  auto convert(Typed /*typed*/, const Loan& held) const {
    return Typed::template view<element_for<IsWritten, Typed>**>(name, held.array);
  }
};

/// One vector, or several as the columns of a matrix.
template <bool IsWritten>
struct Vectors : Matrix<IsWritten> {
  Loan hold(nb::handle given) const {
    Loan loan(this->name, given);
    if (loan.array.rank == 1) loan.array.rank = 2, loan.array.extents[1] = 1;
    return loan;
  }
};

/// A matrix that is read, perhaps through `transposed` or `conjugated`.
template <bool IsBanded = false>
struct Input {
  using Given = nb::handle;
  const char* name;

  struct Held : Loan {
    const AdjustedArray* how;
  };

  Held hold(nb::handle given) const {
    static const AdjustedArray as_it_is;
    const AdjustedArray* const how =
        nb::isinstance<AdjustedArray>(given) ? nb::inst_ptr<AdjustedArray>(given) : &as_it_is;
    if (how->is_banded != IsBanded)
      throw Mismatch(name +
                     std::string(IsBanded ? " must come from blas.banded." : " cannot be banded in this routine."));
    return {{name, how->array ? nb::handle(how->array) : given}, how};
  }

  template <class Typed>
  auto convert(Typed /*typed*/, const Held& held) const {
    auto view = Typed::template view<const typename Typed::value_type**>(name, held.array);
    const AdjustedArray& how = *held.how;
    if constexpr (IsBanded)
      return blas::Banded<decltype(view)>{view, how.lower, how.upper, how.is_transposed, how.is_conjugated};
    else
      return blas::Adjusted<decltype(view)>{view, how.is_transposed, how.is_conjugated};
  }
};

template <class T>
nb::object for_python(const T& result) {
  if constexpr (operands::Complex<T>)
    return nb::cast(std::complex<double>(result.real(), result.imag()));
  else
    return nb::cast(result);
}

template <class Routine, class... Parameters, class... Held>
nb::object call(const Routine& routine, const std::tuple<Parameters...>& parameters, const Held&... held) {
  return std::apply(
      [&](const Parameters&... parameter) {
        // The first array says what the others must be.
        const Loan* first = nullptr;
        const char* role = nullptr;
        const auto consider = [&]<class H>(const char* name, const H& argument) {
          if constexpr (std::is_base_of_v<Loan, H>)
            if (first == nullptr) first = &argument, role = name;
        };
        (consider(parameter.name, held), ...);
        return foreign::dispatch(role, first->array, [&](auto typed) {
          const auto run = [&] {
            const nb::gil_scoped_release others_may_run;
            return std::apply(routine, std::tuple{parameter.convert(typed, held)...});
          };
          if constexpr (std::is_void_v<decltype(run())>)
            return run(), nb::object(nb::none());
          else
            return for_python(run());
        });
      },
      parameters);
}

template <class Routine, class... Parameters>
void define(nb::module_& m, const char* name, const Routine& routine, const char* summary,
            const Parameters&... parameters) {
  m.def(
      name,
      [=](typename Parameters::Given... given) {
        return detail::call(routine, std::tuple{parameters...}, parameters.hold(given)...);
      },
      nb::arg(parameters.name)..., summary);
}

}  // namespace heddle::python::detail

/// The first arguments of `define`, for a routine of that namespace.
#define HEDDLE_ROUTINE(space, routine) \
  m, #routine, [](const auto&... arguments) { return space::routine(arguments...); }
