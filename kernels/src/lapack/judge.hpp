// Judges the pivots of finished factors, whoever made them. A pivot is at fault if it could be nothing but the rounding
// error of what was subtracted from it. Unlike a condition number, that does not depend on how the matrix is scaled.
#pragma once
#include "blocks.hpp"
#include "faults.hpp"

namespace heddle::lapack::detail {

/// Makes a body's reduction a minimum of findings.
struct KeepsEarliest {
  HEDDLE_FUNCTION static void init(Index& finding) { finding = reduction_identity<Index>::min(); }
  HEDDLE_FUNCTION static void join(Index& into, const Index& other) { into = heddle::min(into, other); }
};

/// A team sums what was subtracted from several neighbouring pivots, which share cache lines.
template <class T>
struct JudgePivots : KeepsEarliest {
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
  const int* failed_step = nullptr;  // From one, if a vendor's library gave up.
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
      const Real root = operands::real_part(right(k, k));
      const Real pivot = fault == Fault::indefinite ? root * abs(root) : operands::magnitude(right(k, k));
      // cuSOLVER may leave NaN at a pivot that is not positive, and give up only at the next.
      if (!operands::is_finite(error) || !operands::is_finite(right(k, k)))
        finding = heddle::min(finding, Finding::of(k, failed_step != nullptr ? fault : Fault::not_finite));
      else if ((failed_step != nullptr && *failed_step == k + 1) || (fault != Fault::not_finite && pivot <= error))
        finding = heddle::min(finding, Finding::of(k, fault));
      if (earlier_finding != nullptr) finding = heddle::min(finding, *earlier_finding);
    });
  }
};

template <class T>
struct FindNotFinite : KeepsEarliest {
  Matrix<const T> a;
  Band band;
  Index earliest_step;

  HEDDLE_FUNCTION void operator()(Index row, Index column, Index& finding) const {
    if (!band.holds(row, column) || operands::is_finite(a(row, column))) return;
    finding =
        heddle::min(finding, Finding::of(heddle::max(earliest_step, heddle::min(row, column)), Fault::not_finite));
  }
};

/// For factors that the caller brings, which need only be safe to divide by.
template <class T>
struct JudgeDiagonal : KeepsEarliest {
  Matrix<const T> a;
  const int* pivots;
  Fault fault;

  HEDDLE_FUNCTION void operator()(Index k, Index& finding) const {
    const auto note = [&](Fault found) { finding = heddle::min(finding, Finding::of(k, found)); };
    if (!operands::is_finite(a(k, k))) note(Fault::not_finite);
    if (fault == Fault::indefinite ? operands::real_part(a(k, k)) <= 0 : a(k, k) == T()) note(fault);
    if (pivots != nullptr && (pivots[k] < k || pivots[k] >= a.rows)) note(Fault::bad_exchange);
  }
};

inline constexpr std::string_view judge_label = "heddle::lapack::judge_pivots";

template <class Policy, class Body>
void report_first(Caller caller, const Policy& policy, const Body& body) {
  Index finding = 0;
  heddle::parallel_reduce(judge_label, policy, body, finding);
  Finding::report(caller, finding);
}

template <class Queue, class T>
void judge_pivots(Caller caller, const Queue& queue, const JudgePivots<T>& judge) {
  const Index teams = ceil_div(judge.right.columns, judge.together);
  const TeamPolicy<Queue, Schedule<Dynamic>> policy(operands::sized_for(queue, judge.right.size() / 4), teams,
                                                    runs_on_host<Queue>          ? 1
                                                    : judge.right.columns <= 512 ? 32
                                                                                 : 128);
  report_first(caller, policy, judge);
}

template <class Queue, class T, class Result>
void find_not_finite(const Queue& queue, Matrix<const T> a, Band band, Index earliest_step, Result&& finding) {
  const Matrix<const T> turned = a.runs_down() ? a : a.transposed();
  heddle::parallel_reduce(judge_label,
                          MDRangePolicy<Queue, Rank<2, Iterate::Left>>(operands::sized_for(queue, a.size()), {0, 0},
                                                                       {turned.rows, turned.columns}),
                          FindNotFinite<T>{{}, turned, a.runs_down() ? band : band.transposed(), earliest_step},
                          finding);
}

/// A vendor's library may drop a NaN from the factors, or make one, so its input is searched first. This leaves the
/// finding in the queue's memory, and does not wait.
template <class Queue, class T>
void judge_input(const Queue& queue, Matrix<const T> a, Band band, Index* finding) {
  if constexpr (runs_on_host<Queue>)
    find_not_finite(queue, a, band, 0, *finding);
  else
    find_not_finite(queue, a, band, 0, View<Index, Queue, MemoryUnmanaged>(finding));
}

/// For the rows or columns of a matrix that lie beyond its square of pivots.
template <class Queue, class T>
void judge_overhang(Caller caller, const Queue& queue, Matrix<const T> a) {
  const Index steps = heddle::min(a.rows, a.columns);
  if (a.rows == a.columns) return;
  Index finding = 0;
  find_not_finite(queue, a.rows > steps ? a.some_rows(steps, a.rows - steps) : a.some_columns(steps, a.columns - steps),
                  {}, steps - 1, finding);
  Finding::report(caller, finding);
}

template <class Queue, class T>
void judge_diagonal(Caller caller, const Queue& queue, const JudgeDiagonal<T>& judge) {
  report_first(caller, RangePolicy<Queue>(operands::sized_for(queue, judge.a.rows), 0, judge.a.rows), judge);
}

}  // namespace heddle::lapack::detail
