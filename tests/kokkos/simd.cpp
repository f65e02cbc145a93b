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

        checks.expect(Pack(cells.data())[3] == 4 && X::reduce(Pack(cells.data(), low)) == 3);
        checks.expect(X::reduce(counting, !low, 1.0, std::multiplies<>()) == 12 && X::reduce(counting, low, 0) == 3);
        // NOLINTNEXTLINE(modernize-use-transparent-functors): programs pass the typed form too.
        checks.expect(X::reduce(counting, !low, std::multiplies<double>()) == 12 && X::none_of(Pack::mask_type(0)));
        checks.expect(
            X::reduce(X::condition(low, counting, 0.0) + Kokkos::max(counting, 2) + Kokkos::min(2, counting)) == 21);
        checks.expect(X::reduce(Kokkos::fma(2, counting, Kokkos::copysign(1, -counting))) == 16);
        const X::simd<std::uint64_t, 4> offsets = odd;
        double plain = -1;
        X::where(plain < 0, plain) = 2;
        X::where(plain < 0, plain) = 3;
        checks.expect(plain == 2 && offsets[1] == 7);

        const auto column = Kokkos::subview(View<double**, LayoutRight, Space>(cells.data(), 4, 3), Kokkos::ALL, 1);
        const X::simd<int, 4> reversed([](int k) { return 3 - k; });
        X::unchecked_scatter_to(counting, column, reversed);
        checks.expect(column(0) == 4 && column(3) == 1 &&
                      X::all_of(X::unchecked_gather_from(column, reversed) == counting));
        const double table[] = {5, 6, 7, 8};
        checks.expect(X::reduce(X::partial_gather_from(table, low, reversed)) == 15);
      });
  EXPECT_TRUE(checks.all_held());
}

}  // namespace heddle::test
