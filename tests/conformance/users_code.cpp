// What a user's functor or option asks for is done, or refused.
#include "support.hpp"

namespace heddle::test::users_code {

TEST(UsersCode, ReallocLeavesOtherHandlesTheirValues) {
  const Space queue = Space().split(1);
  for (const int form : {0, 1, 2}) {
    Vector<int> view("view", 10);
    deep_copy(view, 7);
    const Vector<int> other = view;
    form == 0 ? realloc(view, 10) : form == 1 ? realloc(queue, view, 10) : realloc(WithoutInitializing, view, 10);
    queue.fence();
    if (form != 2) {
      EXPECT_EQ(elements(view), std::vector(10, 0));
    }
    deep_copy(view, 1);
    EXPECT_EQ(elements(other), std::vector(10, 7));
    EXPECT_EQ(view.label(), "view");
  }
  const Vector<int> owner = poisoned<int>(4);
  Vector<int> wrapper(owner.data(), 4), alone = poisoned<int>(4);
  realloc(wrapper, 4);
  realloc(alone, 4);
  EXPECT_EQ(elements(owner), std::vector(4, -1));
  EXPECT_EQ(elements(alone), std::vector(4, 0));
}

TEST(UsersCode, ResizeTakesAQueueThatCannotReachTheView) {
  View<int**, Space> here("here", 3, 2);
  View<int**, HostSpace> there("there", 3, 2);
  deep_copy(here, 7);
  there(2, 1) = 7;
  resize(Serial(), here, 4, 3);
  resize(Space(), there, 4, 3);
  fence();
  EXPECT_EQ(on_host(here)(2, 1), 7);
  EXPECT_EQ(there(2, 1), 7);
}

TEST(UsersCode, NewExtentsAreCheckedInTheViewsName) {
  View<int**, LayoutStride, Space> strided("strided", LayoutStride(2, 1, 3, 2));
  resize(strided, LayoutStride(2, 3, 3, 1));
  EXPECT_EQ(strided.stride(0), 3U);
  Vector<int> view("density", 3);
  EXPECT_TRUE(refuses({"density", "-4"}, [&] { resize(view, -4); }));
  EXPECT_TRUE(refuses({"density", "-4"}, [&] { realloc(view, -4); }));
  EXPECT_EQ(view.size(), 3U);
}

namespace hijacker {

/// Each is a better match than Heddle's own for a call that is not qualified. The linter finds such calls too.
#define HIJACK(name)            \
  template <class... Arguments> \
  void name(Arguments&&...) = delete;
#define HIJACK_FOUR(a, b, c, d) HIJACK(a) HIJACK(b) HIJACK(c) HIJACK(d)
HIJACK_FOUR(deep_copy, subview, resize, realloc)
HIJACK_FOUR(create_mirror, create_mirror_view, view_alloc, fence)
HIJACK_FOUR(parallel_for, parallel_reduce, parallel_scan, transform)
HIJACK_FOUR(atomic_add, atomic_fetch_add, atomic_load, update)
HIJACK_FOUR(call, identity, finish, halve)
HIJACK_FOUR(lower, bound, fold, walk)
HIJACK_FOUR(min, max, load, initialise)
#undef HIJACK_FOUR
#undef HIJACK

struct Cell {
  int mass;

  HEDDLE_FUNCTION Cell& operator+=(const Cell& other) { return mass += other.mass, *this; }
  HEDDLE_FUNCTION Cell operator+(const Cell& other) const { return {mass + other.mass}; }
};

struct Gather {
  Vector<Cell> cells;

  HEDDLE_FUNCTION void operator()(int i, Cell& total) const { total += cells(i); }
  HEDDLE_FUNCTION void operator()(int i, Cell& total, bool /*final*/) const { total += cells(i); }
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    heddle::parallel_for(TeamThreadRange(team, 3), [&](int) { heddle::atomic_add(&cells(0), Cell{1}); });
  }
};

}  // namespace hijacker

TEST(UsersCode, FunctionsInAUsersNamespaceAreNotCalled) {
  using hijacker::Cell;
  Vector<Cell> cells("cells", 2);
  heddle::realloc(cells, 2);
  heddle::deep_copy(cells, Cell{5});
  heddle::resize(cells, 4);
  const hijacker::Gather gather{Vector<Cell>(cells, pair(0, 3))};
  heddle::parallel_for(Teams<>(2, 2), gather);
  Cell sum{}, total{};
  heddle::parallel_reduce(Range<>(0, 3), gather, sum);
  heddle::parallel_scan(Range<>(0, 3), gather, total);
  EXPECT_EQ(sum.mass + total.mass, 32);
  EXPECT_EQ(heddle::create_mirror_view_and_copy(HostSpace(), cells)(0).mass, 11);
}

struct Scaled {};

/// Some steps take the tag and some do not.
struct LargestOfEach {
  using value_type = int[];
  int value_count = 2;
  Vector<int> seen;

  HEDDLE_FUNCTION void operator()(Scaled /*tag*/, int i, int* most) const { most[i % 2] = max(most[i % 2], -i); }
  HEDDLE_FUNCTION static void init(int* most) { most[0] = most[1] = -1000; }
  HEDDLE_FUNCTION static void join(Scaled /*tag*/, int* most, const int* other) {
    for (int k = 0; k < 2; ++k) most[k] = max(most[k], other[k]);
  }
  HEDDLE_FUNCTION void final(const int* most) const { seen(0) = 100 * most[0] + most[1]; }
};

TEST(UsersCode, AnArraysStepsAreUsedWithOrWithoutTheTag) {
  const LargestOfEach body{.seen = poisoned<int>(1)};
  parallel_reduce(Range<Scaled>(4, 500), body);
  EXPECT_EQ(elements(body.seen)[0], -405);
  EXPECT_TRUE(refuses({"null"}, [&] {
    int* nowhere = nullptr;
    parallel_reduce(Range<Scaled>(4, 500), body, nowhere);
  }));
}

struct DoubleEachTime {
  double one = 1;

  HEDDLE_FUNCTION void operator()(int /*i*/, double& product) const { product *= 2; }
  HEDDLE_FUNCTION static void join(double& into, const double& other) { into *= other; }
  HEDDLE_FUNCTION void init(double& product) const { product = one; }
  HEDDLE_FUNCTION static void final(double& product) { product += 1; }
  void init(int size) const;
  void join(int vertex, int other) const;
  void final(int size);
};

TEST(UsersCode, StepsAreFoundBesideOtherFunctionsOfTheirNames) {
  double product = -1;
  parallel_reduce(Range<>(0, 4), DoubleEachTime(), product);
  EXPECT_EQ(product, 17);
}

struct KeepsItsSum {
  Vector<int> kept;

  HEDDLE_FUNCTION void operator()(int i, int& sum) const { sum += i; }
  HEDDLE_FUNCTION void final(const int& sum) const { kept(0) = sum; }
};

TEST(UsersCode, AFinalStepMayOnlyRead) {
  const KeepsItsSum body{poisoned<int>(1)};
  parallel_reduce(Range<>(0, 100), body);
  EXPECT_EQ(elements(body.kept)[0], 4950);
}

struct CountThenFinish {
  HEDDLE_FUNCTION void operator()(int /*i*/, int& count, bool /*final*/) const { ++count; }
  HEDDLE_FUNCTION static void final(int& count) { count += 100; }
};

TEST(UsersCode, AScanHasNoFinalStepEvenIfEmpty) {
  for (const int count : {0, 5}) {
    int total = -1;
    parallel_scan(Range<>(0, count), CountThenFinish(), total);
    EXPECT_EQ(total, count);
  }
}

KERNEL_TEST(UsersCode, NestedBoundsKeepTheirValues) {
  const Checks checks;
  parallel_for(
      Teams<>(1, 3, 2), HEDDLE_LAMBDA(const Team& team) {
        const auto itself = [](int i) { return i; };
        checks.expect(parallel_sum(TeamThreadRange(team, -3, std::size_t{2}), itself) == -5);
        checks.expect(parallel_sum(TeamVectorRange(team, -3, 2U), itself) == -5);
        Index sum = -1;
        const auto add = [](int i, Index& partial) { partial += i; };
        parallel_reduce(TeamThreadRange(team, Index{INT32_MAX} - 2, Index{INT32_MAX}), add, sum);
        checks.expect(sum == 2 * Index{INT32_MAX} - 3);
        parallel_reduce(TeamThreadRange(team, Index{1} << 40, 5), add, sum);
        checks.expect(sum == 0);
        parallel_reduce(TeamThreadRange(team, 4), [](auto i, auto&& partial) { partial += i; }, sum);
        checks.expect(sum == 6);
        parallel_reduce(
            TeamThreadRange(team, 5), [&](auto&&... arguments) { add(static_cast<decltype(arguments)>(arguments)...); },
            sum);
        checks.expect(sum == 10);
        int count = -1;
        parallel_reduce(
            TeamThreadRange(team, 3), [](int i, auto&& total, auto&& terms) { total += i, ++terms; }, sum, count);
        checks.expect(sum == 3 && count == 3);
      });
  EXPECT_TRUE(checks.all_held());
}

}  // namespace heddle::test::users_code
