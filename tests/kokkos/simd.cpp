// Kokkos's spellings of what tests/conformance/simd.cpp covers.
#include <Kokkos_SIMD.hpp>

#include "support.hpp"

namespace heddle::test {

KERNEL_TEST(KokkosSimd, LoadsStoresAndWhere) {
  namespace X = Kokkos::Experimental;
  using Pack = X::basic_simd<double, X::simd_abi::avx2_fixed_size<4>>;
  static_assert(std::is_same_v<Pack, X::simd<double, 4>> && X::native_simd<int>::size() == X::simd<double>::size());
  const Checks checks;
  const Vector<double> cells = poisoned<double>(12);
  Kokkos::parallel_for(
      Range<>(0, 1), KOKKOS_LAMBDA(int) {
        const Pack counting([](std::size_t k) { return k + 1.0; });
        const X::simd<int, 4> odd([](int k) { return 2 * k + 5; });
        const Pack::mask_type low = counting < 3;
        X::simd_unchecked_store(counting, cells.data(), X::simd_flag_default);
        Pack x = X::simd_partial_load(cells.data(), low, X::simd_flag_aligned);
        checks.expect(X::reduce(x) == 3 && X::reduce(counting, !low, std::multiplies<>()) == 12);
        X::where(!low, x) = 10;
        X::where(low, x) *= -1;
        checks.expect(X::all_of(x == X::condition(low, -counting, Pack(10))) && X::hmin(X::where(!low, counting)) == 3);
        X::unchecked_scatter_to(x, cells, odd, X::simd_flag_default);
        X::where(low, counting).scatter_to(cells.data(), odd);
        checks.expect(X::reduce(X::unchecked_gather_from<Pack>(cells, odd)) == 23);
        X::where(!low, x).copy_from(cells.data(), X::element_aligned_tag());
        checks.expect(X::reduce(X::partial_gather_from(cells, low, odd) + x) == 7 && X::none_of(x == 10));
        checks.expect(X::reduce(Kokkos::round(counting - 0.5)) == 8);
      });
  EXPECT_TRUE(checks.all_held());
}

}  // namespace heddle::test
