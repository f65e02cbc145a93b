// The kernels that are not templates in a header: Heddle's tuned gemm, and the vendor's library.
#pragma once
#include <heddle/blas/detail/problems.hpp>

namespace heddle::blas::detail {

template <class Queue>
concept TunedQueue = std::is_same_v<Queue, host::AnyQueue> || std::is_same_v<Queue, DefaultExecutionSpace>;

template <class Queue, class A, class B, class T>
concept Tuned = TunedQueue<Queue> && std::is_same_v<A, B> && std::is_same_v<widened<A>, T> && BlasScalar<T>;

/// For a product with something to compute. Defined once for the CPUs and once for the GPUs.
template <class Queue, class A>
void tuned_gemm(const Queue& queue, const Product<A>& product);

/// On a CPU's calling thread, for short sides of float or double, and a c whose columns are contiguous.
template <class Real>
void small_gemm(const Product<Real>& product);

/// What lets a GPU's gemm leave out tiles and slabs: it writes only within `c`, and is told that a and b hold zeros
/// beyond theirs.
struct Bands {
  Band a = {}, b = {}, c = {};
  /// Whether `c` is a Hermitian triangle, whose diagonal is read and written as real.
  bool is_hermitian = false;

  bool is_whole() const { return a.is_whole() && b.is_whole() && c.is_whole(); }
  /// For the part of c from this row and column on.
  Bands from(Index top, Index left) const {
    return {a.from_row(top), b.from_row(-left), c.from_row(top - left), is_hermitian};
  }
  Bands transposed() const { return {b.transposed(), a.transposed(), c.transposed(), is_hermitian}; }
};
template <class Queue, class T>
void tuned_gemm(const Queue& queue, const Product<T>& product, const Bands& bands);

#ifdef HEDDLE_VENDOR_BLAS
template <class Queue>
concept HasVendor =
    TunedQueue<Queue> && runs_on_host<Queue> == std::is_same_v<DefaultExecutionSpace, DefaultHostExecutionSpace>;
#else
template <class Queue>
concept HasVendor = false;
#endif

/// Makes the call and returns true, if the vendor takes these operands and is the faster for them.
template <class Queue, class Call>
bool try_vendor(const Queue& queue, const Call& call);

/// The same, for any queue and for a call on elements of any types.
template <class A, class B, class T, class Queue, class Call>
bool goes_to_vendor([[maybe_unused]] const Queue& queue, [[maybe_unused]] const Call& call) {
  if constexpr (HasVendor<Queue> && Tuned<Queue, A, B, T> && !Narrow<A>)
    return detail::try_vendor(queue, call);
  else
    return false;
}

}  // namespace heddle::blas::detail
