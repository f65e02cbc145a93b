// What a solver is told, and what it tells.
#pragma once
#include <heddle/base/macros.hpp>

#include <functional>

namespace heddle::solvers {

/// A solver's stopping criteria, restart length and monitor.
struct Options {
  /// The goal for |b - a * x| / |b|.
  double tolerance = 1e-8;
  /// The limit on the number of iterations.
  Index most_iterations = 10000;
  /// GMRES's basis holds this many vectors.
  int restart = 30;
  /// Called for each iteration with its number and an estimate of the relative residual. On a GPU the calls come up to
  /// 32 at a time. An exception from it ends the solve, and x keeps the best value that it has had.
  std::function<void(Index, double)> monitor = {};
};

/// Why a solver stopped.
enum class Stop {
  /// The true residual meets the tolerance.
  converged,
  /// It has taken `most_iterations`.
  iteration_limit,
  /// The method would divide by zero, or CG found that the problem is not definite.
  breakdown,
  /// Starting afresh brought no gain, as when the tolerance is beyond the precision.
  stagnation,
  /// NaN or an infinity appeared.
  not_finite
};

/// Describes `stop` in words that can follow "the solver", such as "broke down".
const char* name_of(Stop stop);

/// How a solve ended.
struct [[nodiscard]] Report {
  /// Why it stopped.
  Stop stop;
  /// How many iterations it took.
  Index iterations;
  /// |b - a * x| / |b|, computed from the x that is returned. It is never above the guess's.
  double residual;

  /// Whether the residual meets the tolerance.
  bool converged() const { return stop == Stop::converged; }
};

/// The preconditioner that does nothing.
struct None {};

}  // namespace heddle::solvers
