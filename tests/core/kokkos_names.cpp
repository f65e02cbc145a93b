// A program in Kokkos's words, with the liberties that real ones take.
#include <Kokkos_Core.hpp>

#include "support.hpp"

#if KOKKOS_VERSION < 50000 || !defined(KOKKOS_ENABLE_SERIAL)
#error "The version and back-end macros are missing."
#endif

struct Momentum {
  double x = 0, y = 0;
  KOKKOS_FUNCTION void operator+=(const Momentum& other) {
    x += other.x;
    y += other.y;
  }
};

namespace Kokkos {
template <>
struct reduction_identity<Momentum> {
  KOKKOS_FORCEINLINE_FUNCTION static Momentum sum() { return {}; }
};
}  // namespace Kokkos

struct Particles {
  Kokkos::View<double* [2]> velocity{Kokkos::ViewAllocateWithoutInitializing("velocity"), 100};

  Momentum total() const {
    Momentum sum;
    Kokkos::parallel_reduce(
        velocity.extent(0),
        KOKKOS_CLASS_LAMBDA(const int i, Momentum& partial) {
          partial += {velocity(i, 0), Kokkos::fabs(velocity(i, 1))};
        },
        Kokkos::Sum<Momentum>(sum));
    return sum;
  }
};

TEST(KokkosNames, ProgramsRunUnchanged) {
  const Kokkos::ScopeGuard guard{Kokkos::InitializationSettings()};
  const Particles particles;
  const Kokkos::View<double* [2]>::HostMirror host = create_mirror_view(particles.velocity);
  for (int i = 0; i < 100; ++i) {
    host(i, 0) = i;
    host(i, 1) = -1;
  }
  const auto [queue] = Kokkos::Experimental::partition_space(Kokkos::DefaultExecutionSpace(), 1);
  deep_copy(queue, particles.velocity, host);
  Kokkos::fence("copied");
  EXPECT_EQ(particles.total().x, 4950);
  EXPECT_EQ(particles.total().y, 100);
}
