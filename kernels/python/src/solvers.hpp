// The solvers for one element type and back end, behind an interface that has neither.
#pragma once
#include <heddle/foreign/dispatch.hpp>
#include <heddle/solvers/options.hpp>

#include <any>

namespace heddle::python::detail {

using foreign::Descriptor;

struct SparseMatrix {
  Index rows;
  Index columns;
  Descriptor offsets;
  Descriptor indices;
  Descriptor values;
};

/// Sets its second array from its first. Both own their memory.
using Function = std::function<void(const Descriptor&, const Descriptor&)>;

enum class Method { cg, bicgstab, gmres };
enum class Recipe { jacobi, block_jacobi, chebyshev, incomplete_cholesky, incomplete_lu, gauss_seidel, multigrid };

struct Settings {
  /// The size of a block, the degree, or the unknowns of a node.
  int count;
  bool in_colours;
  double shift;
  const Descriptor* near_null_space;
};

/// What `Solvers::prepare` made. `held` has a type that only that instance knows.
struct Prepared {
  Descriptor values;
  std::any held = {};
  int levels = 1;
  double complexity = 1;
};

/// One of these is set. For a preconditioner, none may be.
struct Operator {
  const SparseMatrix* matrix = nullptr;
  const Prepared* prepared = nullptr;
  Function function = {};
};

template <class T, class Space>
struct Solvers {
  static solvers::Report solve(Method method, const Operator& a, const Descriptor& b, const Descriptor& x,
                               const solvers::Options& options, const Operator& preconditioner);
  static Prepared prepare(Recipe recipe, const SparseMatrix& a, const Settings& settings);
  /// For a multigrid.
  static Prepared updated(const Prepared& old, const SparseMatrix& a);
};

}  // namespace heddle::python::detail
