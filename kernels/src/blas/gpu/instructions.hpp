// The best atom and copy that the GPU being compiled for has.
#pragma once
#include "atoms.hpp"
#if __CUDA_ARCH__ >= 800
#include "nvidia.hpp"
#elif defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__)
#include "amd.hpp"
#endif

namespace heddle::blas::detail::gpu_gemm {

#ifndef HEDDLE_HAS_ASYNC_COPY
struct AsyncCopy {
  template <int Width, class Element>
  HEDDLE_FORCEINLINE_FUNCTION static void start(Element* to, const Element* from, int present) {
    for (int i = 0; i < Width; ++i) to[i] = i < present ? from[i] : Element();
  }
  HEDDLE_FORCEINLINE_FUNCTION static void close_group() {}
  template <int PendingGroups>
  HEDDLE_FORCEINLINE_FUNCTION static void wait() {}
};
#endif

template <class Element, int Rows, int Columns, int ElementBytes = sizeof(Element)>
struct AtomFor : std::conditional<MatrixInstruction<Element>::lanes != 0, MatrixInstruction<Element>,
                                  PortableAtom<Element, Rows, Columns, ElementBytes>> {};
template <class Half, int Rows, int Columns>
  requires(MatrixInstruction<Packet<Half>>::lanes == 0)
struct AtomFor<Packet<Half>, Rows, Columns>
    : std::type_identity<WideningAtom<PortableAtom<float, Rows, Columns, sizeof(Packet<Half>)>, Half>> {};
template <class Real, int Rows, int Columns>
struct AtomFor<complex<Real>, Rows, Columns>
    : std::type_identity<ComplexAtom<typename AtomFor<Real, Rows, Columns, 2 * sizeof(Real)>::type, Real>> {};

}  // namespace heddle::blas::detail::gpu_gemm
