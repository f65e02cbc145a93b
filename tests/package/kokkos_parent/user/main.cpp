#include <Kokkos_Core.hpp>

#if !defined(KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK) || !defined(HEDDLE_CHECK_BOUNDS) || defined(KOKKOS_ENABLE_OPENMP)
#error "The install does not have the options that the parent chose."
#endif

int sum_below(int count);

int main() { return sum_below(100) == 4950 ? 0 : 1; }
