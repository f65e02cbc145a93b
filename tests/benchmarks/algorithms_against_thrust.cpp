// Each algorithm beside Thrust's, on 10^8 ints. Each figure is Thrust's time over Heddle's.
// Thrust is given Heddle's pool for its temporary memory, and is not made to wait where it need not.
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/fill.h>
#include <thrust/find.h>
#include <thrust/partition.h>
#include <thrust/reduce.h>
#include <thrust/reverse.h>
#include <thrust/scan.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>
#include <thrust/unique.h>

#include <heddle/algorithms.hpp>

#include <cstdio>

#include "race.hpp"

namespace own = heddle::algorithms;
using heddle::Index;

struct Pool {
  using value_type = char;

  static char* allocate(std::ptrdiff_t bytes) { return static_cast<char*>(heddle::Cuda().allocate(bytes)); }
  static void deallocate(char* data, std::size_t bytes) { heddle::Cuda().deallocate(data, bytes); }
};

struct IsEven {
  HEDDLE_FUNCTION bool operator()(int x) const { return x % 2 == 0; }
};
struct IsNegative {
  HEDDLE_FUNCTION bool operator()(int x) const { return x < 0; }
};
struct Square {
  HEDDLE_FUNCTION int operator()(int x) const { return x * x; }
};

/// `refresh` comes before each call, and its time is taken off.
template <class Ours, class Theirs, class Refresh = void (*)()>
void measure(const char* name, const Ours& ours, const Theirs& theirs, const Refresh& refresh = [] {}) {
  using heddle::benchmark::race;
  const double refreshing = race(refresh, refresh).ours;
  const auto result = race([&] { refresh(), ours(); }, [&] { refresh(), theirs(); });
  std::printf("%-18s %8.0f us %5.2f\n", name, 1e6 * (result.ours - refreshing),
              (result.theirs - refreshing) / (result.ours - refreshing));
}

int main() {
  constexpr int n = 100'000'000;
  const heddle::View<int*> x("x", n), runs("runs", n), y("y", n), z("z", n);
  // Small random numbers, and rising keys in runs that average four.
  heddle::parallel_for(
      n, HEDDLE_LAMBDA(Index i) {
        x(i) = static_cast<int>(heddle::detail::scramble(i) % 4);
        runs(i) = x(i) == 0 ? 1 : 0;
      });
  own::inclusive_scan(runs, runs);
  int *const in = x.data(), *const keys = runs.data(), *const out = y.data(), *const other = z.data();
  Pool pool;
  const auto on = thrust::cuda::par_nosync(pool);

  measure("fill", [&] { own::fill(y, 7); }, [&] { thrust::fill(on, out, out + n, 7); });
  measure("copy", [&] { own::copy(x, y); }, [&] { thrust::copy(on, in, in + n, out); });
  measure("copy_if", [&] { own::copy_if(x, y, IsEven()); }, [&] { thrust::copy_if(on, in, in + n, out, IsEven()); });
  measure(
      "transform", [&] { own::transform(x, y, Square()); }, [&] { thrust::transform(on, in, in + n, out, Square()); });
  measure("reduce", [&] { own::reduce(x); }, [&] { thrust::reduce(on, in, in + n); });
  measure(
      "transform_reduce", [&] { own::transform_reduce(x, 0, own::Plus(), Square()); },
      [&] { thrust::transform_reduce(on, in, in + n, Square(), 0, cuda::std::plus<>()); });
  measure("inclusive_scan", [&] { own::inclusive_scan(x, y); }, [&] { thrust::inclusive_scan(on, in, in + n, out); });
  measure("exclusive_scan", [&] { own::exclusive_scan(x, y); }, [&] { thrust::exclusive_scan(on, in, in + n, out); });
  measure(
      "reduce_by_key", [&] { own::reduce_by_key(runs, x, y, z); },
      [&] { thrust::reduce_by_key(on, keys, keys + n, in, out, other); });
  measure("count_if", [&] { own::count_if(x, IsEven()); }, [&] { thrust::count_if(on, in, in + n, IsEven()); });
  measure("find_if", [&] { own::find_if(x, IsNegative()); }, [&] { thrust::find_if(on, in, in + n, IsNegative()); });
  measure("min_element", [&] { own::min_element(x); }, [&] { thrust::min_element(on, in, in + n); });
  measure("max_element", [&] { own::max_element(x); }, [&] { thrust::max_element(on, in, in + n); });
  measure("unique_copy", [&] { own::unique_copy(runs, y); }, [&] { thrust::unique_copy(on, keys, keys + n, out); });
  measure("unique", [&] { own::unique(y); }, [&] { thrust::unique(on, out, out + n); }, [&] { own::copy(runs, y); });
  measure(
      "partition", [&] { own::partition(y, IsEven()); }, [&] { thrust::stable_partition(on, out, out + n, IsEven()); },
      [&] { own::copy(x, y); });
  measure("reverse", [&] { own::reverse(y); }, [&] { thrust::reverse(on, out, out + n); });
  own::exclusive_scan(x, z);
  measure(
      "lower_bound", [&] { own::lower_bound(runs, z, y); },
      [&] { thrust::lower_bound(on, keys, keys + n, other, other + n, out); });
}
