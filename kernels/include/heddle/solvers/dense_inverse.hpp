// The inverse of multigrid's coarsest matrix. That may be singular, as it is with no Dirichlet condition, so an unknown
// whose pivot is only rounding error is left at zero.
#pragma once
#include <heddle/solvers/row_products.hpp>

namespace heddle::solvers::detail {

/// By Gauss-Jordan elimination in place. A definite matrix needs no pivoting.
template <class R, class T = typename R::value_type>
struct InvertDensely {
  R a;
  const T* inverse_roots;
  T* inverse;

  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    const auto order = static_cast<int>(a.count);
    const auto rows = heddle::TeamThreadRange(team, order);
    const auto columns = heddle::ThreadVectorRange(team, order);
    const auto row_at = [&](int i) { return inverse + Index{i} * order; };
    heddle::parallel_for(rows, [&](int i) {
      heddle::parallel_for(columns, [&](int j) { row_at(i)[j] = 0; });
      heddle::single(heddle::PerThread(team), [&] {
        for (Index k = a.begin(i); k < a.end(i); ++k) row_at(i)[a.column(k)] += a.values[k];
      });
    });
    for (int k = 0; k < order; ++k) {
      team.team_barrier();
      const T* const pivot_row = row_at(k);
      const T share_left = abs(pivot_row[k]) * inverse_roots[k] * inverse_roots[k];
      const T reciprocal = share_left > 64 * order * epsilon_v<T> ? 1 / pivot_row[k] : 0;
      heddle::parallel_for(rows, [&](int i) {
        T* const row = row_at(i);
        const T factor = -row[k] * reciprocal;
        if (i != k)
          heddle::parallel_for(columns, [&](int j) { row[j] = j == k ? factor : row[j] + factor * pivot_row[j]; });
      });
      team.team_barrier();
      heddle::parallel_for(heddle::TeamVectorRange(team, order),
                           [&](int j) { row_at(k)[j] = j == k ? reciprocal : row_at(k)[j] * reciprocal; });
    }
  }
};

template <class Queue, class R, class T>
View<T**, LayoutRight, Queue> dense_inverse(std::string_view label, const Queue& queue, const R& a,
                                            const T* inverse_roots) {
  const View<T**, LayoutRight, Queue> inverse(heddle::view_alloc(queue, WithoutInitializing, "coarsest inverse"),
                                              a.count, a.count);
  constexpr int side = runs_on_host<Queue> ? 1 : 32;
  heddle::parallel_for(label, TeamPolicy<Queue>(queue, 1, side, side),
                       InvertDensely<R>{a, inverse_roots, inverse.data()});
  return inverse;
}

}  // namespace heddle::solvers::detail
