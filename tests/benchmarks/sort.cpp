// heddle::sort and sort_by_key beside a direct call of CUB whose buffers are all allocated beforehand.
#include <heddle/random.hpp>
#include <heddle/sort.hpp>

#include "native.hpp"

namespace heddle::benchmark::sorting {

template <class Key>
Race beside_cub(int count, bool with_values) {
  const Space queue;
  const View<Key*> input("input", count), keys("keys", count), spare_keys("spare keys", count);
  const View<int*> values("values", count), spare_values("spare values", count);
  fill_random(input, RandomPool<>(1), Key(2000000000));
  const auto direct = [&](void* storage, std::size_t bytes) {
    cub::DoubleBuffer<Key> key_buffers(keys.data(), spare_keys.data());
    cub::DoubleBuffer<int> value_buffers(values.data(), spare_values.data());
    return with_values ? cub::DeviceRadixSort::SortPairs(storage, bytes, key_buffers, value_buffers, count, 0,
                                                         8 * sizeof(Key), queue.cuda_stream())
                       : cub::DeviceRadixSort::SortKeys(storage, bytes, key_buffers, count, 0, 8 * sizeof(Key),
                                                        queue.cuda_stream());
  };
  return race([&] { with_values ? sort_by_key(queue, keys, values) : heddle::sort(queue, keys); },
              [&] { native::with_storage(direct); }, [&] { deep_copy(queue, keys, input); });
}

const Cases cases([] {
  for (const int count : {1'000, 1'000'000, 100'000'000}) {
    for (const bool with_values : {false, true}) {
      const std::string shape = (with_values ? "/pairs/" : "/keys/") + std::to_string(count);
      add_case("sort/int" + shape, [=] { return beside_cub<int>(count, with_values); });
      add_case("sort/double" + shape, [=] { return beside_cub<double>(count, with_values); });
    }
  }
});

}  // namespace heddle::benchmark::sorting
