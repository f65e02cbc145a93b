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

template <class Crew>
concept IsAlone = std::is_same_v<Crew, Thread>;

template <class Crew>
HEDDLE_FORCEINLINE_FUNCTION void barrier([[maybe_unused]] const Crew& crew) {
  if constexpr (!IsAlone<Crew>) crew.team_barrier();
}

/// Shares out [begin, end). There is no barrier after it.
HEDDLE_CALLS_USER_CODE
template <class Crew, class Body>
HEDDLE_FORCEINLINE_FUNCTION void share([[maybe_unused]] const Crew& crew, int begin, int end, const Body& body) {
  if constexpr (IsAlone<Crew>) {
    for (int i = begin; i < end; ++i) body(i);
  } else if constexpr (Crew::interleaves) {
    HEDDLE_UNROLL(1)
    for (int i = begin + crew.template rank<Across::team>(); i < end; i += crew.template size<Across::team>()) body(i);
  } else {
    heddle::parallel_for(heddle::TeamVectorRange(crew, begin, end), body);
  }
}

/// Shares out [begin, end), and gives everyone the join of what `body(i, value)` gathers. It is a barrier too.
HEDDLE_CALLS_USER_CODE
template <class Crew, class Combiner, class Body>
HEDDLE_FORCEINLINE_FUNCTION auto gather(const Crew& crew, int begin, int end, const Combiner& combiner,
                                        const Body& body) {
  auto value = heddle::detail::identity(combiner);
  detail::share(crew, begin, end, [&](int i) { body(i, value); });
  if constexpr (!IsAlone<Crew>) crew.template reduce<Across::team>(value, combiner);
  detail::barrier(crew);
  return value;
}

/// The most serious of the statuses that `judge(i)` gives.
template <class Crew, class Judge>
HEDDLE_FORCEINLINE_FUNCTION Status worst(const Crew& crew, int count, const Judge& judge) {
  const int most = detail::gather(crew, 0, count, combine::Max<int>(), [&](int i, int& so_far) {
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

template <class Crew, class M>
HEDDLE_FORCEINLINE_FUNCTION Status check_finite(const Crew& crew, const M& matrix) {
  return detail::worst(crew, matrix.extent_int(0), [&](int i) {
    bool is_sound = true;
    detail::for_each_column(
        matrix, [&](int j) { is_sound = is_sound && detail::is_finite<element_of<M>>(detail::at(matrix, i, j)); });
    return is_sound ? Status::success : Status::not_finite;
  });
}

HEDDLE_FORCEINLINE_FUNCTION void expect_fit([[maybe_unused]] bool shapes_fit) {
  HEDDLE_EXPECT(shapes_fit, "the shapes given to a batched routine do not fit.",
                heddle::detail::fail("the shapes given to a batched routine do not fit."));
}

}  // namespace detail
}  // namespace heddle::batched
