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

/// Makes an independent queue for each weight. Throws an Error unless every weight is positive.
///
/// OpenMP divides the threads of `queue` by weight, and gives each new queue at least one. A GPU ignores the weights'
/// sizes, and gives each its own stream on the same device. A CPU queue finishes each call before returning, so launch
/// from a host thread for each to run them at once.
///
/// ```cpp
/// const auto [first, second] = heddle::partition_space(heddle::DefaultExecutionSpace(), 1, 1);
/// ```
template <Backend Queue, class... Weights>
  requires(std::is_arithmetic_v<Weights> && ...)
std::array<Queue, sizeof...(Weights)> partition_space(const Queue& queue, Weights... weights) {
  const double total = (0.0 + ... + static_cast<double>(weights));
  return {queue.split(detail::share_of_total(static_cast<double>(weights), total))...};
}

/// Makes an independent queue for each of a `std::vector` of weights, and returns them in a vector. Throws an Error
/// unless every weight is positive.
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
