// What every test shares. HEDDLE_TEST_SPACE names the back end under test.
#pragma once
#include <gtest/gtest.h>

#include <heddle/heddle.hpp>

#include <algorithm>
#include <cstring>
#include <initializer_list>
#include <vector>

#ifdef HEDDLE_TEST_HEADER
#include HEDDLE_TEST_HEADER
#endif

#if defined(__has_feature) && !defined(__SANITIZE_ADDRESS__)
#define HEDDLE_TEST_ADDRESS_SANITIZER __has_feature(address_sanitizer)
#else
#define HEDDLE_TEST_ADDRESS_SANITIZER __SANITIZE_ADDRESS__
#endif

// nvcc allows no kernel lambda in a private member such as a TEST's body, so the body is a free function.
#define KERNEL_TEST(suite, name)          \
  void suite##_##name();                  \
  TEST(suite, name) { suite##_##name(); } \
  void suite##_##name()

namespace heddle::test {

using Space = HEDDLE_TEST_SPACE;
using Memory = Space::memory_space;
template <class... Properties>
using Range = RangePolicy<Space, Properties...>;
template <class... Properties>
using Teams = TeamPolicy<Space, Properties...>;
using Team = Teams<>::member_type;
template <class T>
using Vector = View<T*, Space>;

/// Whether billions of iterations take only seconds.
#if defined(HEDDLE_ENABLE_CHECK) || defined(HEDDLE_TEST_UNOPTIMISED)
inline constexpr bool is_fast = false;
#else
inline constexpr bool is_fast = TunedBackend<Space>;
#endif

/// A well-mixed function of its argument: seeded inputs that a kernel and its reference can both compute.
HEDDLE_FUNCTION constexpr std::uint64_t mix(std::uint64_t x) {
  x = (x + 1) * 0x9E3779B97F4A7C15ULL;
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ULL;
  return x ^ (x >> 27);
}

/// In (-1, 1) times a wide range of powers of two, so that sums are sensitive to their order. Computed exactly.
template <class T>
HEDDLE_FUNCTION T rough(Index i) {
  const std::uint64_t bits = mix(i);
  return static_cast<T>(static_cast<int>(bits >> 44) - (1 << 19)) /
         static_cast<T>(std::uint64_t{1} << (19 + bits % 24));
}

template <class T>
std::vector<T> rough_terms(Index count) {
  std::vector<T> terms(count);
  for (Index i = 0; i < count; ++i) terms[i] = rough<T>(i);
  return terms;
}

/// Queues of the back end under test, with different numbers of threads where it has any say in that.
inline std::vector<Space> varied_queues() {
  std::vector<Space> queues{Space(), Space().split(0.5)};
#ifdef HEDDLE_ENABLE_OPENMP
  [](auto& more) {
    if constexpr (std::is_same_v<decltype(more), std::vector<OpenMP>&>) more.insert(more.end(), {OpenMP(3), OpenMP(7)});
  }(queues);
#endif
  return queues;
}

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(mix(seed)) {}
  /// In [low, high].
  Index between(Index low, Index high) { return low + static_cast<Index>(mix(state_++) % (high - low + 1)); }

 private:
  std::uint64_t state_;
};

template <class V>
auto on_host(const V& view) {
  return create_mirror_view_and_copy(HostSpace(), view);
}

template <class V>
std::vector<typename V::non_const_value_type> elements(const V& view) {
  const auto host = on_host(view);
  std::vector<typename V::non_const_value_type> all(host.extent(0));
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = host(i);
  return all;
}

template <class V>
auto value_of(const V& view) {
  return on_host(view)();
}

/// A view whose every element is one that no test expects.
template <class T>
Vector<T> poisoned(Index size) {
  Vector<T> view("poisoned", size);
  T poison;
  std::memset(static_cast<void*>(&poison), 0xFF, sizeof(T));
  deep_copy(view, poison);
  return view;
}

/// Passes if `action` throws an Error whose message holds every word.
template <class Action>
testing::AssertionResult refuses(std::initializer_list<const char*> words, const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    for (const char* word : words)
      if (std::strstr(error.what(), word) == nullptr)
        return testing::AssertionFailure() << "no '" << word << "' in: " << error.what();
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "it was accepted";
}

/// Counts the checks that fail inside kernels, and remembers the line of one.
class Checks {
 public:
  HEDDLE_FUNCTION void expect(bool holds, int line = __builtin_LINE()) const {
    atomic_inc(&state_(0));
    if (!holds) atomic_max(&state_(1), line);
  }
  testing::AssertionResult all_held() const {
    const std::vector<int> state = elements(state_);
    if (state[0] == 0) return testing::AssertionFailure() << "no check was made";
    if (state[1] != 0) return testing::AssertionFailure() << "the check on line " << state[1] << " failed";
    return testing::AssertionSuccess();
  }

 private:
  Vector<int> state_{"checks", 2};
};

/// A value of any size, whose joins can be checked exactly.
template <int N>
struct Counts {
  double count[N] = {};

  HEDDLE_FUNCTION Counts& operator+=(const Counts& other) {
    for (int k = 0; k < N; ++k) count[k] += other.count[k];
    return *this;
  }
};

}  // namespace heddle::test
