// A sparse matrix that is multiplied many times. Each row's sum goes straight to the next step, in the same kernel.
#pragma once
#include <heddle/sparse/multiply.hpp>

namespace heddle::solvers::detail {

using namespace sparse::lowered;

/// A CPU's thread takes a run of rows.
template <class R, class X, class Finish>
struct ThreadPerRun {
  static constexpr Index length = 64;

  R a;
  const X* x;
  Finish finish;

  void operator()(Index run) const {
    Index k = a.begin(run * length);
    for (Index row = run * length; row < heddle::min(run * length + length, a.count); ++row) {
      const Index stop = a.end(row);
      X sums[2] = {};
      sparse::lowered::prefetch_ahead(a.values + k);
      sparse::lowered::prefetch_ahead(a.indices + k);
      for (; k + 4 <= stop; k += 4) {
        sparse::lowered::prefetch_ahead(a.values + k + 4);
        sums[0] += term(k) + term(k + 2);
        sums[1] += term(k + 1) + term(k + 3);
      }
      if (k + 2 <= stop) sums[0] += term(k), sums[1] += term(k + 1), k += 2;
      if (k < stop) sums[0] += term(k++);
      finish(row, sums[0] + sums[1]);
    }
  }

  [[gnu::always_inline]] X term(Index k) const { return a.values[k] * x[a.column(k)]; }
};

/// A few of a GPU's threads share each row.
template <class R, class X, class Finish>
struct TeamPerRow {
  static constexpr int in_flight = 4;

  R a;
  const X* x;
  Finish finish;

  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    const Index row = team.league_rank(), first = a.begin(row);
    const auto length = static_cast<int>(a.end(row) - first);
    const int threads = team.team_size();
    X sum{};
    HEDDLE_UNROLL(1)
    for (int k = team.team_rank(); k < length; k += in_flight * threads) {
      typename R::column_type columns[in_flight];
      typename R::value_type values[in_flight];
      HEDDLE_UNROLL(in_flight)
      for (int n = 0; n < in_flight; ++n)
        if (k + n * threads < length)
          columns[n] = a.indices[first + k + n * threads], values[n] = a.values[first + k + n * threads];
      HEDDLE_UNROLL(in_flight)
      for (int n = 0; n < in_flight; ++n)
        if (k + n * threads < length) sum += values[n] * x[columns[n]];
    }
    team.team_reduce(heddle::detail::Plus<X>(), sum);
    if (team.team_rank() == 0) finish(row, sum);
  }
};

template <class X, class Finish>
struct FinishRows {
  const X* sums;
  Finish finish;

  HEDDLE_FUNCTION void operator()(Index row) const { finish(row, sums[row]); }
};

template <class T>
struct Store {
  T* y;

  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index row, const T& sum) const { y[row] = sum; }
};

template <class Queue, class R>
Index longest_row(const Queue& queue, const R& a) {
  Index longest = 0;
  heddle::parallel_reduce(
      "heddle::solvers::longest_row", sparse::lowered::range_for(queue, a.count),
      HEDDLE_LAMBDA(Index row, Index & most) { most = heddle::max(most, a.end(row) - a.begin(row)); },
      Max<Index>(longest));
  return longest;
}

/// Shares a matrix's arrays. Its values may change, and its pattern may not.
template <class T, class Space, class Offset, class Column>
class RowProducts {
 public:
  using Matrix = sparse::CsrMatrix<const T, Space, Offset, Column>;

  RowProducts() = default;
  template <class M>
  RowProducts(const Space& queue, const M& a)
      : a_(sparse::unchecked, a.rows(), a.columns(), a.offsets(), a.indices(), a.values()) {
    const double mean = rows().mean_length();
    // A thread has up to four entries, or fewer where that leaves the GPU idle.
    while (lanes_ < 32 && lanes_ * (a.rows() * lanes_ < queue.limits().concurrency / 4 ? 1 : 4) < mean) lanes_ *= 2;
    const Index longest = detail::longest_row(queue, rows());
    is_even_ = longest <= (runs_on_host<Space> ? heddle::max<Index>(a.entries() / 64, 4096) : 256 * lanes_);
  }

  const Matrix& matrix() const { return a_; }
  Rows<T, Offset, Column> rows() const { return sparse::lowered::rows_of(a_); }

  /// Calls `finish(row, (a * x)(row))` for each row.
  template <class Finish>
  void multiply(std::string_view label, const Space& queue, const T* x, const Finish& finish) const {
    using R = Rows<T, Offset, Column>;
    if (!is_even_) {
      const Workspace<Space, T> sums(queue, a_.rows());
      sparse::spmv(queue, 1, a_, View<const T*, Space>(x, a_.columns()), 0, View<T*, Space>(sums.data(), a_.rows()));
      heddle::parallel_for(label, sparse::lowered::range_for(queue, a_.rows()),
                           FinishRows<T, Finish>{sums.data(), finish});
    } else if constexpr (runs_on_host<Space>) {
      using Step = ThreadPerRun<R, T, Finish>;
      heddle::parallel_for(
          label, sparse::lowered::range_for(queue, heddle::detail::ceil_div(a_.rows(), Step::length), a_.entries()),
          Step{rows(), x, finish});
    } else {
      heddle::parallel_for(label, TeamPolicy<Space, IndexType<Index>>(queue, a_.rows(), lanes_),
                           TeamPerRow<R, T, Finish>{rows(), x, finish});
    }
  }

 private:
  Matrix a_;
  int lanes_ = 1;
  bool is_even_ = true;
};

}  // namespace heddle::solvers::detail
