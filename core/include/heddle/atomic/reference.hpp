#pragma once
#include <heddle/atomic/atomic.hpp>

namespace heddle {

/// What a view with the Atomic trait returns in place of a `T&`.
template <class T>
class AtomicReference {
 public:
  using value_type = std::remove_const_t<T>;

  HEDDLE_FUNCTION explicit AtomicReference(T& target) : target_(&target) {}
  AtomicReference(const AtomicReference&) = default;

  HEDDLE_FUNCTION operator value_type() const { return heddle::atomic_load(target_); }

  // NOLINTBEGIN(misc-unconventional-assign-operator, bugprone-unhandled-self-assignment): as in std::atomic_ref.
  HEDDLE_FUNCTION value_type operator=(value_type value) const {
    heddle::atomic_store(target_, value);
    return value;
  }
  HEDDLE_FUNCTION value_type operator=(const AtomicReference& other) const { return *this = value_type(other); }
  // NOLINTEND(misc-unconventional-assign-operator, bugprone-unhandled-self-assignment)

  HEDDLE_FUNCTION value_type operator+=(value_type value) const { return heddle::atomic_add_fetch(target_, value); }
  HEDDLE_FUNCTION value_type operator-=(value_type value) const { return heddle::atomic_sub_fetch(target_, value); }
  HEDDLE_FUNCTION value_type operator*=(value_type value) const { return heddle::atomic_mul_fetch(target_, value); }
  HEDDLE_FUNCTION value_type operator/=(value_type value) const { return heddle::atomic_div_fetch(target_, value); }
  HEDDLE_FUNCTION value_type operator%=(value_type value) const { return heddle::atomic_mod_fetch(target_, value); }
  HEDDLE_FUNCTION value_type operator&=(value_type value) const { return heddle::atomic_and_fetch(target_, value); }
  HEDDLE_FUNCTION value_type operator|=(value_type value) const { return heddle::atomic_or_fetch(target_, value); }
  HEDDLE_FUNCTION value_type operator^=(value_type value) const { return heddle::atomic_xor_fetch(target_, value); }
  HEDDLE_FUNCTION value_type operator++() const { return heddle::atomic_inc_fetch(target_); }
  HEDDLE_FUNCTION value_type operator--() const { return heddle::atomic_dec_fetch(target_); }
  HEDDLE_FUNCTION value_type operator++(int) const { return heddle::atomic_fetch_inc(target_); }
  HEDDLE_FUNCTION value_type operator--(int) const { return heddle::atomic_fetch_dec(target_); }

 private:
  T* target_;
};

}  // namespace heddle
