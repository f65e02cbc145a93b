// The read-modify-write operations. A platform overloads `fetch` for those that it has an instruction for.
#pragma once
#include <heddle/base/macros.hpp>

#include <type_traits>

namespace heddle::atomics {

// A user's type may have either spelling of an operation.
#define HEDDLE_ATOMIC_OPERATION(Name, result, otherwise)               \
  struct Name {                                                        \
    HEDDLE_CALLS_USER_CODE                                             \
    template <class T>                                                 \
    HEDDLE_FUNCTION static T apply([[maybe_unused]] T a, const T& b) { \
      if constexpr (requires { result; })                              \
        return static_cast<T>(result);                                 \
      else                                                             \
        return static_cast<T>(otherwise);                              \
    }                                                                  \
  }
#define HEDDLE_ATOMIC_OPERATOR(Name, op) HEDDLE_ATOMIC_OPERATION(Name, (a op## = b, a), a op b)

HEDDLE_ATOMIC_OPERATOR(Add, +);
HEDDLE_ATOMIC_OPERATOR(Sub, -);
HEDDLE_ATOMIC_OPERATOR(Mul, *);
HEDDLE_ATOMIC_OPERATOR(Div, /);
HEDDLE_ATOMIC_OPERATOR(Mod, %);
HEDDLE_ATOMIC_OPERATOR(And, &);
HEDDLE_ATOMIC_OPERATOR(Or, |);
HEDDLE_ATOMIC_OPERATOR(Xor, ^);
HEDDLE_ATOMIC_OPERATOR(LeftShift, <<);
HEDDLE_ATOMIC_OPERATOR(RightShift, >>);
HEDDLE_ATOMIC_OPERATION(Nand, ~(a& b), ~(a &= b));
HEDDLE_ATOMIC_OPERATION(Min, b<a ? b : a, a> b ? b : a);
HEDDLE_ATOMIC_OPERATION(Max, a<b ? b : a, b> a ? b : a);

#undef HEDDLE_ATOMIC_OPERATOR
#undef HEDDLE_ATOMIC_OPERATION

struct Exchange {
  HEDDLE_CALLS_USER_CODE
  template <class T>
  HEDDLE_FUNCTION static T apply(const T& /*held*/, const T& given) {
    return given;
  }
};

/// Objects that one compare-and-swap covers. Others take a lock.
template <class T>
concept FitsWord = (sizeof(T) == 1 || sizeof(T) == 2 || sizeof(T) == 4 || sizeof(T) == 8) && alignof(T) >= sizeof(T);

template <class T>
using Word = std::conditional_t<sizeof(T) == 1, unsigned char,
                                std::conditional_t<sizeof(T) == 2, unsigned short,
                                                   std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>>>;

template <class T>
concept Integer = std::is_integral_v<T> && !std::is_same_v<T, bool> && FitsWord<T>;

template <class To, class From>
HEDDLE_FUNCTION To from_bits(const From& from) {
  To to;
  __builtin_memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

}  // namespace heddle::atomics
