// The built-in reducers.
#pragma once
#include <heddle/view/view.hpp>

#include <limits>

namespace heddle {

/// The values that the built-in reducers start from. Specialise it to use them with a type of your own. A
/// specialisation needs only the members for the reducers that you use.
template <class T>
struct reduction_identity {
  /// The identity of Sum: zero.
  HEDDLE_FUNCTION static constexpr T sum() { return T(); }
  /// The identity of Prod: one.
  HEDDLE_FUNCTION static constexpr T prod() { return T(1); }
  /// The identity of BOr: no bits set.
  HEDDLE_FUNCTION static constexpr T bor() { return T(0); }
  /// The identity of BAnd: all bits set.
  HEDDLE_FUNCTION static constexpr T band() { return static_cast<T>(-1); }
  /// The identity of LOr: false.
  HEDDLE_FUNCTION static constexpr T lor() { return T(0); }
  /// The identity of LAnd: true.
  HEDDLE_FUNCTION static constexpr T land() { return T(1); }
  /// The identity of Min: infinity, or else the type's largest value.
  HEDDLE_FUNCTION static constexpr T min() {
    static_assert(Limits::is_specialized, "Specialise reduction_identity to take the minimum of this type.");
    return Limits::has_infinity ? Limits::infinity() : Limits::max();
  }
  /// The identity of Max: minus infinity, or else the type's lowest value.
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

/// The accumulator of MinLoc and MaxLoc.
template <class T, class Location>
struct ValLocScalar {
  T val;         ///< The extreme value.
  Location loc;  ///< Where it is.
};
/// The accumulator of MinMax.
template <class T>
struct MinMaxScalar {
  ///@{

  /// The least and the greatest value.
  T min_val, max_val;
  ///@}
};
/// The accumulator of MinMaxLoc.
template <class T, class Location>
struct MinMaxLocScalar {
  ///@{

  /// The least and the greatest value.
  T min_val, max_val;
  ///@}
  ///@{

  /// Where the least and the greatest value are.
  Location min_loc, max_loc;
  ///@}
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

/// The base of Sum, Min and the other built-in reducers: a way to combine values, and where the result goes.
///
/// The result is a variable, or a view of rank 0 in `Space`. `Combiner` supplies `value_type`, `init` and `join`. The
/// body must update its accumulator with the same operation. A reducer's template arguments can be deduced from its
/// result.
///
/// ```cpp
/// double largest = 0;
/// heddle::parallel_reduce("largest", n, HEDDLE_LAMBDA(int i, double& most) { most = heddle::max(most, x(i)); },
///                         heddle::Max<double>(largest));
/// ```
template <class Combiner, class Space>
class BuiltInReducer : public Combiner {
 public:
  using reducer = BuiltInReducer;  ///< Marks the class as a Reducer.
  /// @cond
  using built_in = BuiltInReducer;
  /// @endcond
  using typename Combiner::value_type;
  using result_view_type = View<value_type, Space>;  ///< A view of the result.

  /// Puts the result in a variable. The reduction waits for it.
  HEDDLE_FUNCTION BuiltInReducer(value_type& result, const Combiner& combiner = {})
      : Combiner(combiner), result_(&result) {}
  /// Puts the result in a view of rank 0. If the view is on the device, the reduction does not wait.
  template <class... Properties>
  HEDDLE_FUNCTION BuiltInReducer(const View<Properties...>& result, const Combiner& combiner = {})
      : Combiner(combiner),
        result_(result_view_type(result).data()),
        allocation_(result.allocation()),
        is_scalar_(false) {}

  /// The operation alone, without the result.
  HEDDLE_FUNCTION Combiner combiner() const { return *this; }
  /// The result. Use it only where its memory is accessible.
  HEDDLE_FUNCTION value_type& reference() const { return *result_; }
  /// The result as a view of rank 0.
  HEDDLE_FUNCTION result_view_type view() const { return {allocation_, result_, {}}; }
  /// Whether the result is a variable and not a view.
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
    /** Marks the class as a Reducer. */                               \
    using reducer = Name;                                              \
    /** @cond */                                                       \
    using built_in = Name;                                             \
    /** @endcond */                                                    \
    using Name::BuiltInReducer::BuiltInReducer;                        \
  };                                                                   \
  /** @cond */                                                         \
  template <class T>                                                   \
    requires(!is_view_v<T>)                                            \
  HEDDLE_DEDUCTION_GUIDE Name(Value&) -> Name<T>;                      \
  template <class T, class... Properties>                              \
  HEDDLE_DEDUCTION_GUIDE Name(const View<Value, Properties...>&)       \
      -> Name<T, typename ViewTraits<T, Properties...>::memory_space> /** @endcond */

// The same for a reducer of a value and its location.
#define HEDDLE_LOCATION_REDUCER(Name, Value, Combiner)                                             \
  template <class T, class Location, class Space = HostSpace>                                      \
  struct Name : BuiltInReducer<Combiner<std::remove_cv_t<T>, std::remove_cv_t<Location>>, Space> { \
    /** Marks the class as a Reducer. */                                                           \
    using reducer = Name;                                                                          \
    /** @cond */                                                                                   \
    using built_in = Name;                                                                         \
    /** @endcond */                                                                                \
    using Name::BuiltInReducer::BuiltInReducer;                                                    \
  };                                                                                               \
  /** @cond */                                                                                     \
  template <class T, class Location>                                                               \
  HEDDLE_DEDUCTION_GUIDE Name(Value<T, Location>&) -> Name<T, Location>;                           \
  template <class T, class Location, class... Properties>                                          \
  HEDDLE_DEDUCTION_GUIDE Name(const View<Value<T, Location>, Properties...>&)                      \
      -> Name<T, Location, typename ViewTraits<T, Properties...>::memory_space> /** @endcond */

/// A reducer that adds, with `+=`.
HEDDLE_REDUCER(Sum, T, combine::Sum);
/// A reducer that multiplies, with `*=`.
HEDDLE_REDUCER(Prod, T, combine::Prod);
/// A reducer that finds the least value. It passes over a NaN.
HEDDLE_REDUCER(Min, T, combine::Min);
/// A reducer that finds the greatest value. It passes over a NaN.
HEDDLE_REDUCER(Max, T, combine::Max);
/// A reducer that takes the logical and, with `&&`.
HEDDLE_REDUCER(LAnd, T, combine::LAnd);
/// A reducer that takes the logical or, with `||`.
HEDDLE_REDUCER(LOr, T, combine::LOr);
/// A reducer that takes the bitwise and, with `&`.
HEDDLE_REDUCER(BAnd, T, combine::BAnd);
/// A reducer that takes the bitwise or, with `|`.
HEDDLE_REDUCER(BOr, T, combine::BOr);
/// A reducer that finds the least and the greatest value. Its accumulator is a MinMaxScalar.
HEDDLE_REDUCER(MinMax, MinMaxScalar<T>, combine::MinMax);
/// A reducer that finds the least value and where it is. Its accumulator is a ValLocScalar. A tie goes to the lowest
/// location, if the body compares with `<` or `>`.
///
/// ```cpp
/// heddle::ValLocScalar<double, int> least;
/// heddle::parallel_reduce("least", n, HEDDLE_LAMBDA(int i, heddle::ValLocScalar<double, int>& best) {
///   if (x(i) < best.val) best = {x(i), i};
/// }, heddle::MinLoc<double, int>(least));
/// ```
HEDDLE_LOCATION_REDUCER(MinLoc, ValLocScalar, combine::MinLoc);
/// A reducer that finds the greatest value and where it is. Its accumulator is a ValLocScalar. A tie goes to the lowest
/// location, if the body compares with `<` or `>`.
HEDDLE_LOCATION_REDUCER(MaxLoc, ValLocScalar, combine::MaxLoc);
/// A reducer that finds the least and the greatest value, and where they are. Its accumulator is a MinMaxLocScalar. A
/// tie goes to the lowest location, if the body compares with `<` or `>`.
HEDDLE_LOCATION_REDUCER(MinMaxLoc, MinMaxLocScalar, combine::MinMaxLoc);

/// A class that tells a reduction how to combine values and where to put the result. A reducer of your own has the
/// types `reducer` (itself) and `value_type`. It has the const members `init(value)` and `join(into, other)`, and
/// `reference()` or `view()` for the result.
template <class R>
concept Reducer = requires {
  typename R::reducer;
  typename R::value_type;
};

/// Whether `R` is a Reducer.
template <class R>
inline constexpr bool is_reducer_v = Reducer<R>;
/// Whether `R` is a Reducer, as a type trait.
template <class R>
struct is_reducer : std::bool_constant<Reducer<R>> {};

}  // namespace heddle
