#include <Kokkos_Core.hpp>

int sum_below(int count) {
  int total = 0;
  Kokkos::parallel_reduce(count, KOKKOS_LAMBDA(int i, int& sum) { sum += i; }, total);
  return total;
}
