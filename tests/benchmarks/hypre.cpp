// hypre's BoomerAMG, with the rows shared evenly between the processes that MPI has started.
#include <HYPRE.h>
#include <HYPRE_parcsr_ls.h>
#include <mpi.h>

#include <numeric>

#include "multigrid_peers.hpp"

namespace heddle::benchmark {
namespace {

struct Setting {
  const char* name;
  double strength;
  int aggressive_levels;
};

Solve solve_with(const Setting& setting, HYPRE_ParCSRMatrix a, HYPRE_ParVector b, HYPRE_ParVector x) {
  HYPRE_ParVectorSetConstantValues(x, 0);
  HYPRE_Solver cg = nullptr, multigrid = nullptr;
  HYPRE_ParCSRPCGCreate(MPI_COMM_WORLD, &cg);
  HYPRE_ParCSRPCGSetTol(cg, 1e-8);
  HYPRE_ParCSRPCGSetTwoNorm(cg, 1);
  HYPRE_ParCSRPCGSetMaxIter(cg, most_peer_iterations);
  HYPRE_BoomerAMGCreate(&multigrid);
  HYPRE_BoomerAMGSetMaxIter(multigrid, 1);
  HYPRE_BoomerAMGSetTol(multigrid, 0);
  HYPRE_BoomerAMGSetStrongThreshold(multigrid, setting.strength);
  HYPRE_BoomerAMGSetAggNumLevels(multigrid, setting.aggressive_levels);
  HYPRE_ParCSRPCGSetPrecond(cg, HYPRE_BoomerAMGSolve, HYPRE_BoomerAMGSetup, multigrid);
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  HYPRE_ParCSRPCGSetup(cg, a, b, x);
  const double ready = MPI_Wtime();
  HYPRE_ParCSRPCGSolve(cg, a, b, x);
  Solve solve{setting.name, ready - start, MPI_Wtime() - ready};
  HYPRE_ParCSRPCGGetNumIterations(cg, &solve.iterations);
  if (solve.iterations >= most_peer_iterations) solve.set_up_seconds = HUGE_VAL;
  HYPRE_BoomerAMGDestroy(multigrid);
  HYPRE_ParCSRPCGDestroy(cg);
  return solve;
}

}  // namespace

Solve best_of_hypre(const HostSystem& system) {
  int rank = 0, size = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  HYPRE_Init();
  const auto first = static_cast<int>(long{system.rows()} * rank / size);
  const auto count = static_cast<int>(long{system.rows()} * (rank + 1) / size) - first, last = first + count - 1;
  std::vector<int> rows(count), lengths(count);
  std::iota(rows.begin(), rows.end(), first);
  for (int k = 0; k < count; ++k) lengths[k] = system.offsets[first + k + 1] - system.offsets[first + k];

  HYPRE_IJMatrix matrix = nullptr;
  HYPRE_IJMatrixCreate(MPI_COMM_WORLD, first, last, first, last, &matrix);
  HYPRE_IJMatrixSetObjectType(matrix, HYPRE_PARCSR);
  HYPRE_IJMatrixInitialize(matrix);
  HYPRE_IJMatrixSetValues(matrix, count, lengths.data(), rows.data(), &system.indices[system.offsets[first]],
                          &system.values[system.offsets[first]]);
  HYPRE_IJMatrixAssemble(matrix);
  void *a = nullptr, *objects[2] = {};
  HYPRE_IJMatrixGetObject(matrix, &a);
  HYPRE_IJVector vectors[2] = {};
  for (const int k : {0, 1}) {
    HYPRE_IJVectorCreate(MPI_COMM_WORLD, first, last, &vectors[k]);
    HYPRE_IJVectorSetObjectType(vectors[k], HYPRE_PARCSR);
    HYPRE_IJVectorInitialize(vectors[k]);
    HYPRE_IJVectorSetValues(vectors[k], count, rows.data(), &system.b[first]);
    HYPRE_IJVectorAssemble(vectors[k]);
    HYPRE_IJVectorGetObject(vectors[k], &objects[k]);
  }

  Solve best;
  for (const Setting setting : {Setting{"default", 0.25, 0}, {"strength 0.5", 0.5, 0}, {"aggressive", 0.25, 1}})
    best.keep_if_faster(solve_with(setting, static_cast<HYPRE_ParCSRMatrix>(a),
                                   static_cast<HYPRE_ParVector>(objects[0]), static_cast<HYPRE_ParVector>(objects[1])));
  for (HYPRE_IJVector vector : vectors) HYPRE_IJVectorDestroy(vector);
  HYPRE_IJMatrixDestroy(matrix);
  HYPRE_Finalize();
  return best;
}

}  // namespace heddle::benchmark
