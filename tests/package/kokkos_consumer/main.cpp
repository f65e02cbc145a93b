#include <Kokkos_Core.hpp>

int main(int argc, char** argv) {
  Kokkos::initialize(argc, argv);
  int total = 0;
  Kokkos::parallel_reduce(COUNT, KOKKOS_LAMBDA(int i, int& sum) { sum += i; }, total);
  Kokkos::finalize();
  return total == 4950 ? 0 : 1;
}
