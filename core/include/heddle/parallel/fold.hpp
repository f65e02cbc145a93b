// Reductions of what a body returns. Each names its operator once, waits, and returns its value.
#pragma once
#include <heddle/base/nan.hpp>
#include <heddle/parallel/nested_box.hpp>
#include <heddle/parallel/reduce.hpp>

namespace heddle {

/// An extreme value and where it is, as parallel_argmin and parallel_argmax return them.
template <class T, int Rank>
struct Located {
  /// The least or the greatest term.
  T value;
  /// Its position: one index over a range, and an Array of them over a box.
  std::conditional_t<Rank == 1, Index, Array<Index, Rank>> index;
};

namespace detail {

/// Integers are summed in 64 bits, and 16-bit reals in float, so that a long sum neither wraps nor stalls.
template <class T>
using sum_type =
    std::conditional_t<std::is_integral_v<T>, std::conditional_t<sizeof(T) >= sizeof(Index), T, Index>,
                       std::conditional_t<sizeof(T) == 2 && std::numeric_limits<T>::has_infinity, float, T>>;

// A fold is a combiner that can also `take` a term. A NaN is never passed over: a blown-up run must not look converged.

template <class T>
struct FoldSum : combine::Sum<T> {
  HEDDLE_CALLS_USER_CODE
  template <class Term>
  HEDDLE_FORCEINLINE_FUNCTION void take(T& sum, const Term& term) const {
    sum += term;
  }
};

/// A sum that a CPU gives a batch of terms at a time. Its body then has a place in the batch as its accumulator.
template <class T>
struct FoldBatches : FoldSum<T> {
  static constexpr bool takes_terms = true;
  static constexpr bool takes_batches = true;

  using FoldSum<T>::take;
  HEDDLE_FORCEINLINE_FUNCTION void take(double& place, double term) const { place = term; }
};

template <class T, class Term>
concept SumsBatches = requires { T::batch; } && std::is_arithmetic_v<Term> && std::numeric_limits<Term>::digits <= 53;

template <class T, bool Least>
struct FoldExtreme : std::conditional_t<Least, combine::Min<T>, combine::Max<T>> {
  HEDDLE_FORCEINLINE_FUNCTION void join(T& best, const T& other) const {
    const bool is_better = Least ? other < best : other > best;
    best = is_better || detail::is_nan(other) ? other : best;
  }
  HEDDLE_FORCEINLINE_FUNCTION void take(T& best, const T& term) const { join(best, term); }
};

/// A location counts the box's points with the last index fastest, whatever the order of iteration.
template <class T, int Rank, bool Least>
struct FoldLocated : combine::Extreme<T, Index, Least> {
  using Best = ValLocScalar<T, Index>;
  static constexpr bool takes_terms = true;

  Array<Index, Rank> begin;
  Array<Index, Rank> extents;

  HEDDLE_FORCEINLINE_FUNCTION void join(Best& best, const Best& other) const {
    const bool is_lost = detail::is_nan(best.val), is_other_lost = detail::is_nan(other.val),
               is_earlier = other.loc < best.loc;
    const bool is_better = Least ? other.val < best.val : other.val > best.val, is_tied = other.val == best.val;
    // Bitwise, so that there is no branch to stop a loop from vectorising.
    // NOLINTNEXTLINE(readability-implicit-bool-conversion)
    const bool takes_other = is_better | (is_tied & is_earlier) | (is_other_lost & (!is_lost | is_earlier));
    best.val = takes_other ? other.val : best.val;
    best.loc = takes_other ? other.loc : best.loc;
  }
  template <class... Indices>
  HEDDLE_FORCEINLINE_FUNCTION void take_at(Best& best, const T& term, Indices... indices) const {
    Index location = 0;
    int r = 0;
    ((location = location * extents[r] + (static_cast<Index>(indices) - begin[r]), ++r), ...);
    join(best, {term, location});
  }

  Located<T, Rank> located(Best best) const {
    const bool is_found = best.loc != INT64_MAX;
    Array<Index, Rank> index{};
    for (int r = Rank - 1; r >= 0; --r) {
      index[r] = begin[r] + (is_found ? best.loc % extents[r] : extents[r]);
      if (is_found) best.loc /= extents[r];
    }
    if constexpr (Rank == 1)
      return {best.val, index[0]};
    else
      return {best.val, index};
  }
};

/// Turns a body that returns a term into one that takes an accumulator after its indices.
template <class Body, class Fold, class Positions>
struct Folding;
template <class Body, class Fold, std::size_t... P>
struct Folding<Body, Fold, std::index_sequence<P...>> {
  Body returns_term;
  Fold fold;

  HEDDLE_CALLS_USER_CODE
  template <class... Arguments>
  HEDDLE_FORCEINLINE_FUNCTION void operator()(Arguments&&... arguments) const {
    const Tuple<Arguments&...> all{{arguments}...};
    auto& value = detail::item_at<sizeof...(P)>(all);
    if constexpr (requires { fold.extents; })
      fold.take_at(value, returns_term(detail::item_at<P>(all)...), detail::item_at<P>(all)...);
    else
      fold.take(value, returns_term(detail::item_at<P>(all)...));
  }
};

/// What a body of `Rank` indices returns. Void if it cannot be called so.
template <class Body, std::size_t... P>
auto term_from(const Body& body, std::index_sequence<P...> /*positions*/) {
  if constexpr (requires { body(repeat<Index, P>()...); })
    return std::type_identity<std::remove_cvref_t<decltype(body(repeat<Index, P>()...))>>();
  else
    return std::type_identity<void>();
}

template <class Body, int Rank>
struct TermOf {
  using Returned =
      typename decltype(detail::term_from(std::declval<const Body&>(), std::make_index_sequence<Rank>()))::type;
  static_assert(!std::is_void_v<Returned>, "The body takes one index for each dimension, and returns its term.");
  using type = std::conditional_t<std::is_void_v<Returned>, int, Returned>;
};

template <class Body, class Work>
using policy_of = std::remove_cvref_t<decltype(detail::as_policy<Body>(std::declval<const Work&>()))>;

template <class Body, class Work>
using term_of = typename TermOf<Body, policy_of<Body, Work>::rank>::type;

template <class T>
concept Points = PolicyOrCount<T> && !TeamsPolicy<T>;

template <class Policy, class Body, class Fold>
typename Fold::value_type fold(std::string_view label, const Policy& policy, const Body& body, const Fold& combiner) {
  static_assert(std::is_void_v<typename Policy::work_tag>, "A reduction that returns its value takes no work tag.");
  typename Fold::value_type result{};
  if constexpr (!std::is_void_v<typename TermOf<Body, Policy::rank>::Returned>) {
    refuse_recording_a_result(label);
    const Operation operation(Activity::reduction, label, policy.space());
    const Folding<Body, Fold, std::make_index_sequence<Policy::rank>> folding{body, combiner};
    detail::reduce_box(policy.space(), Signature<Policy, Body>::checked_box(policy), detail::bound<Policy>(folding),
                       combiner, Destination<typename Fold::value_type>{&result, true});
  }
  return result;
}

template <bool Least, class Policy, class Body>
auto locate(std::string_view label, const Policy& policy, const Body& body) {
  FoldLocated<typename TermOf<Body, Policy::rank>::type, Policy::rank, Least> combiner{};
  for (int r = 0; r < Policy::rank; ++r) {
    const int d = detail::nth_fastest_index<Policy::order, Policy::rank>(r);
    combiner.begin[r] = policy.box().begin[d];
    // Bounds that would overflow here are refused at launch.
    combiner.extents[r] = static_cast<Index>(static_cast<std::uint64_t>(policy.box().end[d]) - combiner.begin[r]);
  }
  return combiner.located(detail::fold(label, policy, body, combiner));
}

template <class Nested>
inline constexpr int nested_rank = Nested::rank;
template <Across across, class Member, class I>
inline constexpr int nested_rank<NestedRange<across, Member, I>> = 1;

template <class T>
concept WithinTeam = requires(const T& range) { range.team.team_barrier(); };

/// A fold as the reducer of a nested reduction.
template <class Fold>
struct FoldInto {
  using reducer = FoldInto;
  using built_in = FoldInto;
  using value_type = typename Fold::value_type;

  value_type& result;
  HEDDLE_FUNCTION static Fold combiner() { return {}; }
  HEDDLE_FUNCTION value_type& reference() const { return result; }
};

template <class Fold, class Nested, class Body>
HEDDLE_FORCEINLINE_FUNCTION typename Fold::value_type fold_within_team(const Nested& range, const Body& body) {
  typename Fold::value_type result{};
  const Folding<const Body&, Fold, std::make_index_sequence<nested_rank<Nested>>> folding{body, {}};
  if constexpr (NestedPoints<Nested>)
    heddle::parallel_reduce(range, folding, FoldInto<Fold>{result});
  else
    heddle::parallel_reduce(detail::fitted_to<Body>(range), folding, FoldInto<Fold>{result});
  return result;
}

template <class Given, class Term>
using sum_or = std::conditional_t<SumsBatches<Given, Term>, FoldBatches<Given>,
                                  FoldSum<std::conditional_t<std::is_void_v<Given>, sum_type<Term>, Given>>>;
template <class Given, class Term>
using min_or = FoldExtreme<std::conditional_t<std::is_void_v<Given>, Term, Given>, true>;
template <class Given, class Term>
using max_or = FoldExtreme<std::conditional_t<std::is_void_v<Given>, Term, Given>, false>;

}  // namespace detail

// parallel_sum, parallel_min and parallel_max run over a count, a box, a view's indices or a range within a team.
// `T` is the type to accumulate in.
#define HEDDLE_FOLD(name, Fold)                                                                                       \
  template <class T = void, detail::Points Work, class Body>                                                          \
  auto name(std::string_view label, const Work& work, const Body& body) {                                             \
    return detail::fold(label, detail::as_policy<Body>(work), body, Fold<T, detail::term_of<Body, Work>>());          \
  }                                                                                                                   \
  /** Reduces what `body` returns, and waits for the result. Tools name it by its file and line. */                   \
  template <class T = void, detail::Points Work, class Body>                                                          \
  auto name(const Work& work, const Body& body, HEDDLE_CALL_SITE) {                                                   \
    return heddle::name<T>(detail::SiteLabel(site).text(), work, body);                                               \
  }                                                                                                                   \
  /** Reduces what `body` returns over a range within a team, in a kernel. Every participant gets the result. */      \
  template <class T = void, detail::WithinTeam Nested, class Body>                                                    \
  HEDDLE_FORCEINLINE_FUNCTION auto name(const Nested& range, const Body& body) {                                      \
    return detail::fold_within_team<Fold<T, typename detail::TermOf<Body, detail::nested_rank<Nested>>::type>>(range, \
                                                                                                               body); \
  }

/// Returns the sum of what `body` returns for each point of `work`.
///
/// `work` is a count, a RangePolicy, an MDRangePolicy or a view, and `body` takes one index for each dimension. The sum
/// is kept in `T` if that is given. Otherwise integers and `bool` are added in 64 bits, 16-bit reals in `float`, and
/// other terms in their own type. It waits for the result, whose bits do not depend on the thread count.
///
/// ```cpp
/// const double energy = heddle::parallel_sum("energy", u, HEDDLE_LAMBDA(int i, int j) { return u(i, j) * v(i, j); });
/// ```
HEDDLE_FOLD(parallel_sum, detail::sum_or)

/// Returns the least of what `body` returns for each point of `work`.
///
/// `work` is a count, a RangePolicy, an MDRangePolicy or a view. Terms are compared as `T` if that is given. If any
/// term is a NaN, so is the result. With no terms it is infinity, or an integer type's largest value. It waits for the
/// result.
HEDDLE_FOLD(parallel_min, detail::min_or)

/// Returns the greatest of what `body` returns for each point of `work`.
///
/// `work` is a count, a RangePolicy, an MDRangePolicy or a view. Terms are compared as `T` if that is given. If any
/// term is a NaN, so is the result. With no terms it is minus infinity, or an integer type's lowest value. It waits for
/// the result.
HEDDLE_FOLD(parallel_max, detail::max_or)

#undef HEDDLE_FOLD

// parallel_argmin and parallel_argmax return a Located. A tie goes to the lowest indices, compared from the first.
#define HEDDLE_LOCATE(name, least)                                                                  \
  template <detail::Points Work, class Body>                                                        \
  auto name(std::string_view label, const Work& work, const Body& body) {                           \
    return detail::locate<least>(label, detail::as_policy<Body>(work), body);                       \
  }                                                                                                 \
  /** Reduces what `body` returns, and waits for the result. Tools name it by its file and line. */ \
  template <detail::Points Work, class Body>                                                        \
  auto name(const Work& work, const Body& body, HEDDLE_CALL_SITE) {                                 \
    return heddle::name(detail::SiteLabel(site).text(), work, body);                                \
  }

/// Returns the least of what `body` returns for each point of `work`, and where it is, as a Located.
///
/// `work` is a count, a RangePolicy, an MDRangePolicy or a view. A tie goes to the lowest indices, compared from the
/// first. A NaN counts as the least. With no terms the index is the range's end. It waits for the result.
///
/// ```cpp
/// const auto [least, at] = heddle::parallel_argmin("least", u, HEDDLE_LAMBDA(int i, int j) { return u(i, j); });
/// ```
HEDDLE_LOCATE(parallel_argmin, true)

/// Returns the greatest of what `body` returns for each point of `work`, and where it is, as a Located.
///
/// `work` is a count, a RangePolicy, an MDRangePolicy or a view. A tie goes to the lowest indices, compared from the
/// first. A NaN counts as the greatest. With no terms the index is the range's end. It waits for the result.
///
/// ```cpp
/// const auto [greatest, at] = heddle::parallel_argmax("greatest", u, HEDDLE_LAMBDA(int i, int j) { return u(i, j); });
/// ```
HEDDLE_LOCATE(parallel_argmax, false)

#undef HEDDLE_LOCATE

}  // namespace heddle
