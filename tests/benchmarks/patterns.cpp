// The patterns beside native code, from a thousand elements to a billion.
#include "native.hpp"

namespace heddle::benchmark::patterns {

template <class T>
struct TriadOperands {
  View<T*> a, want, b, c;

  explicit TriadOperands(int n) : a("a", n), want("want", n), b("b", n), c("c", n) {
    fill_with_noise(b, 1);
    fill_with_noise(c, 2);
  }

  Race beside_native(const Work& ours) const {
    const Race result = race(ours, [&] { native::triad(want.data(), b.data(), c.data(), a.size()); });
    require_same(a.data(), want.data(), a.size());
    return result.moving(3.0 * sizeof(T) * a.size());
  }
};

template <class T>
Race triad(int n) {
  const TriadOperands<T> operands(n);
  const View<T*> a = operands.a, b = operands.b, c = operands.c;
  const auto body = HEDDLE_LAMBDA(int i) { a(i) = b(i) + T(3) * c(i); };
  return operands.beside_native([&] { parallel_for(n, body); });
}

template <class T>
Race transformed_triad(int n) {
  const TriadOperands<T> operands(n);
  const auto body = HEDDLE_LAMBDA(T b, T c) { return b + T(3) * c; };
  return operands.beside_native([&] { transform(operands.a, body, operands.b, operands.c); });
}

Race dot(int n) {
  const View<double*> x("x", n), y("y", n);
  fill_with_noise(x, 1);
  fill_with_noise(y, 2);
  const double *const first = x.data(), *const second = y.data();
  const auto term = HEDDLE_LAMBDA(int i) { return x(i) * y(i); };
  const auto raw_term = HEDDLE_LAMBDA(int i) { return first[i] * second[i]; };
  double got = 0, want = 1;
  const Race result = race([&] { got = parallel_sum(n, term); }, [&] { want = native::sum(n, raw_term); });
  require(got == want);
  return result.moving(16.0 * n);
}

/// The peer is Heddle's plain sum.
Race binned_sum(int n) {
  const View<double*> x("x", n);
  parallel_for(
      x,
      HEDDLE_LAMBDA(int i) { x(i) = ldexp(static_cast<double>(static_cast<int>(detail::mix64(i))), i % 200 - 100); });
  const auto term = HEDDLE_LAMBDA(int i) { return x(i); };
  double got = 0, want = 1;
  const Race result =
      race([&] { got = parallel_sum<BinnedSum>(n, term).value(); }, [&] { want = parallel_sum(n, term); });
  require(fabs(got - want) <= 1e-9 * fabs(want));
  return result.moving(8.0 * n);
}

Race argmin(int n) {
  const View<double*> x("x", n);
  fill_with_noise(x, 1, UINT32_MAX);
  const auto term = HEDDLE_LAMBDA(int i) { return x(i); };
  Index got = 0, want = 1;
  const Race result = race([&] { got = parallel_argmin(n, term).index; }, [&] { want = native::argmin(x.data(), n); });
  require(got == want);
  return result.moving(8.0 * n);
}

Race scan(int n) {
  const View<int*> in("in", n), out("out", n), want("want", n);
  fill_with_noise(in, 1, 3);
  const auto body = HEDDLE_LAMBDA(int i, int& running, bool final) {
    const int value = in(i);
    if (final) out(i) = running;
    running += value;
  };
  const Race result = race([&] { parallel_scan(n, body); }, [&] { native::exclusive_sum(in.data(), want.data(), n); });
  require_same(out.data(), want.data(), n);
  return result.moving(8.0 * n);
}

void touch(const View<double*>& a) {
  parallel_for(a.size(), HEDDLE_LAMBDA(int i) { a(i) += 1; });
}

/// The peer is the same hundred kernels, launched by Heddle.
Race replay() {
  const View<double*> a("a", 1024);
  const auto launch_all = [&] {
    for (int kernel = 0; kernel < 100; ++kernel) touch(a);
  };
  const Graph graph = record(launch_all);
  return race([&] { graph.replay(); }, launch_all);
}

Race tiled_transpose(int n) {
  using Tiles = TilePolicy<Tile<32, 32>>;
  using Square = Tiles::Scratch<double>;
  const View<double**> in("in", n, n), out("out", n, n), want("want", n, n);
  fill_with_noise(in, 1);
  const auto body = HEDDLE_LAMBDA(const Tiles::member_type& team) {
    const Square square(team);
    parallel_for(TileRange(team), [&](int i, int j) { square(i, j) = in(i, j); });
    team.team_barrier();
    parallel_for(TransposedTileRange(team), [&](int i, int j) { out(j, i) = square(i, j); });
  };
  const Race result = race([&] { parallel_for(Tiles(in).with_scratch<Square>(), body); },
                           [&] { native::transpose(want.data(), in.data(), n); });
  require_same(out.data(), want.data(), out.size());
  return result.moving(16.0 * n * n);
}

Race tiled_stencil(int n) {
  using Tiles = TilePolicy<Tile<32, 32>>;
  using Near = Tiles::Scratch<double, 1>;
  const View<double**> in("in", n, n), out("out", n, n), want("want", n, n);
  fill_with_noise(in, 1);
  const auto body = HEDDLE_LAMBDA(const Tiles::member_type& team) {
    const Near u(team);
    parallel_for(TileRange<1>(team), [&](int i, int j) { u(i, j) = in(i, j); });
    team.team_barrier();
    parallel_for(TileRange(team), [&](int i, int j) {
      out(i, j) = u(i - 1, j - 1) + u(i, j - 1) + u(i + 1, j - 1) + u(i - 1, j) + u(i, j) + u(i + 1, j) +
                  u(i - 1, j + 1) + u(i, j + 1) + u(i + 1, j + 1);
    });
  };
  const Race result = race([&] { parallel_for(Tiles(interior(in)).with_scratch<Near>(), body); },
                           [&] { native::blur(want.data(), in.data(), n); });
  require_same(out.data(), want.data(), out.size());
  return result.moving(16.0 * n * n);
}

void add_sizes(const std::string& name, Race (*run)(int), double bytes_per_element) {
  for (const int n : {1'000, 100'000, 10'000'000, 1'000'000'000})
    add_case("patterns/" + name + '/' + std::to_string(n), [=] { return run(n); }, bytes_per_element * n);
}

const Cases cases([] {
  add_sizes("for/double", triad<double>, 32);
  add_sizes("for/float", triad<float>, 16);
  add_sizes("for/byte", triad<std::uint8_t>, 4);
  add_sizes("transform/double", transformed_triad<double>, 32);
  add_sizes("transform/float", transformed_triad<float>, 16);
  add_sizes("transform/byte", transformed_triad<std::uint8_t>, 4);
  add_sizes("sum", dot, 16);
  add_sizes("binned_sum", binned_sum, 8);
  add_sizes("argmin", argmin, 8);
  add_sizes("scan", scan, 12);
  add_case("patterns/replay", replay);
  for (const int n : {on_gpu ? 9600 : 4800, on_gpu ? 9001 : 4001}) {
    add_case("patterns/tiles/transpose/" + std::to_string(n), [=] { return tiled_transpose(n); });
    add_case("patterns/tiles/stencil/" + std::to_string(n), [=] { return tiled_stencil(n); });
  }
});

}  // namespace heddle::benchmark::patterns
