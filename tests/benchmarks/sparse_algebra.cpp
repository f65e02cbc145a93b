// Sparse algebra and assembly on meshes of a cube. The peer is cuSPARSE, or on a CPU a textbook loop on one thread.
#include <algorithm>

#include "model_problems.hpp"
#include "race.hpp"

#ifdef HEDDLE_ENABLE_CUDA
#include "cusparse.hpp"
#endif

namespace heddle::benchmark::algebra {

using Matrix = sparse::CsrMatrix<double>;

#ifdef HEDDLE_ENABLE_CUDA
using Peer = cusparse::Algebra;
#else
struct Peer {
  /// Gustavson's, with sorted rows.
  static void spgemm(const Matrix& a, const Matrix& b, const Matrix& c) {
    std::vector<int> marks(b.columns(), -1), columns;
    std::vector<double> sums(b.columns()), values;
    const auto left = sparse::lowered::rows_of(a), right = sparse::lowered::rows_of(b);
    for (int i = 0; i < a.rows(); ++i) {
      const std::size_t first = columns.size();
      for (int k = left.offsets[i]; k < left.offsets[i + 1]; ++k) {
        for (int e = right.offsets[left.indices[k]]; e < right.offsets[left.indices[k] + 1]; ++e) {
          const int j = right.indices[e];
          if (marks[j] != i) marks[j] = i, sums[j] = 0, columns.push_back(j);
          sums[j] += left.values[k] * right.values[e];
        }
      }
      std::sort(columns.begin() + first, columns.end());
      for (std::size_t k = first; k < columns.size(); ++k) values.push_back(sums[columns[k]]);
    }
    std::ranges::copy(values, c.values().data());
  }
  static void transpose(const Matrix& /*a*/, const Matrix& /*c*/) {}
  static void add(const Matrix& /*a*/, const Matrix& /*b*/, const Matrix& /*c*/) {}
};
#endif

Race alone(const Work& ours) {
  return {.ours = race(ours, [] {}).ours};
}

Race measure(const std::string& routine, const Matrix& a) {
  Peer peer;
  const Matrix b = routine == "add" ? sparse::spgemm(a, a) : a;
  const auto make = [&] {
    return routine == "transpose" ? sparse::transpose(a)
           : routine == "add"     ? sparse::add(1, a, 1, b)
                                  : sparse::spgemm(a, a);
  };
  const Matrix ours = make(), theirs = make();
  const bool is_product = routine.starts_with("spgemm");
  if (!on_gpu && !is_product) return alone(make);
  deep_copy(theirs.values(), 0);
  const Race result = race(
      [&] { routine == "spgemm_again" ? sparse::spgemm(a, a, ours) : void(make()); },
      [&] {
        is_product ? peer.spgemm(a, a, theirs) : routine == "add" ? peer.add(a, b, theirs) : peer.transpose(a, theirs);
      });
  blas::axpy(-1, ours.values(), theirs.values());
  require(blas::nrm2(theirs.values()) <= 1e-12 * blas::nrm2(ours.values()));
  return result;
}

Race assemble(const std::string& routine, test::Cube cube) {
  const auto elements = test::tetrahedra_of<Space>(cube);
  if (routine == "pattern") return alone([&] { sparse::pattern_of_elements(elements, cube.nodes()); });
  if (routine == "schedule") return alone([&] { sparse::ElementSchedule(elements, cube.nodes()); });
  const Matrix a = sparse::pattern_of_elements(elements, cube.nodes());
  const Array<Array<double, 4>, 4> local{};
  const auto add = HEDDLE_LAMBDA(Index e) { sparse::add_element(a, subview(elements, e, ALL), local); };
  if (routine == "atomic") return alone([&] { parallel_for(elements.extent(0), add); });
  const auto add_exclusively = HEDDLE_LAMBDA(Index e) {
    sparse::add_element_exclusively(a, subview(elements, e, ALL), local);
  };
  const sparse::ElementSchedule schedule(elements, cube.nodes());
  if (routine == "scheduled") return alone([&] { sparse::for_each_element("assemble", schedule, add_exclusively); });
  const View<int*> rows("rows", 4 * elements.size()), columns("columns", rows.size());
  const View<double*> values("values", rows.size());
  parallel_for(
      rows, HEDDLE_LAMBDA(Index k) { rows(k) = elements(k / 16, k / 4 % 4), columns(k) = elements(k / 16, k % 4); });
  return alone([&] { sparse::from_triplets(a.rows(), a.rows(), rows, columns, values); });
}

void add_all() {
  for (const int side : {20, 49, 100}) {
    const test::Cube cube{side - 1};
    const auto name = [&](const std::string& stem) { return stem + '/' + std::to_string(cube.nodes()); };
    for (const std::string routine : {"spgemm", "spgemm_again", "add", "transpose"}) {
      add_case(name("sparse/" + routine + "/tetrahedra"),
               [=] { return measure(routine, test::diffusion_on_tetrahedra<Space>(cube, {}, 0.2)); });
      add_case(name("sparse/" + routine + "/hexahedra"),
               [=] { return measure(routine, test::on_hexahedra<Space, 1>(cube, {})); });
    }
    for (const std::string routine : {"pattern", "schedule", "atomic", "scheduled", "triplets"})
      add_case(name("assembly/" + routine), [=] { return assemble(routine, cube); });
  }
}
const Cases cases(add_all);

}  // namespace heddle::benchmark::algebra
