// Lets a function that is bound with nanobind take and return views. Python passes any array that has DLPack, with no
// copy.
#pragma once
#include <heddle/heddle.hpp>
#include <heddle/python/dlpack.hpp>

#include <nanobind/nanobind.h>

/// @cond
template <class... Properties>
struct nanobind::detail::type_caster<heddle::View<Properties...>> {
  using Value = heddle::View<Properties...>;
  static constexpr auto Name = const_name("heddle.Array");
  template <class T>
  using Cast = movable_cast_t<T>;

  /// A caster that fails cannot say why. So in nanobind's last round, which allows conversions, it takes any array, and
  /// throws when it is asked for the view.
  bool from_python(handle source, std::uint32_t flags, cleanup_list* /*cleanup*/) noexcept {
    try {
      fault.clear();
      loan = heddle::python::detail::Loan("An array", source);
      loan.share();
      value = heddle::foreign::view_of<Value>("An array", loan.array);
      return true;
    } catch (const std::exception& error) {
      fault = error.what();
      return (flags & cast_flags::convert) != 0 && hasattr(source, "__dlpack__");
    }
  }

  static handle from_cpp(const Value& view, rv_policy /*policy*/, cleanup_list* /*cleanup*/) noexcept {
    static_assert(!Value::memory_traits::is_unmanaged,
                  "Python cannot be given an unmanaged view, as nothing would keep its memory.");
    try {
      return heddle::python::detail::lend(heddle::foreign::descriptor_of(view)).release();
    } catch (const std::exception& error) {
      PyErr_SetString(PyExc_RuntimeError, error.what());
      return {};
    }
  }

  template <class T>
  bool can_cast() const noexcept {
    return fault.empty();
  }
  explicit operator Value*() { return &checked(); }
  explicit operator Value&() { return checked(); }
  explicit operator Value&&() { return std::move(checked()); }

  Value& checked() {
    if (!fault.empty()) throw type_error(fault.c_str());
    return value;
  }

  heddle::python::detail::Loan loan;
  std::string fault;
  Value value;
};
/// @endcond
