// The algorithms' operands: their checks, their parts and temporary copies of them.
#pragma once
#include <heddle/algorithms/executor.hpp>
#include <heddle/algorithms/operations.hpp>
#include <heddle/algorithms/terms.hpp>

namespace heddle::algorithms::detail {

template <class V>
concept Sequence = operands::VectorView<V>;

/// The length of `view`. Also checks that a queue can reach every operand.
HEDDLE_CALLS_USER_CODE
template <class Exec, class V, class... Others>
HEDDLE_FUNCTION Index checked_length([[maybe_unused]] const Exec& exec, const V& view,
                                     [[maybe_unused]] const Others&... others) {
  if constexpr (!TeamHandle<Exec>) operands::indices_of(exec, view, others...);
  return static_cast<Index>(view.extent(0));
}

template <class V>
HEDDLE_FUNCTION auto part_of(const V& view, Index begin, Index end) {
  return heddle::subview(view, pair<Index, Index>(begin, end));
}

/// Whether two views of one stride and one size of element share an element. It is false of any others.
template <class A, class B>
HEDDLE_FUNCTION bool overlap_with_same_stride([[maybe_unused]] const A& a, [[maybe_unused]] const B& b) {
  if constexpr (sizeof(*a.data()) == sizeof(*b.data()) && StridedMapping<typename A::mapping_type> &&
                StridedMapping<typename B::mapping_type>) {
    const std::size_t step = a.stride(0) * sizeof(*a.data());
    const auto a_first = reinterpret_cast<std::uintptr_t>(a.data());
    const auto b_first = reinterpret_cast<std::uintptr_t>(b.data());
    const std::size_t gap = a_first < b_first ? b_first - a_first : a_first - b_first;
    return a.stride(0) == b.stride(0) && a.extent(0) != 0 && b.extent(0) != 0 &&
           gap < (a_first < b_first ? a.extent(0) : b.extent(0)) * step && gap % step == 0;
  } else {
    return false;
  }
}

HEDDLE_CALLS_USER_CODE
template <class In, class Out>
HEDDLE_FUNCTION void require_same_length([[maybe_unused]] const char* algorithm, const In& in, const Out& out,
                                         [[maybe_unused]] const char* role = "the output") {
  HEDDLE_REQUIRE(in.extent(0) == out.extent(0), "an algorithm's views differ in length.",
                 operands::Require(algorithm, "algorithms").same_shape({"the input", in}, {role, out}));
}

/// A team makes only the check that costs next to nothing.
HEDDLE_CALLS_USER_CODE
template <class Exec, class In, class Out>
HEDDLE_FUNCTION void require_disjoint([[maybe_unused]] const char* algorithm, const In& in, const Out& out) {
  if constexpr (TeamHandle<Exec>)
    HEDDLE_REQUIRE(!detail::overlap_with_same_stride(in, out), "an algorithm's output overlaps its input.",
                   operands::Require(algorithm, "algorithms").disjoint({"sequence", out}, {"the input", in}));
  else
    operands::Require(algorithm, "algorithms").disjoint({"sequence", out}, {"the input", in});
}

/// For an output with an element for each of the input's, which may be the input itself.
HEDDLE_CALLS_USER_CODE
template <class Exec, class In, class Out>
HEDDLE_FUNCTION void require_matching(const char* algorithm, const In& in, const Out& out) {
  detail::require_same_length(algorithm, in, out);
  if constexpr (!TeamHandle<Exec>)
    operands::Require(algorithm, "algorithms").disjoint_or_same({"sequence", out}, {"the input", in});
  else if (static_cast<const void*>(in.data()) != out.data())
    detail::require_disjoint<Exec>(algorithm, in, out);
}

/// Room for elements on their way from one place in a view to another.
template <class Queue, class T>
class Staging {
 public:
  Staging(const Queue& queue, Index length)
      : plain_(queue, is_plain ? length : 0),
        view_(is_plain ? View<T*, Queue>(plain_.data(), length)
                       : View<T*, Queue>(heddle::view_alloc(queue, "copy"), length)) {}

  const View<T*, Queue>& view() const { return view_; }

 private:
  static constexpr bool is_plain = std::is_trivially_copyable_v<T>;

  Workspace<Queue, T> plain_;  // The queue's own workspace is reused without a wait.
  View<T*, Queue> view_;
};

}  // namespace heddle::algorithms::detail
