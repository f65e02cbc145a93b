#include <heddle/base/timer.hpp>
#include <heddle/parallel/tile_chooser.hpp>

#include <algorithm>

namespace heddle::detail {
namespace {

struct TileSize {
  Index along_loop;
  Index points;
};

/// Tiles for rows that all lie across the loop's, and square ones, which are fair to rows that lie either way.
struct TileSizes {
  TileSize across;
  TileSize square;
};
// Measured on a Xeon and an H200, by the benchmark shapes/other_layout.
constexpr TileSizes cpu_tiles{.across = {8, 32768}, .square = {128, 16384}};
constexpr TileSizes gpu_tiles{.across = {1, 256}, .square = {8, 256}};

/// Allows for ghost cells and staggered grids.
bool is_near(Index row, Index end) { return row - row / 8 <= end && end <= row + row / 8; }

}  // namespace

thread_local constinit CopyListener* CopyListener::current = nullptr;

TimedLaunch::TimedLaunch(TileAutotuner& trial, Index points) : trial_(&trial), points_(points), start_(Timer::now()) {}

void TimedLaunch::finish() const {
  const double seconds = (Timer::now() - start_) / static_cast<double>(points_);
  double& least = trial_->seconds_per_point[trial_->launches % 2];
  least = trial_->launches++ < 2 ? seconds : std::min(least, seconds);
}

TileChooser::TileChooser(bool on_host, bool first_is_fastest, int rank, const Index* begin, const Index* end)
    : on_host_(on_host), first_is_fastest_(first_is_fastest), rank_(rank), begin_(begin), end_(end) {
  for (int d = 0; d < rank; ++d) points_ *= end[d] - begin[d];
}

void TileChooser::on_copy(Rows rows) noexcept {
  heard_of_any_ = true;
  if (!(on_host_ ? rows.host_reaches : rows.device_reaches)) return;
  const bool has_other_layout = rows.first_is_fastest != first_is_fastest_;
  if (rows.elements < points_ / 2) return;
  // A body may give a view its indices in reverse, which only the extents can tell.
  const bool fits_fastest = is_near(rows.length, end_[0]), fits_slowest = is_near(rows.length, end_[rank_ - 1]);
  if (has_other_layout && fits_fastest == fits_slowest)
    ++unclear_;
  else if (has_other_layout && fits_slowest)
    ++across_;
  else
    ++along_;
}

TimedLaunch TileChooser::choose_tile(int concurrency, TileAutotuner& trial, Index* tile) const {
  if (8 * (across_ + unclear_) <= along_) return {};
  const bool is_on_trial = on_host_ && along_ == 0 && unclear_ != 0;
  const TileSizes& sizes = on_host_ ? cpu_tiles : gpu_tiles;
  const TileSize size =
      (is_on_trial ? trial.wants_other_order() : along_ + unclear_ == 0) ? sizes.across : sizes.square;
  const Index points = on_host_ ? std::min(size.points, points_ / (Index{4} * concurrency)) : size.points;
  Index others = 1;
  const Index room = points / std::min(size.along_loop, end_[0] - begin_[0]);
  for (int d = rank_ - 1; d > 0; --d) {
    const Index extent = end_[d] - begin_[d];
    others *= tile[d] = ceil_div(extent, ceil_div(extent, std::max<Index>(room / others, 1)));
  }
  tile[0] = std::max(size.along_loop, points / others / size.along_loop * size.along_loop);
  if (is_on_trial && trial.launches < TileAutotuner::timed_launches) return {trial, points_};
  return {};
}

}  // namespace heddle::detail
