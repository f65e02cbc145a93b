// A reduction's accumulators side by side, for a CPU's vectors. A compiler vectorises the update of a struct only if
// each member has an array of its own.
#pragma once
#include <heddle/base/utility.hpp>

namespace heddle::detail {

/// The size of T's members, as far as that can be told.
template <class T>
constexpr std::size_t member_bytes() {
  if constexpr (requires { requires std::is_arithmetic_v<typename T::value_type>; })
    return sizeof(typename T::value_type);
  else
    return heddle::min<std::size_t>(alignof(T), 8);
}

/// A body that indexes its value with a variable would have every member copied at each call, hence the limit.
template <class T, std::size_t MostMembers>
concept Splittable = std::is_class_v<T> && std::is_trivially_copyable_v<T> && alignof(T) <= 16 &&
                     detail::member_bytes<T>() >= 4 && detail::member_bytes<T>() <= 8 &&
                     sizeof(T) % detail::member_bytes<T>() == 0 && sizeof(T) <= MostMembers * detail::member_bytes<T>();

template <class T, int Width>
struct WholeLanes {
  T values[Width];

  HEDDLE_FORCEINLINE_FUNCTION T& load(int lane) { return values[lane]; }
  HEDDLE_FORCEINLINE_FUNCTION void store(int lane, const T& value) { values[lane] = value; }
};

template <class T, int Width>
struct SplitLanes {
  using Word = std::conditional_t<detail::member_bytes<T>() == 4, float, double>;  // They are only ever copied.
  using Members = std::make_index_sequence<sizeof(T) / sizeof(Word)>;

  Word words[Members::size()][Width];

  HEDDLE_FORCEINLINE_FUNCTION T load(int lane) const { return load(lane, Members()); }
  HEDDLE_FORCEINLINE_FUNCTION void store(int lane, const T& value) { store(lane, value, Members()); }

 private:
  // Folds, as a loop here would outlive inlining and stop the user's loop from vectorising.
  template <std::size_t... M>
  HEDDLE_FORCEINLINE_FUNCTION T load(int lane, std::index_sequence<M...> /*members*/) const {
    T value;
    (__builtin_memcpy(reinterpret_cast<char*>(&value) + M * sizeof(Word), &words[M][lane], sizeof(Word)), ...);
    return value;
  }
  template <std::size_t... M>
  HEDDLE_FORCEINLINE_FUNCTION void store(int lane, const T& value, std::index_sequence<M...> /*members*/) {
    ((words[M][lane] = word_at(reinterpret_cast<const char*>(&value) + M * sizeof(Word))), ...);
  }
  HEDDLE_FORCEINLINE_FUNCTION static Word word_at(const char* bytes) {
    Word word;
    __builtin_memcpy(&word, bytes, sizeof(Word));
    return word;
  }
};

template <class T, int Width, std::size_t MostMembers>
struct LanesOf : std::conditional<Splittable<T, MostMembers>, SplitLanes<T, Width>, WholeLanes<T, Width>> {};

/// `load(lane)` gives the lane itself, or a copy that must go back by `store(lane, value)`.
template <class T, int Width, std::size_t MostMembers>
using Lanes = typename LanesOf<T, Width, MostMembers>::type;

/// What a pointer is to plain lanes.
template <class Values>
struct LanePointer {
  Values& lanes;
  int lane;

  HEDDLE_FORCEINLINE_FUNCTION auto operator*() const { return lanes.load(lane); }
  HEDDLE_FORCEINLINE_FUNCTION LanePointer operator+(int distance) const { return {lanes, lane + distance}; }
};

/// Whether a join treats each number of the value by itself, as a sum does. A search for the least does not.
template <class R>
concept Memberwise = std::is_arithmetic_v<typename R::value_type> || requires { requires R::is_memberwise; };

/// Joins the first 2 * Half lanes into the first, as `halve` does.
HEDDLE_CALLS_USER_CODE
template <int Half, class R, class Values>
HEDDLE_FORCEINLINE_FUNCTION void halve_lanes(const R& reducer, Values& lanes) {
  for (int lane = 0; lane < Half; ++lane) {
    auto value = lanes.load(lane);
    reducer.join(value, lanes.load(lane + Half));
    lanes.store(lane, value);
  }
  if constexpr (Half > 1) detail::halve_lanes<Half / 2>(reducer, lanes);
}

}  // namespace heddle::detail
