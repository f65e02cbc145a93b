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

}  // namespace heddle::blas::detail
