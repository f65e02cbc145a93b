// Checks that random numbers of a type stay within their bounds and spread over them.
#pragma once
#include <heddle/random.hpp>

#include <array>

#include "scalars.hpp"

namespace heddle::test {

inline void expect_uniform(const std::vector<Precise>& values, Precise begin, Precise end, bool is_wide) {
  std::array<double, 4> quarters{};
  for (const Precise value : values) {
    ASSERT_TRUE(value == begin || (begin < value && value < end)) << value << " in [" << begin << ", " << end << ')';
    if (is_wide) ++quarters[std::min(3, static_cast<int>(4 * ((value / 2 - begin / 2) / (end / 2 - begin / 2))))];
  }
  if (!is_wide) return;
  for (const double count : quarters) EXPECT_NEAR(count / values.size(), 0.25, 0.08) << begin << " to " << end;
}

/// By fill_random, and by draws in a kernel.
template <class T>
void check_uniform() {
  SCOPED_TRACE(__PRETTY_FUNCTION__);
  using Limits = std::numeric_limits<T>;
  struct Bounds {
    T begin, end;
    bool is_wide;
  };
  std::vector<Bounds> cases{
      {Limits::lowest(), Limits::max(), true}, {0, Limits::max(), true}, {0, 100, true}, {5, 5, false}, {5, 6, false},
      {Limits::max(), Limits::max(), false}};
  if constexpr (!Limits::is_integer)
    cases.insert(cases.end(), {{-1, 1, true},
                               {Limits::lowest(), -1, true},
                               {1, 1 + Limits::epsilon(), false},
                               {-Limits::denorm_min(), Limits::denorm_min(), false}});
  constexpr int count = 1000;
  const RandomPool<Space> pool(11);
  for (const Bounds bounds : cases) {
    const Vector<T> filled = poisoned<T>(count), drawn = poisoned<T>(count);
    fill_random(filled, pool, bounds.begin, bounds.end);
    const T begin = bounds.begin, end = bounds.end;
    parallel_for(
        Range<>(0, count), HEDDLE_LAMBDA(int i) {
          RandomGenerator generator(mix(i));
          drawn(i) = rand<RandomGenerator, T>::draw(generator, begin, end);
        });
    for (const std::vector<T>& values : {elements(filled), elements(drawn)})
      expect_uniform({values.begin(), values.end()}, begin, end, bounds.is_wide);
  }
}

}  // namespace heddle::test
