// The kernels of a sparse matrix times dense vectors.
//
// The entries and the ends of the rows, in order, are cut into tiles of equal length (Merrill and Garland's merge
// path), so neither a long row nor many empty ones can unbalance the work. A tile finishes the rows that end in it.
// What it has of the next row is carried, and added afterwards. Nothing depends on the threads or their timing.
#pragma once
#include <heddle/algorithms/segmented.hpp>
#include <heddle/operands/tuning.hpp>
#include <heddle/sparse/rows.hpp>

namespace heddle::sparse::detail {

using algorithms::segmented::Carry, operands::Matrix, operands::widened;

/// A row's sums for `Width` vectors.
template <class T, int Width>
struct Sums {
  T of[Width] = {};

  HEDDLE_FORCEINLINE_FUNCTION Sums& operator+=(const Sums& other) {
    for (int j = 0; j < Width; ++j) of[j] += other.of[j];
    return *this;
  }
};

struct TileStart {
  Index row;
  Index entry;
};

/// y = alpha * a * x + beta * y, for at most `Width` columns of x and y.
template <class A, class Offset, class Column, class X, class Y, int Width>
struct Product {
  using T = widened<Y>;
  using Sum = Sums<T, Width>;

  const Offset* offsets;
  const Column* indices;
  const A* values;
  Index rows;
  Index entries;
  bool is_conjugated;
  T alpha;
  Matrix<const X> x;
  T beta;
  Matrix<Y> y;

  HEDDLE_FORCEINLINE_FUNCTION Index start_of(Index row) const { return static_cast<Index>(offsets[row]); }

  HEDDLE_FUNCTION TileStart locate(Index distance) const {
    const Index reached = heddle::min(distance, rows + entries);
    const Index row = heddle::detail::bisect(heddle::max<Index>(reached - entries, 0), heddle::min(reached, rows),
                                             [&](Index r) { return start_of(r + 1) + r < reached; });
    return {row, reached - row};
  }

  template <operands::Unit unit = operands::Unit::none>
  HEDDLE_FORCEINLINE_FUNCTION void add_term(Sum& sum, const A& value, Index column) const {
    for (int j = 0; j < Width; ++j)
      sum.of[j] +=
          operands::times<T>(operands::conjugate_if(is_conjugated, value),
                             x.template read<unit>(column, Width == 1 ? 0 : heddle::min<Index>(j, x.columns - 1)));
  }

  template <operands::Unit unit = operands::Unit::none>
  HEDDLE_FORCEINLINE_FUNCTION Sum add_terms(Index entry, Index stop) const {
    constexpr int chains = 4;
    Sum sums[chains];
    for (; entry + chains <= stop; entry += chains) {
      // Two streams are too few for a CPU's own prefetching to keep memory busy.
      HEDDLE_ON_HOST(lowered::prefetch_ahead(values + entry); lowered::prefetch_ahead(indices + entry);)
      for (int k = 0; k < chains; ++k)
        add_term<unit>(sums[k], values[entry + k], static_cast<Index>(indices[entry + k]));
    }
    if (entry + 2 <= stop) {
      for (int k = 0; k < 2; ++k) add_term<unit>(sums[k], values[entry + k], static_cast<Index>(indices[entry + k]));
      entry += 2;
    }
    if (entry < stop) add_term<unit>(sums[2], values[entry], static_cast<Index>(indices[entry]));
    return (sums[0] += sums[1]) += (sums[2] += sums[3]);
  }

  HEDDLE_FORCEINLINE_FUNCTION void finish(Index row, const Sum& sum, const T& y_factor) const {
    for (int j = 0; j < Width; ++j)
      if (Width == 1 || j < y.columns) operands::update(y(row, j), alpha, sum.of[j], y_factor);
  }
};

template <class P>
struct Tiles {
  using Sum = typename P::Sum;

  P p;
  Index length;
  Index count;
  Carry<Sum>* carries;
};

/// For a matrix too small to be worth several launches.
template <class P>
struct ThreadPerRow {
  P p;

  HEDDLE_FUNCTION void operator()(Index row) const {
    p.finish(row, p.add_terms(p.start_of(row), p.start_of(row + 1)), p.beta);
  }
};

/// For a CPU.
template <class P>
struct ThreadPerTile : Tiles<P> {
  HEDDLE_FUNCTION void operator()(Index tile) const {
    if (this->p.x.row_stride == 1) return run<operands::Unit::down>(tile);
    run<operands::Unit::none>(tile);
  }

  template <operands::Unit unit>
  HEDDLE_FORCEINLINE_FUNCTION void run(Index tile) const {
    const P own = this->p;
    auto [row, entry] = own.locate(tile * this->length);
    const TileStart stop = own.locate((tile + 1) * this->length);
    for (; row < stop.row; ++row) {
      const Index end = own.start_of(row + 1);
      own.finish(row, own.template add_terms<unit>(entry, end), own.beta);
      entry = end;
    }
    this->carries[tile] = {own.template add_terms<unit>(entry, stop.entry), row};
  }
};

template <class P>
struct LocateTiles {
  P p;
  Index length;
  TileStart* starts;

  HEDDLE_FUNCTION void operator()(Index tile) const { starts[tile] = p.locate(tile * length); }
};

/// For a GPU. A team reads its entries side by side and leaves their terms in scratch, and then adds up each row's.
template <class P>
struct TeamPerTile : Tiles<P> {
  using Sum = typename P::Sum;
  static constexpr int threads = 32;
  static constexpr int together =
      sizeof(Sum) <= 8 ? operands::gpu_tuning.sparse.loads : operands::gpu_tuning.sparse.wide_loads;
  static constexpr int long_row = operands::gpu_tuning.sparse.long_row;
  static constexpr int resident_blocks = operands::gpu_tuning.sparse.blocks_per_processor;
  static constexpr int tile_length = threads * together * (sizeof(Sum) <= 16 ? 2 : 1);

  const TileStart* starts;

  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    const P& product = this->p;
    const int thread = team.team_rank();
    const TileStart first = starts[team.league_rank()];
    const TileStart stop = starts[team.league_rank() + 1];
    const auto entries = static_cast<int>(stop.entry - first.entry);
    const auto rows = static_cast<int>(stop.row - first.row);
    // Where the tile's part of a row starts. The last row is the one that is carried.
    const auto bound = [&](int row) {
      return row == 0 ? 0 : row > rows ? entries : static_cast<int>(product.start_of(first.row + row) - first.entry);
    };
    int begin = bound(thread);
    int end = bound(thread + 1);

    Sum* const terms = static_cast<Sum*>(team.team_scratch(0).get_shmem_aligned(tile_length * sizeof(Sum), 16));
    HEDDLE_UNROLL(1)
    for (int base = thread; base < entries; base += together * threads)
      list_terms(first.entry + base, entries - base, terms + base);
    team.team_barrier();

    const auto keep = [&](int row, const Sum& sum) {
      if (row < rows)
        product.finish(first.row + row, sum, product.beta);
      else
        this->carries[team.league_rank()] = {sum, stop.row};
    };
    for (int top = 0; top <= rows; top += threads) {
      const bool is_long = end - begin > long_row;
      if (!is_long && top + thread <= rows) keep(top + thread, add(terms, begin, end, 1));
      algorithms::segmented::for_each_flagged_thread(team, is_long, [&](int asker) {
        Sum sum = add(terms, bound(top + asker) + thread, bound(top + asker + 1), threads);
        team.team_reduce(heddle::detail::Plus<Sum>(), sum);
        if (thread == 0) keep(top + asker, sum);
      });
      begin = bound(top + threads + thread);
      end = bound(top + threads + thread + 1);
    }
  }

  /// Each kind of load is issued for all the entries before any is used.
  HEDDLE_FORCEINLINE_FUNCTION void list_terms(Index entry, int left, Sum* terms) const {
    const P& product = this->p;
    using Column = std::remove_cvref_t<decltype(*product.indices)>;
    using Value = std::remove_cvref_t<decltype(*product.values)>;
    Column columns[together];
    Value values[together];
    Sum made[together];
    HEDDLE_UNROLL(together)
    for (int k = 0; k < together; ++k)
      columns[k] = k * threads < left ? heddle::detail::read_once(product.indices + entry + k * threads) : 0;
    HEDDLE_UNROLL(together)
    for (int k = 0; k < together; ++k)
      values[k] = k * threads < left ? heddle::detail::read_once(product.values + entry + k * threads) : Value();
    HEDDLE_UNROLL(together)
    for (int k = 0; k < together; ++k)
      if (k * threads < left) product.add_term(made[k], values[k], static_cast<Index>(columns[k]));
    HEDDLE_UNROLL(together)
    for (int k = 0; k < together; ++k) terms[k * threads] = made[k];
  }

  HEDDLE_FORCEINLINE_FUNCTION static Sum add(const Sum* terms, int first, int stop, int step) {
    Sum sum;
    HEDDLE_UNROLL(4)
    for (int k = first; k < stop; k += step) sum += terms[k];
    return sum;
  }
};

template <class P>
struct AddToRow {
  P p;

  HEDDLE_FUNCTION void operator()(Index row, const typename P::Sum& sum) const { p.finish(row, sum, typename P::T(1)); }
};

template <class Queue, class P>
void multiply_in_tiles(const Queue& queue, const P& p) {
  constexpr std::string_view label = "heddle::sparse::spmv";
  using Range = RangePolicy<Queue>;
  if (p.rows + p.entries <= 32768)
    return heddle::parallel_for(label, Range(operands::sized_for(queue, p.entries), 0, p.rows), ThreadPerRow<P>{p});
  const Index length = runs_on_host<Queue> ? 32768 : TeamPerTile<P>::tile_length;
  const Index count = detail::ceil_div(p.rows + p.entries, length);
  const Workspace<Queue, Carry<typename P::Sum>> carries(queue, count);
  const Tiles<P> tiles{p, length, count, carries.data()};
  if constexpr (runs_on_host<Queue>) {
    heddle::parallel_for(label, Range(queue, 0, count), ThreadPerTile<P>{tiles});
  } else {
    const Workspace<Queue, TileStart> starts(queue, count + 1);
    heddle::parallel_for(label, Range(queue, 0, count + 1), LocateTiles<P>{p, length, starts.data()});
    TeamPolicy<Queue, IndexType<Index>, LaunchBounds<128, TeamPerTile<P>::resident_blocks>> teams(
        queue, count, TeamPerTile<P>::threads);
    heddle::parallel_for(label, teams.set_scratch_size(0, PerTeam(length * sizeof(typename P::Sum))),
                         TeamPerTile<P>{tiles, starts.data()});
  }
  // The last tile ends every row, and so carries nothing.
  algorithms::segmented::join_carries(label, queue, carries.data(), count - 1, heddle::detail::Plus<typename P::Sum>(),
                                      AddToRow<P>{p});
}

}  // namespace heddle::sparse::detail
