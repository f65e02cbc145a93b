// The 16-bit gemm on Hopper's warpgroup instructions, which read their operands straight from shared memory. Only
// that one architecture has them, so this file is compiled for it alone.
#include "tile_launch.hpp"

namespace heddle::blas::detail::gpu_gemm {

/// Lines of 128 bytes, whose packets are permuted as the instructions expect, so that no two meet in a bank.
template <class Element, int Lines>
struct SwizzledSlab : Slab<Element, Lines, 8, true, 0> {
  static constexpr int size = Lines * 8;

  using Slab<Element, Lines, 8, true, 0>::Slab;
  HEDDLE_FORCEINLINE_FUNCTION static int offset(int line, int k) { return line * 8 + (k ^ line % 8); }
  HEDDLE_FORCEINLINE_FUNCTION static int moved(int offset, int step) { return offset ^ step; }
};

// clang-format off
#define HEDDLE_4_SUMS(n) "+f"(sums_[n]), "+f"(sums_[(n) + 1]), "+f"(sums_[(n) + 2]), "+f"(sums_[(n) + 3])
#define HEDDLE_16_SUMS(n) HEDDLE_4_SUMS(n), HEDDLE_4_SUMS((n) + 4), HEDDLE_4_SUMS((n) + 8), HEDDLE_4_SUMS((n) + 12)
#define HEDDLE_64_SUMS(n) HEDDLE_16_SUMS(n), HEDDLE_16_SUMS((n) + 16), HEDDLE_16_SUMS((n) + 32), HEDDLE_16_SUMS((n) + 48)
#define HEDDLE_10_NAMES(t) "%" #t "0, %" #t "1, %" #t "2, %" #t "3, %" #t "4, %" #t "5, %" #t "6, %" #t "7, %" #t "8, %" #t "9, "
#define HEDDLE_WGMMA_64(type)                                                                                \
  asm volatile("wgmma.mma_async.sync.aligned.m64n64k16.f32." type "." type " {"                              \
               HEDDLE_10_NAMES() HEDDLE_10_NAMES(1) HEDDLE_10_NAMES(2) "%30, %31}, %32, %33, 1, 1, 1, 0, 0;" \
               : HEDDLE_16_SUMS(0), HEDDLE_16_SUMS(16) : "l"(a + k), "l"(b + k))
#define HEDDLE_WGMMA_256(type)                                                                               \
  asm volatile("wgmma.mma_async.sync.aligned.m64n256k16.f32." type "." type " {"                             \
               HEDDLE_10_NAMES() HEDDLE_10_NAMES(1) HEDDLE_10_NAMES(2) HEDDLE_10_NAMES(3) HEDDLE_10_NAMES(4) \
               HEDDLE_10_NAMES(5) HEDDLE_10_NAMES(6) HEDDLE_10_NAMES(7) HEDDLE_10_NAMES(8)                   \
               HEDDLE_10_NAMES(9) HEDDLE_10_NAMES(10) HEDDLE_10_NAMES(11)                                    \
               "%120, %121, %122, %123, %124, %125, %126, %127}, %128, %129, 1, 1, 1, 0, 0;"                 \
               : HEDDLE_64_SUMS(0), HEDDLE_64_SUMS(64) : "l"(a + k), "l"(b + k))
// clang-format on
#define HEDDLE_WGMMA(type)        \
  if constexpr (S::columns == 64) \
    HEDDLE_WGMMA_64(type);        \
  else                            \
    HEDDLE_WGMMA_256(type)

template <int Number>
struct WarpgroupShape : Shape<warpgroup_tiles[Number].rows, warpgroup_tiles[Number].columns, 8, 2,
                              warpgroup_tiles[Number].stages, warpgroup_tiles[Number].blocks_per_processor> {};

/// Each of a block's two warpgroups takes 64 rows of the tile.
template <class Half, int Number>
class WaveTile<Packet<Half>, WarpgroupShape<Number>> {
  using Element = Packet<Half>;
  using S = WarpgroupShape<Number>;
  static constexpr int sum_count = S::rows * S::columns / block_size;
  static_assert(S::rows == 128 && (S::columns == 64 || S::columns == 256) && block_size == 256);

 public:
  static constexpr int layers = 1;
  static constexpr bool reads_stages = true;
  static constexpr std::size_t stage_alignment = warpgroup_alignment;
  using ASlab = SwizzledSlab<Element, S::rows>;
  using BSlab = SwizzledSlab<Element, S::columns>;

  HEDDLE_DEVICE WaveTile(const Matrix<const Element>& a, const Matrix<const Element>& b) : a_slab(a), b_slab(b) {}

  /// Each thread that has filled a stage calls this ahead of the barrier.
  HEDDLE_INTRINSIC static void publish_stage() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

  HEDDLE_INTRINSIC void start_multiplying(const Element* stage) {
    const std::uint64_t a = descriptor(stage + ASlab::offset(vendor::thread_index() / 128 * 64, 0));
    const std::uint64_t b = descriptor(stage + ASlab::size);
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
    HEDDLE_UNROLL(4)
    for (int k = 0; k < S::depth; k += 2) {
      if constexpr (std::is_same_v<Half, half_t>) {
        HEDDLE_WGMMA("f16");
      } else {
        HEDDLE_WGMMA("bf16");
      }
    }
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
  }

  /// Until no more than this many stages are still being multiplied.
  template <int Pending>
  HEDDLE_INTRINSIC void wait() {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Pending) : "memory");
    if constexpr (Pending == 0) {
      HEDDLE_UNROLL(sum_count)
      for (float& sum : sums_) asm volatile("" : "+f"(sum));
    }
  }

  HEDDLE_INTRINSIC static int layer() { return 0; }

  template <class Use>
  HEDDLE_INTRINSIC void for_each_sum(const Use& use) {
    const int warp = vendor::thread_index() / 32, lane = vendor::thread_index() % 32;
    HEDDLE_UNROLL(sum_count)
    for (int n = 0; n < sum_count; ++n)
      use(16 * warp + lane / 4 + n / 2 % 2 * 8, n / 4 * 8 + lane % 4 * 2 + n % 2, sums_[n]);
  }

  ASlab a_slab;
  BSlab b_slab;

 private:
  /// Its address in packets, the distance between groups of eight lines, and the 128-byte swizzle.
  HEDDLE_INTRINSIC static std::uint64_t descriptor(const Element* slab) {
    constexpr std::uint64_t layout = std::uint64_t{1} << 16 | std::uint64_t{64} << 32 | std::uint64_t{1} << 62;
    return layout | (__cvta_generic_to_shared(slab) & 0x3FFFF) / sizeof(Element);
  }

  float sums_[sum_count] = {};
};

template <class Element, int Number>
void launch_warpgroups(const Gpu& queue, Problem<Element> p) {
  launch<Element, WarpgroupShape<Number>>(queue, p);
}

template void launch_warpgroups<Packet<half_t>, 0>(const Gpu&, Problem<Packet<half_t>>);
template void launch_warpgroups<Packet<half_t>, 1>(const Gpu&, Problem<Packet<half_t>>);
template void launch_warpgroups<Packet<bhalf_t>, 0>(const Gpu&, Problem<Packet<bhalf_t>>);
template void launch_warpgroups<Packet<bhalf_t>, 1>(const Gpu&, Problem<Packet<bhalf_t>>);

}  // namespace heddle::blas::detail::gpu_gemm
