// The tags that choose a form of a routine that is called inside a kernel.
#pragma once
#include <KokkosKernels_ArithTraits.hpp>

namespace KokkosBlas {

/// Who shares the work: nobody, a team's threads, or its threads and their vector lanes.
struct Mode {
  struct Serial {};
  struct Team {};
  struct TeamVector {};
};

struct Trans {
  struct NoTranspose {};
  struct Transpose {};
  struct ConjTranspose {};
};

/// Every choice runs the same loops.
struct Algo {
  struct Level2 {
    struct Unblocked {};
    struct Blocked {};
    struct CompactMKL {};
    using Default = Unblocked;
  };
  struct Level3 {
    struct Unblocked {};
    struct Blocked {};
    struct CompactMKL {};
    using Default = Unblocked;
  };

  using Gemv = Level2;
  using Trsv = Level2;
  using Gemm = Level3;
  using Trsm = Level3;
  using LU = Level3;
  using SolveLU = Level3;
  using InverseLU = Level3;
  using Getrf = Level3;
  using Getrs = Level3;
};

}  // namespace KokkosBlas
