// A term is whatever gives a value for an index, as a view does. These make terms out of others, and act on them.
#pragma once
#include <heddle/base/utility.hpp>

namespace heddle::algorithms::detail {

template <class F, class Term>
struct Applied {
  F f;
  Term term;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION auto operator()(Index i) const { return f(term(i)); }
};

template <class F, class First, class Second>
struct AppliedToPair {
  F f;
  First first;
  Second second;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION auto operator()(Index i) const { return f(first(i), second(i)); }
};

template <class Predicate, class Term>
struct Satisfies {
  Predicate predicate;
  Term term;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION bool operator()(Index i) const { return static_cast<bool>(predicate(term(i))); }
};

template <class Term>
struct From {
  Term term;
  Index first;

  HEDDLE_FORCEINLINE_FUNCTION decltype(auto) operator()(Index i) const { return term(first + i); }
};

template <class Term>
struct Backwards {
  Term term;
  Index length;

  HEDDLE_FORCEINLINE_FUNCTION decltype(auto) operator()(Index i) const { return term(length - 1 - i); }
};

template <class Term>
struct Rotated {
  Term term;
  Index middle;
  Index length;

  HEDDLE_FORCEINLINE_FUNCTION decltype(auto) operator()(Index i) const {
    return term(i + middle - (i + middle < length ? 0 : length));
  }
};

template <class V>
struct Moved {
  V view;

  HEDDLE_FORCEINLINE_FUNCTION typename V::value_type&& operator()(Index i) const { return std::move(view(i)); }
};

template <class To, class Term>
struct Assign {
  To to;
  Term term;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index i) const { to(i) = term(i); }
};

template <class First, class Second>
struct Swap {
  First first;
  Second second;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index i) const { heddle::swap_values(first(i), second(i)); }
};

}  // namespace heddle::algorithms::detail
