#include <KokkosBlas3_gemm.hpp>
#include <Kokkos_Core.hpp>

int main(int argc, char** argv) {
  Kokkos::initialize(argc, argv);
  const auto start = std::chrono::steady_clock::now();
  int total = 0;
  Kokkos::parallel_reduce(COUNT, KOKKOS_LAMBDA(int i, int& sum) { sum += i; }, total);
  const Kokkos::View<double**> ones("ones", COUNT, COUNT), product("product", COUNT, COUNT);
  Kokkos::deep_copy(ones, 1);
  KokkosBlas::gemm("T", "N", 1, ones, ones, 0, product);
  const double norm = KokkosBlas::nrm2(Kokkos::subview(product, 0, Kokkos::ALL));
  Kokkos::finalize();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  return total == 4950 && norm == 1000 && taken.count() >= 0 ? 0 : 1;
}
