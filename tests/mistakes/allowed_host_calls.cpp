// Host functions that no kernel on the device can reach. All of this must compile.
#include <Kokkos_Core.hpp>
#include <array>
#include <optional>
#include <type_traits>
#include <vector>

double on_host(double x);

template <class Container>
KOKKOS_FUNCTION double first(const Container& container) {
  return container.at(0);
}

KOKKOS_INLINE_FUNCTION double never_on_device(double x) { return on_host(x); }

KOKKOS_INLINE_FUNCTION double call_if_any(double (*function)(double)) { return function != nullptr ? function(1) : 0; }

void on_the_host(const Kokkos::View<double*, Kokkos::HostSpace>& v, std::vector<double>& list) {
  const Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace> range(0, 1);
  Kokkos::parallel_for(range, [&](int i) { list.push_back(v(i)); });
  Kokkos::parallel_for(range, KOKKOS_LAMBDA(int i) { v(i) = never_on_device(first(list)); });
}

void on_the_device(const Kokkos::View<double*>& v, std::array<double, 2> array, std::optional<double> option) {
  Kokkos::parallel_for(
      1, KOKKOS_LAMBDA(int i) {
        KOKKOS_IF_ON_HOST((v(i) = on_host(1);))
        if (std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::Serial>) v(i) = never_on_device(1);
        v(i) += first(array) + option.value() + call_if_any(nullptr);
      });
}
