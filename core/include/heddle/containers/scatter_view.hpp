// Many iterations adding to the same elements: by atomics on a GPU, and into a copy for each thread on a CPU.
#pragma once
#include <heddle/containers/instance_of.hpp>
#include <heddle/parallel/for.hpp>
#include <heddle/parallel/reducers.hpp>
#include <heddle/view/resize.hpp>

namespace heddle {

template <template <class> class Combiner, class Operation>
struct ScatterOperation {
  template <class T>
  using combiner = Combiner<T>;
  using operation = Operation;
};
using ScatterSum = ScatterOperation<combine::Sum, atomics::Add>;
using ScatterProd = ScatterOperation<combine::Prod, atomics::Mul>;
using ScatterMin = ScatterOperation<combine::Min, atomics::Min>;
using ScatterMax = ScatterOperation<combine::Max, atomics::Max>;

struct ScatterDuplicated {};
struct ScatterNonDuplicated {};
struct ScatterAtomic {};
struct ScatterNonAtomic {};

/// One element, which can only be contributed to. With `HasCopies`, it is seldom shared between threads.
template <class T, class Op, bool HasCopies = false>
class ScatterValue {
 public:
  HEDDLE_FUNCTION ScatterValue(T& target, bool is_atomic) : target_(target), is_atomic_(is_atomic) {}

  HEDDLE_FUNCTION void update(T value) const { apply<typename Op::operation>(value); }

  HEDDLE_FUNCTION void operator+=(T value) const
    requires std::is_same_v<Op, ScatterSum>
  {
    update(value);
  }
  HEDDLE_FUNCTION void operator-=(T value) const
    requires std::is_same_v<Op, ScatterSum>
  {
    update(static_cast<T>(-value));
  }
  HEDDLE_FUNCTION void operator*=(T value) const
    requires std::is_same_v<Op, ScatterProd>
  {
    update(value);
  }
  HEDDLE_FUNCTION void operator/=(T value) const
    requires std::is_same_v<Op, ScatterProd>
  {
    static_assert(!std::is_integral_v<T>, "Integers cannot be divided in any order: multiply the divisors instead.");
    apply<atomics::Div>(value);
  }
  HEDDLE_FUNCTION void operator++() const { *this += T(1); }
  HEDDLE_FUNCTION void operator--() const { *this -= T(1); }
  HEDDLE_FUNCTION void operator++(int) const { ++*this; }
  HEDDLE_FUNCTION void operator--(int) const { --*this; }

 private:
  template <class Operation>
  HEDDLE_FUNCTION void apply(T value) const {
    if (!is_atomic_)
      target_ = Operation::apply(target_, value);
    else if constexpr (HasCopies)
      apply_to_shared<Operation>(&target_, value);
    else
      atomics::apply<Operation>(&target_, value);
  }
  /// Out of line, so that it takes no registers from the body's loop.
  template <class Operation>
  [[gnu::cold]] __attribute__((noinline)) HEDDLE_FUNCTION static void apply_to_shared(T* target, T value) {
    atomics::apply<Operation>(target, value);
  }

  T& target_;
  bool is_atomic_;
};

namespace detail {

template <class Device>
using default_duplication =
    std::conditional_t<runs_on_host<typename Device::execution_space>, ScatterDuplicated, ScatterNonDuplicated>;

template <class Duplication>
using default_contribution =
    std::conditional_t<std::is_same_v<Duplication, ScatterDuplicated>, ScatterNonAtomic, ScatterAtomic>;

template <class To, class From, class Op>
struct JoinCopies {
  To to;
  From first;
  int copies;
  Index pitch;

  template <class... Indices>
  HEDDLE_FUNCTION void operator()(Indices... indices) const {
    auto value = to.access(indices...);
    const auto* const element = &first.access(indices...);
    for (int copy = 0; copy < copies; ++copy) value = Op::operation::apply(value, element[copy * pitch]);
    to.access(indices...) = value;
  }
};

/// The same for views with no gaps. A block stays in cache while each copy passes over it in a loop that vectorises.
template <class T, class Op>
struct JoinBlockOfCopies {
  static constexpr Index block = 512;

  T* to;
  const T* first;
  Index count;
  int copies;
  Index pitch;

  void operator()(Index number) const {
    const Index begin = number * block, end = heddle::min(begin + block, count);
    for (int copy = 0; copy < copies; ++copy)
      for (Index i = begin; i < end; ++i) to[i] = Op::operation::apply(to[i], first[copy * pitch + i]);
  }
};

/// A thread resets the copy that it will most likely use, and a part of the last one, which has no owner.
template <class V>
struct ResetCopies {
  V first;
  int owners;
  Index pitch;
  typename V::value_type identity;

  void operator()(int owner) const {
    const Interval part = detail::share_of(pitch, owner, owners);
    for (Index i = 0; i < pitch; ++i) first.data()[owner * pitch + i] = identity;
    for (Index i = part.begin; i < part.end; ++i) first.data()[owners * pitch + i] = identity;
  }
};

}  // namespace detail

template <class DataType, class Layout = typename detail::DefaultSpace<DataType>::type::array_layout,
          class Space = DefaultExecutionSpace, class Op = ScatterSum,
          class Duplication = detail::default_duplication<Space>,
          class Contribution = detail::default_contribution<Duplication>>
class ScatterView;

/// One thread's way into a ScatterView. `Override` says whether its contributions are atomic.
template <class DataType, class Op, class Space, class Layout, class Duplication, class Contribution, class Override>
class ScatterAccess {
 public:
  using view_type = ScatterView<DataType, Layout, Space, Op, Duplication, Contribution>;
  using original_value_type = typename view_type::original_value_type;
  using value_type =
      ScatterValue<original_value_type, Op, view_type::is_duplicated && !std::is_same_v<Override, ScatterAtomic>>;

  HEDDLE_FUNCTION ScatterAccess(const view_type& view) : ScatterAccess(view, view.own_copy()) {}

  template <class... Indices>
  HEDDLE_FORCEINLINE_FUNCTION value_type operator()(Indices... indices) const {
    return {copy_(indices...), std::is_same_v<Override, ScatterAtomic> || (view_type::asks_for_copies && is_shared_)};
  }
  HEDDLE_FORCEINLINE_FUNCTION value_type operator[](Index i) const { return (*this)(i); }

 private:
  HEDDLE_FUNCTION ScatterAccess(const view_type& view, Index copy)
      : copy_({}, view.first_.data() + copy * view.pitch_, view.first_.mapping()),
        is_shared_(!view_type::is_duplicated || copy == view.copies_ - 1) {}

  View<DataType, Layout, Space, MemoryUnmanaged> copy_;
  bool is_shared_;
};

template <class DataType, class Layout, class Space, class Op, class Duplication, class Contribution>
class ScatterView {
  static constexpr bool asks_for_copies = std::is_same_v<Duplication, ScatterDuplicated>;
  /// A GPU has too many threads for a copy each, so they all share one.
  static constexpr bool is_duplicated = asks_for_copies && detail::runs_on_host<typename Space::execution_space>;

 public:
  using original_view_type = View<DataType, Layout, Space>;
  using execution_space = typename original_view_type::execution_space;
  using memory_space = typename original_view_type::memory_space;
  using device_type = typename original_view_type::device_type;
  using original_value_type = typename original_view_type::value_type;
  using original_reference_type = typename original_view_type::reference_type;

  ScatterView() = default;

  /// Contributions reach `original` by the time that `contribute` has run, and on a GPU at once.
  template <class... Properties>
  ScatterView(const View<Properties...>& original) : first_(original) {
    if constexpr (is_duplicated) allocate(-1, original.label(), Mapping(first_.extents()));
  }
  template <class... Properties>
  ScatterView(const execution_space& queue, const View<Properties...>& original) : ScatterView(original) {
    detail::require_on_device(queue, original);
  }
  template <class D, class S>
    requires std::is_convertible_v<View<D, Layout, S>, original_view_type>
  HEDDLE_FUNCTION ScatterView(const ScatterView<D, Layout, S, Op, Duplication, Contribution>& other)
      : first_(other.first_), copies_(other.copies_), pitch_(other.pitch_) {}
  template <class... Sizes>
  explicit ScatterView(std::string_view label, Sizes... sizes) : ScatterView(view_alloc(label), sizes...) {}
  /// Takes the label and the device of a `view_alloc`. It is ready for any queue on return.
  template <class Options, class... Sizes>
    requires detail::is_view_alloc<Options>
  explicit ScatterView(const Options& options, Sizes... sizes) {
    allocate(detail::device_named_by(options), options.label, original_view_type(nullptr, sizes...).mapping());
  }

  /// For the calling thread, inside a kernel.
  template <class Override = Contribution>
  HEDDLE_FUNCTION ScatterAccess<DataType, Op, Space, Layout, Duplication, Contribution, Override> access() const {
    return *this;
  }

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
  template <class... Properties>
  void contribute_into(const View<Properties...>& to) const {
    contribute_into(own_queue(), to);
  }

  /// Where contributions go straight to the original view, this resets that view.
  void reset() const { reset(own_queue()); }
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
  /// Leaves `kept` alone if the contributions go straight to it, or to a part of it.
  template <class... Properties>
  void reset_except(const execution_space& queue, const View<Properties...>& kept) const {
    const bool is_within = kept.span_is_contiguous() && detail::spans_meet(kept, first_);
    if (kept.data() != first_.data() && !is_within) reset(queue);
  }
  template <class... Properties>
  void reset_except(const View<Properties...>& kept) const {
    reset_except(own_queue(), kept);
  }

  // These move to new memory. The original view and other copies of the ScatterView keep the old. Each takes an
  // optional option first, and starts new elements from the identity whatever that says.

  /// Keeps what has been contributed within both the old extents and the new.
  template <class... Sizes>
  void resize(Sizes... sizes) {
    if (detail::has_shape(first_, sizes...)) return;
    const ScatterView resized(own_options(), sizes...);
    auto common = first_.extents().all();
    for (std::size_t r = 0; r < common.size(); ++r)
      common[r] = heddle::min(common[r], resized.first_.extents().extent(r));
    const original_view_type overlap({}, nullptr, Mapping(typename original_view_type::extents_type(common.data())));
    const execution_space queue = own_queue();
    if (is_allocated()) detail::run_alone(queue, [&] { join_into(queue, resized.first_, overlap, 0); });
    *this = resized;
  }
  /// Drops what has been contributed.
  template <class... Sizes>
  void realloc(Sizes... sizes) {
    if (!detail::has_shape(first_, sizes...) || first_.use_count() != 1) {
      *this = ScatterView(own_options(), sizes...);
    } else {
      const execution_space queue = own_queue();
      detail::run_alone(queue, [&] { reset(queue); });
    }
  }
  template <detail::AllocOption Option, class... Sizes>
  void resize(Option /*option*/, Sizes... sizes) {
    resize(sizes...);
  }
  template <detail::AllocOption Option, class... Sizes>
  void realloc(Option /*option*/, Sizes... sizes) {
    realloc(sizes...);
  }

  HEDDLE_FUNCTION bool is_allocated() const { return first_.is_allocated(); }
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

template <class T>
inline constexpr bool is_scatter_view_v = detail::is_instance_of<ScatterView, T>;
template <class T>
struct is_scatter_view : std::bool_constant<is_scatter_view_v<T>> {};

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

/// The same, with the choices as arguments.
template <template <class> class Combiner, class Operation, AnyView V>
auto create_scatter_view(ScatterOperation<Combiner, Operation> op, const V& original) {
  return heddle::create_scatter_view<decltype(op)>(original);
}
template <class Op, class Duplication, class Contribution, AnyView V>
auto create_scatter_view(Op /*op*/, Duplication /*duplication*/, Contribution /*contribution*/, const V& original) {
  return heddle::create_scatter_view<Op, Duplication, Contribution>(original);
}

template <class... Scatter, class... Sizes>
void resize(ScatterView<Scatter...>& view, Sizes... sizes) {
  view.resize(sizes...);
}
template <class... Scatter, class... Sizes>
void realloc(ScatterView<Scatter...>& view, Sizes... sizes) {
  view.realloc(sizes...);
}
template <detail::AllocOption Option, class... Scatter, class... Sizes>
void resize(const Option& option, ScatterView<Scatter...>& view, Sizes... sizes) {
  view.resize(option, sizes...);
}
template <detail::AllocOption Option, class... Scatter, class... Sizes>
void realloc(const Option& option, ScatterView<Scatter...>& view, Sizes... sizes) {
  view.realloc(option, sizes...);
}

template <AnyView V, class... Scatter>
void contribute(const V& to, const ScatterView<Scatter...>& from) {
  from.contribute_into(to);
}
template <ExecutionSpace Queue, AnyView V, class... Scatter>
void contribute(const Queue& queue, const V& to, const ScatterView<Scatter...>& from) {
  from.contribute_into(queue, to);
}

}  // namespace heddle
