// Finite elements on a cube of tetrahedra or of hexahedra, for the solvers' tests and benchmarks.
#pragma once
#include <heddle/sparse.hpp>

namespace heddle::test {

using Point = Array<double, 3>;

/// The unit cube, with `side` cells along each edge. The first coordinate is the fastest.
struct Cube {
  int side;

  HEDDLE_FUNCTION int nodes() const { return (side + 1) * (side + 1) * (side + 1); }
  HEDDLE_FUNCTION int cells() const { return side * side * side; }
  HEDDLE_FUNCTION int step(int axis) const { return axis == 0 ? 1 : axis == 1 ? side + 1 : (side + 1) * (side + 1); }
  HEDDLE_FUNCTION int first_node(int cell) const {
    return cell % side + cell / side % side * step(1) + cell / side / side * step(2);
  }
  HEDDLE_FUNCTION Point place(int node) const {
    Point point{};
    for (int axis = 0; axis < 3; ++axis) point[axis] = static_cast<double>(node / step(axis) % (side + 1)) / side;
    return point;
  }
  /// A cell has six tetrahedra, each of which walks along the axes in its own order.
  HEDDLE_FUNCTION static int axis_of(int tetrahedron, int turn) {
    const int first = tetrahedron % 3, second = (first + 1 + tetrahedron % 6 / 3) % 3;
    return turn == 0 ? first : turn == 1 ? second : 3 - first - second;
  }
};

template <class Space>
View<int* [4], Space> tetrahedra_of(Cube cube) {
  const View<int* [4], Space> elements("tetrahedra", 6 * cube.cells());
  parallel_for(
      RangePolicy<Space>(0, elements.extent(0)), HEDDLE_LAMBDA(int e) {
        elements(e, 0) = cube.first_node(e / 6);
        for (int turn = 0; turn < 3; ++turn)
          elements(e, turn + 1) = elements(e, turn) + cube.step(Cube::axis_of(e, turn));
      });
  return elements;
}

/// A diffusion coefficient along each axis.
struct Medium {
  enum Kind { uniform, inclusions, checkerboard, random_cells, layers };

  Kind kind = uniform;
  Point along{1, 1, 1};
  double contrast = 1e6;

  HEDDLE_FUNCTION double at(Cube cube, int cell) const {
    const Point corner = cube.place(cube.first_node(cell));
    int parity = 0, inside = 0;
    for (const double coordinate : corner) {
      const auto eighth = static_cast<int>(8 * coordinate + 1e-9);
      parity += eighth;
      inside += eighth % 4 == 1 || eighth % 4 == 2 ? 1 : 0;
    }
    const double noise = static_cast<double>(detail::mix64(cell + 1) >> 11) * 0x1p-53;
    const bool is_high = kind == inclusions     ? inside == 3
                         : kind == checkerboard ? parity % 2 == 0
                                                : kind == layers && static_cast<int>(8 * corner[1]) % 2 == 0;
    return kind == random_cells ? pow(contrast, noise) : is_high ? contrast : 1;
  }
};

/// Fixes the nodes on the face where the first coordinate is zero.
template <class Matrix>
void clamp_one_face(const Matrix& a, Cube cube, int unknowns) {
  using Space = typename Matrix::execution_space;
  const View<int*, Space> fixed("fixed", (cube.side + 1) * (cube.side + 1) * unknowns);
  parallel_for(fixed, HEDDLE_LAMBDA(int k) { fixed(k) = k / unknowns * (cube.side + 1) * unknowns + k % unknowns; });
  const sparse::Dirichlet eliminated(a, fixed);
}

/// Linear tetrahedra. A `jitter` moves the nodes at random by up to that part of a cell.
template <class Space, class T = double>
sparse::CsrMatrix<T, Space> diffusion_on_tetrahedra(Cube cube, Medium medium, double jitter = 0,
                                                    bool is_clamped = true) {
  const auto elements = tetrahedra_of<Space>(cube);
  const auto a = sparse::pattern_of_elements<T>(elements, cube.nodes());
  sparse::for_each_element(
      "assemble", sparse::ElementSchedule(elements, cube.nodes()), HEDDLE_LAMBDA(int e) {
        Point corners[4], gradients[4]{};
        for (int c = 0; c < 4; ++c) {
          corners[c] = cube.place(elements(e, c));
          for (int axis = 0; axis < 3; ++axis)
            corners[c][axis] += jitter / cube.side *
                                (static_cast<double>(detail::mix64(3 * elements(e, c) + axis + 1) >> 11) * 0x1p-52 - 1);
        }
        const auto edge = [&](int c, int axis) { return corners[c % 3 + 1][axis % 3] - corners[0][axis % 3]; };
        double determinant = 0;
        for (int axis = 0; axis < 3; ++axis) {
          for (int c = 0; c < 3; ++c) {
            gradients[c + 1][axis] =
                edge(c + 1, axis + 1) * edge(c + 2, axis + 2) - edge(c + 1, axis + 2) * edge(c + 2, axis + 1);
            gradients[0][axis] -= gradients[c + 1][axis];
          }
          determinant += edge(0, axis) * gradients[1][axis];
        }
        const double weight = medium.at(cube, e / 6) / (6 * fabs(determinant));
        sparse::add_element_exclusively(a, subview(elements, e, ALL), [&](Index i, Index j) {
          double sum = 0;
          for (int axis = 0; axis < 3; ++axis) sum += medium.along[axis] * gradients[i][axis] * gradients[j][axis];
          return static_cast<T>(weight * sum);
        });
      });
  if (is_clamped) clamp_one_face(a, cube, 1);
  return a;
}

/// The integral over the unit cube of corner i's shape function's derivative along `first`, times j's along `second`.
HEDDLE_INLINE_FUNCTION double trilinear_stiffness(Index i, Index j, int first, int second) {
  double product = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double slope_i = (i >> axis) % 2 == 0 ? -1 : 1, slope_j = (j >> axis) % 2 == 0 ? -1 : 1;
    product *= axis == first        ? slope_i * (axis == second ? slope_j : 0.5)
               : axis == second     ? slope_j / 2
               : slope_i == slope_j ? 1. / 3
                                    : 1. / 6;
  }
  return product;
}

/// Trilinear hexahedra: diffusion with one unknown at a node, and with three, elasticity with a Poisson's ratio of 0.3.
template <class Space, int Unknowns>
sparse::CsrMatrix<double, Space> on_hexahedra(Cube cube, Medium medium) {
  const View<int* [8], Space> elements("hexahedra", cube.cells());
  parallel_for(
      elements, HEDDLE_LAMBDA(int e, int c) {
        elements(e, c) = cube.first_node(e) + c % 2 + c / 2 % 2 * cube.step(1) + c / 4 * cube.step(2);
      });
  const auto a = sparse::pattern_of_elements(elements, cube.nodes(), Unknowns);
  sparse::for_each_element(
      "assemble", sparse::ElementSchedule(elements, cube.nodes()), HEDDLE_LAMBDA(int e) {
        int unknowns[8 * Unknowns];
        for (int k = 0; k < 8 * Unknowns; ++k) unknowns[k] = elements(e, k / Unknowns) * Unknowns + k % Unknowns;
        const double weight = medium.at(cube, e);
        sparse::add_element_exclusively(a, unknowns, [&](int i, int j) {
          const auto part = [&](int first, int second) {
            return trilinear_stiffness(i / Unknowns, j / Unknowns, first, second);
          };
          const int p = i % Unknowns, q = j % Unknowns;
          double sum = Unknowns == 1 ? 0 : 1.5 * part(p, q) + part(q, p);
          for (int axis = 0; p == q && axis < 3; ++axis) sum += medium.along[axis] * part(axis, axis);
          return weight * sum;
        });
      });
  clamp_one_face(a, cube, Unknowns);
  return a;
}

template <class Space>
View<double* [6], Space> rigid_motions(Cube cube) {
  const View<double* [6], Space> motions("rigid motions", 3 * cube.nodes());
  parallel_for(
      RangePolicy<Space>(0, motions.extent(0)), HEDDLE_LAMBDA(int row) {
        const Point point = cube.place(row / 3);
        const int axis = row % 3;
        motions(row, axis) = 1;
        motions(row, 3 + (axis + 1) % 3) = point[(axis + 2) % 3];
        motions(row, 3 + (axis + 2) % 3) = -point[(axis + 1) % 3];
      });
  return motions;
}

}  // namespace heddle::test
