// The heat equation on a cube of linear tetrahedra, by Crank-Nicolson steps and multigrid. Each finer mesh halves the
// cell and the time step, and so quarters the error.
// Usage: heat_fem [FINEST_SIDE]
#include <heddle/heddle.hpp>
#include <heddle/solvers.hpp>

#include <cstdio>
#include <cstdlib>

namespace sparse = heddle::sparse;
namespace solvers = heddle::solvers;
using Vector = heddle::View<double*>;

/// The unit cube, with `side` cells along each edge and six tetrahedra in a cell.
struct Mesh {
  int side;

  HEDDLE_FUNCTION int step(int axis) const { return axis == 0 ? 1 : axis == 1 ? side + 1 : (side + 1) * (side + 1); }
  HEDDLE_FUNCTION int index(int node, int axis) const { return node / step(axis) % (side + 1); }
  HEDDLE_FUNCTION bool is_on_boundary(int node) const {
    return index(node, 0) % side == 0 || index(node, 1) % side == 0 || index(node, 2) % side == 0;
  }
  /// An exact solution, whose boundary values change with time.
  HEDDLE_FUNCTION double exact(int node, double time) const {
    double value = heddle::exp(-12 * time);
    for (int axis = 0; axis < 3; ++axis) value *= heddle::sin(0.5 + 2.0 * index(node, axis) / side);
    return value;
  }
};

/// The root of the mean square error at the nodes, at time 0.1.
double error_on(Mesh mesh) {
  const int side = mesh.side, nodes = (side + 1) * (side + 1) * (side + 1), steps = side;
  const double h = 1.0 / side, dt = 0.1 / steps;
  // A tetrahedron walks across its cell along the three axes, in an order of its own.
  const heddle::View<int* [4]> elements("elements", 6 * side * side * side);
  heddle::parallel_for(
      "mesh", elements.extent(0), HEDDLE_LAMBDA(int e) {
        const int cell = e / 6, first = e % 3, second = (first + 1 + e % 6 / 3) % 3;
        elements(e, 0) = cell % side + cell / side % side * mesh.step(1) + cell / side / side * mesh.step(2);
        elements(e, 1) = elements(e, 0) + mesh.step(first);
        elements(e, 2) = elements(e, 1) + mesh.step(second);
        elements(e, 3) = elements(e, 2) + mesh.step(3 - first - second);
      });

  // A step solves (M + K dt / 2) next = (M - K dt / 2) u.
  const auto a = sparse::pattern_of_elements(elements, nodes);
  const auto right = sparse::pattern_of_elements(elements, nodes);
  const sparse::ElementSchedule schedule(elements, nodes);
  sparse::for_each_element(
      "assemble", schedule, HEDDLE_LAMBDA(int e) {
        double implicit[4][4], explicit_part[4][4];
        for (int i = 0; i < 4; ++i) {
          for (int j = 0; j < 4; ++j) {
            const double mass = (i == j ? 2 : 1) * h * h * h / 120;
            const double stiffness = (i == j ? (i % 3 == 0 ? 1 : 2) : (i - j) * (i - j) == 1 ? -1 : 0) * h / 6;
            implicit[i][j] = mass + stiffness * dt / 2;
            explicit_part[i][j] = mass - stiffness * dt / 2;
          }
        }
        const auto corners = heddle::subview(elements, e, heddle::ALL);
        sparse::add_element_exclusively(a, corners, implicit);
        sparse::add_element_exclusively(right, corners, explicit_part);
      });

  const heddle::View<int*> all("nodes", nodes), fixed("fixed", nodes - (side - 1) * (side - 1) * (side - 1));
  heddle::parallel_for(all, HEDDLE_LAMBDA(int node) { all(node) = node; });
  heddle::algorithms::copy_if(all, fixed, HEDDLE_LAMBDA(int node) { return mesh.is_on_boundary(node); });
  const sparse::Dirichlet boundary(a, fixed);
  const solvers::Multigrid multigrid(a);

  const Vector u("u", nodes), b("b", nodes), fixed_values("fixed values", fixed.size());
  heddle::parallel_for(u, HEDDLE_LAMBDA(int node) { u(node) = mesh.exact(node, 0); });
  for (int step = 1; step <= steps; ++step) {
    heddle::parallel_for(fixed, HEDDLE_LAMBDA(int k) { fixed_values(k) = mesh.exact(fixed(k), step * dt); });
    sparse::spmv(1, right, u, 0, b);
    boundary.apply(b, fixed_values);
    const solvers::Report report = solvers::cg(a, b, u, {.tolerance = 1e-10}, multigrid);
    if (!report.converged()) throw heddle::Error(std::string("the solver ") + name_of(report.stop));
  }
  return heddle::sqrt(heddle::parallel_sum(
                          u, HEDDLE_LAMBDA(int node) { return heddle::pow(u(node) - mesh.exact(node, 0.1), 2); }) /
                      nodes);
}

int main(int argc, char** argv) try {
  const heddle::ScopeGuard runtime(argc, argv);
  const int finest = argc > 1 ? std::atoi(argv[1]) : 64;
  if (finest < 8 || finest > 256) throw heddle::Error("Usage: heat_fem [FINEST_SIDE], where that is from 8 to 256.");
  std::puts("side  error     order");
  double coarser = error_on({4});
  for (int side = 8; side <= finest; side *= 2) {
    const double error = error_on({side});
    std::printf("%4d  %.2e  %.2f\n", side, error, heddle::log2(coarser / error));
    coarser = error;
  }
} catch (const heddle::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}
