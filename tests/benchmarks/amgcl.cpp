// AMGCL, on OpenMP or with its CUDA back end.
#define AMGCL_NO_BOOST
#include <amgcl/adapter/crs_tuple.hpp>
#include <amgcl/amg.hpp>
#include <amgcl/coarsening/ruge_stuben.hpp>
#include <amgcl/coarsening/smoothed_aggregation.hpp>
#include <amgcl/make_solver.hpp>
#include <amgcl/relaxation/chebyshev.hpp>
#include <amgcl/relaxation/gauss_seidel.hpp>
#include <amgcl/relaxation/spai0.hpp>
#include <amgcl/solver/cg.hpp>
#ifdef __CUDACC__
#include <amgcl/backend/cuda.hpp>
#endif
#include <heddle/base/timer.hpp>

#include "multigrid_peers.hpp"

namespace heddle::benchmark {
namespace {

#ifdef __CUDACC__
using Backend = amgcl::backend::cuda<double>;
using Vector = thrust::device_vector<double>;

Backend::params backend_settings() {
  static cusparseHandle_t handle = nullptr;
  if (handle == nullptr) cusparseCreate(&handle);
  return {handle};
}
#else
using Backend = amgcl::backend::builtin<double>;
using Vector = std::vector<double>;

Backend::params backend_settings() { return {}; }
#endif

template <template <class> class Coarsening, template <class> class Relaxation>
Solve solve_with(const char* setting, const HostSystem& system) {
  using Solver = amgcl::make_solver<amgcl::amg<Backend, Coarsening, Relaxation>, amgcl::solver::cg<Backend>>;
  typename Solver::params settings;
  settings.solver.maxiter = most_peer_iterations;
  const int rows = system.rows();
  const Vector b(system.b.begin(), system.b.end());
  Vector x(rows);
  const Backend::params backend = backend_settings();
  const Timer timer;
  const Solver solver(std::tie(rows, system.offsets, system.indices, system.values), settings, backend);
  const double set_up = timer.seconds();
  const auto [iterations, residual] = solver(b, x);
  return {setting, residual <= 1e-8 ? set_up : HUGE_VAL, timer.seconds() - set_up, static_cast<int>(iterations)};
}

}  // namespace

Solve best_of_amgcl(const HostSystem& system) {
  using amgcl::coarsening::ruge_stuben, amgcl::coarsening::smoothed_aggregation;
  using namespace amgcl::relaxation;
  Solve best = solve_with<smoothed_aggregation, spai0>("aggregation, SPAI(0)", system);
  best.keep_if_faster(solve_with<smoothed_aggregation, spai0>("aggregation, SPAI(0)", system));
  best.keep_if_faster(solve_with<smoothed_aggregation, chebyshev>("aggregation, Chebyshev", system));
  best.keep_if_faster(solve_with<ruge_stuben, spai0>("Ruge-Stuben, SPAI(0)", system));
#ifndef __CUDACC__
  best.keep_if_faster(solve_with<smoothed_aggregation, gauss_seidel>("aggregation, Gauss-Seidel", system));
#endif
  return best;
}

}  // namespace heddle::benchmark
