// The awkward values of each scalar type, and how near to a reference a result must be.
#pragma once
#include <cmath>
#include <limits>

#include "support.hpp"

namespace heddle::test {

/// What references are computed in.
using Precise = long double;

struct Format {
  Precise epsilon, least, least_normal, most;
};

template <class T>
Format format_of() {
  using Limits = std::numeric_limits<T>;
  return {Limits::epsilon(), Limits::denorm_min(), Limits::min(), Limits::max()};
}

/// Zeros, subnormals, extremes, infinities and NaN; where squares and exponentials overflow; and some plain numbers.
inline std::vector<Precise> edge_values(const Format& format) {
  const Precise overflow = std::log(format.most);
  std::vector<Precise> values{NAN,
                              0.3L,
                              2,
                              2.5L,
                              7,
                              30,
                              1 - format.epsilon,
                              1 + format.epsilon,
                              format.least_normal,
                              overflow + 0.25L,
                              2 * overflow,
                              std::sqrt(format.least),
                              0.75L * format.most};
  for (const Precise size : {0.0L, format.least, format.epsilon / 3, 0.5L, 1.0L, 1.5L, 3 / format.epsilon,
                             2 * std::sqrt(format.most), format.most, Precise{INFINITY}})
    values.insert(values.end(), {size, -size});
  return values;
}

template <class T>
std::vector<T> edge_values() {
  if constexpr (std::is_integral_v<T>) {
    std::vector<T> values{std::numeric_limits<T>::min(), std::numeric_limits<T>::max()};
    for (const int value : {0, 1, -1, 2, 7}) values.push_back(static_cast<T>(value));
    return values;
  } else {
    const std::vector<Precise> values = edge_values(format_of<T>());
    return {values.begin(), values.end()};
  }
}

/// Whether `got` is within `ulps` units in the last place of `size`. An infinity stands for all beyond the format.
inline bool is_near(Precise got, Precise want, const Format& format, Precise ulps, Precise size) {
  if (std::isnan(want) || std::isnan(got)) return std::isnan(want) && std::isnan(got);
  if (std::isinf(got)) return (got < 0 ? -want : want) >= format.most * (1 - ulps * format.epsilon);
  return std::isfinite(want) && std::fabs(got - want) <= ulps * std::fmax(format.epsilon * size, format.least);
}

template <class T>
Vector<T> on_device(const std::vector<T>& values) {
  const View<T*, HostSpace> host("values", values.size());
  for (std::size_t i = 0; i < values.size(); ++i) host(i) = values[i];
  return create_mirror_view_and_copy(Memory(), host);
}

/// Where a kernel writes its results. NaN may be a right one, so the poison is a number.
template <class T>
Vector<T> results_for(std::size_t count) {
  Vector<T> results("results", count);
  deep_copy(results, T(-1234));
  return results;
}

}  // namespace heddle::test
