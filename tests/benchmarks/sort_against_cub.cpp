// heddle::sort and sort_by_key beside a direct call of CUB whose buffers are all allocated beforehand.
#include <heddle/random.hpp>
#include <heddle/sort.hpp>

#include <cstdio>
#include <cub/device/device_radix_sort.cuh>

template <class Key>
void compare(const char* name, int count, bool with_values) {
  const heddle::Cuda queue;
  const heddle::View<Key*> input("input", count), keys("keys", count), spare_keys("spare keys", count);
  const heddle::View<int*> values("values", count), spare_values("spare values", count);
  const heddle::View<char*> storage("storage", 1 << 28);
  heddle::fill_random(input, heddle::RandomPool<>(1), Key(2000000000));

  const auto ours = [&] { with_values ? heddle::sort_by_key(queue, keys, values) : heddle::sort(queue, keys); };
  const auto direct = [&] {
    cub::DoubleBuffer<Key> key_buffers(keys.data(), spare_keys.data());
    cub::DoubleBuffer<int> value_buffers(values.data(), spare_values.data());
    std::size_t bytes = storage.size();
    const cudaError_t status =
        with_values ? cub::DeviceRadixSort::SortPairs(storage.data(), bytes, key_buffers, value_buffers, count)
                    : cub::DeviceRadixSort::SortKeys(storage.data(), bytes, key_buffers, count);
    if (status != cudaSuccess) heddle::abort(cudaGetErrorString(status));
  };
  const auto fastest = [&](const auto& sort) {
    double best = INFINITY;
    for (int round = 0; round < 9; ++round) {
      heddle::deep_copy(keys, input);
      const heddle::Timer timer;
      sort();
      heddle::fence();
      best = std::fmin(best, timer.seconds());
    }
    return best;
  };
  const double heddle_seconds = fastest(ours);
  const double cub_seconds = fastest(direct);
  std::printf("%-7s %-6s %10d %9.1f us %9.1f us  speed %.2f\n", name, with_values ? "pairs" : "keys", count,
              1e6 * heddle_seconds, 1e6 * cub_seconds, cub_seconds / heddle_seconds);
}

int main() {
  for (const int count : {1000000, 100000000}) {
    for (const bool with_values : {false, true}) {
      compare<int>("int", count, with_values);
      compare<double>("double", count, with_values);
    }
  }
}
