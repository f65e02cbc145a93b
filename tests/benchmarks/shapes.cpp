// Awkward shapes of work, where a library that was tuned on large plain loops falls off a cliff.
#include <heddle/algorithms.hpp>

#include "native.hpp"

namespace heddle::benchmark::shapes {

/// Elements in an array that is far larger than the caches.
constexpr int many = on_gpu ? 1 << 26 : 1 << 24;

void add_each(const std::string& name, std::initializer_list<int> sizes, const std::function<Race(int)>& run) {
  for (const int size : sizes) add_case("shapes/" + name + '/' + std::to_string(size), [=] { return run(size); });
}

template <class V, class Ranks = std::make_index_sequence<V::rank>>
struct AddPoints;
template <class V, std::size_t... R>
struct AddPoints<V, std::index_sequence<R...>> {
  V out, a, b;

  HEDDLE_FUNCTION void operator()(detail::repeat<int, R>... at) const { out(at...) = a(at...) + b(at...); }
};

/// The peer is one flat loop over the same memory.
template <class V, class Policy>
Race add_over(const V& out, const Policy& policy) {
  const V a("a", out.layout()), b("b", out.layout()), want("want", out.layout());
  fill_with_noise(a, 1);
  fill_with_noise(b, 2);
  double *const sums = want.data(), *const first = a.data(), *const second = b.data();
  const auto flat = HEDDLE_LAMBDA(int i) { sums[i] = first[i] + second[i]; };
  const Race result = race([&] { parallel_for(policy, AddPoints<V>{out, a, b}); },
                           [&] { native::for_each(static_cast<int>(out.size()), flat); });
  require_same(out.data(), sums, out.size());
  return result.moving(24.0 * out.size());
}

/// The extents are given fastest first. A zero takes up the rest of `many`.
template <int Rank>
void add_box(const Array<int, Rank>& extents) {
  std::string name;
  int given = 1;
  for (const int extent : extents) {
    if (!name.empty()) name += 'x';
    name += extent == 0 ? "N" : std::to_string(extent);
    given *= max(extent, 1);
  }
  add_case("shapes/box/" + name, [=] {
    Space::array_layout layout;
    for (int d = 0; d < Rank; ++d)
      layout.dimension[on_gpu ? d : Rank - 1 - d] = extents[d] == 0 ? many / given : extents[d];
    const View<detail::data_type_of<double, Extents<Rank>>> out("out", layout);
    return add_over(out, out);
  });
}

Race other_layout(int rows, bool follows_view) {
  using Other = std::conditional_t<on_gpu, LayoutRight, LayoutLeft>;
  const View<double**, Other> out("out", rows, many / rows);
  return follows_view ? add_over(out, out) : add_over(out, box(rows, many / rows));
}

template <class Field>
struct TwentyFields {
  Field field[20];

  HEDDLE_FUNCTION void operator()(int i) const {
    double sum = 0;
    for (int k = 1; k < 20; ++k) sum += k * field[k][i];
    field[0][i] = sum;
  }
};

Race twenty_views(int n) {
  TwentyFields<View<double*>> views;
  TwentyFields<double*> pointers{};
  for (int k = 0; k < 20; ++k) {
    views.field[k] = View<double*>("field", n);
    fill_with_noise(views.field[k], k);
    pointers.field[k] = views.field[k].data();
  }
  return race([&] { parallel_for(n, views); }, [&] { native::for_each(n, pointers); }).moving(160.0 * n);
}

/// Keeps `Live` values in registers for `steps` steps.
template <int Live, class Field>
struct Churn {
  Field out;
  int steps;

  HEDDLE_FUNCTION void operator()(int i) const {
    double state[Live];
    for (int k = 0; k < Live; ++k) state[k] = i + k;
    for (int step = 0; step < steps; ++step)
      for (int k = 0; k < Live; ++k) state[k] = 0.5 * state[k] + 0.25 * state[(k + Live / 2) % Live];
    double sum = 0;
    for (const double value : state) sum += value;
    out[i] = sum;
  }
};

template <int Live>
Race churn(int n, int steps) {
  const View<double*> out("out", n), want("want", n);
  const Race result = race([&] { parallel_for(n, Churn<Live, View<double*>>{out, steps}); },
                           [&] { native::for_each_spread(n, Churn<Live, double*>{want.data(), steps}); });
  require_same(out.data(), want.data(), n);
  return result;
}

Race beside_row_sums(const View<double*>& out, const View<double**, LayoutRight>& a, const Work& ours) {
  const View<double*> want("want", out.size());
  fill_with_noise(a, 1);
  const Race result = race(ours, [&] { native::row_sums(want.data(), a.data(), a.extent_int(0), a.extent_int(1)); });
  require_same(out.data(), want.data(), out.size());
  return result.moving(8.0 * a.size());
}

Race small_league(int rows) {
  const int columns = many / 4 / rows;
  const View<double**, LayoutRight> a("a", rows, columns);
  const View<double*> out("out", rows);
  const auto body = HEDDLE_LAMBDA(const TeamPolicy<>::member_type& team) {
    const int row = team.league_rank();
    const double total = parallel_sum(TeamThreadRange(team, columns), [&](int j) { return a(row, j); });
    single(PerTeam(team), [&] { out(row) = total; });
  };
  return beside_row_sums(out, a, [&] { parallel_for(TeamPolicy(rows, AUTO), body); });
}

/// A thread for each row, and its lanes along it.
Race vector_length(int lanes, int columns) {
  constexpr int rows_per_team = 64;
  const int rows = many / columns / rows_per_team * rows_per_team;
  const View<double**, LayoutRight> a("a", rows, columns);
  const View<double*> out("out", rows);
  const auto body = HEDDLE_LAMBDA(const TeamPolicy<>::member_type& team) {
    const int first = team.league_rank() * rows_per_team;
    parallel_for(TeamThreadRange(team, first, first + rows_per_team), [&](int row) {
      const double total = parallel_sum(ThreadVectorRange(team, columns), [&](int j) { return a(row, j); });
      single(PerThread(team), [&] { out(row) = total; });
    });
  };
  return beside_row_sums(out, a, [&] { parallel_for(TeamPolicy(rows / rows_per_team, AUTO, lanes), body); });
}

template <int N>
struct Moments {
  double sums[N] = {};

  HEDDLE_FUNCTION Moments& operator+=(const Moments& other) {
    for (int k = 0; k < N; ++k) sums[k] += other.sums[k];
    return *this;
  }
};

template <int N>
struct AddMoments {
  const double* x;

  HEDDLE_FUNCTION void operator()(int i, Moments<N>& moments) const {
    for (int k = 0; k < N; ++k) moments.sums[k] += (x[i] - k) * x[i];
  }
};

template <int N>
Race struct_reduction() {
  const View<double*> x("x", many);
  fill_with_noise(x, 1);
  const AddMoments<N> add{x.data()};
  Moments<N> got, want;
  const Race result =
      race([&] { parallel_reduce(many, add, got); }, [&] { want = native::accumulate<Moments<N>>(many, add); });
  require(got.sums[N - 1] == want.sums[N - 1]);
  return result.moving(8.0 * many);
}

template <class T>
struct CountKeys {
  using value_type = T[];
  int value_count;
  View<int*> keys;

  HEDDLE_FUNCTION void operator()(int i, T* bins) const { bins[keys(i)] += 1; }
};

template <class T, bool IsReduction = true>
Race count_keys(int length) {
  const View<int*> keys("keys", many);
  const View<T*> bins("bins", length), want("want", length);
  fill_with_noise(keys, 1, length);
  const auto ours = [&] {
    if constexpr (IsReduction)
      parallel_reduce(many, CountKeys<T>{length, keys}, bins);
    else
      algorithms::histogram(keys, bins);
  };
  const Race result = race(ours, [&] { native::histogram(want.data(), length, keys.data(), many); });
  require_same(bins.data(), want.data(), length);
  return result.moving(4.0 * many);
}

#ifdef HEDDLE_GPU_NAME
void add_three_sums() {}
#else
/// The Lennard-Jones force of particle j on particle i.
struct AddForce {
  View<double*> x, y, z;

  explicit AddForce(int count) : x("x", count), y("y", count), z("z", count) {
    for (int seed = 0; const View<double*>& coordinates : {x, y, z}) fill_with_noise(coordinates, ++seed, 9);
  }
  void operator()(int i, int j, double& a, double& b, double& c) const {
    const double dx = x(i) - x(j), dy = y(i) - y(j), dz = z(i) - z(j);
    const double s2 = 1 / (dx * dx + dy * dy + dz * dz + 1), s6 = s2 * s2 * s2, s = s6 * (s6 - 0.5) * s2;
    a += s * dx, b += s * dy, c += s * dz;
  }
};

Race three_sums_over_a_range(int count) {
  const AddForce force(count);
  const auto add = [=](int j, double& a, double& b, double& c) { force(0, j, a, b, c); };
  double got[3] = {}, want = 0;
  const Race result = race([&] { parallel_reduce(count, add, got[0], got[1], got[2]); },
                           [&] { want = native::three_sums<true>(0, count, add); });
  require(fabs(got[0] + got[1] + got[2] - want) <= 1e-6 * fabs(want));
  return result;
}

Race three_sums_in_vector_loops(int neighbours) {
  constexpr int count = 40'000;
  const AddForce force(count + neighbours);
  const View<double*> got("got", count), want("want", count);
  const auto ours = [=](const TeamPolicy<>::member_type& team) {
    const int i = team.league_rank();
    double sums[3] = {};
    parallel_reduce(
        ThreadVectorRange(team, i, i + neighbours),
        [&](int j, double& a, double& b, double& c) { force(i, j, a, b, c); }, sums[0], sums[1], sums[2]);
    got(i) = 100 + sums[0] + sums[1] + sums[2];
  };
  const auto theirs = [=](int i) {
    want(i) = 100 + native::three_sums<false>(i, i + neighbours,
                                              [&](int j, double& a, double& b, double& c) { force(i, j, a, b, c); });
  };
  const Race result =
      race([&] { parallel_for(TeamPolicy(count, 1, 8), ours); }, [&] { native::for_each_spread(count, theirs); });
  require_same(got.data(), want.data(), count);
  return result;
}

void add_three_sums() {
  add_each("three_sums/range", {10'000, 100'000, many}, three_sums_over_a_range);
  add_each("three_sums/vector_loop", {40, 128, 1000}, three_sums_in_vector_loops);
}
#endif

template <class T>
Race contended_atomics(int targets) {
  constexpr int n = many / 16;
  const View<T*> bins("bins", targets), want("want", targets);
  T* const raw = want.data();
  const auto ours = HEDDLE_LAMBDA(int i) { atomic_add(&bins(i & (targets - 1)), T(1)); };
  const auto theirs = HEDDLE_LAMBDA(int i) { native::atomic_add(raw + (i & (targets - 1)), T(1)); };
  return race([&] { parallel_for(n, ours); }, [&] { native::for_each_spread(n, theirs); });
}

const Cases cases([] {
  for (const Array<int, 2> extents : {Array{3, 0}, {0, 3}, {33, 0}, {4099, 0}}) add_box<2>(extents);
  for (const Array<int, 3> extents : {Array{5, 5, 0}, {0, 2, 2}, {1, 0, 7}, {131, 67, 0}}) add_box<3>(extents);
  for (const Array<int, 4> extents : {Array{3, 3, 3, 0}, {67, 65, 63, 0}}) add_box<4>(extents);
  for (const Array<int, 5> extents : {Array{2, 2, 0, 2, 2}, {27, 29, 31, 23, 0}}) add_box<5>(extents);
  for (const Array<int, 6> extents : {Array{0, 2, 2, 2, 2, 2}, {13, 17, 19, 11, 15, 0}}) add_box<6>(extents);
  add_each("other_layout/own_order", {3000}, [](int rows) { return other_layout(rows, true); });
  add_each("other_layout/bare_box", {3000, on_gpu ? 8100 : 4050}, [](int rows) { return other_layout(rows, false); });
  add_each("twenty_views", {1000, many / 8}, twenty_views);
  add_each("many_registers", {many / 64}, [](int n) { return churn<80>(n, 20); });
  add_each("few_costly", {16, 1024, 8192}, [](int n) { return churn<8>(n, 2000); });
  add_each("small_league", {2, 32, 512}, small_league);
  add_each("vector_length/rows_of_24", {2, 4, 8}, [](int lanes) { return vector_length(lanes, 24); });
  add_each("vector_length/rows_of_500", {8, 32}, [](int lanes) { return vector_length(lanes, 500); });
  add_case("shapes/struct_reduction/3", struct_reduction<3>);
  add_case("shapes/struct_reduction/12", struct_reduction<12>);
  add_case("shapes/struct_reduction/24", struct_reduction<24>);
  add_three_sums();
  add_each("array_reduction/double", {8, 64, 1024}, count_keys<double>);
  add_each("array_reduction/int", {8, 64, 1024}, count_keys<int>);
  add_each("histogram", {8, 64, 1024}, count_keys<int, false>);
  add_each("contended_atomics/int", {1, 64}, contended_atomics<int>);
  add_each("contended_atomics/double", {1, 64}, contended_atomics<double>);
});

}  // namespace heddle::benchmark::shapes
