#pragma once
#include <heddle/launch/dispatch.hpp>
#include <heddle/parallel/body.hpp>
#include <heddle/parallel/tile_chooser.hpp>

namespace heddle {

/// Calls `body` in parallel, once for each index, point or team member of `work`.
///
/// The calls come in no fixed order. On a CPU they have finished on return, and the first exception from the body
/// reaches the caller. On a GPU the kernel is ordered on its queue, and the call does not wait for it. Throws Error if
/// a range is reversed, or does not fit the type in which the body takes its index.
///
/// ```cpp
/// heddle::parallel_for("axpy", n, HEDDLE_LAMBDA(int i) { y(i) += a * x(i); });
/// heddle::parallel_for("all", u, HEDDLE_LAMBDA(int i, int j) { u(i, j) = i - j; });
/// ```
///
/// @param label Names the kernel in errors and in profiling tools.
/// @param work A policy, a count, or a view, which stands for its indices. A count runs in the body's `execution_space`
///   if it has one, and otherwise in the default space.
/// @param body A lambda, or a functor with a const `operator()`. After any work tag it takes one index for each
///   dimension, or a team's handle. It may be copied.
template <detail::ReferencedWork Work, class Body>
void parallel_for(std::string_view label, const Work& work, const Body& body) {
  const auto& policy = detail::as_policy<Body>(work);
  if constexpr (std::is_copy_constructible_v<Body>) {
    HEDDLE_RECORDABLE_AS(label, policy.space(), heddle::parallel_for(kept_label, work, body));
  }
  const detail::Operation operation(detail::Activity::loop, label, policy.space());
  const detail::BorrowScope borrowing(body);
  using Policy = std::remove_cvref_t<decltype(policy)>;
  using Signature = detail::Signature<Policy, Body>;
  static_assert(Signature::is_callable,
                "parallel_for's body must be const and take, after any work tag, one index for each dimension of the "
                "policy, or the handle of a TeamPolicy's team.");
  if constexpr (Signature::is_callable && detail::BoxPolicy<Policy>) {
    auto box = Signature::checked_box(policy);
    if constexpr (detail::LeavesOrderOpen<Policy> && detail::RevealsViews<Body>) {
      const detail::TimedLaunch trial = detail::tile_for_captures(policy.space(), box, body);
      dispatch::for_each(policy.space(), box, detail::bound<Policy>(body));
    } else {
      dispatch::for_each(policy.space(), box, detail::bound<Policy>(body));
    }
  } else if constexpr (Signature::is_callable) {
    dispatch::teams(policy.space(), Signature::checked_shape(policy, body), Signature::adapt(policy, body));
  }
}

HEDDLE_PATTERN_OVER_A_COUNT(parallel_for)

///@{

/// Runs a parallel loop with no label. Tools name it by its file and line. Leave `site` to its default.
template <detail::ReferencedWork Work, class Body>
void parallel_for(const Work& work, const Body& body, HEDDLE_CALL_SITE) {
  heddle::parallel_for(detail::SiteLabel(site).text(), work, body);
}
template <std::integral Count, class Body>
void parallel_for(Count count, const Body& body, HEDDLE_CALL_SITE) {
  heddle::parallel_for(detail::as_policy<Body>(count), body, site);
}
///@}

}  // namespace heddle
