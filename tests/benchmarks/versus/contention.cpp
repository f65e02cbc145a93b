// Atomics of every width, with all threads on two addresses and with each on its own.
#include "measure.hpp"

namespace K = Kokkos;

struct Force {
  double x, y, z;

  KOKKOS_INLINE_FUNCTION Force(double all = 0) : x(all), y(all), z(all) {}
  KOKKOS_INLINE_FUNCTION Force operator+(const Force& other) const {
    Force sum = *this;
    sum.x += other.x, sum.y += other.y, sum.z += other.z;
    return sum;
  }
};

enum class Operation { add, fetch_add, multiply, max, exchange };

template <Operation operation, class T>
struct Update {
  K::View<T*> cells;
  K::View<T*> seen;
  int mask;

  KOKKOS_INLINE_FUNCTION void operator()(int i) const {
    T* const cell = &cells(i & mask);
    if constexpr (operation == Operation::add) K::atomic_add(cell, T(1));
    if constexpr (operation == Operation::fetch_add) seen(i) = K::atomic_fetch_add(cell, T(1));
    if constexpr (operation == Operation::multiply) K::atomic_mul(cell, std::is_integral_v<T> ? T(3) : T(1.000001));
    if constexpr (operation == Operation::max) K::atomic_max(cell, T(100 * noise(i)));
    if constexpr (operation == Operation::exchange) seen(i) = K::atomic_exchange(cell, T(i % 100));
  }
};

template <Operation operation, class T>
void time_update(const std::string& name) {
  // Fewer updates of two addresses, as a lock that every thread spins on takes seconds over them.
  for (const int addresses : {2, 1 << 20}) {
    const int updates = addresses == 2 ? 20000 : addresses;
    const Update<operation, T> body{K::View<T*>("cells", addresses), K::View<T*>("seen", updates), addresses - 1};
    K::deep_copy(body.cells, T(1));
    timed(name + '/' + std::to_string(addresses), 0, [&] { K::parallel_for(updates, body); }, [] { return 0.0; });
  }
}

template <class T>
void time_type(const std::string& type) {
  time_update<Operation::add, T>("add/" + type);
  time_update<Operation::fetch_add, T>("fetch_add/" + type);
  time_update<Operation::exchange, T>("exchange/" + type);
  if constexpr (!std::is_same_v<T, Force>) time_update<Operation::multiply, T>("multiply/" + type);
  if constexpr (std::is_arithmetic_v<T>) time_update<Operation::max, T>("max/" + type);
}

/// Too many for a lock that every thread spins on, so this row runs only if it is named.
void time_crowd() {
  const Update<Operation::add, K::complex<double>> body{K::View<K::complex<double>*>("cells", 2), {}, 1};
  if (!only_case.empty()) timed("crowd", 1, [&] { K::parallel_for(200000, body); }, [] { return 0.0; });
}

int main(int argc, char** argv) {
  return run_cases(argc, argv, [] {
    time_type<signed char>("char");
    time_type<short>("short");
    time_type<unsigned>("unsigned");
    time_type<unsigned long>("unsigned_long");
    time_type<float>("float");
    time_type<double>("double");
    time_type<K::complex<float>>("complex_float");
    time_type<K::complex<double>>("complex_double");
    time_type<Force>("three_doubles");
    time_crowd();
  });
}
