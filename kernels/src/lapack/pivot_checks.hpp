// Checks the pivots of finished factors, whoever made them. A pivot is at fault if it could be nothing but the rounding
// error of what was subtracted from it. Unlike a condition number, that does not depend on how the matrix is scaled.
#pragma once
#include "blocks.hpp"
#include "faults.hpp"

namespace heddle::lapack::detail {

/// Makes a body's reduction a minimum of findings.
struct KeepsEarliest {
  HEDDLE_FUNCTION static void init(Index& finding) { finding = PivotFault::none; }
  HEDDLE_FUNCTION static void join(Index& into, const Index& other) { into = heddle::min(into, other); }
};

/// A team sums what was subtracted from several neighbouring pivots, which share cache lines.
template <class T>
struct CheckPivots : KeepsEarliest {
  using Real = real_of<T>;
  static constexpr int together = 8;

  struct Sums {
    Real each[together] = {};

    HEDDLE_FUNCTION void operator+=(const Sums& other) {
      for (int n = 0; n < together; ++n) each[n] += other.each[n];
    }
  };

  /// Pivot k lost the terms left(k, j) * right(j, k) for each j before k. With no `left`, they are right's alone.
  Matrix<const T> left;
  Matrix<const T> right;
  Fault fault;
  Real tolerance;
  const Index* earlier_finding = nullptr;

  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team, Index& finding) const {
    const int first = team.league_rank() * together, last = static_cast<int>(right.columns) - 1;
    const auto add = [&](int j, int k, Real& sum) {
      sum += (left.data == nullptr ? tolerance : tolerance * operands::magnitude(left(k, j))) *
             operands::magnitude(right(j, k));
    };
    Sums sums;
    heddle::parallel_reduce(
        TeamThreadRange(team, first),
        [&](int j, Sums& partial) {
          for (int n = 0; n < together; ++n) add(j, heddle::min(first + n, last), partial.each[n]);
        },
        sums);
    heddle::parallel_for(TeamThreadRange(team, first, heddle::min(first + together - 1, last) + 1), [&](int k) {
      Real error = sums.each[k - first];
      for (int j = first; j < k; ++j) add(j, k, error);
      if (!operands::is_finite(error) || !operands::is_finite(right(k, k)))
        finding = heddle::min(finding, PivotFault::of(k, Fault::not_finite));
      else if (fault != Fault::not_finite && operands::magnitude(right(k, k)) <= error)
        finding = heddle::min(finding, PivotFault::of(k, fault));
      if (earlier_finding != nullptr) finding = heddle::min(finding, *earlier_finding);
    });
  }
};

/// What Cholesky subtracts from a pivot is all that its diagonal element loses, so a copy of the diagonal tells it.
template <class T>
struct JudgeRoots : KeepsEarliest {
  using Real = real_of<T>;

  Matrix<const T> factor;
  const T* diagonal;
  Real tolerance;
  const int* failed_step;  // From one, if a vendor's library gave up.

  HEDDLE_FUNCTION void operator()(Index k, Index& finding) const {
    const Real given = operands::real_part(diagonal[k]), root = operands::real_part(factor(k, k));
    const bool has_given_up = failed_step != nullptr && *failed_step == k + 1;
    if (!has_given_up && root > 0 && operands::is_finite(root) && root * root > tolerance * (given - root * root))
      return;
    // The row tells the cause, as cuSOLVER may leave NaN at a pivot that is only not positive.
    bool is_finite = operands::is_finite(given);
    for (Index j = k - 1; is_finite && j >= 0; --j) is_finite = operands::is_finite(factor(k, j));
    finding = heddle::min(finding, PivotFault::of(k, is_finite ? Fault::indefinite : Fault::not_finite));
  }
};

template <class T>
struct FindNotFinite : KeepsEarliest {
  Matrix<const T> a;
  Index earliest_step;

  HEDDLE_FUNCTION void operator()(Index row, Index column, Index& finding) const {
    if (operands::is_finite(a(row, column))) return;
    finding =
        heddle::min(finding, PivotFault::of(heddle::max(earliest_step, heddle::min(row, column)), Fault::not_finite));
  }
};

/// For factors that the caller brings, which need only be safe to divide by.
template <class T>
struct JudgeDiagonal : KeepsEarliest {
  Matrix<const T> a;
  const int* pivots;
  Fault fault;

  HEDDLE_FUNCTION void operator()(Index k, Index& finding) const {
    const auto note = [&](Fault found) { finding = heddle::min(finding, PivotFault::of(k, found)); };
    if (!operands::is_finite(a(k, k))) note(Fault::not_finite);
    if (fault == Fault::indefinite ? operands::real_part(a(k, k)) <= 0 : a(k, k) == T()) note(fault);
    if (pivots != nullptr && (pivots[k] < k || pivots[k] >= a.rows)) note(Fault::bad_exchange);
  }
};

inline constexpr std::string_view check_label = "heddle::lapack::check_pivots";

template <class Policy, class Body>
Index first_fault(const Policy& policy, const Body& body) {
  Index finding = 0;
  heddle::parallel_reduce(check_label, policy, body, finding);
  return finding;
}

template <class Queue, class T>
Index check_pivots(const Queue& queue, const CheckPivots<T>& judge) {
  const Index teams = ceil_div(judge.right.columns, judge.together);
  const TeamPolicy<Queue, Schedule<Dynamic>> policy(operands::sized_for(queue, judge.right.size() / 4), teams,
                                                    runs_on_host<Queue>          ? 1
                                                    : judge.right.columns <= 512 ? 32
                                                                                 : 128);
  return first_fault(policy, judge);
}

template <class Queue, class T, class Result>
void find_not_finite(const Queue& queue, Matrix<const T> a, Index earliest_step, Result&& finding) {
  const Matrix<const T> turned = a.runs_down() ? a : a.transposed();
  heddle::parallel_reduce(check_label,
                          MDRangePolicy<Queue, Rank<2, Iterate::Left>>(operands::sized_for(queue, a.size()), {0, 0},
                                                                       {turned.rows, turned.columns}),
                          FindNotFinite<T>{{}, turned, earliest_step}, finding);
}

/// A vendor's library may drop a NaN from the factors, or make one, so its input is searched first. This leaves the
/// finding in the queue's memory, and does not wait.
template <class Queue, class T>
void judge_input(const Queue& queue, Matrix<const T> a, Index* finding) {
  if constexpr (runs_on_host<Queue>)
    find_not_finite(queue, a, 0, *finding);
  else
    find_not_finite(queue, a, 0, View<Index, Queue, MemoryUnmanaged>(finding));
}

/// For the rows or columns of a matrix that lie beyond its square of pivots.
template <class Queue, class T>
void judge_overhang(Caller caller, const Queue& queue, Matrix<const T> a) {
  const Index steps = heddle::min(a.rows, a.columns);
  if (a.rows == a.columns) return;
  Index finding = 0;
  find_not_finite(queue, a.rows > steps ? a.some_rows(steps, a.rows - steps) : a.some_columns(steps, a.columns - steps),
                  steps - 1, finding);
  PivotFault::report(caller, finding);
}

template <class Queue, class Judge>
void check_diagonal(Caller caller, const Queue& queue, Index order, const Judge& judge) {
  PivotFault::report(caller, first_fault(RangePolicy<Queue>(operands::sized_for(queue, order), 0, order), judge));
}

}  // namespace heddle::lapack::detail
