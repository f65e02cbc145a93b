// The parts that the library holds compiled: those for double on the default back end.
#pragma once
#include <heddle/solvers/krylov.hpp>
#include <heddle/solvers/multigrid.hpp>
#include <heddle/solvers/sweeps.hpp>

#define HEDDLE_SOLVERS(linkage)                                                   \
  linkage template struct detail::Cg<DefaultExecutionSpace, double>;              \
  linkage template struct detail::Bicgstab<DefaultExecutionSpace, double>;        \
  linkage template struct detail::Gmres<DefaultExecutionSpace, double>;           \
  linkage template class detail::Sweeps<double, DefaultExecutionSpace, int, int>; \
  linkage template class Multigrid<double>;

namespace heddle::solvers {

HEDDLE_SOLVERS(extern)

}  // namespace heddle::solvers
