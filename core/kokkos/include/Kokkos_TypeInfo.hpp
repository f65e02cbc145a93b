// A type's name, as the compiler spells it.
#pragma once
#include <Kokkos_Macros.hpp>

#include <string_view>

namespace heddle {

namespace detail {

/// Ends in "T = name]". A return type that is an alias would add to that.
template <class T>
constexpr const char* signature_naming() {
  return __PRETTY_FUNCTION__;
}

}  // namespace detail

namespace Impl {

template <class T>
struct TypeInfo {
  static constexpr std::string_view name() noexcept {
    std::string_view text = detail::signature_naming<T>();
    text.remove_prefix(text.find('=') + 2);
    text.remove_suffix(1);
    return text;
  }
};

}  // namespace Impl
}  // namespace heddle
