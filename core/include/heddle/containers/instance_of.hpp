#pragma once

namespace heddle::detail {

/// Whether T, which may be const, is a `Template<...>`.
template <template <class...> class Template, class T>
inline constexpr bool is_instance_of = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_instance_of<Template, Template<Arguments...>> = true;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_instance_of<Template, const Template<Arguments...>> = true;

}  // namespace heddle::detail
