// The options and the result of an insert into an UnorderedMap.
#pragma once
#include <heddle/atomic/atomic.hpp>

namespace heddle {

/// What `UnorderedMap::insert` did. Exactly one of `success`, `existing` and `failed` is true.
class UnorderedMapInsertResult {
 public:
  /// The index of an insert that failed.
  static constexpr std::uint32_t invalid_index = ~0U;

  /// Makes the result of an insert that failed.
  UnorderedMapInsertResult() = default;
  /// @cond
  HEDDLE_FUNCTION UnorderedMapInsertResult(std::uint32_t index, bool is_new) : index_(index), is_new_(is_new) {}
  /// @endcond

  /// Whether this insert added the key.
  HEDDLE_FUNCTION bool success() const { return is_new_; }
  /// Whether the key was in the map already.
  HEDDLE_FUNCTION bool existing() const { return !failed() && !is_new_; }
  /// Whether the key was absent and could not be added.
  HEDDLE_FUNCTION bool failed() const { return index_ == invalid_index; }
  /// The entry's index, for `key_at` and `value_at`, or `invalid_index` if the insert failed.
  HEDDLE_FUNCTION std::uint32_t index() const { return index_; }

 private:
  std::uint32_t index_ = invalid_index;
  bool is_new_ = false;
};

/// The choices for what `UnorderedMap::insert` does to the value of a key that is there already. `Values` is a view of
/// rank 1 of the map's values, on its device. `I` is the type of an index.
template <class Values, class I>
struct UnorderedMapInsertOpTypes {
  /// Keeps the value that is there. This is the default.
  struct NoOp {
    /// Does nothing.
    HEDDLE_FUNCTION void op(const Values& /*values*/, I /*index*/, const typename Values::value_type& /*value*/) const {
    }
  };
  /// Adds the new value to the one that is there.
  struct AtomicAdd {
    /// Adds `value` to `values(index)` atomically.
    HEDDLE_FUNCTION void op(const Values& values, I index, const typename Values::value_type& value) const {
      heddle::atomic_add(&values(index), value);
    }
  };
};

}  // namespace heddle
