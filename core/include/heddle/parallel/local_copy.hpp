// Copies and fills inside a kernel, by a team or by one thread.
#pragma once
#include <heddle/parallel/nested.hpp>
#include <heddle/view/deep_copy.hpp>

namespace heddle {
namespace detail {

/// Stands for a team where one thread does all the work.
struct SingleThreadTeam {
  static constexpr bool interleaves = false;
  template <Across>
  HEDDLE_FUNCTION static int rank() {
    return 0;
  }
  template <Across>
  HEDDLE_FUNCTION static int size() {
    return 1;
  }
  HEDDLE_FUNCTION void sync_lanes() const {}
  HEDDLE_FUNCTION void team_barrier() const {}
};

template <class V>
concept PlainlyStrided = StridedMapping<typename V::mapping_type> && !V::memory_traits::is_atomic;

/// Whether element k of one span is element k of the other. A value fits any span.
template <class To, class From>
HEDDLE_FUNCTION bool have_alike_spans(const To& to, [[maybe_unused]] const From& from) {
  if constexpr (PlainlyStrided<To> && std::is_same_v<From, typename To::value_type>)
    return to.span_is_contiguous();
  else if constexpr (PlainlyStrided<To> && PlainlyStrided<From>)
    return to.span_is_contiguous() && detail::strides_of(to.mapping()) == detail::strides_of(from.mapping());
  else
    return false;
}

/// `from` is a view or a value.
template <class Team, class To, class From>
HEDDLE_FUNCTION void assign_locally(const Team& team, const To& to, const From& from) {
  static_assert(!std::is_const_v<typename To::value_type>, "local_deep_copy cannot write to a view of const.");
  if (to.data() == nullptr) return;
  team.team_barrier();
  const auto share = detail::begin_share(NestedRange<Across::team, Team, Index>{team, 0, to.extents().size()});
  if (detail::have_alike_spans(to, from)) {
    for (Index k = 0, at = share.first; k < share.count; ++k, at += share.step) {
      if constexpr (std::is_same_v<From, typename To::value_type>)
        to.data()[at] = from;
      else
        to.data()[at] = static_cast<typename To::value_type>(from.data()[at]);
    }
  } else {
    const auto box = detail::box_of(to);
    const auto step = box.offset_of(share.step);
    const AssignElements<To, From> assign{to, from};
    auto point = box.point_at(share.first);
    for (Index k = 0; k < share.count; ++k, box.advance(point, step)) box.call(assign, point);
  }
  team.team_barrier();
}

}  // namespace detail

/// Copies `from` to `to` inside a kernel, sharing the work within a team.
///
/// The views must have equal extents, and must not overlap. Every thread of the team must call it. It starts and ends
/// with a barrier.
template <detail::TeamHandle Team, class... To, class... From>
HEDDLE_FUNCTION void local_deep_copy(const Team& team, const View<To...>& to, const View<From...>& from) {
  static_assert(View<To...>::extents_type::rank == View<From...>::extents_type::rank,
                "local_deep_copy needs two views of the same rank.");
  HEDDLE_REQUIRE(to.data() == nullptr || to.extents().all() == from.extents().all(),
                 "local_deep_copy needs equal extents.", detail::require_same_shape("local_deep_copy", to, from));
  detail::assign_locally(team, to, from);
}

/// Sets every element of `to` to `value` inside a kernel, sharing the work within a team. Every thread of the team must
/// call it. It starts and ends with a barrier.
template <detail::TeamHandle Team, class... To>
HEDDLE_FUNCTION void local_deep_copy(const Team& team, const View<To...>& to,
                                     const typename View<To...>::value_type& value) {
  detail::assign_locally(team, to, value);
}

/// Copies `from` to `to` on the calling thread alone. The views must have equal extents, and must not overlap.
template <class... To, class... From>
HEDDLE_FUNCTION void local_deep_copy(const View<To...>& to, const View<From...>& from) {
  heddle::local_deep_copy(detail::SingleThreadTeam(), to, from);
}
/// Sets every element of `to` to `value` on the calling thread alone.
template <class... To>
HEDDLE_FUNCTION void local_deep_copy(const View<To...>& to, const typename View<To...>::value_type& value) {
  heddle::local_deep_copy(detail::SingleThreadTeam(), to, value);
}

}  // namespace heddle
