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

/// Allocates a mirror of an `OffsetView`, a `DynRankView` or a `DynamicView`, and copies no values. `where` is a space
/// or a `view_alloc`. The mirror has the same indices, rank and size.
template <class Where, detail::MirroredByParts Container>
auto create_mirror(const Where& where, const Container& container) {
  return detail::MirrorParts::of<detail::Sharing::never>(
      container, [&](const auto& part) { return heddle::create_mirror(where, part); });
}
/// Mirrors an `OffsetView`, a `DynRankView` or a `DynamicView`, and copies no values. `where` is a space or a
/// `view_alloc`. As for a view, the result shares the container's memory if that is there already.
template <class Where, detail::MirroredByParts Container>
auto create_mirror_view(const Where& where, const Container& container) {
  return detail::MirrorParts::of<detail::Sharing::if_there>(
      container, [&](const auto& part) { return heddle::create_mirror_view(where, part); });
}
/// Mirrors an `OffsetView`, a `DynRankView` or a `DynamicView` in `where`, with its values. As for a view, the result
/// shares the container's memory if that is there already.
template <class Where, detail::MirroredByParts Container>
auto create_mirror_view_and_copy(const Where& where, const Container& container, std::string_view label = {}) {
  return detail::MirrorParts::of<detail::Sharing::if_there>(
      container, [&](const auto& part) { return heddle::create_mirror_view_and_copy(where, part, label); });
}

/// Allocates a host mirror of an `OffsetView`, a `DynRankView` or a `DynamicView`, and copies no values.
template <detail::MirroredByParts Container>
auto create_mirror(const Container& container) {
  return heddle::create_mirror(view_alloc(), container);
}
/// Mirrors an `OffsetView`, a `DynRankView` or a `DynamicView` on the host, and copies no values. As for a view, the
/// result shares the container's memory if that is there already.
template <detail::MirroredByParts Container>
auto create_mirror_view(const Container& container) {
  return heddle::create_mirror_view(view_alloc(), container);
}
/// Allocates an uninitialised mirror of an `OffsetView`, a `DynRankView` or a `DynamicView` in `space`.
template <class Space, detail::MirroredByParts Container>
auto create_mirror(WithoutInitializing_t bare, const Space& space, const Container& container) {
  return heddle::create_mirror(detail::alloc_in(space, bare), container);
}
/// Mirrors an `OffsetView`, a `DynRankView` or a `DynamicView` in `space`, and leaves any new memory uninitialised. The
/// result shares the container's memory if that is there already.
template <class Space, detail::MirroredByParts Container>
auto create_mirror_view(WithoutInitializing_t bare, const Space& space, const Container& container) {
  return heddle::create_mirror_view(detail::alloc_in(space, bare), container);
}

}  // namespace heddle
