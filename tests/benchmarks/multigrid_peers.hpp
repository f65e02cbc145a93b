// Other libraries' algebraic multigrid, each of which is built only if it is installed.
#pragma once
#include <cmath>
#include <string>
#include <vector>

namespace heddle::benchmark {

struct HostSystem {
  std::vector<int> offsets, indices;
  std::vector<double> values, b;

  int rows() const { return static_cast<int>(b.size()); }
};

/// A set-up, and CG from zero to a relative residual of 1e-8.
struct Solve {
  std::string setting;
  double set_up_seconds = HUGE_VAL;
  double solve_seconds = 0;
  int iterations = 0;

  double seconds() const { return set_up_seconds + solve_seconds; }
  void keep_if_faster(const Solve& other) {
    if (other.seconds() < seconds()) *this = other;
  }
};

inline constexpr int most_peer_iterations = 150;

/// The fastest of its usual settings that converges.
Solve best_of_amgcl(const HostSystem& system);
Solve best_of_hypre(const HostSystem& system);

}  // namespace heddle::benchmark
