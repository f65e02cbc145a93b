// Each algorithm beside Thrust's, on ints.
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

#include "race.hpp"

namespace heddle::benchmark::sequences {

namespace own = heddle::algorithms;

struct Pool {
  using value_type = char;

  static char* allocate(std::ptrdiff_t bytes) { return static_cast<char*>(Space().allocate(bytes)); }
  static void deallocate(char* data, std::size_t bytes) { Space().deallocate(data, bytes); }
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

struct Operands {
  int n;
  View<int*> x{"x", n}, runs{"runs", n}, y{"y", n}, z{"z", n};
  int *in = x.data(), *keys = runs.data(), *out = y.data(), *other = z.data();
  Pool pool{};

  /// Small random numbers, and rising keys in runs that average four.
  void fill() const {
    fill_with_noise(x, 1, 4);
    transform(runs, HEDDLE_LAMBDA(int value) { return value == 0 ? 1 : 0; }, x);
    own::inclusive_scan(runs, runs);
    own::exclusive_scan(x, z);
  }
};

using Call = void (*)(Operands&);

void add(const std::string& name, Call ours, Call theirs, Call refresh = nullptr) {
  for (const int n : {1'000, 1'000'000, 100'000'000, 1'000'000'000}) {
    const auto run = [=] {
      Operands operands{n};
      operands.fill();
      const auto on_operands = [&](Call call) { return [&operands, call] { call(operands); }; };
      return refresh == nullptr ? race(on_operands(ours), on_operands(theirs))
                                : race(on_operands(ours), on_operands(theirs), on_operands(refresh));
    };
    add_case("algorithms/" + name + '/' + std::to_string(n), run, 24.0 * n);
  }
}

// A call on the operands `o`, in which `on` is Thrust's policy.
#define CALL(...)                                                      \
  [](Operands& o) {                                                    \
    [[maybe_unused]] const auto on = thrust::cuda::par_nosync(o.pool); \
    __VA_ARGS__;                                                       \
  }

void add_all() {
  add("fill", CALL(own::fill(o.y, 7)), CALL(thrust::fill(on, o.out, o.out + o.n, 7)));
  add("copy", CALL(own::copy(o.x, o.y)), CALL(thrust::copy(on, o.in, o.in + o.n, o.out)));
  add("copy_if", CALL(own::copy_if(o.x, o.y, IsEven())), CALL(thrust::copy_if(on, o.in, o.in + o.n, o.out, IsEven())));
  add("transform", CALL(own::transform(o.x, o.y, Square())),
      CALL(thrust::transform(on, o.in, o.in + o.n, o.out, Square())));
  add("reduce", CALL(own::reduce(o.x)), CALL(thrust::reduce(on, o.in, o.in + o.n)));
  add("transform_reduce", CALL(own::transform_reduce(o.x, 0, own::Plus(), Square())),
      CALL(thrust::transform_reduce(on, o.in, o.in + o.n, Square(), 0, cuda::std::plus<>())));
  add("inclusive_scan", CALL(own::inclusive_scan(o.x, o.y)), CALL(thrust::inclusive_scan(on, o.in, o.in + o.n, o.out)));
  add("exclusive_scan", CALL(own::exclusive_scan(o.x, o.y)), CALL(thrust::exclusive_scan(on, o.in, o.in + o.n, o.out)));
  add("reduce_by_key", CALL(own::reduce_by_key(o.runs, o.x, o.y, o.z)),
      CALL(thrust::reduce_by_key(on, o.keys, o.keys + o.n, o.in, o.out, o.other)));
  add("count_if", CALL(own::count_if(o.x, IsEven())), CALL(thrust::count_if(on, o.in, o.in + o.n, IsEven())));
  add("find_if", CALL(own::find_if(o.x, IsNegative())), CALL(thrust::find_if(on, o.in, o.in + o.n, IsNegative())));
  add("min_element", CALL(own::min_element(o.x)), CALL(thrust::min_element(on, o.in, o.in + o.n)));
  add("max_element", CALL(own::max_element(o.x)), CALL(thrust::max_element(on, o.in, o.in + o.n)));
  add("unique_copy", CALL(own::unique_copy(o.runs, o.y)), CALL(thrust::unique_copy(on, o.keys, o.keys + o.n, o.out)));
  add("unique", CALL(own::unique(o.y)), CALL(thrust::unique(on, o.out, o.out + o.n)), CALL(own::copy(o.runs, o.y)));
  add("partition", CALL(own::partition(o.y, IsEven())),
      CALL(thrust::stable_partition(on, o.out, o.out + o.n, IsEven())), CALL(own::copy(o.x, o.y)));
  add("reverse", CALL(own::reverse(o.y)), CALL(thrust::reverse(on, o.out, o.out + o.n)));
  add("lower_bound", CALL(own::lower_bound(o.runs, o.z, o.y)),
      CALL(thrust::lower_bound(on, o.keys, o.keys + o.n, o.other, o.other + o.n, o.out)));
}

const Cases cases(add_all);

}  // namespace heddle::benchmark::sequences
