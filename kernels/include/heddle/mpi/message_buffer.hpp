// A view as MPI sees it: a shape that processes can compare, and consecutive bytes.
#pragma once
#include <heddle/base/half.hpp>
#include <heddle/mpi/communicator.hpp>
#include <heddle/view/deep_copy.hpp>
#include <heddle/view/placement.hpp>

namespace heddle::mpi::detail {

enum class Kind : Index { other, signed_integer, unsigned_integer, real, brain_float, complex, boolean };

template <class T>
inline constexpr Kind kind_of = std::is_floating_point_v<T> || std::is_same_v<T, half_t> ? Kind::real
                                : std::is_same_v<T, bhalf_t>                             ? Kind::brain_float
                                : std::is_same_v<T, bool>                                ? Kind::boolean
                                : std::is_signed_v<T>                                    ? Kind::signed_integer
                                : std::is_unsigned_v<T>                                  ? Kind::unsigned_integer
                                : requires(T value) { value.imag(); }                    ? Kind::complex
                                                                                         : Kind::other;

/// Travels as bytes.
struct Shape {
  Kind kind;
  Index element_bytes;
  Index rank;
  Index extents[max_rank];
  Index first_is_fastest;

  template <class V>
  static Shape of(const V& view) {
    using T = typename V::non_const_value_type;
    static_assert(std::is_trivially_copyable_v<T>, "Only elements that are safe to copy as bytes can go through MPI.");
    constexpr int rank = V::extents_type::rank;
    Shape shape{kind_of<T>, sizeof(T), rank, {}, 0};
    for (int r = 0; r < rank; ++r) shape.extents[r] = view.extents().extent(r);
    if constexpr (rank > 1 && StridedMapping<typename V::mapping_type>)
      shape.first_is_fastest = view.stride(0) < view.stride(rank - 1) ? 1 : 0;
    return shape;
  }

  std::size_t bytes() const;
  /// The order of the elements is no part of this.
  bool matches(const Shape& other) const;
  /// Such as "3 x 4 of 8-byte reals".
  std::string text() const;
};

/// Keeps its view alive.
class MessageBuffer {
 public:
  enum class Use { read, written, both };

  virtual ~MessageBuffer() = default;

  /// Waits for the queue, and returns the elements packed in that order: in place, if MPI can use them there.
  virtual void* open(Use use, bool first_is_fastest, bool may_stay_on_gpu = is_gpu_aware()) = 0;
  /// For reading, with the last index fastest, and never in place.
  virtual void* open_copy() = 0;
  /// Puts what MPI has written, in that order, into the view.
  virtual void deliver(bool first_is_fastest) = 0;

  Shape shape{};
  std::string label;
  /// Why it cannot be opened, if it cannot. The processes of a collective must all hear of that.
  std::string error_message;
};

/// Memory that a queue's kernels and MPI can both use.
template <class T, class Queue>
heddle::detail::Storage<T> allocate_buffer(const Queue& queue, Index count, bool may_stay_on_gpu) {
  using Memory = typename Queue::memory_space;
  if constexpr (requires { typename Memory::pinned_space; })
    if (!may_stay_on_gpu)
      return heddle::detail::allocate_storage<T, typename Memory::pinned_space>("heddle::mpi", count);
  static_assert(
      Memory::host_accessible || requires { typename Memory::pinned_space; },
      "MPI needs a back end whose memory space is on the host, or names a pinned_space.");
  return heddle::detail::allocate_storage<T, Memory>("heddle::mpi", count, heddle::detail::device_of_queue(queue));
}

template <class Queue, class V>
class ViewParcel final : public MessageBuffer {
  using T = typename V::non_const_value_type;
  static constexpr int rank = V::extents_type::rank;
  /// Pinned memory passes for the GPU's own here, as its kernels reach both.
  using Packed = View<heddle::detail::data_type_of<T, Extents<rank>>, LayoutStride, Queue>;

 public:
  ViewParcel(const Queue& queue, const V& view) : queue_(queue), view_(view) {
    heddle::detail::refuse_recording("a call of MPI");
    shape = Shape::of(view);
    label = view.label();
    if (view.size() != 0 && view.data() == nullptr) error_message = "MPI was given a view that has not been allocated";
    if (heddle::detail::is_on_other_device(queue, view.data()))
      error_message = "MPI was given the view \"" + label + "\", which is on another GPU than the call's queue";
  }

  void* open(Use use, bool first_is_fastest, bool may_stay_on_gpu) override {
    if (!lies_packed(first_is_fastest) || !(V::memory_space::host_accessible || may_stay_on_gpu))
      return open_buffer(use, first_is_fastest, may_stay_on_gpu);
    queue_.fence();
    return buffer_.data = const_cast<T*>(view_.data());
  }

  void* open_copy() override { return open_buffer(Use::read, false, is_gpu_aware()); }

  void deliver([[maybe_unused]] bool first_is_fastest) override {
    if constexpr (!std::is_const_v<typename V::value_type>) {
      if (buffer_.data == view_.data() && (rank < 2 || lies_packed(first_is_fastest))) return;
      heddle::deep_copy(queue_, view_, packed(first_is_fastest));
      queue_.fence();
    }
  }

 private:
  void* open_buffer(Use use, bool first_is_fastest, bool may_stay_on_gpu) {
    buffer_ = detail::allocate_buffer<T>(queue_, static_cast<Index>(view_.size()), may_stay_on_gpu);
    if (use != Use::written) heddle::deep_copy(queue_, packed(first_is_fastest), view_);
    queue_.fence();
    return buffer_.data;
  }

  Packed packed(bool first_is_fastest) const {
    const Extents<rank> extents(shape.extents);
    const auto strides = first_is_fastest ? heddle::detail::strides_of(LayoutLeft::mapping<Extents<rank>>(extents))
                                          : heddle::detail::strides_of(LayoutRight::mapping<Extents<rank>>(extents));
    return {buffer_.allocation, buffer_.data, {extents, strides.data()}};
  }

  bool lies_packed([[maybe_unused]] bool first_is_fastest) const {
    if constexpr (StridedMapping<typename V::mapping_type>)
      return heddle::detail::lower(view_).has_strides_of(heddle::detail::lower(packed(first_is_fastest)));
    else
      return false;
  }

  Queue queue_;
  V view_;
  heddle::detail::Storage<T> buffer_{};
};

/// A queue that cannot reach the view is waited for, and the view's own does the packing.
template <class Queue, AnyView V>
std::unique_ptr<MessageBuffer> wrap(const Queue& queue, const V& view) {
  if constexpr (heddle::detail::reaches<Queue, typename V::memory_space>) {
    return std::make_unique<ViewParcel<Queue, typename V::view_type>>(queue, view);
  } else {
    queue.fence();
    return detail::wrap(heddle::detail::queue_at<typename V::memory_space::execution_space>(view.data()), view);
  }
}

template <class Queue, AnyView V>
std::unique_ptr<MessageBuffer> wrap_output(const Queue& queue, const V& view) {
  static_assert(!std::is_const_v<typename V::value_type>, "MPI cannot receive into a view of const.");
  return detail::wrap(queue, view);
}

}  // namespace heddle::mpi::detail

/// Lets a routine that takes a queue first be called without one. It then follows all earlier work.
/// Its attributes may follow.
#define HEDDLE_MPI_WITHOUT_QUEUE(routine, ...)                                                     \
  /** Waits for all queues, and then calls the overload that takes a queue first. */               \
  template <AnyView V, class... Rest>                                                              \
  __VA_ARGS__ auto routine(const Communicator& communicator, const V& view, const Rest&... rest) { \
    ::heddle::fence();                                                                             \
    return mpi::routine(::heddle::detail::queue_for(view), communicator, view, rest...);           \
  }
