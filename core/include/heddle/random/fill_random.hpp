// A random fill that gives the same values on every back end.
#pragma once
#include <heddle/host/for_each.hpp>
#include <heddle/random/pool.hpp>

namespace heddle {
namespace detail {

/// Draws a fill's elements. It takes the bounds in the caller's own types, and so sees what converting them to T loses.
/// This one serves the types for which the user has specialised `rand`.
template <class T>
struct FillDistribution {
  FillDistribution(const char* /*label*/, const T& from, const T& to) : begin(from), end(to) {}

  template <class Generator>
  HEDDLE_FUNCTION T operator()(Generator& generator) const {
    return rand<Generator, T>::draw(generator, begin, end);
  }

  T begin;
  T end;
};

template <std::integral T>
struct FillDistribution<T> {
  FillDistribution(const char* label, long double begin, long double end) {
    constexpr auto largest = static_cast<long double>(finite_max_v<T>);
    // The end is left out, so it may be one past the largest value.
    detail::check_fill_bounds(label, std::trunc(begin), std::trunc(end), finite_min_v<T>,
                              begin < largest + 1 ? largest + 1 : largest);
    const auto first = static_cast<__int128_t>(begin);
    uniform.first = static_cast<std::uint64_t>(first);
    uniform.count = heddle::min<__int128_t>(static_cast<__int128_t>(end) - first, UINT64_MAX);
  }

  template <class Generator>
  HEDDLE_FUNCTION T operator()(Generator& generator) const {
    return uniform(generator.urand64());
  }

  Uniform<T> uniform{T(), T()};
};

template <Floating T>
struct FillDistribution<T> {
  FillDistribution(const char* label, long double begin, long double end)
      : uniform{static_cast<T>(begin), static_cast<T>(end)}, least(uniform.begin) {
    // A bound that rounds to T's largest value is as good as that value.
    const long double highest = Uniform<T>::accepts(uniform.begin, uniform.end)
                                    ? finite_max_v<long double>
                                    : static_cast<long double>(finite_max_v<T>);
    detail::check_fill_bounds(label, begin, end, -highest, highest);
    if (const T above = heddle::nextafter(least, uniform.end); least < begin && above < end) least = above;
  }

  template <class Generator>
  HEDDLE_FUNCTION T operator()(Generator& generator) const {
    return heddle::max(uniform(generator.urand64()), least);
  }

  Uniform<T> uniform;
  T least;  // Above `uniform.begin` if that was rounded down.
};

template <class Z>
concept HasTwoParts = Real<typename Z::value_type> && requires(Z z) { z.imag(z.real()); };

template <HasTwoParts Z>
struct FillDistribution<Z> {
  FillDistribution(const char* label, const auto& begin, const auto& end)
      : real(label, parts_of(begin).first, parts_of(end).first),
        imaginary(label, parts_of(begin).second, parts_of(end).second) {}

  template <class Generator>
  HEDDLE_FUNCTION Z operator()(Generator& generator) const {
    return {real(generator), imaginary(generator)};
  }

  template <class Bound>
  static auto parts_of(const Bound& bound) {
    if constexpr (Real<Bound>)
      return std::pair(bound, 0);
    else
      return std::pair(bound.real(), bound.imag());
  }

  FillDistribution<typename Z::value_type> real;
  FillDistribution<typename Z::value_type> imaginary;
};

template <class V>
struct FillRandom {
  struct Bits {
    Array<std::uint32_t, 4> words;
    int used = 0;
    HEDDLE_FUNCTION std::uint64_t urand64() {
      // The user's own `rand` may want more bits than one block has.
      if (used == 4) *this = {heddle::philox(std::uint64_t{words[1]} << 32 | words[0], words[2], words[3])};
      used += 2;
      return std::uint64_t{words[used - 1]} << 32 | words[used - 2];
    }
  };

  V view;
  FillDistribution<typename V::value_type> distribution;
  std::uint64_t seed;
  std::uint64_t fill;

  /// The counter is the element's place in C order, whatever the layout.
  template <class... Indices>
  HEDDLE_FORCEINLINE_FUNCTION std::uint64_t counter_at(Indices... indices) const {
    std::uint64_t place = 0;
    [[maybe_unused]] int r = 0;
    ((place = place * view.extent(r++) + indices), ...);
    return place;
  }

  template <class... Indices>
  HEDDLE_FUNCTION void operator()(Indices... indices) const {
    Bits bits{heddle::philox(seed, counter_at(indices...), fill)};
    view.access(indices...) = distribution(bits);
  }
};

inline constexpr int random_batch = 32 * Philox::batch;

/// The same values on a CPU, a batch at a time, as compilers vectorise Philox poorly.
template <class V>
struct FillRandomBatch {
  using T = typename V::value_type;
  static constexpr int size = random_batch;

  /// The bits of one element, which is a number or has two parts.
  struct Bits {
    std::uint64_t next, later;
    HEDDLE_FUNCTION std::uint64_t urand64() {
      const std::uint64_t drawn = next;
      next = later;
      return drawn;
    }
  };

  FillRandom<V> each;

  void operator()(Index batch) const {
    const auto box = detail::box_of(each.view);
    const Interval points{batch * size, heddle::min((batch + 1) * size, box.size())};
    alignas(memory_alignment) std::uint64_t first[size];
    alignas(memory_alignment) std::uint64_t second[Real<T> ? 1 : size];
    Index k = 0;
    host::walk(box, points, [&](auto... indices) { first[k++] = each.counter_at(indices...); });
    for (; k % Philox::batch != 0; ++k) first[k] = 0;
    Philox::in_bulk(each.seed, each.fill, static_cast<int>(k), first, Real<T> ? nullptr : second);
    k = 0;
    const FillDistribution<T> distribution = each.distribution;
    host::walk(box, points, [&](auto... indices) {
      Bits bits{first[k], Real<T> ? 0 : second[k]};
      each.view.access(indices...) = distribution(bits);
      ++k;
    });
  }
};

}  // namespace detail

/// Fills a view with random values that are uniform in [begin, end). It runs on `queue`, and may return before it has
/// finished.
///
/// The values depend on the pool's seed, on how many fills the pool has made, and on each element's place in C order.
/// They do not depend on the back end, the thread count or the layout.
///
/// ```cpp
/// heddle::RandomPool<> pool(seed);
/// heddle::fill_random(queue, view, pool, -1.0, 1.0);
/// ```
///
/// The elements are integers, reals, complex numbers, or a type for which you have specialised `rand`. Each part of a
/// complex number lies between the same part of the bounds. For integers, `end` may be one past the largest value, and
/// a real bound loses its fraction. Equal bounds give that value.
///
/// Throws `Error` if the bounds are reversed or not finite, or if the elements cannot hold them. A graph cannot record
/// it.
template <ExecutionSpace Queue, AnyView V, class Space, class Begin = typename V::value_type,
          class End = typename V::value_type>
void fill_random(const Queue& queue, const V& view, const RandomPool<Space>& pool, const Begin& begin, const End& end) {
  using T = typename V::value_type;
  static_assert(!HEDDLE_DEVICE_PASS || detail::runs_on_host<Queue> ||
                    !(std::is_same_v<T, long double> || std::is_same_v<T, complex<long double>>),
                "A GPU has no long double.");
  detail::refuse_recording("fill_random", "Draw from the pool inside a kernel, which gives each replay new numbers.");
  detail::require_on_device(queue, view);
  const detail::FillDistribution<T> distribution(view.allocation().label(), begin, end);
  const detail::Operation operation(detail::Activity::loop, "heddle::fill_random", queue);
  const detail::FillRandom<V> each{view, distribution, pool.seed(), pool.next_fill()};
  if constexpr (detail::runs_on_host<Queue> && (detail::Real<T> || detail::HasTwoParts<T>)) {
    const auto batches = heddle::range_of(detail::ceil_div(static_cast<Index>(view.size()), detail::random_batch));
    if constexpr (V::rank > 1 && std::is_same_v<typename V::array_layout, LayoutRight>) {
      // Its memory is in C order, and one long row is quicker to walk than many short ones.
      using Flat = View<T*, typename V::device_type, MemoryUnmanaged>;
      if (view.span_is_contiguous())
        return dispatch::for_each(
            queue, batches,
            detail::FillRandomBatch<Flat>{{Flat(view.data(), view.size()), distribution, each.seed, each.fill}});
    }
    dispatch::for_each(queue, batches, detail::FillRandomBatch<V>{each});
  } else {
    dispatch::for_each(queue, detail::box_of(view), each);
  }
}
/// Fills a view with random values that are uniform in [0, end). It runs on `queue`, and may return before it has
/// finished.
template <ExecutionSpace Queue, AnyView V, class Space, class End = typename V::value_type>
void fill_random(const Queue& queue, const V& view, const RandomPool<Space>& pool, const End& end) {
  heddle::fill_random(queue, view, pool, {}, end);
}
/// Fills a view with random values that are uniform in [begin, end). It waits for all earlier work, and has finished
/// when it returns. The values are those that the overload with a queue gives.
template <AnyView V, class Space, class Begin = typename V::value_type, class End = typename V::value_type>
void fill_random(const V& view, const RandomPool<Space>& pool, const Begin& begin, const End& end) {
  const auto queue = detail::queue_for(view);
  detail::run_fenced(queue, [&] { heddle::fill_random(queue, view, pool, begin, end); });
}
/// Fills a view with random values that are uniform in [0, end). It waits for all earlier work, and has finished when
/// it returns.
template <AnyView V, class Space, class End = typename V::value_type>
void fill_random(const V& view, const RandomPool<Space>& pool, const End& end) {
  heddle::fill_random(view, pool, {}, end);
}

}  // namespace heddle
