// The reducers that Kokkos has beyond Heddle's own.
#pragma once
#include <Kokkos_Macros.hpp>
#include <heddle/core.hpp>

namespace heddle {

struct InvalidType {};

template <class Location>
struct FirstLocScalar {
  Location min_loc_true;
};
template <class Location>
struct LastLocScalar {
  Location max_loc_true;
};
template <class Location>
struct StdPartPointScalar {
  Location min_loc_false;
};
template <class Location>
struct StdIsPartScalar {
  Location max_loc_true, min_loc_false;
};

namespace combine {

/// Combines one member of a Value.
template <class Value, auto member, class Combiner>
struct OfMember {
  using value_type = Value;
  static constexpr bool any_order = Combiner::any_order;

  HEDDLE_FUNCTION void init(Value& value) const { Combiner().init(value.*member); }
  HEDDLE_FUNCTION void join(Value& into, const Value& other) const { Combiner().join(into.*member, other.*member); }
};

template <class L>
using FirstLoc = OfMember<FirstLocScalar<L>, &FirstLocScalar<L>::min_loc_true, Min<L>>;
template <class L>
using LastLoc = OfMember<LastLocScalar<L>, &LastLocScalar<L>::max_loc_true, Max<L>>;
template <class L>
using PartitionPoint = OfMember<StdPartPointScalar<L>, &StdPartPointScalar<L>::min_loc_false, Min<L>>;

template <class L>
struct IsPartitioned {
  using value_type = StdIsPartScalar<L>;
  static constexpr bool any_order = true;

  HEDDLE_FUNCTION void init(value_type& value) const {
    Max<L>().init(value.max_loc_true);
    Min<L>().init(value.min_loc_false);
  }
  HEDDLE_FUNCTION void join(value_type& into, const value_type& other) const {
    Max<L>().join(into.max_loc_true, other.max_loc_true);
    Min<L>().join(into.min_loc_false, other.min_loc_false);
  }
};

/// One end of an order, and where it lies: at its first location, or at its last.
template <class T, class Location, bool Least, bool First>
struct End {
  using Earliest = std::conditional_t<First, Min<Location>, Max<Location>>;

  HEDDLE_FUNCTION static void reset(T& value, Location& location) {
    std::conditional_t<Least, Min<T>, Max<T>>().init(value);
    Earliest().init(location);
  }
  /// Under a comparator of the user's no value is an identity, so a side that has seen nothing must be told apart.
  HEDDLE_FUNCTION static bool is_reset(const T& value, const Location& location) {
    T nothing;
    Location nowhere;
    reset(nothing, nowhere);
    if constexpr (std::equality_comparable<T>)
      return location == nowhere && value == nothing;
    else
      return location == nowhere;
  }
  HEDDLE_CALLS_USER_CODE
  template <class Less>
  HEDDLE_FUNCTION static void keep_better(const Less& less, T& value, Location& location, const T& other,
                                          const Location& other_location) {
    if (is_reset(other, other_location)) return;
    const bool wins_ties = First ? other_location < location : location < other_location;
    if (is_reset(value, location) || (Least ? less(other, value) : less(value, other)) ||
        (wins_ties && !(Least ? less(value, other) : less(other, value)))) {
      value = other;
      location = other_location;
    }
  }
};

template <class T, class Location, class Less, bool Least>
struct FirstExtreme {
  using value_type = ValLocScalar<T, Location>;
  using Side = End<T, Location, Least, true>;
  Less less;

  HEDDLE_FUNCTION void init(value_type& value) const { Side::reset(value.val, value.loc); }
  HEDDLE_FUNCTION void join(value_type& a, const value_type& b) const {
    Side::keep_better(less, a.val, a.loc, b.val, b.loc);
  }
};

template <class T, class Location, class Less>
using FirstMin = FirstExtreme<T, Location, Less, true>;
template <class T, class Location, class Less>
using FirstMax = FirstExtreme<T, Location, Less, false>;

template <class T, class Location, class Less = detail::Ascending>
struct FirstMinLastMax {
  using value_type = MinMaxLocScalar<T, Location>;
  using Low = End<T, Location, true, true>;
  using High = End<T, Location, false, false>;
  Less less;

  HEDDLE_FUNCTION void init(value_type& value) const {
    Low::reset(value.min_val, value.min_loc);
    High::reset(value.max_val, value.max_loc);
  }
  HEDDLE_FUNCTION void join(value_type& a, const value_type& b) const {
    Low::keep_better(less, a.min_val, a.min_loc, b.min_val, b.min_loc);
    High::keep_better(less, a.max_val, a.max_loc, b.max_val, b.max_loc);
  }
};

}  // namespace combine

HEDDLE_REDUCER(FirstLoc, FirstLocScalar<T>, combine::FirstLoc);
HEDDLE_REDUCER(LastLoc, LastLocScalar<T>, combine::LastLoc);
HEDDLE_REDUCER(StdPartitionPoint, StdPartPointScalar<T>, combine::PartitionPoint);
HEDDLE_REDUCER(StdIsPartitioned, StdIsPartScalar<T>, combine::IsPartitioned);
HEDDLE_LOCATION_REDUCER(MinFirstLoc, ValLocScalar, combine::MinLoc);
HEDDLE_LOCATION_REDUCER(MaxFirstLoc, ValLocScalar, combine::MaxLoc);
HEDDLE_LOCATION_REDUCER(MinMaxFirstLastLoc, MinMaxLocScalar, combine::FirstMinLastMax);

#define HEDDLE_COMPARATOR_REDUCER(Name, Value, Combiner)                                                   \
  template <class T, class Location, class Less, class Space = HostSpace>                                  \
  struct Name : BuiltInReducer<Combiner<std::remove_cv_t<T>, std::remove_cv_t<Location>, Less>, Space> {   \
    using reducer = Name;                                                                                  \
    using built_in = Name;                                                                                 \
    template <class Result>                                                                                \
    HEDDLE_FUNCTION Name(Result&& result, Less comparator) : Name::BuiltInReducer(result, {comparator}) {} \
  };                                                                                                       \
  template <class T, class Location, class Less>                                                           \
  HEDDLE_DEDUCTION_GUIDE Name(Value<T, Location>&, Less) -> Name<T, Location, Less>;                       \
  template <class T, class Location, class Less, class... Properties>                                      \
  HEDDLE_DEDUCTION_GUIDE Name(const View<Value<T, Location>, Properties...>&, Less)                        \
      -> Name<T, Location, Less, typename ViewTraits<T, Properties...>::memory_space>

HEDDLE_COMPARATOR_REDUCER(MinFirstLocCustomComparator, ValLocScalar, combine::FirstMin);
HEDDLE_COMPARATOR_REDUCER(MaxFirstLocCustomComparator, ValLocScalar, combine::FirstMax);
HEDDLE_COMPARATOR_REDUCER(MinMaxFirstLastLocCustomComparator, MinMaxLocScalar, combine::FirstMinLastMax);

#undef HEDDLE_COMPARATOR_REDUCER

}  // namespace heddle
