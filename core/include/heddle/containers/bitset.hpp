// A fixed number of bits that threads set, clear and search at the same time.
#pragma once
#include <heddle/base/bits.hpp>
#include <heddle/parallel/reduce.hpp>
#include <heddle/view/subview.hpp>

namespace heddle {
namespace detail {

template <class Words>
struct CountSetBits {
  Words words;
  HEDDLE_FUNCTION void operator()(Index word, unsigned& count) const { count += heddle::popcount(words(word)); }
};

}  // namespace detail

/// A handle to the bits of a `Bitset` that can only read them. A `Bitset` converts to it.
template <class Space = DefaultExecutionSpace>
class ConstBitset {
 public:
  /// Where `count` runs.
  using execution_space = typename Space::execution_space;
  /// The type of a size or a count of bits.
  using size_type = unsigned;
  /// The view of 32-bit words that holds the bits.
  using words_type = View<unsigned*, typename Space::device_type>;

  /// Makes a set of no bits.
  ConstBitset() = default;

  /// The number of bits.
  HEDDLE_FUNCTION unsigned size() const { return size_; }
  /// Whether it has memory.
  HEDDLE_FUNCTION bool is_allocated() const { return words_.is_allocated(); }
  /// The words that hold the bits. Bit i is bit i % 32 of word i / 32. Those beyond the size are clear.
  HEDDLE_FUNCTION typename words_type::const_type words() const { return words_; }

  /// Reads bit `i` atomically, in a kernel. It is false beyond the size.
  HEDDLE_FORCEINLINE_FUNCTION bool test(std::size_t i) const {
    return i < size_ && (heddle::atomic_load(&words_(i / word_bits)) & bit_of(i)) != 0;
  }

  /// Counts the bits that are set. Call it on the host. It runs a kernel and waits for it.
  unsigned count() const {
    unsigned total = 0;
    heddle::parallel_reduce("Bitset::count", RangePolicy<execution_space>(detail::queue_for(words_), 0, words_.size()),
                            detail::CountSetBits<words_type>{words_}, total);
    return total;
  }

  /// @cond
  /// What `deep_copy` does.
  template <class Other>
  void copy_from(const ConstBitset<Other>& from) {
    if (size_ != from.size())
      detail::fail("deep_copy needs bitsets of equal sizes, not %u and %u.", size_, from.size());
    heddle::deep_copy(words_, from.words());
  }
  /// @endcond

 protected:
  /// @cond
  static constexpr unsigned word_bits = 32;
  HEDDLE_FUNCTION static unsigned bit_of(std::size_t i) { return 1U << i % word_bits; }

  words_type words_;
  unsigned size_ = 0;
  /// @endcond
};

/// A fixed number of bits that threads set, clear and search at the same time.
///
/// It is a handle, as a view is. It holds fewer than 2^32 bits, which start clear.
///
/// ```cpp
/// heddle::Bitset<> seen(vertices);
/// heddle::parallel_for(edges, HEDDLE_LAMBDA(int e) { seen.set(target(e)); });
/// const unsigned reached = seen.count();
/// ```
template <class Space = DefaultExecutionSpace>
class Bitset : public ConstBitset<Space> {
  using Base = ConstBitset<Space>;
  using Base::bit_of, Base::size_, Base::word_bits, Base::words_;

 public:
  /// A `direction` for `find_any_set_near` and `find_any_unset_near`. `BIT_SCAN` is the direction within a word, and
  /// `MOVE_HINT` is the direction from one word to the next.
  ///@{
  static constexpr unsigned BIT_SCAN_REVERSE = 1, MOVE_HINT_BACKWARD = 2;
  static constexpr unsigned BIT_SCAN_FORWARD_MOVE_HINT_FORWARD = 0;
  static constexpr unsigned BIT_SCAN_REVERSE_MOVE_HINT_FORWARD = BIT_SCAN_REVERSE;
  static constexpr unsigned BIT_SCAN_FORWARD_MOVE_HINT_BACKWARD = MOVE_HINT_BACKWARD;
  static constexpr unsigned BIT_SCAN_REVERSE_MOVE_HINT_BACKWARD = BIT_SCAN_REVERSE | MOVE_HINT_BACKWARD;
  ///@}

  /// Makes a set of no bits.
  Bitset() = default;
  /// Allocates `size` clear bits. Throws `Error` unless `size` is in [0, 2^32).
  Bitset(Index size) : Bitset(view_alloc(), size) {}
  /// Allocates `size` clear bits with the options of a `view_alloc`, which must not include `WithoutInitializing`.
  template <class Options>
    requires detail::is_view_alloc<Options>
  Bitset(Options options, Index size) {
    static_assert(Options::initializes, "A Bitset's bits always start clear: leave out WithoutInitializing.");
    if (options.label.empty()) options.label = "Bitset";
    if (!std::in_range<unsigned>(size))
      detail::fail("\"%s\" holds fewer than 2^32 bits, not %ld.", options.label.c_str(), static_cast<long>(size));
    words_ = typename Base::words_type(options, detail::ceil_div(size, word_bits));
    size_ = static_cast<unsigned>(size);
  }

  /// Sets every bit. Call it on the host. It waits for all earlier work, and has finished when it returns.
  void set() {
    heddle::deep_copy(words_, ~0U);
    if (size_ % word_bits != 0) heddle::deep_copy(heddle::subview(words_, size_ / word_bits), bit_of(size_) - 1);
  }
  /// Clears every bit. Call it on the host. It waits for all earlier work, and has finished when it returns.
  ///@{
  void reset() { heddle::deep_copy(words_, 0U); }
  void clear() { reset(); }
  ///@}

  /// Sets bit `i` atomically, in a kernel. Returns whether this call changed it, which is false beyond the size.
  HEDDLE_FORCEINLINE_FUNCTION bool set(std::size_t i) const {
    return i < size_ && (heddle::atomic_fetch_or(&words_(i / word_bits), bit_of(i)) & bit_of(i)) == 0;
  }
  /// Clears bit `i` atomically, in a kernel. Returns whether this call changed it, which is false beyond the size.
  HEDDLE_FORCEINLINE_FUNCTION bool reset(std::size_t i) const {
    return i < size_ && (heddle::atomic_fetch_and(&words_(i / word_bits), ~bit_of(i)) & bit_of(i)) != 0;
  }

  /// Searches the 32-bit word that holds bit `hint` for a bit that is set, or unset, in a kernel.
  ///
  /// It starts at `hint` and wraps round within the word. It returns `{true, the bit}` or `{false, the next hint}`, and
  /// changes no bit. `max_hint()` calls in a row visit every word.
  ///@{
  HEDDLE_FUNCTION pair<bool, unsigned> find_any_set_near(unsigned hint, unsigned direction = 0) const {
    return find_near(hint, direction, 0U);
  }
  HEDDLE_FUNCTION pair<bool, unsigned> find_any_unset_near(unsigned hint, unsigned direction = 0) const {
    return find_near(hint, direction, ~0U);
  }
  ///@}
  /// How many searches in a row visit every word. It is the number of words.
  HEDDLE_FUNCTION unsigned max_hint() const { return static_cast<unsigned>(words_.size()); }

 private:
  HEDDLE_FUNCTION pair<bool, unsigned> find_near(unsigned hint, unsigned direction, unsigned flip) const {
    if (size_ == 0) return {false, 0};
    const unsigned last = max_hint() - 1, word = hint / word_bits <= last ? hint / word_bits : 0;
    const auto offset = static_cast<int>(hint % word_bits);
    const unsigned valid = word == size_ / word_bits ? bit_of(size_) - 1 : ~0U;
    const unsigned wanted = (heddle::atomic_load(&words_(word)) ^ flip) & valid;
    if (wanted != 0) {
      const int distance = (direction & BIT_SCAN_REVERSE) != 0 ? heddle::bit_width(heddle::rotr(wanted, offset + 1))
                                                               : heddle::countr_zero(heddle::rotr(wanted, offset));
      return {true, word * word_bits + (offset + distance) % word_bits};
    }
    const unsigned next =
        (direction & MOVE_HINT_BACKWARD) != 0 ? (word > 0 ? word - 1 : last) : (word < last ? word + 1 : 0);
    return {false, heddle::min(next * word_bits + offset, size_ - 1)};
  }
};

/// Copies the bits between bitsets in any spaces, and waits. Throws `Error` if their sizes differ.
template <class To, class From>
void deep_copy(ConstBitset<To>& to, const ConstBitset<From>& from) {
  to.copy_from(from);
}

}  // namespace heddle
