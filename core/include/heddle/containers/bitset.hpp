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

/// A Bitset that can only be read.
template <class Space = DefaultExecutionSpace>
class ConstBitset {
 public:
  using execution_space = typename Space::execution_space;
  using size_type = unsigned;
  using words_type = View<unsigned*, typename Space::device_type>;

  ConstBitset() = default;

  HEDDLE_FUNCTION unsigned size() const { return size_; }
  HEDDLE_FUNCTION bool is_allocated() const { return words_.is_allocated(); }
  /// Bit i is bit i % 32 of word i / 32. Those beyond the size are clear.
  HEDDLE_FUNCTION typename words_type::const_type words() const { return words_; }

  /// False beyond the size.
  HEDDLE_FORCEINLINE_FUNCTION bool test(std::size_t i) const {
    return i < size_ && (heddle::atomic_load(&words_(i / word_bits)) & bit_of(i)) != 0;
  }

  /// On the host, the number of bits that are set.
  unsigned count() const {
    unsigned total = 0;
    heddle::parallel_reduce("Bitset::count", RangePolicy<execution_space>(detail::queue_for(words_), 0, words_.size()),
                            detail::CountSetBits<words_type>{words_}, total);
    return total;
  }

  /// What `deep_copy` does.
  template <class Other>
  void copy_from(const ConstBitset<Other>& from) {
    if (size_ != from.size())
      detail::fail("deep_copy needs bitsets of equal sizes, not %u and %u.", size_, from.size());
    heddle::deep_copy(words_, from.words());
  }

 protected:
  static constexpr unsigned word_bits = 32;
  HEDDLE_FUNCTION static unsigned bit_of(std::size_t i) { return 1U << i % word_bits; }

  words_type words_;
  unsigned size_ = 0;
};

/// A handle, as a view is. It holds fewer than 2^32 bits, which start clear.
template <class Space = DefaultExecutionSpace>
class Bitset : public ConstBitset<Space> {
  using Base = ConstBitset<Space>;
  using Base::bit_of, Base::size_, Base::word_bits, Base::words_;

 public:
  // The directions of a search: within a word, and from one word to the next.
  static constexpr unsigned BIT_SCAN_REVERSE = 1, MOVE_HINT_BACKWARD = 2;
  static constexpr unsigned BIT_SCAN_FORWARD_MOVE_HINT_FORWARD = 0;
  static constexpr unsigned BIT_SCAN_REVERSE_MOVE_HINT_FORWARD = BIT_SCAN_REVERSE;
  static constexpr unsigned BIT_SCAN_FORWARD_MOVE_HINT_BACKWARD = MOVE_HINT_BACKWARD;
  static constexpr unsigned BIT_SCAN_REVERSE_MOVE_HINT_BACKWARD = BIT_SCAN_REVERSE | MOVE_HINT_BACKWARD;

  Bitset() = default;
  Bitset(Index size) : Bitset(view_alloc(), size) {}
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

  // On the host, for all the bits.
  void set() {
    heddle::deep_copy(words_, ~0U);
    if (size_ % word_bits != 0) heddle::deep_copy(heddle::subview(words_, size_ / word_bits), bit_of(size_) - 1);
  }
  void reset() { heddle::deep_copy(words_, 0U); }
  void clear() { reset(); }

  // Each returns whether this call changed the bit, and so is false beyond the size.
  HEDDLE_FORCEINLINE_FUNCTION bool set(std::size_t i) const {
    return i < size_ && (heddle::atomic_fetch_or(&words_(i / word_bits), bit_of(i)) & bit_of(i)) == 0;
  }
  HEDDLE_FORCEINLINE_FUNCTION bool reset(std::size_t i) const {
    return i < size_ && (heddle::atomic_fetch_and(&words_(i / word_bits), ~bit_of(i)) & bit_of(i)) != 0;
  }

  // Each searches the word that holds `hint`, from there round. It gives {true, the bit} or {false, the next hint}.
  HEDDLE_FUNCTION pair<bool, unsigned> find_any_set_near(unsigned hint, unsigned direction = 0) const {
    return find_near(hint, direction, 0U);
  }
  HEDDLE_FUNCTION pair<bool, unsigned> find_any_unset_near(unsigned hint, unsigned direction = 0) const {
    return find_near(hint, direction, ~0U);
  }
  /// How many searches in a row visit every word.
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

/// Between bitsets of one size, in any spaces.
template <class To, class From>
void deep_copy(ConstBitset<To>& to, const ConstBitset<From>& from) {
  to.copy_from(from);
}

}  // namespace heddle
