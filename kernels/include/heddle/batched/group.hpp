// Who works on one small problem: a `Thread` alone, or a whole team, whose handle is passed instead.
// All of a team make each call, with the same arguments. They all get its result, and may use its output at once.
#pragma once
#include <heddle/batched/overlap.hpp>
#include <heddle/blas/options.hpp>
#include <heddle/operands/default_queue.hpp>

namespace heddle::batched {

using blas::Diagonal, blas::Side, blas::Triangle;

/// As the first argument of a routine in `batched::one`, says that the calling thread works alone.
struct Thread {};

/// How one problem came out. Unless it is `success`, its outputs hold nothing of use.
enum class [[nodiscard]] Status {
  /// The results are finite. This says nothing of the condition number.
  success,
  /// A pivot is zero, or no more than the rounding error of what was subtracted from it.
  singular,
  /// A pivot of `cholesky` is negative, zero, or no more than rounding error.
  not_positive_definite,
  /// The input held NaN or an infinity, or a number left the range of its type.
  not_finite
};

namespace detail {

using operands::conjugate_if, operands::is_finite, operands::magnitude, operands::real_of, operands::real_part,
    operands::update, operands::widened;

template <class M>
using element_of = typename M::non_const_value_type;

template <class ThreadGroup>
concept IsSingleThread = std::is_same_v<ThreadGroup, Thread>;

template <class ThreadGroup>
HEDDLE_FORCEINLINE_FUNCTION void barrier([[maybe_unused]] const ThreadGroup& thread_group) {
  if constexpr (!IsSingleThread<ThreadGroup>) thread_group.team_barrier();
}

/// Shares out [begin, end). There is no barrier after it.
HEDDLE_CALLS_USER_CODE
template <class ThreadGroup, class Body>
HEDDLE_FORCEINLINE_FUNCTION void share([[maybe_unused]] const ThreadGroup& thread_group, int begin, int end,
                                       const Body& body) {
  if constexpr (IsSingleThread<ThreadGroup>) {
    for (int i = begin; i < end; ++i) body(i);
  } else if constexpr (ThreadGroup::interleaves) {
    HEDDLE_UNROLL(1)
    for (int i = begin + thread_group.template rank<Across::team>(); i < end;
         i += thread_group.template size<Across::team>())
      body(i);
  } else {
    heddle::parallel_for(heddle::TeamVectorRange(thread_group, begin, end), body);
  }
}

/// Shares out [begin, end), and gives everyone the join of what `body(i, value)` gathers. It is a barrier too.
HEDDLE_CALLS_USER_CODE
template <class ThreadGroup, class Combiner, class Body>
HEDDLE_FORCEINLINE_FUNCTION auto gather(const ThreadGroup& thread_group, int begin, int end, const Combiner& combiner,
                                        const Body& body) {
  auto value = heddle::detail::identity(combiner);
  detail::share(thread_group, begin, end, [&](int i) { body(i, value); });
  if constexpr (!IsSingleThread<ThreadGroup>) thread_group.template reduce<Across::team>(value, combiner);
  detail::barrier(thread_group);
  return value;
}

/// The most serious of the statuses that `judge(i)` gives.
template <class ThreadGroup, class Judge>
HEDDLE_FORCEINLINE_FUNCTION Status worst(const ThreadGroup& thread_group, int count, const Judge& judge) {
  const int most = detail::gather(thread_group, 0, count, combine::Max<int>(), [&](int i, int& so_far) {
    so_far = heddle::max(so_far, static_cast<int>(judge(i)));
  });
  return static_cast<Status>(heddle::max(most, 0));
}

/// A vector is a matrix of one column.
template <class M>
HEDDLE_FORCEINLINE_FUNCTION decltype(auto) at(const M& matrix, int row, [[maybe_unused]] int column) {
  if constexpr (M::rank == 1)
    return matrix(row);
  else
    return matrix(row, column);
}

/// Most right-hand sides have one column, which is worth a test to spare the loop.
template <class M, class Body>
HEDDLE_FORCEINLINE_FUNCTION void for_each_column(const M& matrix, const Body& body) {
  if (matrix.extent_int(1) == 1) return body(0);
  HEDDLE_UNROLL(1)
  for (int j = 0; j < matrix.extent_int(1); ++j) body(j);
}

template <class M>
HEDDLE_FORCEINLINE_FUNCTION void swap_in_column(const M& matrix, int column, int row, int other_row) {
  heddle::swap_values(detail::at(matrix, row, column), detail::at(matrix, other_row, column));
}

template <class M>
struct Transposed {
  using non_const_value_type = element_of<M>;
  static constexpr int rank = 2;
  const M& matrix;

  HEDDLE_FORCEINLINE_FUNCTION decltype(auto) operator()(int i, int j) const { return detail::at(matrix, j, i); }
  HEDDLE_FORCEINLINE_FUNCTION int extent_int(int r) const { return matrix.extent_int(1 - r); }
};

template <class ThreadGroup, class M>
HEDDLE_FORCEINLINE_FUNCTION Status check_finite(const ThreadGroup& thread_group, const M& matrix) {
  return detail::worst(thread_group, matrix.extent_int(0), [&](int i) {
    bool is_valid = true;
    detail::for_each_column(
        matrix, [&](int j) { is_valid = is_valid && detail::is_finite<element_of<M>>(detail::at(matrix, i, j)); });
    return is_valid ? Status::success : Status::not_finite;
  });
}

HEDDLE_FORCEINLINE_FUNCTION void expect_fit([[maybe_unused]] bool shapes_fit) {
  HEDDLE_EXPECT(shapes_fit, "the shapes given to a batched routine do not fit.",
                heddle::detail::fail("the shapes given to a batched routine do not fit."));
}

}  // namespace detail
}  // namespace heddle::batched
