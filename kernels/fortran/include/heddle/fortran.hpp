// For a C++ kernel that Fortran calls.
#pragma once
#include <heddle/fortran/binding.h>
#include <heddle/foreign/descriptor.hpp>
#include <heddle/heddle.hpp>

/// Lets Fortran call a C++ kernel.
namespace heddle::fortran {

/// A `device_array`'s `handle`. Fortran passes it as `integer(c_int64_t), value`.
enum class Handle : std::int64_t {};

namespace detail {

foreign::Descriptor descriptor_of(const CFI_cdesc_t* array);
foreign::Descriptor descriptor_of(const char* role, Handle handle);
/// With null for success.
void report(const char* message, int* stat, CFI_cdesc_t* errmsg);

}  // namespace detail

/// A view in host memory of an assumed-shape array, with no copy. Its indices start at 0. LayoutLeft takes a whole
/// array or a block of a matrix, and LayoutStride any section that runs forwards. Throws an Error that says what does
/// not fit.
template <AnyView V>
V view(const CFI_cdesc_t* array) {
  return foreign::view_of<V>("The Fortran array", detail::descriptor_of(array));
}

/// A LayoutLeft or LayoutStride view of a `device_array`, which shares its memory. Throws as the other form does.
template <AnyView V>
V view(Handle array) {
  return foreign::view_of<V>("The device_array", detail::descriptor_of("The device_array", array));
}

/// Runs `body`, and keeps its exceptions from Fortran. `stat` becomes 0 or 1, and `errmsg` gets an error's message.
/// With no `stat`, an error prints its message and stops the program.
template <class Body>
void guarded(int* stat, CFI_cdesc_t* errmsg, const Body& body) noexcept {
  try {
    body();
    detail::report(nullptr, stat, errmsg);
  } catch (const std::exception& error) {
    detail::report(error.what(), stat, errmsg);
  } catch (...) {
    detail::report("the kernel threw something that is not a std::exception.", stat, errmsg);
  }
}

/// The same for a kernel that has no `stat`.
template <class Body>
void guarded(const Body& body) noexcept {
  fortran::guarded(nullptr, nullptr, body);
}

}  // namespace heddle::fortran
