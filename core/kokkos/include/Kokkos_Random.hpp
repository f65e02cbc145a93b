// Kokkos's pools and generators. They all give Heddle's numbers, but are distinct types, as programs overload on them.
#pragma once
#include <Kokkos_Core.hpp>
#include <heddle/random.hpp>

namespace heddle {

namespace Impl {
/// Programs seed their pools with this, on the host.
inline std::uint64_t clock_tic() { return static_cast<std::uint64_t>(1e9 * Timer::now()); }
}  // namespace Impl

#define HEDDLE_KOKKOS_RANDOM(Name)                                                                                \
  template <class Space>                                                                                          \
  struct Name##_Pool;                                                                                             \
  template <class Space>                                                                                          \
  struct Name : RandomGenerator {                                                                                 \
    using pool_type = Name##_Pool<Space>;                                                                         \
    using device_type = Space;                                                                                    \
    HEDDLE_FUNCTION Name(std::uint64_t seed, int index = 0) : RandomGenerator(seed, index) {}                     \
    HEDDLE_FUNCTION Name(const RandomGenerator& generator) : RandomGenerator(generator) {}                        \
  };                                                                                                              \
  template <class Space = DefaultExecutionSpace>                                                                  \
  struct Name##_Pool : RandomPool<Space> {                                                                        \
    using generator_type = Name<Space>;                                                                           \
    using RandomPool<Space>::RandomPool;                                                                          \
    HEDDLE_FUNCTION generator_type get_state() const { return RandomPool<Space>::get_state(); }                   \
    HEDDLE_FUNCTION generator_type get_state(Index stream) const { return RandomPool<Space>::get_state(stream); } \
  };                                                                                                              \
  template <class... Arguments>                                                                                   \
  Name##_Pool(std::uint64_t, Arguments...)->Name##_Pool<>

HEDDLE_KOKKOS_RANDOM(Random_XorShift64);
HEDDLE_KOKKOS_RANDOM(Random_XorShift1024);

#undef HEDDLE_KOKKOS_RANDOM

template <class T, class... Properties>
class DynRankView;

/// Gives the values that a View of the same shape would get.
template <ExecutionSpace Queue, class T, class... Properties, class... Rest>
void fill_random(const Queue& queue, const DynRankView<T, Properties...>& view, const Rest&... rest) {
  using Given = DynRankView<T, Properties...>;
  // In this layout the spare extents of 1 would be the innermost loops.
  if constexpr (std::is_same_v<typename Given::array_layout, LayoutRight>)
    if (view.span_is_contiguous())
      return heddle::fill_random(queue, View<T*, typename Given::device_type>(view.data(), view.size()), rest...);
  heddle::fill_random(queue, view.strided(), rest...);
}
template <class T, class... Properties, class... Rest>
void fill_random(const DynRankView<T, Properties...>& view, const Rest&... rest) {
  const auto queue = detail::queue_for(view.strided());
  detail::run_fenced(queue, [&] { heddle::fill_random(queue, view, rest...); });
}

}  // namespace heddle
