// Each pattern, copy and container.
#include "sizes.hpp"

#include <Kokkos_Bitset.hpp>
#include <Kokkos_DualView.hpp>
#include <Kokkos_DynRankView.hpp>
#include <Kokkos_DynamicView.hpp>
#include <Kokkos_OffsetView.hpp>
#include <Kokkos_Random.hpp>
#include <Kokkos_ScatterView.hpp>
#include <Kokkos_UnorderedMap.hpp>

namespace K = Kokkos;
namespace X = Kokkos::Experimental;
using K::View;
using Space = K::DefaultExecutionSpace;
using Teams = K::TeamPolicy<>;
using Team = Teams::member_type;

inline double unchecked() { return 0; }

template <class T>
struct Histogram {
  using value_type = int[];
  int value_count;
  View<T*> x;

  KOKKOS_INLINE_FUNCTION void operator()(int i, int* bins) const {
    ++bins[(static_cast<int>(x(i)) + i) & (value_count - 1)];
  }
};

template <class T>
void patterns(const Row& row) {
  const int n = row.count;
  const View<T*> x("x", n), y("y", n);
  fill_with_noise(x, 1, 4);
  const auto written = [&] { return checksum(y); };
  const auto scale = KOKKOS_LAMBDA(int i) { y(i) = 2 * x(i); };
  row("for", [&] { K::parallel_for(n, scale); }, written);
  row("for_dynamic", [&] { K::parallel_for(K::RangePolicy<K::Schedule<K::Dynamic>>(0, n), scale); }, written);

  T total = 0, other = 0;
  const auto result = [&] { return static_cast<double>(total); };
  const auto add = KOKKOS_LAMBDA(int i, T& sum) { sum += x(i); };
  row("sum", [&] { K::parallel_reduce(n, add, total); }, result);
  const View<T> on_device("total");
  row("sum_to_view", [&] { K::parallel_reduce(n, add, on_device); }, [&] { return checksum(on_device); });
  const auto keep_most = KOKKOS_LAMBDA(int i, T& most) {
    if (x(i) > most) most = x(i);
  };
  row("max", [&] { K::parallel_reduce(n, keep_most, K::Max<T>(total)); }, result);
  const auto both = KOKKOS_LAMBDA(int i, T& sum, T& least) { sum += x(i), least = K::min(least, x(i)); };
  row("sum_and_min", [&] { K::parallel_reduce(n, both, total, K::Min<T>(other)); }, result);
  using Range = typename K::MinMaxLoc<T, int>::value_type;
  Range range{};
  const auto locate = KOKKOS_LAMBDA(int i, Range& r) {
    if (x(i) < r.min_val) r.min_val = x(i), r.min_loc = i;
    if (x(i) > r.max_val) r.max_val = x(i), r.max_loc = i;
  };
  row(
      "min_max_loc", [&] { K::parallel_reduce(n, locate, K::MinMaxLoc<T, int>(range)); },
      [&] { return static_cast<double>(range.max_val); });
  for (const int length : {8, 64}) {
    int bins[64] = {};
    row(
        "array_of_" + std::to_string(length), [&] { K::parallel_reduce(n, Histogram<T>{length, x}, bins); },
        [&] { return bins[3]; });
  }
  const auto prefix = KOKKOS_LAMBDA(int i, T& sum, bool final) {
    sum += x(i);
    if (final) y(i) = sum;
  };
  row("scan", [&] { K::parallel_scan(n, prefix); }, written);
  row("scan_total", [&] { K::parallel_scan(n, prefix, total); }, result);

  row("copy", [&] { K::deep_copy(y, x); }, written);
  row("fill", [&] { K::deep_copy(y, T(3)); }, written);
  row("zero", [&] { K::deep_copy(y, T(0)); }, written);
  const auto host = K::create_mirror(x);
  row("download", [&] { K::deep_copy(host, x); }, unchecked);
  row("upload", [&] { K::deep_copy(y, host); }, written);
  row("allocate", [&] { const View<T*> fresh("fresh", n); }, unchecked);
  View<T*> growing("growing", n);
  row("resize", [&] { K::resize(growing, growing.extent_int(0) == n ? n + 1 : n); }, unchecked);
  const K::Random_XorShift64_Pool<> pool(1);
  row("fill_random", [&] { K::fill_random(y, pool, T(9)); }, unchecked);
}

template <class Layout>
void matrices(const Row& row, int columns) {
  const int rows = row.count / columns;
  const View<double**, Layout> a("a", rows, columns), b("b", rows, columns);
  const View<double**, std::conditional_t<std::is_same_v<Layout, K::LayoutLeft>, K::LayoutRight, K::LayoutLeft>> turned(
      "turned", rows, columns);
  const View<double*> sums("sums", rows);
  fill_with_noise(a, 1);
  const K::MDRangePolicy<K::Rank<2>> box({0, 0}, {rows, columns});
  const auto scale = KOKKOS_LAMBDA(int i, int j) { b(i, j) = 2 * a(i, j); };
  row("box_for", [&] { K::parallel_for(box, scale); }, [&] { return checksum(b); });
  double total = 0;
  const auto add = KOKKOS_LAMBDA(int i, int j, double& sum) { sum += a(i, j); };
  row("box_sum", [&] { K::parallel_reduce(box, add, total); }, [&] { return total; });
  const auto add_row = KOKKOS_LAMBDA(const Team& team, double& all) {
    const int i = team.league_rank();
    double mine = 0;
    K::parallel_reduce(K::TeamVectorRange(team, columns), [&](int j, double& sum) { sum += a(i, j); }, mine);
    K::single(K::PerTeam(team), [&] { all += mine; });
  };
  row("team_sum", [&] { K::parallel_reduce(Teams(rows, K::AUTO), add_row, total); }, [&] { return total; });
  row("relayout", [&] { K::deep_copy(turned, a); }, [&] { return checksum(turned); });
  row("copy_column", [&] { K::deep_copy(sums, K::subview(a, K::ALL, 1)); }, [&] { return checksum(sums); });
  const K::pair<int, int> inner(1, columns - 1);
  row("fill_block", [&] { K::deep_copy(K::subview(b, K::ALL, inner), 1.0); }, [&] { return checksum(b); });
  const K::Random_XorShift64_Pool<> pool(1);
  row("fill_random", [&] { K::fill_random(b, pool, 1.0); }, unchecked);
}

void containers(const Row& row) {
  const int n = row.count;
  const View<double*> x("x", n);
  const K::DynRankView<double> any_rank(x);
  const auto set_any_rank = KOKKOS_LAMBDA(int i) { any_rank(i) = i; };
  row("dyn_rank_view", [&] { K::parallel_for(n, set_any_rank); }, [&] { return checksum(x); });
  const X::OffsetView<double*> offset(x, {-5});
  const auto set_offset = KOKKOS_LAMBDA(int i) { offset(i - 5) = 1; };
  row("offset_view", [&] { K::parallel_for(n, set_offset); }, [&] { return checksum(x); });
  X::DynamicView<double*> chunks("chunks", 1 << 16, n);
  chunks.resize_serial(n);
  const auto set_chunks = KOKKOS_LAMBDA(int i) { chunks(i) = i; };
  row("dynamic_view", [&] { K::parallel_for(n, set_chunks); }, unchecked);
  K::DualView<double*> dual("dual", n);
  row("dual_view", [&] { dual.modify_host(), dual.sync_device(); }, unchecked);

  K::Bitset<Space> bits(n);
  const auto set_bit = KOKKOS_LAMBDA(int i) {
    if (i % 3 == 0) bits.set(i);
  };
  row("bitset_set", [&] { bits.reset(), K::parallel_for(n, set_bit); }, [&] { return bits.count(); });
  row("bitset_count", [&] { static_cast<void>(bits.count()); }, unchecked);

  View<double*> bins("bins", K::min(n, 1 << 16));
  auto scatter = X::create_scatter_view(bins);
  const auto deposit = KOKKOS_LAMBDA(int i) { scatter.access()(i * 7U % bins.extent_int(0)) += 1; };
  row(
      "scatter_view", [&] { scatter.reset_except(bins), K::parallel_for(n, deposit), X::contribute(bins, scatter); },
      [&] { return checksum(bins); });

  // A tenth as many, as these cost far more than a load.
  const int fewer = n / 10;
  const X::UniqueToken<Space> tokens;
  const auto take_token = KOKKOS_LAMBDA(int) { tokens.release(tokens.acquire()); };
  row("unique_token", [&] { K::parallel_for(fewer, take_token); }, unchecked);
  const K::MemoryPool<Space> pool(Space::memory_space(), std::size_t{1} << 26, 64, 1024, 1 << 16);
  const auto take_block = KOKKOS_LAMBDA(int) {
    if (void* block = pool.allocate(64)) pool.deallocate(block, 64);
  };
  row("memory_pool", [&] { K::parallel_for(fewer / 10, take_block); }, unchecked);
  K::UnorderedMap<int, int> map(fewer);
  const auto insert = KOKKOS_LAMBDA(int i) { map.insert(i / 2 * 5, i); };
  row("map_insert_twice", [&] { map.clear(), K::parallel_for(fewer, insert); }, [&] { return map.size(); });
  int found = 0;
  const auto find = KOKKOS_LAMBDA(int i, int& count) { count += map.exists(i) ? 1 : 0; };
  row("map_find", [&] { K::parallel_reduce(fewer, find, found); }, [&] { return found; });
  row("map_size", [&] { found = static_cast<int>(map.size()); }, [&] { return found; });
}

int main(int argc, char** argv) {
  return run_sizes(argc, argv, [](int count) {
    patterns<double>({"double", count});
    patterns<int>({"int", count});
    const int side = static_cast<int>(std::sqrt(count));
    matrices<K::LayoutLeft>({"left_square", count}, side);
    matrices<K::LayoutRight>({"right_square", count}, side);
    matrices<K::LayoutLeft>({"left_thin", count}, 4);
    matrices<K::LayoutRight>({"right_thin", count}, 4);
    containers({"double", count});
  });
}
