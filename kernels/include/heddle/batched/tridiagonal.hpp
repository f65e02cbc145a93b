// One thread's elimination of a tridiagonal system, with row exchanges that do not depend on its scaling.
#pragma once
#include <heddle/batched/scaling.hpp>

namespace heddle::batched::detail {

/// The exchanges leave a second upper diagonal in `lower`.
template <class Lower, class Middle, class Upper, class B>
struct Tridiagonal {
  using T = element_of<Middle>;
  using Real = real_of<T>;

  const Lower& lower;
  const Middle& middle;
  const Upper& upper;
  const B& b;
  int order = middle.extent_int(0);

  HEDDLE_FUNCTION Status solve() const {
    // The size that was subtracted from the next pivot.
    Real subtracted = 0;
    for (int k = 0; k < order; ++k) {
      const bool is_last = k + 1 == order;
      if (!detail::is_finite(middle(k)) || !(is_last || detail::is_finite(lower(k)))) return Status::not_finite;
      const bool is_noise = detail::is_rounding_error<T>(detail::magnitude(middle(k)), subtracted, 1);
      if (is_noise && (is_last || lower(k) == T())) return Status::singular;
      if (is_last) break;
      if (is_noise) middle(k) = T();
      Ratio<widened<T>> factor(lower(k), middle(k));
      T beyond{};
      subtracted = detail::magnitude(factor * upper(k));
      if (is_noise || (!(subtracted <= detail::magnitude(middle(k + 1))) && should_exchange(k, subtracted))) {
        heddle::swap_values(middle(k), lower(k));
        heddle::swap_values(upper(k), middle(k + 1));
        detail::for_each_column(b, [&](int j) { detail::swap_in_column(b, j, k, k + 1); });
        factor = {lower(k), middle(k)};
        subtracted = detail::magnitude(factor * upper(k));
        if (k + 2 < order) {
          beyond = upper(k + 1);
          upper(k + 1) = -(factor * beyond);
        }
      }
      middle(k + 1) -= factor * upper(k);
      lower(k) = beyond;
      detail::for_each_column(b, [&](int j) { detail::at(b, k + 1, j) -= factor * detail::at(b, k, j); });
    }
    return substitute_back();
  }

  /// Whether the greatest product of one element from each row and column passes over middle(k), as in `Matching`.
  /// With no exchange, `swamping` would swamp middle(k + 1). That does no harm if the next step exchanges that row
  /// away, and so on down: the first diagonal element that holds its own decides.
  HEDDLE_FUNCTION bool should_exchange(int k, Real swamping) const {
    constexpr int horizon = 64;
    Real leeway = 1;
    for (int i = k + 1; i < k + horizon; ++i) {
      const bool holds = swamping <= leeway * detail::magnitude(middle(i));
      if (holds || i + 1 == order) return holds == ((i - k) % 2 == 0);
      swamping = Ratio<Real>(detail::magnitude(upper(i)), swamping) * detail::magnitude(lower(i));
      // Near a tie either choice is sound, so the search may end sooner.
      leeway *= 2;
    }
    return detail::magnitude(lower(k)) > detail::magnitude(middle(k));
  }

  HEDDLE_FORCEINLINE_FUNCTION Status substitute_back() const {
    bool is_valid = true;
    detail::for_each_column(b, [&](int j) {
      element_of<B> next{};
      element_of<B> after{};
      for (int k = order - 1; k >= 0; --k) {
        element_of<B> x = detail::at(b, k, j);
        if (k + 1 < order) x -= upper(k) * next;
        if (k + 2 < order) x -= lower(k) * after;
        x /= middle(k);
        is_valid = is_valid && detail::is_finite(x);
        detail::at(b, k, j) = x;
        after = next;
        next = x;
      }
    });
    return is_valid ? Status::success : Status::not_finite;
  }
};

}  // namespace heddle::batched::detail
