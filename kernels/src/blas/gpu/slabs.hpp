// How a tile's operands get from device memory into shared memory, a slab of the depth at a time.
#pragma once
#include <heddle/blas/detail/problems.hpp>
#include <heddle/gpu/launch.hpp>

#include "instructions.hpp"

namespace heddle::blas::detail::gpu_gemm {

using gpu::block_size;

/// `Lines` rows of a, or columns of b, in shared memory. If it `Follows`, a slab runs the way that its source does.
/// Otherwise neighbouring lines are adjacent. The padding puts what an instruction reads in different banks.
template <class Element, int Lines, int Depth, bool Follows, int Padding>
struct Slab {
  using element_type = Element;
  static constexpr int lines = Lines, depth = Depth;
  static constexpr int pitch_of_depths = Lines + Padding;
  static constexpr int pitch_of_lines = Depth + 4;
  static constexpr int size = heddle::max(pitch_of_depths * Depth, pitch_of_lines* Lines);

  int line_stride = 1;
  int depth_stride = pitch_of_depths;

  HEDDLE_FORCEINLINE_FUNCTION explicit Slab(const Matrix<const Element>& source) {
    if (!Follows || runs_across_lines(source)) return;
    line_stride = pitch_of_lines;
    depth_stride = 1;
  }

  HEDDLE_FORCEINLINE_FUNCTION static bool runs_across_lines(const Matrix<const Element>& source) {
    return source.row_stride <= source.column_stride;
  }
  HEDDLE_FORCEINLINE_FUNCTION int offset(int line, int k) const { return line * line_stride + k * depth_stride; }
  HEDDLE_FORCEINLINE_FUNCTION static int moved(int offset, int step) { return offset + step; }
};

/// One thread's part in filling slab after slab. Neighbouring threads read along whichever way is contiguous: 16 bytes
/// each where the source is aligned for that, and else an element each, so that any strides will do.
template <class Slab>
class Loader {
  using Element = typename Slab::element_type;
  static constexpr int wide = 16 / sizeof(Element);

 public:
  /// The rows of `source` are the lines that remain from this tile on, and its columns are the slice's depth.
  HEDDLE_FORCEINLINE_FUNCTION Loader(const Matrix<const Element>& source, const Slab& slab)
      : lines_(static_cast<int>(heddle::min<Index>(source.rows, Slab::lines))),
        depth_left_(static_cast<int>(source.columns)),
        across_lines_(Slab::runs_across_lines(source)) {
    const Index near_stride = across_lines_ ? source.row_stride : source.column_stride;
    const Index far_stride = across_lines_ ? source.column_stride : source.row_stride;
    is_wide_ = near_stride == 1 && (across_lines_ || slab.depth_stride == 1) && far_stride % wide == 0 &&
               reinterpret_cast<std::uintptr_t>(source.data) % 16 == 0;
    if (is_wide_)
      across_lines_ ? place<wide, Slab::lines>(far_stride) : place<wide, Slab::depth>(far_stride);
    else
      across_lines_ ? place<1, Slab::lines>(far_stride) : place<1, Slab::depth>(far_stride);
    from_ = source.data + (near_ * near_stride + far_ * far_stride);
    slab_stride_ = Slab::depth * source.column_stride;
    to_ = across_lines_ ? slab.offset(near_, far_) : slab.offset(far_, near_);
    to_stride_ = across_lines_ ? slab.offset(0, far_step_) : slab.offset(far_step_, 0);
  }

  HEDDLE_FORCEINLINE_FUNCTION void start_next(Element* slab) {
    if (is_wide_ || wide == 1)
      start<wide>(slab);
    else
      start<1>(slab);
    from_ += slab_stride_;
    depth_left_ -= Slab::depth;
  }

 private:
  /// Deals the threads along a run of `Length` elements, and the rest of them to further runs.
  template <int Width, int Length>
  HEDDLE_FORCEINLINE_FUNCTION void place(Index far_stride) {
    static_assert(Length <= block_size);
    near_ = vendor::thread_index() % (Length / Width) * Width;
    far_ = vendor::thread_index() / (Length / Width);
    far_step_ = block_size / (Length / Width);
    from_stride_ = far_step_ * far_stride;
  }

  template <int Width>
  HEDDLE_FORCEINLINE_FUNCTION void start(Element* slab) const {
    constexpr int pieces = Slab::lines * Slab::depth / Width;
    constexpr int items = (pieces - 1) / block_size + 1;
    if (pieces < block_size && vendor::thread_index() >= pieces) return;
    const Element* from = from_;
    const auto to = [&](int i) { return slab + Slab::moved(to_, i * to_stride_); };
    if (lines_ == Slab::lines && depth_left_ >= Slab::depth) {
      HEDDLE_UNROLL(items)
      for (int i = 0; i < items; ++i, from += from_stride_) AsyncCopy::start<Width>(to(i), from, Width);
      return;
    }
    const int present = heddle::clamp((across_lines_ ? lines_ : depth_left_) - near_, 0, Width);
    const int far_left = (across_lines_ ? depth_left_ : lines_) - far_;
    HEDDLE_UNROLL(1)
    for (int i = 0; i < items; ++i, from += from_stride_)
      AsyncCopy::start<Width>(to(i), from, i * far_step_ < far_left ? present : 0);
  }

  int lines_;
  int depth_left_;
  bool across_lines_;
  bool is_wide_;
  // This thread's place along the contiguous way, and along the other.
  int near_;
  int far_;
  int far_step_;
  const Element* from_;
  Index from_stride_;
  Index slab_stride_;
  int to_;
  int to_stride_;
};

}  // namespace heddle::blas::detail::gpu_gemm
