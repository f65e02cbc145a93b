// Sorts inside a team, and sorts and random fills of the other kinds of view.
#include <Kokkos_DynRankView.hpp>
#include <Kokkos_DynamicView.hpp>
#include <Kokkos_Random.hpp>
#include <Kokkos_Sort.hpp>
#include <algorithm>

#include "support.hpp"

namespace heddle::test::sorting {

/// Falling, or else no order at all.
struct Whimsical {
  bool is_order;
  HEDDLE_FUNCTION bool operator()(int a, int b) const { return is_order ? a > b : mix(3 * a + b) % 2 == 0; }
};

using Table = View<int**, LayoutRight, Space>;

/// Row r is sorted as far as its r-th element.
struct SortRows {
  Table plain, keys, places;
  Whimsical less;
  bool by_team;

  HEDDLE_FUNCTION static auto start_of(const Table& table, int r) { return heddle::subview(table, r, pair(0, r)); }
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    namespace KE = Kokkos::Experimental;
    const int r = by_team ? team.league_rank() : team.league_rank() * team.team_size() + team.team_rank();
    if (by_team) {
      KE::sort_team(team, start_of(plain, r));
      KE::sort_by_key_team(team, start_of(keys, r), start_of(places, r), less);
    } else if (r < keys.extent_int(0)) {
      KE::sort_thread(team, start_of(plain, r));
      KE::sort_by_key_thread(team, start_of(keys, r), start_of(places, r), less);
    }
  }
};

TEST(NestedSort, GivesOnePermutationForEveryTeam) {
  constexpr int rows = 70;
  std::vector<int> numbers(std::size_t{rows} * rows), indices(numbers.size());
  for (int i = 0; i < rows * rows; ++i) {
    numbers[i] = static_cast<int>(mix(i) % 40);
    indices[i] = i;
  }
  const auto placed = [](const std::vector<int>& given) {
    Table table("table", rows, rows);
    deep_copy(table, View<const int**, LayoutRight, HostSpace>(given.data(), rows, rows));
    return table;
  };
  const auto flat = [](const Table& table) { return elements(Vector<int>(table.data(), table.size())); };

  for (const bool is_order : {true, false}) {
    std::vector<int> first_places;
    for (const auto& [team_size, lanes] : {pair(1, 1), pair(3, 4), pair(33, 1)}) {
      for (const bool by_team : {true, false}) {
        const SortRows body{placed(numbers), placed(numbers), placed(indices), {is_order}, by_team};
        parallel_for(Teams<>(rows, team_size, lanes), body);
        const std::vector<int> plain = flat(body.plain), keys = flat(body.keys), places = flat(body.places);
        if (first_places.empty()) first_places = places;
        ASSERT_EQ(places, first_places);
        std::vector<int> rising = numbers, falling = numbers, sorted_places = places;
        for (Index r = 0; r < rows; ++r) {
          std::sort(&rising[r * rows], &rising[r * rows + r]);
          std::reverse_copy(&rising[r * rows], &rising[r * rows + r], &falling[r * rows]);
          std::sort(&sorted_places[r * rows], &sorted_places[r * rows + r]);
        }
        ASSERT_EQ(plain, rising);
        ASSERT_EQ(sorted_places, indices);
        ASSERT_TRUE(!is_order || keys == falling);
        for (int i = 0; i < rows * rows; ++i) ASSERT_EQ(keys[i], numbers[places[i]]);
      }
    }
  }
}

TEST(OtherViews, AreFilledAndSortedAsViewsAre) {
  const Vector<int> plain("plain", 60);
  const DynRankView<int, LayoutRight, Space> ranked("ranked", 3, 20);
  fill_random(plain, RandomPool<Space>(5), 1000);
  fill_random(ranked, Kokkos::Random_XorShift64_Pool<Space>(5), 1000);
  std::vector<int> wanted = elements(plain);
  EXPECT_EQ(elements(Vector<int>(ranked.data(), 60)), wanted);

  DynamicView<int*, Space> grown("grown", 8, 100);
  grown.resize_serial(20);
  grown.resize_serial(60);
  deep_copy(grown, plain);
  Kokkos::sort(grown, 5, 50);
  deep_copy(plain, grown);
  std::sort(&wanted[5], &wanted[50]);
  EXPECT_EQ(elements(plain), wanted);
  EXPECT_TRUE(refuses({"grown", "61"}, [&] { Kokkos::sort(grown, 0, 61); }));
}

}  // namespace heddle::test::sorting
