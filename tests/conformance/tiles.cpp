#include "support.hpp"

namespace heddle::test {

template <class V>
void number_elements(const V& view) {
  parallel_for(Range<>(0, view.size()), HEDDLE_LAMBDA(Index i) { view.data()[i] = static_cast<int>(mix(i) % 1000); });
}

KERNEL_TEST(Tiles, TransposeThroughScratch) {
  using Tiles = TilePolicy<Tile<32, 16>, Space>;
  using Square = Tiles::Scratch<int>;
  Random random(2);
  for (int round = 0; round < 6; ++round) {
    const Index n = random.between(round == 0 ? 0 : 1, round == 0 ? 0 : 100), m = random.between(1, 50);
    const View<int**, Space> in("in", n, m), out("out", m, n);
    number_elements(in);
    deep_copy(out, -1);
    parallel_for(
        Tiles(in).with_scratch<Square>(), HEDDLE_LAMBDA(const Tiles::member_type& team) {
          const Square square(team);
          parallel_for(TileRange(team), [&](int i, int j) { square(i, j) = in(i, j); });
          team.team_barrier();
          parallel_for(TransposedTileRange(team), [&](int i, int j) { out(j, i) = square(i, j); });
        });
    const auto given = on_host(in), got = on_host(out);
    for (Index p = 0; p < n * m; ++p) ASSERT_EQ(got(p / n, p % n), given(p % n, p / n)) << n << ' ' << m;
  }
}

KERNEL_TEST(Tiles, AStencilReadsItsHaloFromScratch) {
  using Tiles = TilePolicy<Tile<3, 4, 9>, Space, Rank<3, Iterate::Right>, IndexType<Index>, LaunchBounds<96>>;
  using Near = Tiles::Scratch<int, 2>;
  const View<int***, LayoutLeft, Space> u("u", 11, 12, 25), out("out", 11, 12, 25);
  number_elements(u);
  parallel_for(
      Tiles(interior(u, 2)).with_scratch<Near>(), HEDDLE_LAMBDA(const Tiles::member_type& team) {
        const Near near(team);
        parallel_for(TileRange<2>(team), [&](Index i, Index j, Index k) { near(i, j, k) = u(i, j, k); });
        team.team_barrier();
        parallel_for(TileRange(team), [&](Index i, Index j, Index k) {
          out(i, j, k) += near(i - 2, j - 2, k - 2) + 3 * near(i + 2, j + 2, k + 2);
        });
      });
  const auto given = on_host(u), got = on_host(out);
  for (int p = 0; p < 11 * 12 * 25; ++p) {
    const int i = p % 11, j = p / 11 % 12, k = p / 132;
    const bool is_inside = min({i, j, k}) >= 2 && i < 9 && j < 10 && k < 23;
    ASSERT_EQ(got(i, j, k), is_inside ? given(i - 2, j - 2, k - 2) + 3 * given(i + 2, j + 2, k + 2) : 0);
  }
}

/// On a GPU these teams fill whole rows, and the rows with their halo do not divide evenly between them.
KERNEL_TEST(Tiles, WholeTilesVisitEachPointOfTheirHaloOnce) {
  using Tiles = TilePolicy<Tile<32, 32>, Space>;
  const View<int***, Space> visits("visits", 34, 34, 2);
  parallel_for(
      Tiles(box(Space(), 64, 32)), HEDDLE_LAMBDA(const Tiles::member_type& team) {
        parallel_for(TileRange<1>(team),
                     [&](int i, int j) { ++visits(i - team.begin(0) + 1, j + 1, team.league_rank()); });
      });
  const auto host = on_host(visits);
  EXPECT_EQ(std::vector(host.data(), host.data() + host.size()), std::vector(host.size(), 1));
}

KERNEL_TEST(Tiles, EachTeamKnowsItsTileAndReducesOverIt) {
  using Tiles = TilePolicy<Tile<10, 7>, Space>;
  const Checks checks;
  Index points = 0;
  parallel_reduce(
      Tiles(box(Space(), {-5, 3}, {20, 18})),
      HEDDLE_LAMBDA(const Tiles::member_type& team, Index& total) {
        checks.expect((team.begin(0) + 5) % 10 == 0 && team.end(0) == min(team.begin(0) + 10, 20));
        checks.expect((team.begin(1) - 3) % 7 == 0 && team.end(1) == min(team.begin(1) + 7, 18));
        const Index own = parallel_sum(TileRange(team), [](int, int) { return 1; });
        checks.expect(own == team.extent(0) * team.extent(1));
        single(PerTeam(team), [&] { total += own; });
      },
      points);
  EXPECT_TRUE(checks.all_held());
  EXPECT_EQ(points, 25 * 15);
  EXPECT_TRUE(refuses({"ends before"}, [] { return Tiles(box(Space(), {5, 0}, {4, 4})); }));
  EXPECT_TRUE(refuses({"IndexType"}, [] { return Tiles(box(Space(), Index{1} << 32, 1)); }));
  EXPECT_TRUE(refuses({"too many"}, [] { return Tiles(box(Space(), 1 << 29, 1 << 29)); }));
}

}  // namespace heddle::test
