// Readies a gemm's operands for the GPU's main loop, and launches it with the shape that the model favours.
#include <heddle/blas.hpp>

#include "../slices.hpp"
#include "cost_model.hpp"

namespace heddle::blas::detail {
namespace gpu_gemm {

template <class Element, class S>
void launch(const Gpu& queue, Problem<Element> p) {
  const Index tile_rows = ceil_div(p.c.rows, S::rows);
  const Index tile_columns = ceil_div(p.c.columns, S::columns);
  const Index blocks = tile_rows * tile_columns * ceil_div(p.a.columns, p.slice_depth);
  if (blocks > gpu::Grid::most_blocks) {
    const Index top = tile_rows >= tile_columns ? tile_rows / 2 * S::rows : 0;
    const Index left = top == 0 ? tile_columns / 2 * S::columns : 0;
    const auto launch_part = [&](Index row, Index column, Index rows, Index columns) {
      launch<Element, S>(queue, {p.alpha, p.a.some_rows(row, rows), p.b.some_rows(column, columns), p.beta,
                                 p.c.block(row, column, rows, columns), p.slice_stride, p.slice_depth});
    };
    launch_part(0, 0, top == 0 ? p.c.rows : top, left == 0 ? p.c.columns : left);
    return launch_part(top, left, p.c.rows - top, p.c.columns - left);
  }
  p.tile_rows = static_cast<int>(tile_rows);
  p.tile_columns = static_cast<int>(tile_columns);
  using Kernel = gpu::Kernel<block_size, S::blocks_per_processor, MainLoop<Element, S>, Problem<Element>>;
  Kernel::limits(queue);
  Kernel::launch(queue, {static_cast<int>(blocks), block_size, MainLoop<Element, S>::shared_bytes(p.slice_depth)}, {},
                 p);
}

template <class Element>
struct Plan : Estimate {
  void (*launch)(const Gpu&, Problem<Element>) = nullptr;
};

template <class Element, int... Number>
Plan<Element> best_plan(const gpu::Properties& device, Index rows, Index columns, Index depth,
                        std::integer_sequence<int, Number...> /*tiles*/) {
  static_assert(((MainLoop<Element, shape_of<Element, Number>>::shared_bytes(Band::far) <= 48 << 10) || ...),
                "One shape must fit any GPU.");
  Plan<Element> best;
  const auto consider = [&](const GemmTile& tile, std::size_t shared_bytes, auto* launch_this) {
    if (shared_bytes > device.shared_per_block) return;
    const Estimate own = estimate(tile, rows, columns, depth, sizeof(sum_of<Element>), device.processors);
    if (own.cycles < best.cycles) best = {own, launch_this};
  };
  (consider(ShapeOf<Element, Number>::tile, MainLoop<Element, shape_of<Element, Number>>::shared_bytes(depth),
            &launch<Element, shape_of<Element, Number>>),
   ...);
  return best;
}

/// `a` and `b` are the product's own, the second transposed, in the elements that the main loop takes.
template <class A, class Element>
void multiply(const Gpu& queue, const Product<A>& whole, const Matrix<const Element>& a,
              const Matrix<const Element>& b) {
  const auto plan_for = [&](Index columns) {
    return best_plan<Element>(queue.properties(), a.rows, columns, a.columns,
                              std::make_integer_sequence<int, tiles_for<Element>.count>());
  };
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
  Matrix<const Half> from;
  Matrix<Packet<Half>> to;
  bool is_transposed = false;

  GatherPackets transposed() const { return {from, to, !is_transposed}; }

  HEDDLE_FUNCTION void operator()(Index first, Index second) const {
    const Index row = is_transposed ? second : first;
    const Index column = is_transposed ? first : second;
    Packet<Half> packet{};
    for (int k = 0; k < packet.size; ++k)
      if (column * packet.size + k < from.columns)
        packet.pairs[k / 2] |= std::uint32_t{from(row, column * packet.size + k).bits()} << (k % 2 * 16);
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
    const auto to = given.runs_down() ? Matrix<P>::packed(copy_.data(), matrix_.rows, matrix_.columns)
                                      : Matrix<P>::packed(copy_.data(), matrix_.columns, matrix_.rows).transposed();
    for_each_element("heddle::blas::gemm", queue, to, GatherPackets<Half>{given, to});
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
  else
    multiply(queue, p, p.a, p.b.transposed());
}

HEDDLE_BLAS_FOR_EACH_TYPE(HEDDLE_BLAS_TUNED_GEMM, Gpu)
HEDDLE_BLAS_TUNED_GEMM(Gpu, half_t)
HEDDLE_BLAS_TUNED_GEMM(Gpu, bhalf_t)

}  // namespace heddle::blas::detail
