// The detection idiom of the Library Fundamentals TS: whether `Op<Arguments...>` names a type.
#pragma once
#include <Kokkos_Macros.hpp>

#include <type_traits>

namespace heddle {

struct nonesuch {
  nonesuch(nonesuch&&) = delete;
  ~nonesuch() = delete;
};

namespace detail {

template <class Default, class Void, template <class...> class Op, class... Arguments>
struct Detector : std::type_identity<Default> {
  using found = std::false_type;
};
template <class Default, template <class...> class Op, class... Arguments>
struct Detector<Default, std::void_t<Op<Arguments...>>, Op, Arguments...> : std::type_identity<Op<Arguments...>> {
  using found = std::true_type;
};

}  // namespace detail

template <template <class...> class Op, class... Arguments>
using is_detected = typename detail::Detector<void, void, Op, Arguments...>::found;
template <class Default, template <class...> class Op, class... Arguments>
using detected_or_t = typename detail::Detector<Default, void, Op, Arguments...>::type;
template <template <class...> class Op, class... Arguments>
using detected_t = detected_or_t<nonesuch, Op, Arguments...>;
template <class Expected, template <class...> class Op, class... Arguments>
using is_detected_exact = std::is_same<Expected, detected_t<Op, Arguments...>>;
template <class To, template <class...> class Op, class... Arguments>
using is_detected_convertible = std::is_convertible<detected_t<Op, Arguments...>, To>;

template <template <class...> class Op, class... Arguments>
inline constexpr bool is_detected_v = is_detected<Op, Arguments...>::value;
template <class Expected, template <class...> class Op, class... Arguments>
inline constexpr bool is_detected_exact_v = std::is_same_v<Expected, detected_t<Op, Arguments...>>;
template <class To, template <class...> class Op, class... Arguments>
inline constexpr bool is_detected_convertible_v = std::is_convertible_v<detected_t<Op, Arguments...>, To>;

}  // namespace heddle
