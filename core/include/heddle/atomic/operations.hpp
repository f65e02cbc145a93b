// The read-modify-write operations. A platform overloads `fetch` for those that it has an instruction for.
#pragma once
#include <heddle/base/macros.hpp>

#include <type_traits>

namespace heddle::atomics {

#define HEDDLE_ATOMIC_OPERATION(Name, result)                          \
  struct Name {                                                        \
    HEDDLE_CALLS_USER_CODE                                             \
    template <class T>                                                 \
    HEDDLE_FUNCTION static T apply([[maybe_unused]] T a, const T& b) { \
      return static_cast<T>(result);                                   \
    }                                                                  \
  }

HEDDLE_ATOMIC_OPERATION(Add, a += b);
HEDDLE_ATOMIC_OPERATION(Sub, a -= b);
HEDDLE_ATOMIC_OPERATION(Mul, a *= b);
HEDDLE_ATOMIC_OPERATION(Div, a /= b);
HEDDLE_ATOMIC_OPERATION(Mod, a %= b);
HEDDLE_ATOMIC_OPERATION(And, a &= b);
HEDDLE_ATOMIC_OPERATION(Or, a |= b);
HEDDLE_ATOMIC_OPERATION(Xor, a ^= b);
HEDDLE_ATOMIC_OPERATION(Min, b < a ? b : a);
HEDDLE_ATOMIC_OPERATION(Max, a < b ? b : a);
HEDDLE_ATOMIC_OPERATION(Exchange, b);

#undef HEDDLE_ATOMIC_OPERATION

/// Objects that one compare-and-swap covers. Others take a lock.
template <class T>
concept FitsWord = (sizeof(T) == 1 || sizeof(T) == 2 || sizeof(T) == 4 || sizeof(T) == 8) && alignof(T) >= sizeof(T);

template <class T>
using Word = std::conditional_t<sizeof(T) == 1, unsigned char,
                                std::conditional_t<sizeof(T) == 2, unsigned short,
                                                   std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>>>;

template <class T>
concept Integer = std::is_integral_v<T> && !std::is_same_v<T, bool> && FitsWord<T>;

}  // namespace heddle::atomics
