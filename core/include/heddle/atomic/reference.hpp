#pragma once
#include <heddle/atomic/atomic.hpp>

namespace heddle {

/// An element of a view that has the `Atomic` trait, which the view returns in place of a `T&`.
///
/// Each read, assignment and compound assignment is one relaxed atomic operation. So `a(i) += 1` is atomic, but `a(i) =
/// a(i) + 1` is two operations.
template <class T>
class AtomicReference {
 public:
  using value_type = std::remove_const_t<T>;  ///< The element's type, without `const`.

  /// Refers to `target`.
  HEDDLE_FUNCTION explicit AtomicReference(T& target) : target_(&target) {}
  /// Refers to the same element as another reference.
  AtomicReference(const AtomicReference&) = default;

  /// Atomically reads the element.
  HEDDLE_FUNCTION operator value_type() const { return heddle::atomic_load(target_); }

  // NOLINTBEGIN(misc-unconventional-assign-operator, bugprone-unhandled-self-assignment): as in std::atomic_ref.
  /// Atomically stores `value`, and returns it.
  HEDDLE_FUNCTION value_type operator=(value_type value) const {
    heddle::atomic_store(target_, value);
    return value;
  }
  /// Reads the other element and stores its value in this one, as two atomic operations.
  HEDDLE_FUNCTION value_type operator=(const AtomicReference& other) const { return *this = value_type(other); }
  // NOLINTEND(misc-unconventional-assign-operator, bugprone-unhandled-self-assignment)

  /// Atomically reads the element.
  HEDDLE_FUNCTION value_type load() const { return *this; }
  /// Atomically stores `value`.
  HEDDLE_FUNCTION void store(value_type value) const { *this = value; }
  /// Atomically stores `value`, and returns the old value.
  HEDDLE_FUNCTION value_type exchange(value_type value) const { return heddle::atomic_exchange(target_, value); }

  // A built-in type's arithmetic needs only the conversion. A class's operators may be templates, which would not try
  // it.
#define HEDDLE_ATOMIC_OPERATORS(op, name)                                         \
  /** Atomically combines `value` into the element, and returns the new value. */ \
  HEDDLE_FUNCTION value_type operator op##=(value_type value) const {             \
    return heddle::atomic_##name##_fetch(target_, value);                         \
  }                                                                               \
  /** Atomically combines `value` into the element, and returns the old value. */ \
  HEDDLE_FUNCTION value_type fetch_##name(value_type value) const {               \
    return heddle::atomic_fetch_##name(target_, value);                           \
  }                                                                               \
  /** Reads an element of class type and applies the operator to the copy. */     \
  HEDDLE_FUNCTION value_type operator op(const value_type& value) const           \
    requires std::is_class_v<T>                                                   \
  {                                                                               \
    return load() op value;                                                       \
  }

  HEDDLE_ATOMIC_OPERATORS(+, add)
  HEDDLE_ATOMIC_OPERATORS(-, sub)
  HEDDLE_ATOMIC_OPERATORS(*, mul)
  HEDDLE_ATOMIC_OPERATORS(/, div)
  HEDDLE_ATOMIC_OPERATORS(%, mod)
  HEDDLE_ATOMIC_OPERATORS(&, and)
  HEDDLE_ATOMIC_OPERATORS(|, or)
  HEDDLE_ATOMIC_OPERATORS(^, xor)
  HEDDLE_ATOMIC_OPERATORS(<<, lshift)
  HEDDLE_ATOMIC_OPERATORS(>>, rshift)

#undef HEDDLE_ATOMIC_OPERATORS

  /// Atomically adds or subtracts one, and returns the new value.
  ///@{
  HEDDLE_FUNCTION value_type operator++() const { return heddle::atomic_inc_fetch(target_); }
  HEDDLE_FUNCTION value_type operator--() const { return heddle::atomic_dec_fetch(target_); }
  ///@}
  /// Atomically adds or subtracts one, and returns the old value.
  ///@{
  HEDDLE_FUNCTION value_type operator++(int) const { return heddle::atomic_fetch_inc(target_); }
  HEDDLE_FUNCTION value_type operator--(int) const { return heddle::atomic_fetch_dec(target_); }
  ///@}

 private:
  T* target_;
};

}  // namespace heddle
