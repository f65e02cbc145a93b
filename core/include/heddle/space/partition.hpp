// Making independent queues.
#pragma once
#include <heddle/space/backend.hpp>

#include <array>

namespace heddle {
namespace detail {

inline double share_of_total(double weight, double total) {
  if (!(weight > 0)) fail("partition_space needs positive weights, not %g.", weight);
  return weight / total;
}

}  // namespace detail

/// One queue for each weight. A host back end divides its threads by weight; a GPU gives each its own stream.
template <Backend Queue, class... Weights>
  requires(std::is_arithmetic_v<Weights> && ...)
std::array<Queue, sizeof...(Weights)> partition_space(const Queue& queue, Weights... weights) {
  const double total = (0.0 + ... + static_cast<double>(weights));
  return {queue.split(detail::share_of_total(static_cast<double>(weights), total))...};
}

/// The same for a std::vector of weights.
template <Backend Queue, template <class...> class Vector, class Weight>
Vector<Queue> partition_space(const Queue& queue, const Vector<Weight>& weights) {
  double total = 0;
  for (const Weight weight : weights) total += static_cast<double>(weight);
  Vector<Queue> queues;
  queues.reserve(weights.size());
  for (const Weight weight : weights)
    queues.push_back(queue.split(detail::share_of_total(static_cast<double>(weight), total)));
  return queues;
}

}  // namespace heddle
