// The mirror functions of a container that is made of views: it applies a view's own function to each of them.
#pragma once
#include <heddle/view/mirror.hpp>

namespace heddle {
namespace detail {

/// Whether a mirror may be the original itself.
enum class Sharing { never, if_there };

/// A container befriends this, and has `mirrored<Sharing>(mirror_of_view)`.
struct MirrorParts {
  template <Sharing Policy, class Container, class Mirror>
  static auto of(const Container& container, const Mirror& mirror) {
    return container.template mirrored<Policy>(mirror);
  }
};

template <class T>
concept MirroredByParts = std::is_same_v<typename T::mirrored_by, MirrorParts>;

}  // namespace detail

template <class Where, detail::MirroredByParts Container>
auto create_mirror(const Where& where, const Container& container) {
  return detail::MirrorParts::of<detail::Sharing::never>(
      container, [&](const auto& part) { return heddle::create_mirror(where, part); });
}
template <class Where, detail::MirroredByParts Container>
auto create_mirror_view(const Where& where, const Container& container) {
  return detail::MirrorParts::of<detail::Sharing::if_there>(
      container, [&](const auto& part) { return heddle::create_mirror_view(where, part); });
}
template <class Where, detail::MirroredByParts Container>
auto create_mirror_view_and_copy(const Where& where, const Container& container, std::string_view label = {}) {
  return detail::MirrorParts::of<detail::Sharing::if_there>(
      container, [&](const auto& part) { return heddle::create_mirror_view_and_copy(where, part, label); });
}

template <detail::MirroredByParts Container>
auto create_mirror(const Container& container) {
  return heddle::create_mirror(view_alloc(), container);
}
template <detail::MirroredByParts Container>
auto create_mirror_view(const Container& container) {
  return heddle::create_mirror_view(view_alloc(), container);
}
template <class Space, detail::MirroredByParts Container>
auto create_mirror(WithoutInitializing_t bare, const Space& space, const Container& container) {
  return heddle::create_mirror(detail::alloc_in(space, bare), container);
}
template <class Space, detail::MirroredByParts Container>
auto create_mirror_view(WithoutInitializing_t bare, const Space& space, const Container& container) {
  return heddle::create_mirror_view(detail::alloc_in(space, bare), container);
}

}  // namespace heddle
