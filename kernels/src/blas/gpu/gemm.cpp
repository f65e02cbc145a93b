// Readies a gemm's operands for the GPU's main loop, and launches it with the shape that the model favours.
#include <heddle/blas.hpp>

#include "../slices.hpp"
#include "cost_model.hpp"
#include "tile_launch.hpp"

namespace heddle::blas::detail {
namespace gpu_gemm {

template <class Element>
struct Plan : Estimate {
  void (*launch)(const Gpu&, Problem<Element>) = nullptr;
};

template <class Element, int... Number>
Plan<Element> best_plan(const gpu::Properties& device, Index rows, Index columns, Index depth, const Bands& bands,
                        std::integer_sequence<int, Number...> /*tiles*/) {
  static_assert(((MainLoop<Element, shape_of<Element, Number>>::shared_bytes(Band::far) <= 48 << 10) || ...),
                "One shape must fit any GPU.");
  Plan<Element> best;
  const auto consider = [&](const GemmTile& tile, std::size_t shared_bytes, auto* launch_this) {
    if (shared_bytes > device.shared_per_block || (tile.sums_in_double && !has_fast_double(device.architecture)))
      return;
    const Estimate own = estimate(tile, rows, columns, depth, bands, sizeof(sum_of<Element>), device.processors);
    if (own.cycles < best.cycles) best = {own, launch_this};
  };
  (consider(ShapeOf<Element, Number>::tile, MainLoop<Element, shape_of<Element, Number>>::shared_bytes(depth),
            &launch<Element, shape_of<Element, Number>>),
   ...);
#ifdef HEDDLE_WARPGROUPS
  if constexpr (!BlasScalar<Element>) {
    if (device.architecture == 90) {
      consider(warpgroup_tiles[0], warpgroup_shared_bytes(warpgroup_tiles[0]), &launch_warpgroups<Element, 0>);
      consider(warpgroup_tiles[1], warpgroup_shared_bytes(warpgroup_tiles[1]), &launch_warpgroups<Element, 1>);
    }
  }
#endif
  return best;
}

template <class Element>
Plan<Element> best_plan(const Gpu& queue, Index rows, Index columns, Index depth, const Bands& bands = {}) {
  return best_plan<Element>(queue.properties(), rows, columns, depth, bands,
                            std::make_integer_sequence<int, tiles_for<Element>.count>());
}

/// `a` and `b` are the product's own, the second transposed, in the elements that the main loop takes.
template <class A, class Element>
void multiply(const Gpu& queue, const Product<A>& whole, const Matrix<const Element>& a,
              const Matrix<const Element>& b) {
  const auto plan_for = [&](Index columns) { return best_plan<Element>(queue, a.rows, columns, a.columns); };
  const auto run = [&](const Plan<Element>& plan, Index left, Index columns) {
    const Product<A> part{whole.alpha, whole.a, whole.b.some_columns(left, columns), whole.beta,
                          whole.c.some_columns(left, columns)};
    in_slices(queue, part, ceil_div(a.columns, plan.slice_depth), [&](const Product<A>& p, Index slice_stride) {
      plan.launch(queue, {p.alpha, a, b.some_rows(left, columns), p.beta, p.c, slice_stride,
                          static_cast<int>(plan.slice_depth)});
    });
  };
  const Plan<Element> at_once = plan_for(b.rows);
  // A last round of large tiles may leave most processors idle. Its columns are then better cut up differently.
  constexpr Index side = 128;
  const Index tile_rows = ceil_div(a.rows, side);
  const Index processors = queue.properties().processors;
  const Index even_columns = tile_rows * ceil_div(b.rows, side) / processors * processors / tile_rows * side;
  if (0 < even_columns && even_columns < b.rows) {
    const Plan<Element> most = plan_for(even_columns);
    const Plan<Element> rest = plan_for(b.rows - even_columns);
    if (most.cycles + rest.cycles + gpu_tuning.gemm.launch_cycles < at_once.cycles) {
      run(most, 0, even_columns);
      return run(rest, even_columns, b.rows - even_columns);
    }
  }
  run(at_once, 0, b.rows);
}

/// Gathers each row of `from` into packets, of which the last is filled out with zeros.
template <class Half>
struct GatherPackets {
  /// Where `from` runs down, this many neighbouring threads still write one row, so that their stores coalesce too.
  static constexpr int along_row = 4;

  Matrix<const Half> from;
  Matrix<Packet<Half>> to;
  bool runs_down;

  HEDDLE_FUNCTION void operator()(Index first, Index second) const {
    const Index row = runs_down ? first / along_row : second;
    const Index column = runs_down ? second * along_row + first % along_row : first;
    if (column >= to.columns) return;
    const Half* const numbers = &from(row, 8 * column);
    const auto present = static_cast<int>(heddle::min<Index>(8, from.columns - 8 * column));
    Packet<Half> packet = {};
    HEDDLE_UNROLL(8)
    for (int k = 0; k < 8; ++k)
      if (k < present) packet.pairs[k / 2] |= std::uint32_t{numbers[k * from.column_stride].bits()} << (k % 2 * 16);
    to(row, column) = packet;
  }
};

/// A matrix's rows as packets: in place if they lie so already, and else in a copy.
template <class Half>
class Packed {
  using P = Packet<Half>;

 public:
  Packed(const Gpu& queue, const Matrix<const Half>& given)
      : matrix_{reinterpret_cast<const P*>(given.data), given.rows, ceil_div(given.columns, P::size),
                given.row_stride / P::size, 1},
        copy_(queue, lies_in_packets(given) ? 0 : matrix_.size()) {
    if (copy_.data() == nullptr) return;
    const auto to = Matrix<P>::packed(copy_.data(), matrix_.columns, matrix_.rows).transposed();
    const bool runs_down = given.runs_down();
    constexpr int along_row = GatherPackets<Half>::along_row;
    const Index first = runs_down ? to.rows * along_row : to.columns;
    const Index second = runs_down ? ceil_div(to.columns, along_row) : to.rows;
    heddle::parallel_for("heddle::blas::gemm",
                         MDRangePolicy<Gpu, Rank<2, Iterate::Left>>(queue, {0, 0}, {first, second}),
                         GatherPackets<Half>{given, to, runs_down});
    matrix_ = to.input();
  }

  const Matrix<const P>& matrix() const { return matrix_; }

 private:
  static bool lies_in_packets(const Matrix<const Half>& m) {
    return m.column_stride == 1 && m.columns % P::size == 0 && m.row_stride % P::size == 0 &&
           reinterpret_cast<std::uintptr_t>(m.data) % alignof(P) == 0;
  }

  Matrix<const P> matrix_;
  Workspace<Gpu, P> copy_;
};

/// A product with so few columns and so little depth that it only streams through memory. A thread takes a row.
template <class T>
struct RowTimesSmall {
  static constexpr int most = gpu_tuning.gemm.streamed;
  Product<T> p;

  HEDDLE_FUNCTION void operator()(Index row) const {
    const auto depth = static_cast<int>(p.a.columns);
    T factors[most];
    HEDDLE_UNROLL(most)
    for (int k = 0; k < most; ++k)
      if (k < depth) factors[k] = p.a.read(row, k);
    HEDDLE_UNROLL(1)
    for (int j = 0; j < p.c.columns; ++j) {
      T sum{};
      HEDDLE_UNROLL(most)
      for (int k = 0; k < most; ++k)
        if (k < depth) sum += factors[k] * p.b.read(k, j);
      update(p.c(row, j), p.alpha, sum, p.beta);
    }
  }
};

/// Adds up a few slices of a product, within a band of c.
template <class T>
struct AddSlices {
  Product<T> p;  // Its `a` has a column for each slice.
  Bands bands;

  HEDDLE_FUNCTION void operator()(Index row, Index column) const {
    if (!bands.c.holds(row, column)) return;
    T sum{};
    for (int slice = 0; slice < p.a.columns; ++slice) sum += p.a(row + column * p.c.rows, slice);
    const bool is_real = bands.is_hermitian && row == column;
    T value = p.beta == T() ? T() : real_part_if(is_real, p.c(row, column));
    update(value, p.alpha, sum, p.beta);
    p.c(row, column) = real_part_if(is_real, value);
  }
};

template <class T>
void multiply_in_bands(const Gpu& queue, const Plan<T>& plan, const Product<T>& p, const Bands& bands) {
  const auto depth = static_cast<int>(plan.slice_depth);
  const Index slices = ceil_div(p.depth(), depth), size = p.c.size();
  if (slices == 1) return plan.launch(queue, {p.alpha, p.a, p.b.transposed(), p.beta, p.c, 0, depth, bands});
  const Workspace<Gpu, T> sums(queue, slices * size);
  plan.launch(queue, {T(1),
                      p.a,
                      p.b.transposed(),
                      T(),
                      Matrix<T>::packed(sums.data(), p.c.rows, p.c.columns),
                      size,
                      depth,
                      {.c = bands.c}});
  heddle::parallel_for(
      "heddle::blas::gemm", MDRangePolicy<Gpu, Rank<2, Iterate::Left>>(queue, {0, 0}, {p.c.rows, p.c.columns}),
      AddSlices<T>{{p.alpha, Matrix<const T>::packed(sums.data(), size, slices), {}, p.beta, p.c}, bands});
}

}  // namespace gpu_gemm

template <class Queue, class A>
void tuned_gemm(const Queue& queue, const Product<A>& product) {
  using namespace gpu_gemm;
  const heddle::detail::Operation operation(heddle::detail::Activity::loop, "heddle::blas::gemm", queue);
  // The narrow tiles want the long side of c as its rows. Otherwise, stores coalesce down the columns.
  const bool is_skinny =
      heddle::min(product.c.rows, product.c.columns) <= gpu_tuning.gemm.skinny && product.c.rows != product.c.columns;
  const Product<A> p =
      (is_skinny ? product.c.rows > product.c.columns : product.c.runs_down()) ? product : product.transposed();
  if constexpr (Narrow<A>)
    multiply(queue, p, Packed(queue, p.a).matrix(), Packed(queue, p.b.transposed()).matrix());
  else if (heddle::max(p.c.columns, p.depth()) <= gpu_tuning.gemm.streamed / (p.a.runs_down() ? 1 : 2) &&
           p.c.rows > p.c.columns)
    heddle::parallel_for("heddle::blas::gemm", RangePolicy<Queue>(queue, 0, p.c.rows), RowTimesSmall<A>{p});
  else
    multiply(queue, p, p.a, p.b.transposed());
}

template <class Queue, class T>
void tuned_gemm(const Queue& queue, const Product<T>& product, const Bands& bands) {
  using namespace gpu_gemm;
  if (!product.c.runs_down()) return tuned_gemm(queue, product.transposed(), bands.transposed());
  const heddle::detail::Operation operation(heddle::detail::Activity::loop, "heddle::blas::gemm", queue);
  const auto& [alpha, a, b, beta, c] = product;
  const Index parts = ceil_div(a.columns, longest_chain);
  const Plan<T> plan = best_plan<T>(queue, c.rows, c.columns, ceil_div(a.columns, parts), bands);
  // A small c has work for every processor only if it is computed whole, and in many slices.
  if (best_plan<T>(queue, c.rows, c.columns, a.columns).cycles + gpu_tuning.gemm.launch_cycles < plan.cycles * parts) {
    if (bands.c.is_whole()) return tuned_gemm(queue, product);
    const Workspace<Queue, T> storage(queue, c.size());
    const Matrix<T> whole = c.packed_alike(storage.data());
    tuned_gemm(queue, Product<T>{alpha, a, b, T(), whole});
    return axpby(queue, Axpby<T>{{T(1)}, whole.input(), {beta}, c, bands.c, bands.is_hermitian});
  }
  for (Index part = 0; part < parts; ++part) {
    const auto [front, back] = heddle::detail::share_of(a.columns, part, parts);
    multiply_in_bands(
        queue, plan,
        {alpha, a.some_columns(front, back - front), b.some_rows(front, back - front), part == 0 ? beta : T(1), c},
        bands);
  }
}

#define HEDDLE_BLAS_BANDED_GEMM(Queue, T) template void tuned_gemm(const Queue&, const Product<T>&, const Bands&);

HEDDLE_BLAS_FOR_EACH_TYPE(HEDDLE_BLAS_BANDED_GEMM, Gpu)
HEDDLE_BLAS_FOR_EACH_TYPE(HEDDLE_BLAS_TUNED_GEMM, Gpu)
HEDDLE_BLAS_TUNED_GEMM(Gpu, half_t)
HEDDLE_BLAS_TUNED_GEMM(Gpu, bhalf_t)

}  // namespace heddle::blas::detail
