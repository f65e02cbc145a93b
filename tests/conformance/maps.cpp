// UnorderedMap when it is crowded, erased from and shared, and its default hash on keys whose bytes mislead.
#include <heddle/containers.hpp>

#include <array>

#include "support.hpp"

namespace heddle::test::maps {

using Map = UnorderedMap<std::uint64_t, int, Space>;

struct Outcomes {
  int added, failed;
};

/// Inserts each of the keys [first, first + keys) many times, with neighbouring iterations on the same key or not.
Outcomes insert_keys(const Map& map, int first, int keys, int repeats = 1, int together = 1) {
  const Vector<int> counts("counts", 2);
  parallel_for(
      Range<>(0, keys * repeats), HEDDLE_LAMBDA(int i) {
        const int key = first + i / together % keys;
        const auto result = map.insert(key, 3 * key);
        if (!result.existing()) atomic_inc(&counts(result.failed() ? 1 : 0));
      });
  const auto got = elements(counts);
  return {got[0], got[1]};
}

/// How many of the keys [0, keys) are there, with their values.
int count_found(const Map& map, int keys) {
  int count = 0;
  parallel_reduce(
      Range<>(0, keys),
      HEDDLE_LAMBDA(int key, int& found) {
        const auto index = map.find(key);
        found += map.valid_at(index) && map.value_at(index) == 3 * key ? 1 : 0;
      },
      count);
  return count;
}

/// Erases each of the keys [0, keys) twice.
int count_erased(const Map& map, int keys) {
  int count = 0;
  parallel_reduce(
      Range<>(0, 2 * keys), HEDDLE_LAMBDA(int i, int& erased) { erased += map.erase(i / 2) ? 1 : 0; }, count);
  return count;
}

TEST(Maps, OnlyAFullMapFails) {
  for (const int hint : {0, is_fast ? 1000 : 200}) {
    for (const int together : {1, 8, 64}) {
      const Map map(hint);
      const auto room = static_cast<int>(map.capacity());
      const int repeats = is_fast ? 512 : together;
      EXPECT_EQ(insert_keys(map, 0, room, repeats, together).failed, 0);
      EXPECT_FALSE(map.failed_insert());
      EXPECT_EQ(count_found(map, room), room);

      const Map crowded(hint);
      const Outcomes outcomes = insert_keys(crowded, 0, room + 5, repeats, together);
      EXPECT_EQ(outcomes.added, room);
      EXPECT_EQ(outcomes.failed, 5 * repeats);
      EXPECT_TRUE(crowded.failed_insert());
      EXPECT_EQ(crowded.size(), crowded.capacity());
      EXPECT_EQ(count_found(crowded, room + 5), room);
    }
  }
}

TEST(Maps, NodesAreFoundWhereverErasingLeavesThem) {
  Map map(is_fast ? 200000 : 2000);
  const auto room = static_cast<int>(map.capacity()), few = room / 50;
  EXPECT_EQ(insert_keys(map, 0, room).added, room);
  map.begin_erase();
  EXPECT_EQ(count_erased(map, few), few);
  map.end_erase();
  const Outcomes outcomes = insert_keys(map, room, few + 3);
  EXPECT_TRUE(outcomes.added == few && outcomes.failed == 3);
  EXPECT_EQ(count_found(map, room + few + 3), room);
}

TEST(Maps, AKeyIsErasedWhollyOrNotAtAll) {
  Map map(2000);
  const auto room = static_cast<int>(map.capacity());
  const auto holds = [&](int count) {
    return count_found(map, 2 * room) == count && static_cast<int>(map.size()) == count;
  };
  EXPECT_TRUE(holds(0));
  insert_keys(map, 0, room);
  EXPECT_EQ(count_erased(map, 10), 0);
  EXPECT_TRUE(holds(room));
  EXPECT_EQ(insert_keys(map, room, 10).failed, 10);

  map.begin_erase();
  EXPECT_TRUE(map.erasable());
  EXPECT_EQ(count_erased(map, 10), 10);
  EXPECT_EQ(insert_keys(map, 5, 10).failed, 5);
  EXPECT_TRUE(holds(room - 10));
  map.end_erase();
  EXPECT_TRUE(holds(room - 10));
  EXPECT_EQ(insert_keys(map, room, 10).added, 10);
  EXPECT_TRUE(holds(room));
}

TEST(Maps, CopiesSeeADeepCopyAndSurviveARehash) {
  for (const int hint : {100, 1000, 5000}) {
    const Map source(hint);
    insert_keys(source, 0, 90);
    Map map(1000);
    const Map held = map;
    insert_keys(held, 500, 7);
    EXPECT_EQ(held.size(), 7U);
    deep_copy(map, source);
    deep_copy(map, map);
    EXPECT_EQ(count_found(held, 1000), 90);
    insert_keys(held, 90, 10);
    EXPECT_EQ(map.size(), 100U);
    EXPECT_EQ(source.size(), 90U);

    map.rehash(3000);
    EXPECT_EQ(count_found(map, 1000), 100);
    map.clear();
    EXPECT_EQ(map.size(), 0U);
    EXPECT_EQ(count_found(held, 1000), 100);
  }
  const Map large(1000);
  insert_keys(large, 0, 1000);
  Map small(view_alloc("small"), 10);
  {
    const Map held = small;
    EXPECT_TRUE(refuses({"small", "1000"}, [&] { deep_copy(small, large); }));
  }
  deep_copy(small, large);
  EXPECT_EQ(count_found(small, 1000), 1000);
}

struct Padded {
  char tag;
  pair<short, Array<double, 2>> place;
  complex<float> phase;
  half_t weights[2];
};

KERNEL_TEST(Maps, EqualKeysEnterOnce) {
  const View<Padded*, HostSpace> given("given", 60);
  for (int i = 0; i < 60; ++i) {
    const float zero = i % 2 == 0 ? 0.0F : -0.0F;
    Padded& key = given(i);
    std::memset(static_cast<void*>(&key), i, sizeof(Padded));
    key.tag = 1;
    key.place.first = 2;
    key.place.second = {zero, std::copysign(NAN, zero)};
    key.phase = {1, zero};
    key.weights[0] = zero;
    key.weights[1] = i % 3;
  }
  const auto keys = create_mirror_view_and_copy(Memory(), given);
  const UnorderedMap<Padded, void, Space> set(100);
  parallel_for(Range<>(0, 60), HEDDLE_LAMBDA(int i) { set.insert(keys(i)); });
  EXPECT_EQ(set.size(), 3U);
}

/// `set(key, x)` writes a key's members, over padding that differs each time.
template <class Key, class Set>
void check_key(const Set& set) {
  const double numbers[] = {0.0, -0.0, NAN, -NAN, 1.0, 1.0, -1.0, 2.0};
  Key keys[8];
  for (int i = 0; i < 8; ++i) {
    std::memset(static_cast<void*>(&keys[i]), 17 * i, sizeof(Key));
    set(keys[i], numbers[i]);
  }
  for (int i = 0; i < 8; ++i) {
    for (int j = 0; j < i; ++j) {
      const bool are_equal = i < 6 && i / 2 == j / 2;
      EXPECT_EQ(pod_equal_to<Key>()(keys[i], keys[j]), are_equal) << sizeof(Key) << " bytes: " << i << ", " << j;
      EXPECT_EQ(pod_hash<Key>()(keys[i]) == pod_hash<Key>()(keys[j]), are_equal) << sizeof(Key) << " bytes";
    }
  }
}

TEST(Maps, TheDefaultHashReadsValues) {
  check_key<bhalf_t>([](auto& key, double x) { key = x; });
  check_key<Array<half_t, 2>>([](auto& key, double x) { key = {1, x}; });
  check_key<std::pair<char, std::array<double, 1>>>([](auto& key, double x) { key.first = 0, key.second[0] = x; });
  // A GPU's compiler has no long double.
#if !HEDDLE_DEVICE_PASS
  check_key<long double>([](auto& key, double x) { key = x; });
#endif
}

}  // namespace heddle::test::maps
