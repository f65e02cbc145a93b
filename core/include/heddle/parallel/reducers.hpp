// The built-in reducers.
#pragma once
#include <heddle/view/view.hpp>

#include <limits>

namespace heddle {

/// Specialise this to use the built-in reducers with a type of your own.
template <class T>
struct reduction_identity {
  HEDDLE_FUNCTION static constexpr T sum() { return T(); }
  HEDDLE_FUNCTION static constexpr T prod() { return T(1); }
  HEDDLE_FUNCTION static constexpr T bor() { return T(0); }
  HEDDLE_FUNCTION static constexpr T band() { return static_cast<T>(-1); }
  HEDDLE_FUNCTION static constexpr T lor() { return T(0); }
  HEDDLE_FUNCTION static constexpr T land() { return T(1); }
  HEDDLE_FUNCTION static constexpr T min() {
    static_assert(Limits::is_specialized, "Specialise reduction_identity to take the minimum of this type.");
    return Limits::has_infinity ? Limits::infinity() : Limits::max();
  }
  HEDDLE_FUNCTION static constexpr T max() {
    static_assert(Limits::is_specialized, "Specialise reduction_identity to take the maximum of this type.");
    if constexpr (Limits::has_infinity)
      return -Limits::infinity();
    else
      return Limits::lowest();
  }

 private:
  using Limits = std::numeric_limits<T>;
};

template <class T, class Location>
struct ValLocScalar {
  T val;
  Location loc;
};
template <class T>
struct MinMaxScalar {
  T min_val, max_val;
};
template <class T, class Location>
struct MinMaxLocScalar {
  T min_val, max_val;
  Location min_loc, max_loc;
};

namespace combine {

#define HEDDLE_COMBINER(Name, identity, joined)                                              \
  template <class T>                                                                         \
  struct Name {                                                                              \
    using value_type = T;                                                                    \
    static constexpr bool any_order = std::is_integral_v<T> || detail::AnyOrder<T>;          \
    static constexpr bool is_memberwise = true;                                              \
    HEDDLE_FUNCTION void init(T& value) const { value = reduction_identity<T>::identity(); } \
    HEDDLE_FUNCTION void join(T& a, const T& b) const { joined; }                            \
  }

HEDDLE_COMBINER(Sum, sum, a += b);
HEDDLE_COMBINER(Prod, prod, if constexpr (std::is_same_v<T, bool>) a = a && b; else a *= b);
HEDDLE_COMBINER(Min, min, a = b < a ? b : a);
HEDDLE_COMBINER(Max, max, a = b > a ? b : a);
HEDDLE_COMBINER(LAnd, land, a = a && b);
HEDDLE_COMBINER(LOr, lor, a = a || b);
HEDDLE_COMBINER(BAnd, band, a = a & b);
HEDDLE_COMBINER(BOr, bor, a = a | b);

#undef HEDDLE_COMBINER

template <class T>
struct MinMax {
  using value_type = MinMaxScalar<T>;
  static constexpr bool any_order = std::is_integral_v<T>;

  HEDDLE_FUNCTION void init(value_type& value) const {
    Min<T>().init(value.min_val);
    Max<T>().init(value.max_val);
  }
  HEDDLE_FUNCTION void join(value_type& a, const value_type& b) const {
    Min<T>().join(a.min_val, b.min_val);
    Max<T>().join(a.max_val, b.max_val);
  }
};

/// The least or the greatest value and where it is. A tie goes to the lowest location.
template <class T, class Location, bool Least>
struct Extreme {
  using value_type = ValLocScalar<T, Location>;
  static constexpr bool any_order = true;

  template <int N>
  struct Lanes {
    T values[N];
    Location locations[N];

    value_type load(int lane) const { return {values[lane], locations[lane]}; }
    void store(int lane, const value_type& held) {
      values[lane] = held.val;
      locations[lane] = held.loc;
    }
  };

  HEDDLE_FUNCTION static void reset(T& value, Location& location) {
    std::conditional_t<Least, Min<T>, Max<T>>().init(value);
    Min<Location>().init(location);
  }
  HEDDLE_FUNCTION static void keep_better(T& value, Location& location, const T& other,
                                          const Location& other_location) {
    bool takes_other = Least ? other < value : other > value;
    if constexpr (requires { other_location < location; })
      takes_other = takes_other || (other == value && other_location < location);
    if (takes_other) {
      value = other;
      location = other_location;
    }
  }

  HEDDLE_FUNCTION void init(value_type& value) const { reset(value.val, value.loc); }
  HEDDLE_FUNCTION void join(value_type& a, const value_type& b) const { keep_better(a.val, a.loc, b.val, b.loc); }
};

template <class T, class Location>
using MinLoc = Extreme<T, Location, true>;
template <class T, class Location>
using MaxLoc = Extreme<T, Location, false>;

template <class T, class Location>
struct MinMaxLoc {
  using value_type = MinMaxLocScalar<T, Location>;
  static constexpr bool any_order = true;

  HEDDLE_FUNCTION void init(value_type& value) const {
    Extreme<T, Location, true>::reset(value.min_val, value.min_loc);
    Extreme<T, Location, false>::reset(value.max_val, value.max_loc);
  }
  HEDDLE_FUNCTION void join(value_type& a, const value_type& b) const {
    Extreme<T, Location, true>::keep_better(a.min_val, a.min_loc, b.min_val, b.min_loc);
    Extreme<T, Location, false>::keep_better(a.max_val, a.max_loc, b.max_val, b.max_loc);
  }
};

}  // namespace combine

/// A way to combine values, and the scalar or the view in `Space` that receives the result.
template <class Combiner, class Space>
class BuiltInReducer : public Combiner {
 public:
  using reducer = BuiltInReducer;
  using built_in = BuiltInReducer;
  using typename Combiner::value_type;
  using result_view_type = View<value_type, Space>;

  HEDDLE_FUNCTION BuiltInReducer(value_type& result, const Combiner& combiner = {})
      : Combiner(combiner), result_(&result) {}
  template <class... Properties>
  HEDDLE_FUNCTION BuiltInReducer(const View<Properties...>& result, const Combiner& combiner = {})
      : Combiner(combiner),
        result_(result_view_type(result).data()),
        allocation_(result.allocation()),
        is_scalar_(false) {}

  HEDDLE_FUNCTION Combiner combiner() const { return *this; }
  HEDDLE_FUNCTION value_type& reference() const { return *result_; }
  HEDDLE_FUNCTION result_view_type view() const { return {allocation_, result_, {}}; }
  HEDDLE_FUNCTION bool references_scalar() const { return is_scalar_; }

 private:
  value_type* result_;
  detail::Allocation allocation_;
  bool is_scalar_ = true;
};

// Defines the reducer `Name` of `Combiner`, and has its arguments deduced from a `Value` or a view of one.
#define HEDDLE_REDUCER(Name, Value, Combiner)                          \
  template <class T, class Space = HostSpace>                          \
  struct Name : BuiltInReducer<Combiner<std::remove_cv_t<T>>, Space> { \
    using reducer = Name;                                              \
    using built_in = Name;                                             \
    using Name::BuiltInReducer::BuiltInReducer;                        \
  };                                                                   \
  template <class T>                                                   \
    requires(!is_view_v<T>)                                            \
  HEDDLE_DEDUCTION_GUIDE Name(Value&) -> Name<T>;                      \
  template <class T, class... Properties>                              \
  HEDDLE_DEDUCTION_GUIDE Name(const View<Value, Properties...>&)       \
      -> Name<T, typename ViewTraits<T, Properties...>::memory_space>

// The same for a reducer of a value and its location.
#define HEDDLE_LOCATION_REDUCER(Name, Value, Combiner)                                             \
  template <class T, class Location, class Space = HostSpace>                                      \
  struct Name : BuiltInReducer<Combiner<std::remove_cv_t<T>, std::remove_cv_t<Location>>, Space> { \
    using reducer = Name;                                                                          \
    using built_in = Name;                                                                         \
    using Name::BuiltInReducer::BuiltInReducer;                                                    \
  };                                                                                               \
  template <class T, class Location>                                                               \
  HEDDLE_DEDUCTION_GUIDE Name(Value<T, Location>&) -> Name<T, Location>;                           \
  template <class T, class Location, class... Properties>                                          \
  HEDDLE_DEDUCTION_GUIDE Name(const View<Value<T, Location>, Properties...>&)                      \
      -> Name<T, Location, typename ViewTraits<T, Properties...>::memory_space>

HEDDLE_REDUCER(Sum, T, combine::Sum);
HEDDLE_REDUCER(Prod, T, combine::Prod);
HEDDLE_REDUCER(Min, T, combine::Min);
HEDDLE_REDUCER(Max, T, combine::Max);
HEDDLE_REDUCER(LAnd, T, combine::LAnd);
HEDDLE_REDUCER(LOr, T, combine::LOr);
HEDDLE_REDUCER(BAnd, T, combine::BAnd);
HEDDLE_REDUCER(BOr, T, combine::BOr);
HEDDLE_REDUCER(MinMax, MinMaxScalar<T>, combine::MinMax);
HEDDLE_LOCATION_REDUCER(MinLoc, ValLocScalar, combine::MinLoc);
HEDDLE_LOCATION_REDUCER(MaxLoc, ValLocScalar, combine::MaxLoc);
HEDDLE_LOCATION_REDUCER(MinMaxLoc, MinMaxLocScalar, combine::MinMaxLoc);

/// A reducer names itself, as `reducer`, and has a `value_type`, `join`, and `reference` or `view` for the result.
template <class R>
concept Reducer = requires {
  typename R::reducer;
  typename R::value_type;
};

template <class R>
inline constexpr bool is_reducer_v = Reducer<R>;
template <class R>
struct is_reducer : std::bool_constant<Reducer<R>> {};

}  // namespace heddle
