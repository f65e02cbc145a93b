// Each block is a mistake that must fail to compile, and its comment is part of the one message that it must give.
#include <heddle/containers/pod_hash.hpp>
#include <heddle/heddle.hpp>

using namespace heddle;
using Team = TeamPolicy<>::member_type;

struct NonConstJoin {
  void operator()(int i, int& most) const { most = i; }
  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): this is the mistake.
  void join(int& into, const int& other) { into = max(into, other); }
};

struct JoinsACopy {
  void operator()(int i, int& most) const { most = i; }
  static void join(int into, const int& other) { static_cast<void>(into + other); }
};

struct OwnJoinOfTwo {
  void operator()(int /*i*/, int& /*count*/, double& /*most*/) const {}
  static void join(double& into, const double& other) { into = max(into, other); }
};

struct ArrayWithNonConstInit {
  using value_type = int[];
  int value_count = 1;
  void operator()(int /*i*/, int* /*values*/) const {}
  void init(int* values) { values[0] = value_count++; }
};

void mistake([[maybe_unused]] const View<double**>& grid, [[maybe_unused]] double& sum, [[maybe_unused]] int& count) {
#if defined(TOO_FEW_PARAMETERS)  // one index for each dimension
  parallel_for(MDRangePolicy<Rank<2>>({0, 0}, {4, 4}), [](int) {});
#elif defined(NO_ACCUMULATOR)        // then a reference to the result's type
  parallel_reduce(4, [](int) {}, sum);
#elif defined(TOO_FEW_INDICES)       // one index for each of its dimensions
  grid(1) = 0;
#elif defined(NO_RESULT)             // parallel_reduce has no result
  parallel_reduce(4, [](int, double& partial) { partial += 1; });
#elif defined(ACCUMULATOR_BY_VALUE)  // takes its accumulator by value
  parallel_reduce(4, [](int, double partial) { partial += 1; }, sum);
#elif defined(NESTED_BY_VALUE)       // takes its accumulator by value
  parallel_for(TeamPolicy<>(1, 1),
               [&](const Team& team) { parallel_reduce(TeamThreadRange(team, 4), [](int, double) {}, sum); });
#elif defined(ONE_OF_TWO_BY_VALUE)   // takes an accumulator by value
  parallel_reduce(4, [](int, double&, int) {}, sum, count);
#elif defined(NON_CONST_JOIN)        // must be const members
  parallel_reduce(4, NonConstJoin(), count);
#elif defined(JOIN_OF_A_COPY)        // must be const members
  parallel_reduce(4, JoinsACopy(), count);
#elif defined(JOIN_OF_OTHER_COPY)    // must be const members
  struct UnionFind {
    void operator()(int, double&) const {}
    void join(int, int) const {}
  };
  parallel_reduce(4, UnionFind(), sum);
#elif defined(NON_CONST_ARRAY_INIT)  // must be const members
  int values[1];
  parallel_reduce(4, ArrayWithNonConstInit(), values);
#elif defined(OWN_JOIN_OF_TWO)       // own init and join are not used
  parallel_reduce(4, OwnJoinOfTwo(), count, sum);
#elif defined(GENERIC_BY_VALUE)      // takes its accumulator by value
  parallel_reduce(4, [](auto, auto partial) { partial += 1; }, sum);
#elif defined(NESTED_BOX_BY_VALUE)   // takes its accumulator by value
  parallel_for(TeamPolicy<>(1, 1),
               [&](const Team& team) { parallel_reduce(TeamThreadMDRange(team, 2, 2), [](int, int, auto) {}, sum); });
#elif defined(NESTED_TWO_BY_VALUE)   // takes an accumulator by value
  parallel_for(TeamPolicy<>(1, 1), [&](const Team& team) {
    parallel_reduce(TeamThreadRange(team, 4), [](int, double&, int) {}, sum, count);
  });
#elif defined(RESULT_OF_OTHER_TYPE)  // is not the type of the body's accumulator
  parallel_reduce(4, [](int, double& partial) { partial += 1; }, count);
#elif defined(OPAQUE_KEY)            // a hasher and an equality
  class Key {
    double hidden = 0;
  };
  pod_hash<Key>()({});
#elif defined(TOO_FEW_SLICES)        // one slice for each dimension
  subview(grid, 1);
#elif defined(SCAN_WITHOUT_FLAG)     // and in a scan a bool
  parallel_scan(4, [](int, double&) {});
#elif defined(SUM_OF_NOTHING)        // returns its term
  parallel_sum(4, [](int) {});
#elif defined(TRANSFORM_OF_A_ROW)    // a view of the output's rank
  transform(grid, [](double x) { return x; }, subview(grid, 0, ALL));
#elif defined(PRINT_OF_A_CLASS)      // printf takes numbers and pointers
  heddle::printf("%g", complex(1.0));
#elif defined(FUNCTION_LAST)         // then the function
  transform(grid, grid, [](double x) { return x; });
#endif
}
