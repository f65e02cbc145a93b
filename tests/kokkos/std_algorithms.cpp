// Each algorithm, on a queue and in teams of many shapes, against the standard library's.
#include <Kokkos_StdAlgorithms.hpp>
#include <algorithm>
#include <numeric>

#include "support.hpp"

namespace heddle::test::std_algorithms {

namespace KE = Kokkos::Experimental;
using algorithms::Plus;

struct IsEven {
  HEDDLE_FUNCTION bool operator()(int x) const { return x % 2 == 0; }
};
struct Triple {
  HEDDLE_FUNCTION int operator()(int x) const { return 3 * x; }
};
struct Increment {
  HEDDLE_FUNCTION void operator()(int& x) const { ++x; }
};
struct Seven {
  HEDDLE_FUNCTION int operator()() const { return 7; }
};
/// Associative, but neither commutative nor with zero as its identity.
struct KeepOdd {
  HEDDLE_FUNCTION int operator()(int a, int b) const { return a % 2 != 0 ? a : b; }
};

/// Stands for the standard library.
struct Standard {};

constexpr int steps = 55;
/// For each step: numbers, the same with one change, the same with the even ones first, and a poisoned output.
using Rows = View<int** [4], LayoutStride, Space>;

// A result is an iterator, a pair of them or a number. Each becomes a number.

template <class It>
HEDDLE_FUNCTION Index number(const It& origin, const It& place) {
  return place.data() - origin.data();
}
template <class It, class Result>
HEDDLE_FUNCTION Index number([[maybe_unused]] const It& origin, const Result& result) {
  if constexpr (std::is_arithmetic_v<Result>)
    return result;
  else
    return (result.first.data() - origin.data()) * 1'000'003 + (result.second.data() - origin.data());
}

#define STEP(step, name, ...)                                   \
  case step:                                                    \
    if constexpr (std::is_same_v<Exec, Standard>)               \
      return std_algorithms::number(a, std::name(__VA_ARGS__)); \
    else                                                        \
      return std_algorithms::number(a, KE::name(exec, __VA_ARGS__))
#define VOID_STEP(step, name, ...)                \
  case step:                                      \
    if constexpr (std::is_same_v<Exec, Standard>) \
      std::name(__VA_ARGS__);                     \
    else                                          \
      KE::name(exec, __VA_ARGS__);                \
    return 0

/// Runs one algorithm on its own rows. `k` is some position in them.
HEDDLE_CALLS_USER_CODE
template <class Exec, class V>
HEDDLE_FUNCTION Index run([[maybe_unused]] const Exec& exec, int step, const V& rows, Index k) {
  const auto row = [&](int r) { return KE::begin(heddle::subview(rows, step, ALL, r)); };
  const auto n = static_cast<Index>(rows.extent(1));
  const auto a = row(0), b = row(1), parted = row(2), out = row(3);
  const auto pattern_end = b + heddle::min(k + 3, n);
  switch (step) {
    STEP(0, adjacent_difference, a, a + n, out);
    STEP(1, adjacent_find, a + k, a + n);
    STEP(2, all_of, parted, parted + k, IsEven());
    STEP(3, any_of, parted + k, parted + n, IsEven());
    STEP(4, none_of, parted + k, parted + n, IsEven());
    STEP(5, copy, a + k, a + n, a + k / 2);
    STEP(6, copy_backward, a, a + (n - k / 2), a + n);
    STEP(7, copy_if, a, a + n, out, IsEven());
    STEP(8, copy_n, a, k, out);
    STEP(9, count, a, a + n, 1);
    STEP(10, count_if, a, a + n, IsEven());
    STEP(11, equal, a, a + k, b);
    STEP(12, equal, a, a + k, b, b + n);
    STEP(13, exclusive_scan, a, a + n, a, 2, KeepOdd());
    VOID_STEP(14, fill, a + k, a + n, 9);
    STEP(15, fill_n, a, k, 9);
    STEP(16, find, b, b + n, 99);
    STEP(17, find_end, a, a + n, b + k, pattern_end);
    STEP(18, find_first_of, a, a + n, b + k, pattern_end);
    STEP(19, find_if, a + k, a + n, IsEven());
    STEP(20, find_if_not, parted, parted + n, IsEven());
    VOID_STEP(21, for_each, a, a + n, Increment());
    STEP(22, for_each_n, a, k, Increment());
    VOID_STEP(23, generate, a + k, a + n, Seven());
    STEP(24, generate_n, a, k, Seven());
    STEP(25, inclusive_scan, a, a + n, out);
    STEP(26, is_partitioned, parted, parted + n, IsEven());
    STEP(27, is_partitioned, a + k, a + n, IsEven());
    STEP(28, is_sorted, parted, parted + k);
    STEP(29, is_sorted_until, parted, parted + n);
    STEP(30, lexicographical_compare, a, a + n, b, b + k);
    STEP(31, lexicographical_compare, b, b + k, a, a + n);
    STEP(32, max_element, a, a + n);
    STEP(33, min_element, a, a + n);
    STEP(34, minmax_element, a, a + n);
    STEP(35, mismatch, a, a + n, b, b + (n - k / 2));
    STEP(36, move, a, a + k, out);
    STEP(37, partition_copy, a, a + n, out, b, IsEven());
    STEP(38, partition_point, parted, parted + n, IsEven());
    STEP(39, transform_reduce, a, a + n, b, 5);
    STEP(40, remove, a, a + n, 1);
    STEP(41, remove_copy, a, a + n, out, 1);
    VOID_STEP(42, replace, a, a + n, 1, 9);
    STEP(43, replace_copy, a, a + n, out, 1, 9);
    STEP(44, reverse_copy, a, a + n, out);
    STEP(45, rotate, a, a + k, a + n);
    STEP(46, rotate_copy, a, a + k, a + n, out);
    STEP(47, search, a, a + n, b + k, pattern_end);
    STEP(48, search_n, a, a + n, k % 5, 1);
    STEP(49, shift_left, a, a + n, k);
    STEP(50, shift_right, a, a + n, k);
    STEP(51, swap_ranges, a, a + k, out);
    STEP(52, transform_inclusive_scan, a, a + n, out, Plus(), Triple(), 4);
    STEP(53, unique, a, a + n);
    STEP(54, unique_copy, a, a + n, out);
    default:
      return -1;
  }
}

#undef STEP
#undef VOID_STEP

struct RunInTeam {
  Rows rows;
  Index k;
  Vector<Index> wanted;
  Checks checks;

  HEDDLE_FUNCTION void operator()(const Team& team) const {
    checks.expect(std_algorithms::run(team, team.league_rank(), rows, k) == wanted(team.league_rank()));
  }
};

/// A team size of zero stands for the queue.
void check_every_step(int seed, Index n, int team_size, int lanes) {
  SCOPED_TRACE(testing::Message() << "seed " << seed << ", length " << n << ", team " << team_size << " x " << lanes);
  Random random(seed);
  const Index k = random.between(0, n), stride = 1 + seed % 2, span = n * stride;
  std::vector<int> numbers(n), given(span * 4 * steps, -77);
  for (int& x : numbers) x = static_cast<int>(random.between(0, 1 + seed % 4));
  std::vector<int> changed = numbers, parted = numbers;
  if (n != 0) changed[random.between(0, n - 1)] = seed % 3 == 0 ? -1 : 99;
  std::ranges::sort(parted, {}, [](int x) { return x % 2 * 100 + x; });
  const LayoutStride layout(steps, 4 * span, n, stride, 4, span);
  const View<int** [4], LayoutStride, HostSpace> host_rows(given.data(), layout);
  for (int step = 0; step < steps; ++step)
    for (Index i = 0; i < n; ++i)
      for (int r = 0; const auto* source : {&numbers, &changed, &parted}) host_rows(step, i, r++) = (*source)[i];

  const Vector<int> memory("rows", given.size());
  deep_copy(memory, View<int*, HostSpace>(given.data(), given.size()));
  const Rows rows(memory.data(), layout);
  const View<Index*, HostSpace> wanted("wanted", steps);
  for (int step = 0; step < steps; ++step) wanted(step) = run(Standard(), step, host_rows, k);

  if (team_size == 0) {
    for (int step = 0; step < steps; ++step) EXPECT_EQ(run(Space(), step, rows, k), wanted(step)) << "step " << step;
  } else {
    const RunInTeam body{rows, k, create_mirror_view_and_copy(Memory(), wanted), {}};
    parallel_for(Teams<>(steps, team_size, lanes), body);
    EXPECT_TRUE(body.checks.all_held());
  }
  const std::vector<int> got = elements(memory);
  const Index wrong = std::ranges::mismatch(got, given).in1 - got.begin();
  EXPECT_EQ(wrong, std::ssize(got)) << "step " << wrong / (4 * span);
}

TEST(StdAlgorithms, OnAQueue) {
  for (int seed = 0; const Index n : {0, 1, 2, 5, 64, 1025, is_fast ? 40'000 : 2100}) check_every_step(++seed, n, 0, 0);
}

TEST(StdAlgorithms, InATeam) {
  for (int seed = 0; const auto& [team_size, lanes] : {pair(1, 1), pair(3, 1), pair(5, 4), pair(33, 1), pair(9, 8)})
    for (const Index n : {0, 1, 7, 203}) check_every_step(++seed, n, team_size, lanes);
}

struct Token {
  int value = 0;

  Token() = default;
  Token(const Token&) = delete;
  Token& operator=(const Token&) = delete;
  HEDDLE_FUNCTION Token& operator=(Token&& other) noexcept {
    value = other.value;
    other.value = -1;
    return *this;
  }
};

TEST(StdAlgorithms, ViewFormsAndElementsThatOnlyMove) {
  const DefaultHostExecutionSpace host;
  const View<Token*, HostSpace> tokens("tokens", 5), longer("longer", 7);
  static_assert(std::random_access_iterator<decltype(KE::cbegin(tokens))>);
  for (int i = 0; i < 5; ++i) tokens(i).value = i;
  EXPECT_EQ(KE::shift_right("label", host, tokens, 1), KE::begin(tokens) + 1);
  EXPECT_EQ(KE::move_backward(host, tokens, longer), KE::begin(longer) + 2);
  EXPECT_EQ(std::vector({longer(2).value, longer(3).value, longer(6).value, tokens(4).value}),
            std::vector({-1, 0, 3, -1}));
}

TEST(StdAlgorithms, BoundsAreThoseOfWhatIsWritten) {
  const View<int*, LayoutStride, Space> in = Vector<int>("in", 6), out = poisoned<int>(6);
  const Space space;
  KE::fill_n(space, in, 2, 1);
  KE::iter_swap(KE::begin(in), KE::end(in) - 1);
  const auto first = KE::begin(out), last = KE::end(out);
  EXPECT_EQ(KE::partition_copy(space, KE::begin(in), KE::end(in), first, first + 4, IsEven()).second, last);
  EXPECT_EQ(elements(out), (std::vector{0, 0, 0, 0, 1, 1}));
  EXPECT_TRUE(refuses({"partition_copy", "overlaps"},
                      [&] { KE::partition_copy(space, KE::begin(in), KE::end(in), first, first + 3, IsEven()); }));
  EXPECT_TRUE(refuses({"7 elements", "\"in\""}, [&] { KE::fill_n(space, in, 7, 0); }));
  EXPECT_TRUE(refuses({"rotate", "middle is 7"}, [&] { KE::rotate(space, first, last + 1, last); }));
  EXPECT_TRUE(refuses({"shift_left", "-1"}, [&] { KE::shift_left(space, first, last, -1); }));
}

}  // namespace heddle::test::std_algorithms
