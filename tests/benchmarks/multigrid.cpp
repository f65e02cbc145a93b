// Multigrid's set-up and solve on diffusion in a cube, alone and beside AMGCL and hypre. A case's note has the parts.
#include <heddle/random.hpp>
#include <heddle/solvers.hpp>

#include "model_problems.hpp"
#include "multigrid_peers.hpp"
#include "race.hpp"

#ifdef HEDDLE_HAS_HYPRE
#include <heddle/mpi.hpp>
#endif

namespace heddle::benchmark::multigrid {

using Matrix = sparse::CsrMatrix<double>;
using test::Medium;

struct Problem {
  const char* name;
  Medium medium;
  bool has_hexahedra = false;
  double jitter = 0;

  Matrix matrix(int side) const {
    return has_hexahedra ? test::on_hexahedra<Space, 1>({side - 1}, medium)
                         : test::diffusion_on_tetrahedra<Space>({side - 1}, medium, jitter);
  }
};

template <class V>
auto on_host(const V& view) {
  std::vector<typename V::non_const_value_type> copy(view.size());
  deep_copy(View<typename V::non_const_data_type, HostSpace>(copy.data(), copy.size()), view);
  return copy;
}

std::string describe(const Solve& solve) {
  char text[200];
  std::snprintf(text, sizeof text, "%s: %.4f + %.4f s, %d iterations; ", solve.setting.c_str(), solve.set_up_seconds,
                solve.solve_seconds, solve.iterations);
  return text;
}

/// The solution is random. For a smooth load, rounding alone leaves more than 1e-8 where the contrast is high.
Race measure(const Problem& problem, int side, Solve (*peer)(const HostSystem&)) {
  const Matrix a = problem.matrix(side);
  const View<double*> b("b", a.rows()), x("x", a.rows());
  fill_random(x, RandomPool<>(1), 0, 1);
  sparse::spmv(1, a, x, 0, b);
  Solve ours;
  double update = HUGE_VAL;
  for (int round = 0; round < (side > 150 && !on_gpu ? 1 : 3); ++round) {
    deep_copy(x, 0);
    const Timer timer;
    solvers::Multigrid multigrid(a);
    const double set_up = timer.seconds();
    const solvers::Report report = solvers::cg(a, b, x, {}, multigrid);
    require(report.converged());
    ours.keep_if_faster({"Heddle", set_up, timer.seconds() - set_up, static_cast<int>(report.iterations)});
    update = fmin(update, seconds_per_call(1, [&] { multigrid.update(a); }));
  }
  Race result{.ours = ours.seconds(), .note = describe(ours) + "update " + std::to_string(update) + " s; "};
  if (peer == nullptr) return result;
  const Solve theirs = peer({on_host(a.offsets()), on_host(a.indices()), on_host(a.values()), on_host(b)});
  result.theirs = theirs.seconds();
  result.note += describe(theirs);
  return result;
}

void add_all() {
  const Problem problems[] = {{"uniform", {}},
                              {"inclusions", {Medium::inclusions}},
                              {"random_contrast", {Medium::random_cells}},
                              {"distorted", {Medium::inclusions}, false, 0.2},
                              {"anisotropic", {Medium::uniform, {1, 1, 1e-3}}},
                              {"hexahedra", {Medium::inclusions}, true},
                              {"anisotropic_hexahedra", {Medium::uniform, {1, 1e-3, 1e-3}}, true}};
  for (const Problem& problem : problems) {
    const auto add = [&](const std::string& peer_name, int side, Solve (*peer)(const HostSystem&)) {
      add_case(
          "multigrid/" + peer_name + '/' + problem.name + '/' + std::to_string(side * side * side),
          [=] { return measure(problem, side, peer); }, 1e3 * side * side * side);
    };
    for (const int side : {22, 47, 100, 216}) add("alone", side, nullptr);
#ifdef HEDDLE_HAS_AMGCL
    for (const int side : {47, 100}) add("amgcl", side, best_of_amgcl);
#endif
#ifdef HEDDLE_HAS_HYPRE
    add("hypre", 100, [](const HostSystem& system) { return mpi::world(), best_of_hypre(system); });
#endif
  }
}
const Cases cases(add_all);

}  // namespace heddle::benchmark::multigrid
