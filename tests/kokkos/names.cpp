// A program in Kokkos's words, with the liberties that real ones take.
#include <Kokkos_Core.hpp>
#include <Kokkos_DualView.hpp>
#include <Kokkos_MathematicalConstants.hpp>
#include <Kokkos_Random.hpp>
#include <Kokkos_ScatterView.hpp>
#include <Kokkos_Sort.hpp>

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

static_assert(Kokkos::Experimental::epsilon_v<float> == FLT_EPSILON &&
              Kokkos::Experimental::finite_min<int>::value == INT_MIN);
static_assert(std::is_same_v<Kokkos::Random_XorShift64_Pool<>::generator_type,
                             Kokkos::Random_XorShift64<Kokkos::DefaultExecutionSpace>>);
static_assert(!std::is_same_v<Kokkos::Random_XorShift64_Pool<>, Kokkos::Random_XorShift1024_Pool<>> &&
              !std::is_same_v<Kokkos::Random_XorShift64<Kokkos::Serial>, Kokkos::Random_XorShift1024<Kokkos::Serial>>);
static_assert(Kokkos::Experimental::cast_from_half<int>(Kokkos::Experimental::cast_to_half(2049)) == 2048 &&
              Kokkos::Experimental::cast_from_bhalf<double>(Kokkos::Experimental::cast_to_bhalf(1.5)) == 1.5);
static_assert(std::is_constructible_v<Kokkos::Experimental::ScatterView<int*>, Kokkos::View<int*>>);

KERNEL_TEST(KokkosNames, SmallThingsWorkInKernels) {
  auto* const raw = static_cast<double*>(Kokkos::kokkos_malloc<>("raw", 2 * sizeof(double)));
  using Kokkos::Experimental::WorkItemProperty;
  Kokkos::parallel_for(
      Kokkos::Experimental::require(Kokkos::RangePolicy<>(0, 1), WorkItemProperty::HintLightWeight),
      KOKKOS_LAMBDA(int i) {
        KOKKOS_ASSERT(i == 0);
        if (i != 0) Kokkos::printf("%d is out of range\n", i);
        raw[0] = Kokkos::max({1.0, Kokkos::numbers::pi, Kokkos::rsqrt(0.25)});
        KOKKOS_IF_ON_HOST((raw[1] = 1;))
        KOKKOS_IF_ON_DEVICE((raw[1] = 1;))
        Kokkos::kokkos_swap(raw[0], raw[1]);
      });
  EXPECT_EQ(heddle::test::elements(Kokkos::View<double*>(raw, 2)), (std::vector{1.0, std::numbers::pi}));
  Kokkos::kokkos_free(raw);
}

TEST(KokkosNames, RegionsHooksAndFlags) {
  std::string words[] = {"program", "--kokkos-disable-warnings", "input"};
  char* argv[] = {words[0].data(), words[1].data(), words[2].data(), nullptr};
  int argc = 3;
  Kokkos::initialize(argc, argv);
  EXPECT_TRUE(argc == 2 && argv[1] == words[2]);

  Kokkos::Profiling::pushRegion("step");
  EXPECT_TRUE(heddle::test::refuses({"region \"step/halo\""}, [] {
    const Kokkos::Profiling::ScopedRegion inner("halo");
    return Kokkos::View<int*>("bad", -1);
  }));
  Kokkos::Profiling::popRegion();

  std::ostringstream said;
  Kokkos::push_finalize_hook([&] { said << "second"; });
  Kokkos::push_finalize_hook([&] { Kokkos::print_configuration(said); });
  Kokkos::finalize();
  EXPECT_TRUE(said.str().starts_with("Heddle 0.") && said.str().ends_with("second"));
}

TEST(KokkosNames, AFailedCallToTheRuntimeThrows) {
  const auto describe = [](int /*status*/) { return "out of luck"; };
  Kokkos::Impl::require_success(0, describe, "copy()", "main.cpp", 7);
  EXPECT_TRUE(heddle::test::refuses({"copy()", "main.cpp:7", "out of luck"},
                                    [&] { Kokkos::Impl::require_success(2, describe, "copy()", "main.cpp", 7); }));
#ifdef KOKKOS_IMPL_CUDA_SAFE_CALL
  KOKKOS_IMPL_CUDA_SAFE_CALL(cudaSuccess);
  EXPECT_TRUE(heddle::test::refuses({"invalid argument"}, [] { KOKKOS_IMPL_CUDA_SAFE_CALL(cudaErrorInvalidValue); }));
#endif
}

static_assert(std::is_same_v<decltype(Kokkos::Max(std::declval<float&>())), Kokkos::Max<float>>);
static_assert(std::is_convertible_v<Kokkos::RangePolicy<>, Kokkos::RangePolicy<Kokkos::DefaultExecutionSpace>>);
static_assert(Kokkos::View<int**>::traits::rank == 2 && KOKKOS_VERSION_GREATER(4, 7, 0));

/// Members that only look like a reduction's steps.
struct Namesakes {
  struct Other {};
  double cutoff = 0;

  void init(double given) { cutoff = given; }
  void final(int given) { cutoff = given; }
  KOKKOS_FUNCTION static void join(Other /*tag*/, double& into, const double& other) { into *= other; }
  KOKKOS_FUNCTION void operator()(int i, int j, int& sum) const { sum += i * j; }
};

TEST(KokkosNames, LooserSpellings) {
  int sum = 0;
  const Kokkos::View<int**, Kokkos::LayoutRight> grid("grid", 4, 4);
  Kokkos::parallel_reduce(Kokkos::MDRangePolicy<Kokkos::Rank<2>>({{0, 0}}, {{3, grid.extent(1)}}, {2}), Namesakes(),
                          sum);
  EXPECT_EQ(sum, 18);
  const auto block = Kokkos::subview(grid, Kokkos::ALL, Kokkos::make_pair(0, 2));
  EXPECT_EQ((Kokkos::View<int**, Kokkos::LayoutRight>(block.data(), block.layout()).stride(0)), 4U);
  EXPECT_EQ(Kokkos::subview(Kokkos::View<int**>(), Kokkos::ALL, 0).size(), 0U);
  Kokkos::Experimental::ScatterView<int*> scatter;
  scatter = Kokkos::Experimental::create_scatter_view(Kokkos::View<int*>("bins", 3));
  EXPECT_TRUE(scatter.is_allocated());
}
