// Fills the points around a process's block with its neighbours' values.
#pragma once
#include <heddle/heddle.hpp>
#include <heddle/mpi/halo_plan.hpp>

#include <optional>

namespace heddle::mpi {
namespace detail {

/// One launch moves every face, edge and corner, with a team for each patch.
template <class V, Iterate Order, bool Packs>
struct MovePatches {
  using T = typename V::value_type;
  static constexpr int rank = V::extents_type::rank;

  V field;
  const Patch* patches;
  T* buffer;

  /// Moves `length` points of a row.
  struct MoveRun {
    T* corner;
    Array<Index, rank> strides;
    T*& packed;
    Index length;
    Index step;

    template <class... Indices>
    HEDDLE_FORCEINLINE_FUNCTION void operator()(Indices... indices) const {
      T* first = corner;
      int d = 0;
      ((first += indices * strides[d++]), ...);
      if constexpr (Packs)
        copy(packed, 1, first, strides[0], length);
      else
        copy(first, strides[0], packed, 1, length);
      packed += step;
    }

    HEDDLE_FUNCTION static void copy(T* __restrict to, Index to_stride, const T* __restrict from, Index from_stride,
                                     Index count) {
      HEDDLE_ON_HOST(
          if (to_stride == from_stride && count >= 16) return void(__builtin_memcpy(to, from, count * sizeof(T)));)
      for (Index k = 0; k < count; ++k) to[k * to_stride] = from[k * from_stride];
    }
  };

  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    const Patch& patch = patches[team.league_rank()];
    T* packed = buffer + patch.offset + team.team_rank();
    MoveRun move{field.data(), {}, packed, 1, team.team_size()};
    IndexBox<rank> box;
    for (int d = 0; d < rank; ++d) {
      const int r = heddle::detail::nth_fastest_index<Order, rank>(d);
      box.end[d] = patch.end[r] - patch.begin[r];
      move.strides[d] = field.mapping().stride(r);
      move.corner += patch.begin[r] * move.strides[d];
    }
    if constexpr (Team::interleaves) {
      const auto step = box.offset_of(team.team_size());
      auto point = box.point_at(team.team_rank());
      for (Index k = team.team_rank(); k < box.size(); k += team.team_size(), box.advance(point, step))
        box.call(move, point);
    } else {
      // A face that is one point thick would make the innermost loop one step long.
      for (int d = 1; d < rank && box.end[0] == 1; ++d) {
        heddle::swap_values(box.end[0], box.end[d]);
        heddle::swap_values(move.strides[0], move.strides[d]);
      }
      move.length = move.step = box.end[0];
      box.end[0] = 1;
      [[maybe_unused]] Array<Index, rank> point{};
      HEDDLE_ON_HOST(host::loop_over<rank - 1>(box, point, move);)
    }
  }
};

}  // namespace detail

/// How many points deep a halo is in each dimension. A width may span several blocks.
template <int N>
struct Widths : Array<Index, N> {
  /// Gives every dimension the width `all`.
  Widths(Index all) : Array<Index, N>{} {
    for (Index& width : *this) width = all;
  }
  /// Takes a width for each dimension.
  template <std::convertible_to<Index>... Each>
    requires(N > 1 && sizeof...(Each) == N)
  Widths(Each... each) : Array<Index, N>{{static_cast<Index>(each)...}} {}
};

/// Fills the points around a process's block of a field with its neighbours' values. A field's first `N` extents are
/// the block's plus twice the width, so its index `i` is the global `offset(d) + i - width`. Any further dimensions are
/// exchanged whole. Points beyond an edge that is not periodic are left alone. A `Halo` exchanges one field at a time.
///
/// ```cpp
/// mpi::Halo halo(grid, u, 1, mpi::Corners::no);
/// halo.start(u);
/// heddle::parallel_for("inner", halo.inner(), diffuse);
/// halo.finish();
/// for (const auto& slab : halo.rim()) heddle::parallel_for("rim", slab, diffuse);
/// ```
template <int N, AnyView V>
class Halo {
  static_assert(V::extents_type::rank >= N, "A field has an index for each dimension of the decomposition.");
  static_assert(StridedMapping<typename V::mapping_type>, "A field with a halo needs a layout with strides.");
  static_assert(!std::is_const_v<typename V::value_type>, "A halo cannot be written to a view of const.");
  using T = typename V::value_type;

 public:
  /// The field's execution space.
  using Queue = typename V::execution_space;
  /// The iteration order of a `Box`, which follows the field's layout.
  static constexpr Iterate order =
      heddle::detail::order_in<Rank<N, heddle::detail::order_of_layout<typename V::array_layout>>, Queue>;
  /// A range of the field's indices, for `parallel_for` and the reductions.
  using Box = MDRangePolicy<Queue, Rank<N, order>>;

  /// Plans the exchange for any field of the same type and shape as `like`. Every process calls this together.
  /// `corners` says whether the halo's corners and edges are exchanged too. It uses the default queue of the device
  /// that holds `like`.
  Halo(const Decomposition<N>& decomposition, const V& like, const std::type_identity_t<Widths<N>>& widths = 1,
       Corners corners = Corners::yes)
      : Halo(decomposition, like, widths, corners, heddle::detail::queue_for(like)) {}
  /// Plans the exchange for fields like `like`, with its kernels and boxes on `queue`. Every process calls this
  /// together.
  Halo(const Decomposition<N>& decomposition, const V& like, const std::type_identity_t<Widths<N>>& widths,
       Corners corners, const Queue& queue)
      : queue_(queue),
        axes_(decomposition.axes()),
        widths_(padded(widths)),
        plan_(decomposition.communicator(), N, axes_, widths_, corners, shape_of(like), like.label()),
        sent_(upload(plan_.sent())),
        received_(upload(plan_.received())),
        buffer_(detail::allocate_buffer<T>(queue, plan_.buffer_size(), is_gpu_aware())) {}
  /// Takes over the plan and buffers of `other`. A `Halo` cannot be copied.
  Halo(Halo&& other) noexcept = default;
  ~Halo() {
    // MPI may still write to the buffer, and the other processes may never finish, so it is left to them.
    if (field_) detail::abandon(buffer_.allocation);
  }

  /// Waits for the queue's earlier work, and sends the field's values. Its halo may not be used until `finish`. It
  /// throws if an exchange is already under way, or `field` does not have the planned shape. A graph cannot record it.
  void start(const V& field) {
    if (field_)
      detail::fail("the halo exchange of \"%s\" has not been finished. Give each field its own Halo.",
                   field_->label().c_str());
    heddle::detail::refuse_recording("a halo exchange");
    plan_.require_field(shape_of(field), field.data(), field.label());
    heddle::detail::require_on_device(queue_, field);
    move<true>("heddle::mpi::pack", field, sent_);
    queue_.fence();
    field_ = field;
    plan_.post(buffer_.data);
  }

  /// Waits for the messages, after which later work on the queue sees the halo. It throws if no exchange was started.
  void finish() {
    if (!field_) detail::fail("a halo exchange was finished that had not been started.");
    const V field = *field_;
    plan_.wait();
    field_.reset();
    move<false>("heddle::mpi::unpack", field, received_);
  }

  /// Fills the halo of `field`: calls `start` and then `finish`.
  void exchange(const V& field) {
    start(field);
    finish();
  }

  /// The points of the process's block, as the field's indices.
  Box owned() const { return {queue_, owned_corner(false), owned_corner(true)}; }

  /// The owned points whose neighbours, within the widths, need no exchange. Work on them may overlap the exchange.
  Box inner() const { return {queue_, inner_corner(false), inner_corner(true)}; }

  /// The owned points that are not in `inner()`, in at most `2 * N` boxes.
  std::vector<Box> rim() const {
    std::vector<Box> boxes;
    Point begin = owned_corner(false), end = owned_corner(true);
    const auto peel = [&](Point first, Point last) {
      if (const Box slab(queue_, first, last); slab.box().size() != 0) boxes.push_back(slab);
    };
    for (int d = 0; d < N; ++d) {
      Point low_end = end, high_begin = begin;
      low_end[d] = inner_corner(false)[d];
      high_begin[d] = inner_corner(true)[d];
      peel(begin, low_end);
      peel(high_begin, end);
      begin[d] = low_end[d];
      end[d] = high_begin[d];
    }
    return boxes;
  }

 private:
  using Point = Array<Index, N>;
  using Patches = View<detail::Patch*, typename Queue::device_type>;

  static Array<Index, detail::most_axes> padded(const Widths<N>& widths) {
    Array<Index, detail::most_axes> all{};
    for (int d = 0; d < N; ++d) all[d] = widths[d];
    return all;
  }

  static detail::Shape shape_of(const V& field) {
    detail::Shape shape = detail::Shape::of(field);
    shape.first_is_fastest = order == Iterate::Left ? 1 : 0;
    return shape;
  }

  Patches upload(const std::vector<detail::Patch>& patches) const {
    const Patches there(heddle::view_alloc(queue_, "heddle::mpi", WithoutInitializing), patches.size());
    heddle::deep_copy(there, View<const detail::Patch*, HostSpace>(patches.data(), patches.size()));
    return there;
  }

  template <bool Packs>
  void move(std::string_view label, const V& field, const Patches& patches) const {
    heddle::parallel_for(label, TeamPolicy<Queue>(queue_, patches.size(), Queue::team_member::interleaves ? 256 : 1),
                         detail::MovePatches<V, order, Packs>{field, patches.data(), buffer_.data});
  }

  Point owned_corner(bool is_end) const {
    Point corner{};
    for (int d = 0; d < N; ++d) corner[d] = widths_[d] + (is_end ? axes_[d].own().end - axes_[d].own().begin : 0);
    return corner;
  }

  Point inner_corner(bool is_end) const {
    Point begin = owned_corner(false), end = owned_corner(true);
    for (int d = 0; d < N; ++d) {
      const detail::Axis& axis = axes_[d];
      if (axis.is_periodic || axis.coordinate > 0) begin[d] = heddle::min(begin[d] + widths_[d], end[d]);
      if (axis.is_periodic || axis.coordinate + 1 < axis.processes) end[d] = heddle::max(end[d] - widths_[d], begin[d]);
    }
    return is_end ? end : begin;
  }

  Queue queue_;
  detail::Axes axes_;
  Array<Index, detail::most_axes> widths_;
  detail::HaloPlan plan_;
  Patches sent_;
  Patches received_;
  heddle::detail::Storage<T> buffer_;
  std::optional<V> field_;  // The one being exchanged.
};

}  // namespace heddle::mpi
