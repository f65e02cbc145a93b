// The sums that docs/reproducibility.md specifies, written straight from that page with none of Heddle's code.
#pragma once
#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace heddle::test {

template <class T>
T halved(std::vector<T> lanes) {
  for (std::size_t half = 128; half > 0; half /= 2)
    for (std::size_t lane = 0; lane < half; ++lane) lanes[lane] += lanes[lane + half];
  return lanes[0];
}

/// For float and double, up to 2^28 terms.
template <class T>
T reference_sum(const std::vector<T>& terms) {
  const std::size_t depth = std::bit_floor(std::clamp<std::size_t>(terms.size() >> 18, 1, 1024 / sizeof(T)));
  std::vector<T> tile_lanes(256);
  for (std::size_t tile = 0; tile * 256 * depth < terms.size(); ++tile) {
    std::vector<T> lanes(256);
    for (std::size_t k = 0; k < 256 * depth && tile * 256 * depth + k < terms.size(); ++k)
      lanes[k / (32 * depth) * 32 + k % 32] += terms[tile * 256 * depth + k];
    tile_lanes[tile % 256] += halved(lanes);
  }
  return halved(tile_lanes);
}

/// The exclusive scan.
template <class T>
std::vector<T> reference_scan(const std::vector<T>& terms) {
  std::size_t depth = std::clamp<std::size_t>(terms.size() >> 16, 1, 128 / sizeof(T));
  if (depth % 2 == 0) --depth;
  std::vector<T> prefixes;
  T tiles{}, groups{}, chunks{}, chunk{};
  for (const T& term : terms) {
    prefixes.push_back(((tiles + groups) + chunks) + chunk);
    chunk += term;
    if (prefixes.size() % depth == 0) chunks += std::exchange(chunk, T());
    if (prefixes.size() % (16 * depth) == 0) groups += std::exchange(chunks, T());
    if (prefixes.size() % (256 * depth) == 0) tiles += std::exchange(groups, T());
  }
  return prefixes;
}

}  // namespace heddle::test
