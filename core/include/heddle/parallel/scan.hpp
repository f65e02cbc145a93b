#pragma once
#include <heddle/parallel/array_scan.hpp>

namespace heddle {
namespace detail {

template <class Policy, class Body, class R, class Total>
void launch_scan(const Policy& policy, const Body& body, const R& combiner, Total total) {
  using T = typename R::value_type;
  constexpr bool is_range = requires { requires Policy::rank == 1; };
  static_assert(is_range, "parallel_scan runs over a count or a RangePolicy.");
  if constexpr (is_range)
    if constexpr (detail::check_accumulating_body<Policy, Body, T, bool>())
      dispatch::scan(policy.space(), Signature<Policy, Body, T&, bool>::checked_box(policy),
                     detail::bound<Policy>(body), combiner, total);
}

}  // namespace detail

/// Computes a prefix sum, or another scan, over a count or a RangePolicy.
///
/// It calls `body(i, running, final)`, which adds the term of index `i` to `running`. For each index exactly one call
/// has `final` true, and there `running` starts as the join of all earlier terms. There may be any number of other
/// calls, and they must have no side effects. Use `running` before adding the term for an exclusive scan, and after it
/// for an inclusive one.
///
/// Terms are joined by the body's own `init` and `join` if it has them, and otherwise by `+=`. The bits do not depend
/// on the thread count. The scan is ordered on its queue, and on a GPU the call does not wait for it.
///
/// ```cpp
/// heddle::parallel_scan("offsets", n, HEDDLE_LAMBDA(int i, int& running, bool final) {
///   if (final) offset(i) = running;
///   running += count(i);
/// });
/// ```
template <detail::ReferencedWork Work, class Body>
void parallel_scan(std::string_view label, const Work& work, const Body& body) {
  const auto& policy = detail::as_policy<Body>(work);
  if constexpr (std::is_copy_constructible_v<Body>) {
    HEDDLE_RECORDABLE_AS(label, policy.space(), heddle::parallel_scan(kept_label, work, body));
  }
  const detail::Operation operation(detail::Activity::scan, label, policy.space());
  const detail::BorrowScope borrowing(body);
  if constexpr (detail::ReducesArray<Body>) {
    detail::scan_array(policy, body);
  } else {
    using Tag = typename std::remove_cvref_t<decltype(policy)>::work_tag;
    using T = detail::accumulator_of<Tag, Body>;
    static_assert(!std::is_void_v<T>, "parallel_scan's body must be const and take (index, T& running, bool final).");
    if constexpr (!std::is_void_v<T>)
      detail::launch_scan(policy, body, detail::combiner_for<Tag, detail::ByValue>(body, T()), NoTotal());
  }
}

/// Computes a scan, and gives the join of all the terms to `total`.
///
/// `total` is a variable, a view of one element, or a reducer, which also says how terms are joined. A total on the
/// host has arrived on return. A view on the device is written in queue order, with no wait.
template <detail::ReferencedWork Work, class Body, class Result>
void parallel_scan(std::string_view label, const Work& work, const Body& body, Result&& total) {
  const auto& policy = detail::as_policy<Body>(work);
  if constexpr (detail::MayRecord<Body, Result>) {
    if (detail::stays_on(policy.space(), total)) {
      HEDDLE_RECORDABLE_AS(label, policy.space(), heddle::parallel_scan(kept_label, work, body, total));
    }
  }
  detail::refuse_recording_a_result(label);
  const detail::Operation operation(detail::Activity::scan, label, policy.space());
  const detail::BorrowScope borrowing(body);
  using Policy = std::remove_cvref_t<decltype(policy)>;
  if constexpr (detail::ReducesArray<Body>)
    detail::scan_array(policy, body, total);
  else if constexpr (detail::check_result_is_writable<Result>())
    detail::launch_scan(policy, body, detail::combiner_for<typename Policy::work_tag, detail::ByValue>(body, total),
                        detail::destination_of(policy.space(), total));
}

HEDDLE_PATTERN_OVER_A_COUNT(parallel_scan)

#define HEDDLE_UNLABELLED_SCAN(Concept, Parameter)                                                   \
  /** Computes a scan with no label. Tools name it by its file and line. */                          \
  template <Concept Work, class Body>                                                                \
  void parallel_scan(Parameter work, const Body& body, HEDDLE_CALL_SITE) {                           \
    heddle::parallel_scan(detail::SiteLabel(site).text(), work, body);                               \
  }                                                                                                  \
  /** Computes a scan and its total. Tools name it by its file and line. */                          \
  template <Concept Work, class Body, class Result>                                                  \
    requires(!detail::PolicyOrCount<Body>)                                                           \
  void parallel_scan(Parameter work, const Body& body, Result&& total, HEDDLE_CALL_SITE) {           \
    heddle::parallel_scan(detail::SiteLabel(site).text(), work, body, static_cast<Result&&>(total)); \
  }

HEDDLE_UNLABELLED_SCAN(detail::ReferencedWork, const Work&)
HEDDLE_UNLABELLED_SCAN(std::integral, Work)

#undef HEDDLE_UNLABELLED_SCAN

}  // namespace heddle
