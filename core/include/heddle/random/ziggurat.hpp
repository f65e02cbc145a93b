// Normal deviates by Marsaglia and Tsang's ziggurat. Layers of equal area cover the density, and a point that is drawn
// in one is nearly always beneath the layer above, where it needs no further test.
#pragma once
#include <heddle/base/math.hpp>

namespace heddle::detail {

struct Ziggurat {
  static constexpr int layers = 256;
  static constexpr double tail = 3.654152885361009;  // The lowest layer stands for all beyond this too.
  static constexpr double height_at_tail = 1.260285930498598e-3;
  static constexpr double area = 4.928673233974658e-3;

  // Each layer's lower corner, on the curve exp(-x^2 / 2), and then the peak.
  double width[layers + 1] = {};
  double height[layers + 1] = {};

  // The standard's sqrt and log cannot run in the compiler.
  HEDDLE_FUNCTION static constexpr Ziggurat build() {
    Ziggurat made{{area / height_at_tail, tail}, {0, height_at_tail}};
    for (int k = 1; k + 1 < layers; ++k) {
      const double rise = area / made.width[k];
      made.height[k + 1] = made.height[k] + rise;
      // The logarithm of the heights' ratio is twice the atanh of `z`.
      const double z = rise / (2 * made.height[k] + rise);
      double square = made.width[k] * made.width[k], power = z, root = made.width[k];
      for (int n = 1; power > 1e-17; n += 2, power *= z * z) square -= 4 * power / n;
      for (int step = 0; step < 5; ++step) root = (root + square / root) / 2;
      made.width[k + 1] = root;
    }
    made.height[layers] = 1;
    return made;
  }
};

template <class Table, class Generator>
HEDDLE_FORCEINLINE_FUNCTION double draw_normal(Generator& generator) {
  static constexpr Table table = Table::build();
  for (;;) {
    const std::uint64_t bits = generator.urand64();
    const auto layer = static_cast<int>(bits % Table::layers);
    const double x = static_cast<double>(static_cast<std::int64_t>(bits) >> 11) * 0x1p-52 * table.width[layer];
    if (std::fabs(x) < table.width[layer + 1]) [[likely]]
      return x;
    if (layer != 0) {
      const double low = table.height[layer];
      if (low + generator.drand() * (table.height[layer + 1] - low) < std::exp(-x * x / 2)) return x;
      continue;
    }
    for (;;) {
      const double beyond = -std::log(1 - generator.drand()) / Table::tail;
      if (generator.drand() < std::exp(-beyond * beyond / 2)) return std::copysign(Table::tail + beyond, x);
    }
  }
}

}  // namespace heddle::detail
