// Kokkos's loads, stores, gathers and scatters of a simd. Its partial and unchecked forms do the same.
#pragma once
#include <heddle/simd.hpp>

namespace heddle {

struct simd_alignment_vector_aligned {};
using element_aligned_tag = simd_flags<>;
using vector_aligned_tag = simd_flags<simd_alignment_vector_aligned>;

namespace detail {

/// The simd type that a call names, or else `Otherwise`.
template <class Named, class Otherwise>
using simd_or = std::conditional_t<std::is_void_v<Named>, Otherwise, Named>;

template <class Range>
HEDDLE_FORCEINLINE_FUNCTION auto* start_of(Range& range) {
  if constexpr (requires { range.data(); })
    return range.data();
  else
    return &range[0];
}

template <class Named, class Range, class Abi>
using gathered =
    simd_or<Named, basic_simd<std::remove_cvref_t<decltype(*detail::start_of(std::declval<Range&>()))>, Abi>>;

/// The elements of a view, such as a matrix's column, need not be adjacent.
template <class Range>
concept MayHaveGaps = Range::rank() == 1 && requires(const Range& range) { range.stride(0); };

template <class V, class Range, class I, class Abi>
HEDDLE_FORCEINLINE_FUNCTION V gather_from(Range& range, const basic_simd<I, Abi>& indices,
                                          const typename V::mask_type& mask) {
  if constexpr (MayHaveGaps<Range>)
    if (range.stride(0) != 1)
      return V::gather(detail::start_of(range), basic_simd<Index, Abi>(indices) * range.stride(0), mask);
  return V::gather(detail::start_of(range), indices, mask);
}

template <class V, class Range, class I, class Abi>
HEDDLE_FORCEINLINE_FUNCTION void scatter_to(const V& x, Range& range, const basic_simd<I, Abi>& indices,
                                            const typename V::mask_type& mask) {
  if constexpr (MayHaveGaps<Range>)
    if (range.stride(0) != 1)
      return x.scatter(detail::start_of(range), basic_simd<Index, Abi>(indices) * range.stride(0), mask);
  x.scatter(detail::start_of(range), indices, mask);
}

}  // namespace detail

#define HEDDLE_SIMD_MEMORY(kind)                                                                                       \
  template <class V = void, class T, class... P>                                                                       \
  HEDDLE_FORCEINLINE_FUNCTION auto simd_##kind##_load(const T* first, simd_flags<P...> = {}) {                         \
    return detail::simd_or<V, simd<T, simd_width<double>>>::load(first);                                               \
  }                                                                                                                    \
  template <class V = void, class T, class Abi, class... P>                                                            \
  HEDDLE_FORCEINLINE_FUNCTION auto simd_##kind##_load(const T* first, const basic_simd_mask<T, Abi>& mask,             \
                                                      simd_flags<P...> = {}) {                                         \
    return basic_simd<T, Abi>::load(first, mask);                                                                      \
  }                                                                                                                    \
  template <class T, class Abi, class... P>                                                                            \
  HEDDLE_FORCEINLINE_FUNCTION void simd_##kind##_store(const basic_simd<T, Abi>& x, T* first, simd_flags<P...> = {}) { \
    x.store(first);                                                                                                    \
  }                                                                                                                    \
  template <class T, class Abi, class... P>                                                                            \
  HEDDLE_FORCEINLINE_FUNCTION void simd_##kind##_store(const basic_simd<T, Abi>& x, T* first,                          \
                                                       const basic_simd_mask<T, Abi>& mask, simd_flags<P...> = {}) {   \
    x.store(first, mask);                                                                                              \
  }                                                                                                                    \
  template <class V = void, class Range, class I, class Abi, class... P>                                               \
  HEDDLE_FORCEINLINE_FUNCTION auto kind##_gather_from(Range&& range, const basic_simd<I, Abi>& indices,                \
                                                      simd_flags<P...> = {}) {                                         \
    return detail::gather_from<detail::gathered<V, Range, Abi>>(range, indices, true);                                 \
  }                                                                                                                    \
  template <class V = void, class Range, class M, class I, class Abi, class... P>                                      \
  HEDDLE_FORCEINLINE_FUNCTION auto kind##_gather_from(Range&& range, const basic_simd_mask<M, Abi>& mask,              \
                                                      const basic_simd<I, Abi>& indices, simd_flags<P...> = {}) {      \
    return detail::gather_from<detail::gathered<V, Range, Abi>>(range, indices, mask);                                 \
  }                                                                                                                    \
  template <class V = void, class T, class Range, class I, class Abi, class... P>                                      \
  HEDDLE_FORCEINLINE_FUNCTION void kind##_scatter_to(const basic_simd<T, Abi>& x, Range&& range,                       \
                                                     const basic_simd<I, Abi>& indices, simd_flags<P...> = {}) {       \
    detail::scatter_to(x, range, indices, true);                                                                       \
  }                                                                                                                    \
  template <class V = void, class T, class Range, class M, class I, class Abi, class... P>                             \
  HEDDLE_FORCEINLINE_FUNCTION void kind##_scatter_to(const basic_simd<T, Abi>& x, Range&& range,                       \
                                                     const basic_simd_mask<M, Abi>& mask,                              \
                                                     const basic_simd<I, Abi>& indices, simd_flags<P...> = {}) {       \
    detail::scatter_to(x, range, indices, mask);                                                                       \
  }                                                                                                                    \
  namespace Experimental {                                                                                             \
  using heddle::simd_##kind##_load, heddle::simd_##kind##_store, heddle::kind##_gather_from,                           \
      heddle::kind##_scatter_to;                                                                                       \
  }

HEDDLE_SIMD_MEMORY(unchecked)
HEDDLE_SIMD_MEMORY(partial)

#undef HEDDLE_SIMD_MEMORY

namespace Experimental {

using heddle::simd_flags, heddle::simd_alignment_vector_aligned, heddle::element_aligned_tag,
    heddle::vector_aligned_tag;
inline constexpr element_aligned_tag simd_flag_default{};
inline constexpr vector_aligned_tag simd_flag_aligned{};

}  // namespace Experimental
}  // namespace heddle
