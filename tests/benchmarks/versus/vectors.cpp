// Kernels that are written with simd, and vector loops with several sums.
#include "measure.hpp"

#include <Kokkos_SIMD.hpp>

namespace K = Kokkos;
namespace X = Kokkos::Experimental;
using Teams = K::TeamPolicy<>;

template <class T, class Function>
struct Apply {
  using V = X::simd<T>;
  K::View<T*> x, y;

  KOKKOS_INLINE_FUNCTION void operator()(int block) const {
    const int i = block * static_cast<int>(V::size());
    X::simd_unchecked_store(Function::of(X::simd_unchecked_load<V>(&x(i), X::simd_flag_default)), &y(i),
                            X::simd_flag_default);
  }
};

#define FUNCTION(Name, value)                        \
  struct Name {                                      \
    template <class V>                               \
    KOKKOS_INLINE_FUNCTION static V of(const V& x) { \
      return value;                                  \
    }                                                \
  }
FUNCTION(Exp, K::exp(x));
FUNCTION(Log, K::log(x));
FUNCTION(Sin, K::sin(x));
FUNCTION(Sqrt, K::sqrt(x));

template <class T, class Function>
void time_function(const std::string& name) {
  const int n = on_gpu ? 1 << 24 : 1 << 20;
  const Apply<T, Function> body{K::View<T*>("x", n), K::View<T*>("y", n)};
  fill_with_noise(body.x, 1, 9);
  timed(name, 0, [&] { K::parallel_for(n / X::simd<T>::size(), body); }, [&] { return checksum(body.y); });
}

struct Force {
  double x = 0, y = 0, z = 0;
  KOKKOS_INLINE_FUNCTION void operator+=(const Force& other) { x += other.x, y += other.y, z += other.z; }
};

/// Lennard-Jones forces from each particle's next `neighbours`.
struct Particles {
  using V = X::simd<double>;
  static constexpr int count = on_gpu ? 1 << 20 : 1 << 16;
  struct InSimd {};
  struct StructSum {};
  struct RangeSums {};

  int neighbours = 128;
  K::View<double*> x{"x", count + 256}, y{"y", count + 256}, z{"z", count + 256}, f{"f", count};

  template <class T>
  KOKKOS_INLINE_FUNCTION static T strength(const T& square) {
    const T s2 = T(1.0) / (square + T(1.0)), s6 = s2 * s2 * s2;
    return s6 * (s6 - T(0.5)) * s2;
  }
  KOKKOS_INLINE_FUNCTION void add(int i, int j, double& a, double& b, double& c) const {
    const double dx = x(i) - x(j), dy = y(i) - y(j), dz = z(i) - z(j), s = strength(dx * dx + dy * dy + dz * dz);
    a += s * dx, b += s * dy, c += s * dz;
  }

  KOKKOS_INLINE_FUNCTION void operator()(InSimd, int i) const {
    V a(0.0), b(0.0), c(0.0);
    for (int j = i + 1; j <= i + neighbours; j += V::size()) {
      const V dx = V(x(i)) - X::simd_unchecked_load<V>(&x(j), X::simd_flag_default);
      const V dy = V(y(i)) - X::simd_unchecked_load<V>(&y(j), X::simd_flag_default);
      const V dz = V(z(i)) - X::simd_unchecked_load<V>(&z(j), X::simd_flag_default);
      const V square = dx * dx + dy * dy + dz * dz, s = X::condition(square < V(0.8), strength(square), V(0.0));
      a += s * dx, b += s * dy, c += s * dz;
    }
    f(i) = K::fabs(X::reduce(a + b + c, typename V::mask_type(true), std::plus<>(), 0.0));
  }
  KOKKOS_INLINE_FUNCTION void operator()(StructSum, const Teams::member_type& team) const {
    const int i = team.league_rank();
    Force total;
    K::parallel_reduce(
        K::ThreadVectorRange(team, i + 1, i + 1 + neighbours),
        [&](int j, Force& sum) { add(i, j, sum.x, sum.y, sum.z); }, total);
    K::single(K::PerThread(team), [&] { f(i) = K::fabs(total.x + total.y + total.z); });
  }
  KOKKOS_INLINE_FUNCTION void operator()(RangeSums, int j, double& a, double& b, double& c) const {
    add(0, j, a, b, c);
  }
};

void time_forces() {
  const Particles all;
  fill_with_noise(all.x, 1), fill_with_noise(all.y, 2), fill_with_noise(all.z, 3);
  const auto forces = [&] { return checksum(all.f); };
  timed("pair_force/simd", 0, [&] { K::parallel_for(K::RangePolicy<Particles::InSimd>(0, all.count), all); }, forces);
  const K::TeamPolicy<Particles::StructSum> teams(all.count, 1, on_gpu ? 32 : 8);
  timed("pair_force/vector_loop", 0, [&] { K::parallel_for(teams, all); }, forces);
  double a = 0, b = 0, c = 0;
  timed(
      "pair_force/range", 0,
      [&] { K::parallel_reduce(K::RangePolicy<Particles::RangeSums>(0, all.count), all, a, b, c); },
      [&] { return a + b + c; });
}

int main(int argc, char** argv) {
  return run_cases(argc, argv, [] {
    time_function<double, Exp>("exp/double");
    time_function<float, Exp>("exp/float");
    time_function<double, Log>("log/double");
    time_function<double, Sin>("sin/double");
    time_function<double, Sqrt>("sqrt/double");
    time_forces();
  });
}
