// Many iterations adding to the same elements: by atomics on a GPU, and into a copy for each thread on a CPU.
#pragma once
#include <heddle/containers/instance_of.hpp>
#include <heddle/containers/scatter_copies.hpp>
#include <heddle/containers/scatter_value.hpp>
#include <heddle/parallel/for.hpp>
#include <heddle/view/resize.hpp>

namespace heddle {

/// Gives each CPU thread its own copy of a `ScatterView`'s elements. This is the default on a CPU. A GPU uses one array
/// and atomics even so.
struct ScatterDuplicated {};
/// Makes all threads contribute to one array, which is the view that the `ScatterView` was made from. This is the
/// default on a GPU.
struct ScatterNonDuplicated {};
/// Makes every contribution to a `ScatterView` atomic. This is the default with `ScatterNonDuplicated`.
struct ScatterAtomic {};
/// Makes contributions to a `ScatterView` plain updates. This is the default with `ScatterDuplicated`. With
/// `ScatterNonDuplicated`, two threads must not contribute to one element.
struct ScatterNonAtomic {};

namespace detail {

template <class Device>
using default_duplication =
    std::conditional_t<runs_on_host<typename Device::execution_space>, ScatterDuplicated, ScatterNonDuplicated>;

template <class Duplication>
using default_contribution =
    std::conditional_t<std::is_same_v<Duplication, ScatterDuplicated>, ScatterNonAtomic, ScatterAtomic>;

}  // namespace detail

template <class DataType, class Layout = typename detail::DefaultSpace<DataType>::type::array_layout,
          class Space = DefaultExecutionSpace, class Op = ScatterSum,
          class Duplication = detail::default_duplication<Space>,
          class Contribution = detail::default_contribution<Duplication>>
class ScatterView;

/// One thread's accessor to a `ScatterView`, as `ScatterView::access` gives it. Make it inside the kernel's body, and
/// do not pass it to another thread. `Override` says whether its contributions are atomic.
template <class DataType, class Op, class Space, class Layout, class Duplication, class Contribution, class Override>
class ScatterAccess {
 public:
  /// The `ScatterView` that it contributes to.
  using view_type = ScatterView<DataType, Layout, Space, Op, Duplication, Contribution>;
  /// The type of an element.
  using original_value_type = typename view_type::original_value_type;
  /// What indexing gives: a `ScatterValue`.
  using value_type =
      ScatterValue<original_value_type, Op, view_type::is_duplicated && !std::is_same_v<Override, ScatterAtomic>>;

  /// Makes the calling thread's accessor, as `view.access()` does.
  HEDDLE_FUNCTION ScatterAccess(const view_type& view) : ScatterAccess(view, view.own_copy()) {}

  /// The element at these indices, to contribute to with `+=` or `update`.
  template <class... Indices>
  HEDDLE_FORCEINLINE_FUNCTION value_type operator()(Indices... indices) const {
    return {copy_(indices...), std::is_same_v<Override, ScatterAtomic> || (view_type::asks_for_copies && is_shared_)};
  }
  /// Element `i` of a view of rank 1, to contribute to.
  HEDDLE_FORCEINLINE_FUNCTION value_type operator[](Index i) const { return (*this)(i); }

 private:
  HEDDLE_FUNCTION ScatterAccess(const view_type& view, Index copy)
      : copy_({}, view.first_.data() + copy * view.pitch_, view.first_.mapping()),
        is_shared_(!view_type::is_duplicated || copy == view.copies_ - 1) {}

  View<DataType, Layout, Space, MemoryUnmanaged> copy_;
  bool is_shared_;
};

/// Lets many iterations of a kernel add to the same elements of a view, as in a histogram or an assembly.
///
/// Contribute through `access()` in the kernel, and then call `contribute` to bring the results into the view. Call
/// `reset_except` before the next round.
///
/// ```cpp
/// heddle::View<double*> sums("sums", bins);
/// const auto scatter = heddle::create_scatter_view(sums);
/// for (int step = 0; step < steps; ++step) {
///   heddle::parallel_for(n, HEDDLE_LAMBDA(int i) { scatter.access()(bin(i)) += weight(i); });
///   heddle::contribute(sums, scatter);  // sums now holds the total of all the steps so far.
///   scatter.reset_except(sums);
/// }
/// ```
///
/// It works in one of two ways, and `reset` differs between them.
///
/// | | duplicated: the default on a CPU | not duplicated: a GPU, or `ScatterNonDuplicated` |
/// |---|---|---|
/// | contributions go to | a copy for each thread | the original view, by atomics |
/// | `contribute(original, scatter)` | combines the copies into the original | does nothing |
/// | `reset()` | resets the copies, and keeps the original | resets the original |
/// | `reset_except(original)` | resets the copies, and keeps the original | does nothing |
///
/// It is a handle, as a view is. Floating-point sums and products are not reproducible.
///
/// @tparam DataType The element type and rank, as for a `View`.
/// @tparam Layout The layout. The default is that of the default execution space.
/// @tparam Space Where the kernels run. The default is the default execution space.
/// @tparam Op `ScatterSum` (the default), `ScatterProd`, `ScatterMin` or `ScatterMax`.
/// @tparam Duplication `ScatterDuplicated` or `ScatterNonDuplicated`.
/// @tparam Contribution `ScatterAtomic` or `ScatterNonAtomic`.
template <class DataType, class Layout, class Space, class Op, class Duplication, class Contribution>
class ScatterView {
  static constexpr bool asks_for_copies = std::is_same_v<Duplication, ScatterDuplicated>;
  /// A GPU has too many threads for a copy each, so they all share one.
  static constexpr bool is_duplicated = asks_for_copies && detail::runs_on_host<typename Space::execution_space>;

 public:
  /// The type of the view that it is made from.
  using original_view_type = View<DataType, Layout, Space>;
  /// The member type of `original_view_type` that has this name, less any `original_`.
  ///@{
  using execution_space = typename original_view_type::execution_space;
  using memory_space = typename original_view_type::memory_space;
  using device_type = typename original_view_type::device_type;
  using original_value_type = typename original_view_type::value_type;
  using original_reference_type = typename original_view_type::reference_type;
  ///@}

  /// Makes a `ScatterView` with no memory.
  ScatterView() = default;

  /// Makes a `ScatterView` that contributes to `original`, whose values it leaves as they are.
  ///
  /// If it is duplicated, it allocates the threads' copies, sets them to the identity and waits for that. Contributions
  /// then reach `original` through `contribute`. Otherwise it allocates nothing, and they reach `original` at once.
  template <class... Properties>
  ScatterView(const View<Properties...>& original) : first_(original) {
    if constexpr (is_duplicated) allocate(-1, original.label(), Mapping(first_.extents()));
  }
  /// Makes a `ScatterView` that contributes to `original`. It only checks that `original` is on the device of `queue`,
  /// and puts no work on that queue.
  template <class... Properties>
  ScatterView(const execution_space& queue, const View<Properties...>& original) : ScatterView(original) {
    detail::require_on_device(queue, original);
  }
  /// Shares the memory of a `ScatterView` whose view type converts to this one's.
  template <class D, class S>
    requires std::is_convertible_v<View<D, Layout, S>, original_view_type>
  HEDDLE_FUNCTION ScatterView(const ScatterView<D, Layout, S, Op, Duplication, Contribution>& other)
      : first_(other.first_), copies_(other.copies_), pitch_(other.pitch_) {}
  /// Allocates a `ScatterView` with these extents and no original view. Its elements start as the identity. Read the
  /// results with `contribute`.
  template <class... Sizes>
  explicit ScatterView(std::string_view label, Sizes... sizes) : ScatterView(view_alloc(label), sizes...) {}
  /// Allocates a `ScatterView` with the label and the device of a `view_alloc`. Its elements start as the identity, and
  /// it is ready for any queue on return.
  template <class Options, class... Sizes>
    requires detail::is_view_alloc<Options>
  explicit ScatterView(const Options& options, Sizes... sizes) {
    allocate(detail::device_named_by(options), options.label, original_view_type(nullptr, sizes...).mapping());
  }

  /// Gives the calling thread's accessor, inside a kernel, as in `scatter.access()(i) += x`. `access<ScatterAtomic>()`
  /// makes its contributions atomic whatever the view's type says.
  template <class Override = Contribution>
  HEDDLE_FUNCTION ScatterAccess<DataType, Op, Space, Layout, Duplication, Contribution, Override> access() const {
    return *this;
  }

  /// Combines the contributions with the values in `to`, on `queue`. It is what `contribute(queue, to, *this)` does.
  template <class... Properties>
  void contribute_into(const execution_space& queue, const View<Properties...>& to) const {
    detail::require_same_shape("contribute", to, first_);
    detail::require_on_device(queue, to, first_);
    // The first copy may be `to` itself.
    const int first_copy = to.data() == first_.data() ? 1 : 0;
    if (first_copy == copies_) return;
    if constexpr (is_duplicated && !std::is_same_v<Layout, LayoutStride> &&
                  std::is_same_v<typename View<Properties...>::mapping_type, Mapping> &&
                  std::is_same_v<typename View<Properties...>::reference_type, original_value_type&>) {
      if (to.span_is_contiguous() && first_.span_is_contiguous()) {
        const detail::JoinBlockOfCopies<original_value_type, Op> join{to.data(), first_.data() + first_copy * pitch_,
                                                                      static_cast<Index>(to.size()),
                                                                      copies_ - first_copy, pitch_};
        return heddle::parallel_for("heddle::contribute",
                                    RangePolicy(queue, 0, detail::ceil_div(join.count, join.block)), join);
      }
    }
    join_into(queue, to, to, first_copy);
  }
  /// Combines the contributions with the values in `to`, without waiting. It is what `contribute(to, *this)` does.
  template <class... Properties>
  void contribute_into(const View<Properties...>& to) const {
    contribute_into(own_queue(), to);
  }

  /// Discards the contributions, by setting the memory that receives them to the identity (0 for a sum).
  ///
  /// **On a GPU, or with `ScatterNonDuplicated`, that memory is the original view, so this erases the view's values.**
  /// With duplicates, as on a CPU, it resets only the threads' copies and the view keeps its values. For the same
  /// result everywhere:
  ///
  /// - To go on from the view's values, call `reset_except(view)` instead.
  /// - To start afresh, call `reset()` and also set the view to the identity, as with `deep_copy(view, 0.0)`.
  ///
  /// It runs on the default queue of its device, and may return before it has finished.
  void reset() const { reset(own_queue()); }
  /// Discards the contributions as `reset()` does, on `queue`. On a GPU, or with `ScatterNonDuplicated`, this erases
  /// the original view's values. It may return before it has finished.
  void reset(const execution_space& queue) const {
    detail::require_on_device(queue, first_);
    const auto identity = detail::identity(typename Op::template combiner<original_value_type>());
    if constexpr (is_duplicated) {
      const detail::ResetCopies<original_view_type> each{first_, copies_ - 1, pitch_, identity};
      heddle::parallel_for("heddle::ScatterView::reset", RangePolicy(queue, 0, each.owners), each);
    } else {
      heddle::deep_copy(queue, first_, identity);
    }
  }
  /// Prepares for another round of contributions, and keeps the values of `kept` on every back end.
  ///
  /// Call it after `contribute(kept, scatter)`, so that the next `contribute` does not count the same contributions
  /// again. It is `reset`, but leaves alone any contributions that went straight to `kept`, or to a part of it.
  ///
  /// It runs on `queue`, or else on the default queue of its device, and may return before it has finished.
  ///@{
  template <class... Properties>
  void reset_except(const execution_space& queue, const View<Properties...>& kept) const {
    const bool is_within = kept.span_is_contiguous() && detail::spans_overlap(kept, first_);
    if (kept.data() != first_.data() && !is_within) return reset(queue);
    if constexpr (is_duplicated)
      for (Index copy = 1; copy < copies_; ++copy)
        heddle::deep_copy(queue,
                          original_view_type(first_.allocation(), first_.data() + copy * pitch_, first_.mapping()),
                          detail::identity(typename Op::template combiner<original_value_type>()));
  }
  template <class... Properties>
  void reset_except(const View<Properties...>& kept) const {
    reset_except(own_queue(), kept);
  }
  ///@}

  /// Changes the extents, and keeps what has been contributed within both the old extents and the new.
  ///
  /// New elements start as the identity. Unless the extents are the same, it waits and moves to new memory. The
  /// original view and other copies of the `ScatterView` keep the old memory.
  template <class... Sizes>
  void resize(Sizes... sizes) {
    if (detail::has_shape(first_, sizes...)) return;
    const ScatterView resized(own_options(), sizes...);
    auto common = first_.extents().all();
    for (std::size_t r = 0; r < common.size(); ++r)
      common[r] = heddle::min(common[r], resized.first_.extents().extent(r));
    const original_view_type overlap({}, nullptr, Mapping(typename original_view_type::extents_type(common.data())));
    const execution_space queue = own_queue();
    if (is_allocated()) detail::run_fenced(queue, [&] { join_into(queue, resized.first_, overlap, 0); });
    *this = resized;
  }
  /// Changes the extents, and sets every element to the identity. It waits for that. The original view and other copies
  /// of the `ScatterView` keep the old memory.
  template <class... Sizes>
  void realloc(Sizes... sizes) {
    if (!detail::has_shape(first_, sizes...) || first_.use_count() != 1) {
      *this = ScatterView(own_options(), sizes...);
    } else {
      const execution_space queue = own_queue();
      detail::run_fenced(queue, [&] { reset(queue); });
    }
  }
  /// Does `resize(sizes...)`. The option is ignored, as new elements must start as the identity.
  template <detail::AllocOption Option, class... Sizes>
  void resize(Option /*option*/, Sizes... sizes) {
    resize(sizes...);
  }
  /// Does `realloc(sizes...)`. The option is ignored, as the elements must start as the identity.
  template <detail::AllocOption Option, class... Sizes>
  void realloc(Option /*option*/, Sizes... sizes) {
    realloc(sizes...);
  }

  /// Whether it has memory.
  HEDDLE_FUNCTION bool is_allocated() const { return first_.is_allocated(); }
  /// The first array that contributions go to. Without duplicates it holds them all. With duplicates it is only the
  /// first thread's copy, so read results with `contribute`.
  const original_view_type& subview() const { return first_; }

 private:
  template <class, class, class, class, class, class>
  friend class ScatterView;
  template <class, class, class, class, class, class, class>
  friend class ScatterAccess;

  using Mapping = typename original_view_type::mapping_type;

  /// Threads beyond those that have a copy of their own share the last.
  HEDDLE_FUNCTION Index own_copy() const {
    return is_duplicated ? heddle::min<Index>(detail::thread_hint(), copies_ - 1) : 0;
  }

  execution_space own_queue() const { return detail::queue_for(first_); }
  auto own_options() const {
    return detail::alloc_on(detail::device_of<execution_space>(first_.data()), first_.label());
  }

  /// Joins the copies from `first_copy` on, at the indices that `shape` has.
  template <class To>
  void join_into(const execution_space& queue, const To& to, const To& shape, int first_copy) const {
    const original_view_type from(first_.allocation(), first_.data() + first_copy * pitch_, first_.mapping());
    heddle::parallel_for("heddle::contribute", detail::points_of(queue, shape),
                         detail::JoinCopies<To, original_view_type, Op>{to, from, copies_ - first_copy, pitch_});
  }

  void allocate(int device, const std::string& label, const Mapping& mapping) {
    // Threads' copies keep out of each other's cache lines.
    constexpr Index padding = 2 * memory_alignment / sizeof(original_value_type);
    copies_ = is_duplicated ? execution_space::concurrency() + 1 : 1;
    pitch_ = mapping.required_span_size() + padding;
    auto options = heddle::view_alloc(label, WithoutInitializing);
    options.device = device;
    const View<original_value_type*, Space> all(options, copies_ * pitch_);
    first_ = original_view_type(all.allocation(), all.data(), mapping);
    reset();
    own_queue().fence();
  }

  original_view_type first_;
  int copies_ = 1;
  Index pitch_ = 0;
};

/// Whether `T`, which may be const, is a `ScatterView`.
template <class T>
inline constexpr bool is_scatter_view_v = detail::is_instance_of<ScatterView, T>;
/// `is_scatter_view_v` as a type trait.
template <class T>
struct is_scatter_view : std::bool_constant<is_scatter_view_v<T>> {};

/// Makes a `ScatterView` that contributes to `original`, with its data type, layout and device. `Duplication` and
/// `Contribution` may be `void` for the device's default.
///
/// ```cpp
/// const auto sum = heddle::create_scatter_view(sums);
/// const auto most = heddle::create_scatter_view<heddle::ScatterMax>(peaks);
/// ```
template <class Op = ScatterSum, class Duplication = void, class Contribution = void, class... Properties>
auto create_scatter_view(const View<Properties...>& original) {
  using V = View<Properties...>;
  using Device = typename V::device_type;
  using Copies = std::conditional_t<std::is_void_v<Duplication>, detail::default_duplication<Device>, Duplication>;
  if constexpr (std::is_void_v<Contribution>)
    return ScatterView<typename V::data_type, typename V::array_layout, Device, Op, Copies>(original);
  else
    return ScatterView<typename V::data_type, typename V::array_layout, Device, Op, Copies, Contribution>(original);
}

/// Makes a `ScatterView` that contributes to `original` by the operation `op`, such as `ScatterMax()`.
template <template <class> class Combiner, class Operation, AnyView V>
auto create_scatter_view(ScatterOperation<Combiner, Operation> op, const V& original) {
  return heddle::create_scatter_view<decltype(op)>(original);
}
/// Makes a `ScatterView` that contributes to `original`, with the operation, the duplication and the kind of
/// contribution given as tag objects.
template <class Op, class Duplication, class Contribution, AnyView V>
auto create_scatter_view(Op /*op*/, Duplication /*duplication*/, Contribution /*contribution*/, const V& original) {
  return heddle::create_scatter_view<Op, Duplication, Contribution>(original);
}

/// Changes a `ScatterView`'s extents and keeps its contributions, as `ScatterView::resize` does.
template <class... Scatter, class... Sizes>
void resize(ScatterView<Scatter...>& view, Sizes... sizes) {
  view.resize(sizes...);
}
/// Changes a `ScatterView`'s extents and drops its contributions, as `ScatterView::realloc` does.
template <class... Scatter, class... Sizes>
void realloc(ScatterView<Scatter...>& view, Sizes... sizes) {
  view.realloc(sizes...);
}
/// Changes a `ScatterView`'s extents and keeps its contributions. The option is ignored.
template <detail::AllocOption Option, class... Scatter, class... Sizes>
void resize(const Option& option, ScatterView<Scatter...>& view, Sizes... sizes) {
  view.resize(option, sizes...);
}
/// Changes a `ScatterView`'s extents and drops its contributions. The option is ignored.
template <detail::AllocOption Option, class... Scatter, class... Sizes>
void realloc(const Option& option, ScatterView<Scatter...>& view, Sizes... sizes) {
  view.realloc(option, sizes...);
}

/// Combines the contributions in a `ScatterView` with the values in `to`. For a sum, it adds them to `to`.
///
/// It does not reset `from`, so call `from.reset_except(to)` before the next round. If `from` is not duplicated, its
/// contributions are in its original view already. Then this does nothing if `to` is that view, and otherwise combines
/// that view's whole values into `to`.
///
/// It runs on `queue`, or else on the default queue of the device, and may return before it has finished. Throws
/// `Error` if the extents differ.
///@{
template <AnyView V, class... Scatter>
void contribute(const V& to, const ScatterView<Scatter...>& from) {
  from.contribute_into(to);
}
template <ExecutionSpace Queue, AnyView V, class... Scatter>
void contribute(const Queue& queue, const V& to, const ScatterView<Scatter...>& from) {
  from.contribute_into(queue, to);
}
///@}

}  // namespace heddle
