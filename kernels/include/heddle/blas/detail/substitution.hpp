// Solves with a lower triangle on a GPU. Each is a chain of dependent steps, so all else is loaded ahead of that chain.
#pragma once
#include <heddle/blas/detail/problems.hpp>
#include <heddle/operands/divisor.hpp>
#include <heddle/parallel/for.hpp>
#include <heddle/parallel/nested.hpp>

namespace heddle::blas::detail {

/// An element below the diagonal, or zero for any other.
template <class A, class T>
HEDDLE_FORCEINLINE_FUNCTION A below_diagonal(const Triangular<A, T>& t, Index row, Index column) {
  return column < row && row < t.a.rows && row - column <= t.reach ? t.a.read(row, column) : A();
}

HEDDLE_CALLS_USER_CODE
template <class A, class T>
HEDDLE_FORCEINLINE_FUNCTION Divisor<A> diagonal_of(const Triangular<A, T>& t, Index row) {
  return Divisor<A>(t.diagonal == Diagonal::unit || row >= t.a.rows ? A(1) : t.a.read(row, row));
}

template <class Shared, class Team>
HEDDLE_FORCEINLINE_FUNCTION Shared& scratch_of(const Team& team) {
  return *static_cast<Shared*>(team.team_scratch(0).get_shmem_aligned(sizeof(Shared), alignof(Shared)));
}

/// For a small triangle and many columns. A thread keeps a strip of rows of one column in its registers. The strips
/// are solved in turn, and each is then taken off those below.
template <class A, class T>
struct SolveColumns {
  static constexpr int strip = 16, most_strips = sizeof(T) <= 8 ? 8 : 4, columns = 32;
  static constexpr int most_rows = strip * most_strips, loads = strip * strip / columns;

  struct alignas(16) Shared {
    A blocks[most_strips][strip][strip];  // Of each strip's rows and the solved strip's columns, by column.
    T solved[strip][columns];
    Divisor<A> diagonal[most_rows];
  };

  Triangular<A, T> t;

  HEDDLE_CALLS_USER_CODE
  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    Shared& shared = detail::scratch_of<Shared>(team);
    const int thread = team.team_rank(), own = thread / columns, lane = thread % columns, top = own * strip;
    const int strips = team.team_size() / columns;
    const Index column = team.league_rank() * columns + lane;
    const int rows = column < t.b.columns ? static_cast<int>(t.a.rows) - top : 0;
    A ahead[loads];
    const int row = top + lane % strip, left = lane / strip, stop = row < t.a.rows ? row : 0;
    const A* from = t.a.data + (row * t.a.row_stride + left * t.a.column_stride);
    const Index stride = columns / strip * t.a.column_stride;
    const auto load = [&](int step) {
      HEDDLE_UNROLL(loads)
      for (int n = 0; n < loads; ++n, from += stride)
        ahead[n] = step * strip + left + n * columns / strip < stop ? *from : A();
    };
    load(0);
    T x[strip];
    HEDDLE_UNROLL(strip)
    for (int i = 0; i < strip; ++i) x[i] = i < rows ? T(t.alpha * t.b(top + i, column)) : T();
    if (lane < strip) shared.diagonal[top + lane] = detail::diagonal_of(t, top + lane);

    auto& block = shared.blocks[own];
    HEDDLE_UNROLL(1)
    for (int step = 0; step < strips; ++step) {
      HEDDLE_UNROLL(loads)
      for (int n = 0; n < loads; ++n)
        block[(n * columns + lane) / strip][lane % strip] = detail::conjugate_if(t.a.is_conjugated, ahead[n]);
      team.team_barrier();
      if (step < own) load(step + 1);
      if (step == own) {
        HEDDLE_UNROLL(strip)
        for (int k = 0; k < strip; ++k) {
          if (t.diagonal == Diagonal::stored) x[k] = shared.diagonal[top + k].divide(x[k]);
          shared.solved[k][lane] = x[k];
          HEDDLE_UNROLL(strip)
          for (int i = 0; i < strip; ++i)
            if (i > k) x[i] -= block[k][i] * x[k];
        }
      }
      team.team_barrier();
      if (step < own) {
        HEDDLE_UNROLL(4)
        for (int k = 0; k < strip; ++k) {
          const T known = shared.solved[k][lane];
          HEDDLE_UNROLL(strip)
          for (int i = 0; i < strip; ++i) x[i] -= block[k][i] * known;
        }
      }
      team.team_barrier();
    }
    HEDDLE_UNROLL(strip)
    for (int i = 0; i < strip; ++i)
      if (i < rows) t.b(top + i, column) = x[i];
  }
};

template <class Queue, class A, class T>
void solve_columns(const Queue& queue, const Triangular<A, T>& t) {
  using Kernel = SolveColumns<A, T>;
  TeamPolicy<Queue, IndexType<Index>> teams(queue, operands::ceil_div(t.b.columns, Kernel::columns),
                                            operands::ceil_div(t.a.rows, Kernel::strip) * Kernel::columns);
  heddle::parallel_for("heddle::blas::trsm", teams.set_scratch_size(0, PerTeam(sizeof(typename Kernel::Shared))),
                       Kernel{t.as_lower()});
}

/// A value that one team hands to others. Each of its words travels with a flag, which spares a fence and a second
/// trip to memory. It starts as zeros.
template <class T>
struct Posted {
  static constexpr int count = (sizeof(T) + 3) / 4;
  static constexpr std::uint64_t flag = std::uint64_t{1} << 32;
  std::uint64_t flagged[count];

  HEDDLE_FUNCTION void post(const T& value) {
    std::uint32_t words[count] = {};
    __builtin_memcpy(words, static_cast<const void*>(&value), sizeof(T));
    for (int w = 0; w < count; ++w) heddle::atomic_store(flagged + w, flag | words[w]);
  }

  HEDDLE_FUNCTION T await() const {
    std::uint32_t words[count];
    for (std::uint64_t all = 0; all == 0;) {
      all = flag;
      for (int w = 0; w < count; ++w) {
        const std::uint64_t both = heddle::atomic_load(flagged + w);
        words[w] = static_cast<std::uint32_t>(both);
        all &= both;
      }
    }
    T value;
    __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
    return value;
  }
};

/// For one column, in one launch. A team takes a strip of rows, subtracts the earlier strips as they are posted, and
/// then its first thread's lanes solve it. Strips are numbered as teams start, so none waits for one that has not.
template <class A, class T>
struct SolveVector {
  static constexpr int strip = 32, threads = 8, share = strip / threads, few = 8;

  struct Shared {
    A block[strip][strip];
    T known[2][strip];
    T sums[threads][strip];
    Divisor<A> diagonal[strip];
    Index number;
  };

  Triangular<A, T> t;
  Posted<T>* solution;
  Index* started;

  HEDDLE_CALLS_USER_CODE
  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    Shared& shared = detail::scratch_of<Shared>(team);
    const int thread = team.team_rank(), lane = team.template rank<Across::lanes>();
    if (thread == 0 && lane == 0) shared.number = started == nullptr ? 0 : heddle::atomic_fetch_inc(started);
    team.team_barrier();
    const Index top = shared.number * strip, row = top + lane;
    for (int k = thread * share; k < (thread + 1) * share; ++k)
      shared.block[k][lane] = detail::below_diagonal(t, row, top + k);
    if (thread == 1) shared.diagonal[lane] = detail::diagonal_of(t, row);
    T x = thread == 0 && row < t.a.rows ? T(t.alpha * t.b(row)) : T();

    for (Index left = heddle::max<Index>(top - t.reach, 0) / strip * strip; left < top; left += strip) {
      A factors[share];
      for (int k = 0; k < share; ++k) factors[k] = detail::below_diagonal(t, row, left + thread * share + k);
      T* const known = shared.known[left / strip % 2];
      if (thread == 0) known[lane] = solution[left + lane].await();
      team.team_barrier();
      for (int k = 0; k < share; ++k)
        if (row - (left + thread * share + k) <= t.reach) x -= factors[k] * known[thread * share + k];
    }
    shared.sums[thread][lane] = x;
    team.team_barrier();
    if (thread == 0)
      for (int other = 1; other < threads; ++other) x += shared.sums[other][lane];

    // Every lane solves the next few rows for itself, which is quicker than passing each unknown round.
    const auto reach = static_cast<int>(heddle::min<Index>(t.reach, strip));
    T solved{};
    HEDDLE_UNROLL(1)
    for (int first = 0; first < strip && top + first < t.a.rows; first += few) {
      if (thread == 0 && lane / few == first / few) shared.sums[0][lane] = x;
      team.team_barrier();
      if (thread != 0) continue;
      T next[few];
      HEDDLE_UNROLL(few)
      for (int k = 0; k < few; ++k) next[k] = shared.sums[0][first + k];
      HEDDLE_UNROLL(few)
      for (int k = 0; k < few; ++k) {
        const A* const column = shared.block[first + k];
        if (t.diagonal == Diagonal::stored) next[k] = shared.diagonal[first + k].divide(next[k]);
        HEDDLE_UNROLL(few)
        for (int i = 0; i < few; ++i)
          if (i > k && i - k <= reach) next[i] -= column[first + i] * next[k];
        if (lane == first + k) solved = next[k];
        if (lane - first - k <= reach) x -= column[lane] * next[k];
      }
    }
    if (thread != 0 || row >= t.a.rows) return;
    if (started != nullptr) solution[row].post(solved);
    t.b(row) = solved;
  }
};

template <class Queue, class A, class T>
void solve_vector(const Queue& queue, const Triangular<A, T>& t) {
  using Kernel = SolveVector<A, T>;
  const Index strips = operands::ceil_div(t.a.rows, Kernel::strip),
              words = strips == 1 ? 0 : t.a.rows * Posted<T>::count + 1;
  const Workspace<Queue, Index> posts(queue, words);  // The count of started teams comes first.
  heddle::detail::zero_bytes(queue, posts.data(), words * sizeof(Index));
  TeamPolicy<Queue, IndexType<Index>> teams(queue, strips, Kernel::threads, Kernel::strip);
  heddle::parallel_for("heddle::blas::trsv", teams.set_scratch_size(0, PerTeam(sizeof(typename Kernel::Shared))),
                       strips == 1
                           ? Kernel{t.as_lower(), nullptr, nullptr}
                           : Kernel{t.as_lower(), reinterpret_cast<Posted<T>*>(posts.data() + 1), posts.data()});
}

}  // namespace heddle::blas::detail
