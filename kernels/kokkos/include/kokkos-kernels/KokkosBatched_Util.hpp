// The tags of the batched routines.
#pragma once
#include <KokkosBlas_util.hpp>

namespace KokkosBatched {

using KokkosBlas::Algo, KokkosBlas::Mode, KokkosBlas::Trans;

struct Side {
  struct Left {};
  struct Right {};
};

/// The triangle that is stored, before any transpose.
struct Uplo {
  struct Lower {};
  struct Upper {};
};

struct Diag {
  struct Unit {
    static constexpr bool use_unit_diag = true;
  };
  struct NonUnit {
    static constexpr bool use_unit_diag = false;
  };
};

struct Gesv {
  struct StaticPivoting {};
  struct NoPivoting {};
  using Default = StaticPivoting;
};

}  // namespace KokkosBatched
