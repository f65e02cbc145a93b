// What can be wrong with a pivot, and the errors that say so.
#pragma once
#include <heddle/lapack/kernels.hpp>

namespace heddle::lapack::detail {

enum class Fault { not_finite, singular, indefinite, rank_deficient, bad_exchange };

/// A fault and its step in one number, the least of which is the earliest.
struct PivotFault {
  static constexpr Index kinds = 8, none = INT64_MAX;

  HEDDLE_FUNCTION static Index of(Index step, Fault fault) { return step * kinds + static_cast<Index>(fault); }
  /// Does nothing with `none`.
  static void report(Caller caller, Index finding);
};

}  // namespace heddle::lapack::detail
