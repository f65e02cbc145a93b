#include <Kokkos_Core.hpp>
#include <Kokkos_StdAlgorithms.hpp>

int main() {
  const Kokkos::ScopeGuard guard;
  const Kokkos::View<int*> from("from", 4), to("to", 4);
  Kokkos::Experimental::copy(Kokkos::DefaultExecutionSpace(), from, to);
}
