#include "reference_trees.hpp"
#include "support.hpp"

#include <numeric>

namespace heddle::test {

template <class T>
void check_scan_tree(Index count) {
  const std::vector<T> terms = rough_terms<T>(count);
  const std::vector<T> want = reference_scan(terms);
  for (const Space& queue : varied_queues()) {
    const Vector<T> prefixes = poisoned<T>(count);
    T total = -1;
    parallel_scan(
        Range<>(queue, -2, count - 2),
        HEDDLE_LAMBDA(int i, T& running, bool final) {
          if (final) prefixes(i + 2) = running;
          running += rough<T>(i + 2);
        },
        total);
    ASSERT_TRUE(elements(prefixes) == want) << count << " terms, concurrency " << queue.limits().concurrency;
    EXPECT_EQ(total, count == 0 ? 0 : want.back() + terms.back());
  }
}

TEST(Scans, FollowTheDocumentedTree) {
  for (const Index count : {0, 1, 17, 256, 257, 70001, 200003, 2400001}) {
    check_scan_tree<float>(count);
    check_scan_tree<double>(count);
  }
}

template <class T>
void check_in_place(Index count) {
  std::vector<T> want(count);
  for (Index i = 0; i < count; ++i) want[i] = static_cast<T>(mix(i) % 7);
  std::inclusive_scan(want.begin(), want.end(), want.begin(), std::plus<T>());
  for (const Space& queue : varied_queues()) {
    const Vector<T> values("values", count);
    parallel_for(Range<>(queue, 0, count), HEDDLE_LAMBDA(int i) { values(i) = static_cast<T>(mix(i) % 7); });
    parallel_scan(
        Range<>(queue, 0, count), HEDDLE_LAMBDA(int i, T& running, bool final) {
          running += values(i);
          if (final) values(i) = running;
        });
    ASSERT_TRUE(elements(values) == want) << count << " elements of " << sizeof(T) << " bytes";
  }
}

TEST(Scans, IntegersInPlace) {
  for (const Index count : {0, 1, 2, 1000, 300007, 2400001}) {
    check_in_place<std::uint8_t>(count);
    check_in_place<long>(count);
  }
}

/// Composes the maps x -> scale * x + shift, which do not commute.
struct Affine {
  unsigned scale;
  unsigned shift;
};

struct Recurrence {
  struct Tag {};
  Vector<unsigned> states;

  HEDDLE_FUNCTION static Affine step(int i) { return {static_cast<unsigned>(mix(i)) | 1U, static_cast<unsigned>(i)}; }
  HEDDLE_FUNCTION static void init(Affine& map) { map = {1, 0}; }
  HEDDLE_FUNCTION static void join(Affine& first, const Affine& then) {
    first = {first.scale * then.scale, first.shift * then.scale + then.shift};
  }
  HEDDLE_FUNCTION void operator()(Tag /*tag*/, int i, Affine& map, bool final) const {
    join(map, step(i));
    if (final) states(i) = map.shift;
  }
};

TEST(Scans, JoinInOrder) {
  const int count = 250001;
  std::vector<unsigned> want;
  for (unsigned i = 0, state = 0; i < count; ++i)
    want.push_back(state = Recurrence::step(static_cast<int>(i)).scale * state + i);
  const Recurrence recurrence{poisoned<unsigned>(count)};
  parallel_scan(Range<Recurrence::Tag>(0, count), recurrence);
  EXPECT_TRUE(elements(recurrence.states) == want);
}

template <int N>
void check_wide_scan() {
  const Checks checks;
  const View<Counts<N>, Space> total("total");
  parallel_scan(
      Range<>(0, 100 * N),
      HEDDLE_LAMBDA(int i, Counts<N>& running, bool final) {
        if (final) checks.expect(static_cast<int>(running.count[i % N]) == i / N);
        running.count[i % N] += 1;
      },
      total);
  EXPECT_TRUE(checks.all_held());
  EXPECT_EQ(value_of(total).count[N - 1], 100);
}

TEST(Scans, ValuesOfAnySize) {
  check_wide_scan<4>();
  check_wide_scan<23>();
}

/// Ranks each index among those of its class.
struct RankInClass {
  using value_type = int[];
  int value_count;
  Vector<int> ranks;

  HEDDLE_FUNCTION void operator()(int i, int* seen, bool final) const {
    const int own = static_cast<int>(mix(i) % value_count);
    if (final) ranks(i - 5) = seen[own];
    ++seen[own];
  }
};

TEST(Scans, TakesArraysOfAnyLength) {
  for (const int classes : {1, 3, 100}) {
    for (const int count : {0, 1, 300, 9000}) {
      std::vector<int> expected(count), seen(classes), totals(classes, -1);
      for (int i = 0; i < count; ++i) expected[i] = seen[mix(i + 5) % classes]++;
      const RankInClass body{classes, poisoned<int>(count)};
      parallel_scan(Range<>(5, count + 5), body, totals.data());
      EXPECT_EQ(elements(body.ranks), expected);
      EXPECT_EQ(totals, seen);
    }
  }
}

}  // namespace heddle::test
