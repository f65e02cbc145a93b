// An array that grows without moving its elements. A table leads to its chunks, and each growth allocates one block.
#pragma once
#include <heddle/base/bits.hpp>
#include <heddle/containers/instance_of.hpp>
#include <heddle/containers/mirror_parts.hpp>
#include <heddle/containers/numbered_strides.hpp>
#include <heddle/view/subview.hpp>

#include <vector>

namespace heddle {
namespace detail {

/// What the copies of a DynamicView share on the host.
template <class T, class Memory>
struct GrowingBlocks {
  using Block = View<T*, Memory>;
  /// The size, and then each chunk's address.
  using Table = View<std::uintptr_t*, Memory>;

  ViewAlloc<> options;
  bool initializes;
  Index chunk_size;
  Index max_extent;
  Table table;
  std::vector<Block> blocks = {};
  Index held = 0;
  Index size = 0;

  void append(const Block& block) {
    const Index first = held / chunk_size, count = static_cast<Index>(block.size()) / chunk_size;
    std::vector<std::uintptr_t> addresses(count);
    for (Index k = 0; k < count; ++k) addresses[k] = reinterpret_cast<std::uintptr_t>(block.data() + k * chunk_size);
    heddle::deep_copy(heddle::subview(table, pair<Index, Index>(1 + first, 1 + first + count)),
                      View<const std::uintptr_t*, HostSpace>(addresses.data(), count));
    blocks.push_back(block);
    held += count * chunk_size;
  }

  void set_size(Index count) {
    heddle::deep_copy(heddle::subview(table, 0), static_cast<std::uintptr_t>(count));
    size = count;
  }

  void resize(Index count) {
    if (count < 0 || count > max_extent)
      detail::fail("DynamicView \"%s\" holds up to %ld elements, not %ld.", options.label.c_str(),
                   static_cast<long>(max_extent), static_cast<long>(count));
    if (count > held) append(allocate(detail::ceil_div(count - held, chunk_size) * chunk_size));
    set_size(count);
    for (; !blocks.empty() && held - static_cast<Index>(blocks.back().size()) >= count; blocks.pop_back())
      held -= static_cast<Index>(blocks.back().size());
  }

  Block allocate(Index count) const {
    if constexpr (std::is_default_constructible_v<T>)
      if (initializes) return Block(options, count);
    return Block(ViewAlloc<NoQueue, void, false>{options.label, {}, options.device}, count);
  }

  /// Calls `visit(view, first)` for each contiguous run of the elements in [begin, end).
  template <class Visit>
  void for_each_run(Index begin, Index end, const Visit& visit) const {
    Index start = 0;
    for (const Block& block : blocks) {
      const Index stop = start + static_cast<Index>(block.size());
      const Index first = heddle::max(begin, start), last = heddle::min(end, stop);
      if (first < last) visit(heddle::subview(block, pair<Index, Index>(first - start, last - start)), first);
      start = stop;
    }
  }
};

}  // namespace detail

/// An array of rank 1 that grows without moving its elements.
///
/// The host resizes it for all its copies, and kernels index it as they do a view. Its memory is in chunks, so it is
/// not contiguous.
///
/// ```cpp
/// heddle::DynamicView<double*> x("x", 1024, 1000000);  // Chunks of 1024, and at most a million elements.
/// x.resize_serial(n);
/// heddle::parallel_for(n, HEDDLE_LAMBDA(int i) { x(i) = i; });
/// ```
template <class DataType, class... Properties>
class DynamicView : public ViewTraits<DataType, Properties...>,
                    public detail::NumberedStrides<DynamicView<DataType, Properties...>> {
 public:
  /// The `ViewTraits` of a view with these template arguments.
  using traits = ViewTraits<DataType, Properties...>;
  using typename traits::device_type;
  using typename traits::memory_space;
  using typename traits::pointer_type;
  using typename traits::reference_type;
  static_assert(traits::extents_type::rank == 1 && traits::extents_type::rank_dynamic == 1,
                "A DynamicView has one dimension, as in DynamicView<double*>.");

  /// This type with its device spelt out, and no other property.
  ///@{
  using array_type = DynamicView<DataType, device_type>;
  using uniform_type = array_type;
  ///@}
  /// This type with const added to its elements, or taken away.
  ///@{
  using const_type = DynamicView<typename traits::const_data_type, device_type>;
  using non_const_type = DynamicView<typename traits::non_const_data_type, device_type>;
  ///@}
  /// The type of a host mirror.
  ///@{
  using host_mirror_type = DynamicView<typename traits::non_const_data_type, typename traits::host_mirror_space>;
  using HostMirror = host_mirror_type;
  ///@}
  /// @cond
  using mirrored_by = detail::MirrorParts;
  /// @endcond

  /// Makes a placeholder to assign to. It cannot be resized.
  DynamicView() = default;

  /// Makes an empty array that can grow to `max_extent` elements. `min_chunk_size` is a number of elements, and is
  /// rounded up to a power of two. Throws `Error` if either is negative.
  DynamicView(std::string_view label, Index min_chunk_size, Index max_extent)
      : DynamicView(heddle::view_alloc(label), min_chunk_size, max_extent) {}
  /// Makes an empty array with the label, the device and any `WithoutInitializing` of a `view_alloc`.
  template <class Options>
    requires detail::is_view_alloc<Options>
  DynamicView(const Options& options, Index min_chunk_size, Index max_extent) {
    static_assert(!Options::initializes || std::is_default_constructible_v<Element>,
                  "Elements with no default constructor need view_alloc(WithoutInitializing, label).");
    start(detail::alloc_on(detail::device_named_by(options), options.label), Options::initializes, min_chunk_size,
          max_extent);
  }

  /// Shares the elements of a `DynamicView` in the same memory space. It may add const to them.
  template <class... Other>
    requires(std::is_same_v<typename ViewTraits<Other...>::memory_space, memory_space> &&
             std::is_convertible_v<typename ViewTraits<Other...>::value_type (*)[], typename traits::value_type (*)[]>)
  HEDDLE_FUNCTION DynamicView(const DynamicView<Other...>& other)
      : owner_(other.owner_), blocks_(other.blocks_), table_(other.table_), chunk_bits_(other.chunk_bits_) {}

  /// Element `i`, which must be below `size()`. Any further indices are ignored.
  ///@{
  template <class... Zeros>
  HEDDLE_FORCEINLINE_FUNCTION reference_type operator()(Index i, Zeros... /*zeros*/) const {
    if constexpr (detail::checks_bounds)
      HEDDLE_EXPECT(static_cast<std::size_t>(i) < size(), "a view's index is out of bounds.",
                    detail::fail_index(owner_.label(), 0, i, static_cast<Index>(size())));
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a view cannot hold pointers.
    const auto chunk = reinterpret_cast<pointer_type>(table_[1 + (i >> chunk_bits_)]);
    return reference_type(chunk[i & ((Index{1} << chunk_bits_) - 1)]);
  }
  HEDDLE_FORCEINLINE_FUNCTION reference_type operator[](Index i) const { return (*this)(i); }
  ///@}

  /// Sets the size for all copies. Call it on the host. It waits for all earlier work.
  ///
  /// Each growth allocates whole chunks in one block, which is freed when none of its elements remain. New memory is
  /// value-initialised, unless the array was made `WithoutInitializing`. Shrinking and then growing within a block
  /// shows the old values. Throws `Error` if `count` is negative or above the constructor's `max_extent`.
  void resize_serial(Index count) {
    if (blocks_ == nullptr)
      detail::fail("a DynamicView needs a chunk size and a greatest extent before it is resized.");
    blocks_->resize(count);
  }

  /// The number of elements.
  HEDDLE_FUNCTION std::size_t size() const {
    if (table_ == nullptr) return 0;
    HEDDLE_ON_HOST(if (!detail::running_kernel.is_on_device) return static_cast<std::size_t>(blocks_->size);)
    return table_[0];
  }
  /// The size if `r` is 0, and otherwise 1.
  ///@{
  HEDDLE_FUNCTION std::size_t extent(int r) const { return r == 0 ? size() : 1; }
  HEDDLE_FUNCTION int extent_int(int r) const { return static_cast<int>(extent(r)); }
  ///@}
  /// The number of elements in a chunk.
  HEDDLE_FUNCTION std::size_t chunk_size() const { return std::size_t{1} << chunk_bits_; }
  /// The size, rounded up to whole chunks.
  HEDDLE_FUNCTION std::size_t allocation_extent() const { return detail::align_up(size(), chunk_size()); }
  /// Whether the size is above zero.
  HEDDLE_FUNCTION bool is_allocated() const { return size() != 0; }
  /// The label that it was made with.
  std::string label() const { return owner_.label(); }
  /// How many handles share the array.
  int use_count() const { return owner_.use_count(); }

  /// Always null, zero or false, as the elements are not in one piece of memory.
  ///@{
  HEDDLE_FUNCTION constexpr pointer_type data() const { return nullptr; }
  HEDDLE_FUNCTION constexpr std::size_t stride(int /*r*/) const { return 0; }
  HEDDLE_FUNCTION constexpr std::size_t span() const { return 0; }
  HEDDLE_FUNCTION constexpr bool span_is_contiguous() const { return false; }
  ///@}

  /// Calls `visit(view, first)` on the host for each contiguous run of the elements in [begin, end). `view` is the run
  /// as a `View`, and `first` is the index of its first element.
  template <class Visit>
  void for_each_run(Index begin, Index end, const Visit& visit) const {
    using Run = View<typename traits::value_type*, memory_space>;
    if (blocks_ != nullptr) blocks_->for_each_run(begin, end, [&](const Run& run, Index first) { visit(run, first); });
  }

 private:
  template <class, class...>
  friend class DynamicView;
  friend detail::MirrorParts;

  using Element = typename traits::non_const_value_type;
  using Blocks = detail::GrowingBlocks<Element, memory_space>;

  void start(const detail::ViewAlloc<>& options, bool initializes, Index min_chunk_size, Index max_extent) {
    if (min_chunk_size < 0 || min_chunk_size > Index{1} << 40 || max_extent < 0)
      detail::fail("DynamicView \"%s\" cannot have chunks of %ld elements and a greatest extent of %ld.",
                   options.label.c_str(), static_cast<long>(min_chunk_size), static_cast<long>(max_extent));
    chunk_bits_ = heddle::countr_zero(heddle::bit_ceil(static_cast<std::size_t>(min_chunk_size)));
    const auto chunk = static_cast<Index>(chunk_size());
    const typename Blocks::Table table(
        detail::ViewAlloc<detail::NoQueue, void, false>{options.label + " chunks", {}, options.device},
        detail::ceil_div(max_extent, chunk) + std::size_t{1});
    blocks_ = new Blocks{options, initializes, chunk, max_extent, table};
    owner_ = detail::Allocation(options.label, blocks_, sizeof(Blocks),
                                [](void* blocks, std::size_t) { delete static_cast<Blocks*>(blocks); });
    table_ = table.data();
    blocks_->set_size(0);
  }

  template <detail::Sharing Policy, class Mirror>
  auto mirrored(const Mirror& mirror) const {
    using Part = decltype(mirror(typename Blocks::Block()));
    using Memory = typename Part::memory_space;
    if constexpr (Policy == detail::Sharing::if_there && std::is_same_v<Memory, memory_space>) {
      mirror(typename Blocks::Block());  // For the wait that a copy implies.
      return *this;
    } else {
      DynamicView<Element*, Memory> result;
      if (blocks_ == nullptr) return result;
      std::vector<Part> parts;
      parts.reserve(blocks_->blocks.size());
      for (const auto& block : blocks_->blocks) parts.push_back(mirror(block));
      const int device = parts.empty() ? -1 : detail::device_of<typename Part::execution_space>(parts[0].data());
      result.start(detail::alloc_on(device, label() + "_mirror"), blocks_->initializes, blocks_->chunk_size,
                   blocks_->max_extent);
      for (const Part& part : parts) result.blocks_->append(part);
      result.blocks_->set_size(blocks_->size);
      return result;
    }
  }

  detail::Allocation owner_;
  Blocks* blocks_ = nullptr;
  const std::uintptr_t* table_ = nullptr;
  int chunk_bits_ = 0;
};

/// Whether `T`, which may be const, is a `DynamicView`.
template <class T>
inline constexpr bool is_dynamic_view_v = detail::is_instance_of<DynamicView, T>;
/// `is_dynamic_view_v` as a type trait.
template <class T>
struct is_dynamic_view : std::bool_constant<is_dynamic_view_v<T>> {};

namespace detail {

template <class V, class Visit>
void for_each_run(const V& view, Index begin, Index end, const Visit& visit) {
  if constexpr (is_dynamic_view_v<V>)
    view.for_each_run(begin, end, visit);
  else
    visit(heddle::subview(view, pair<Index, Index>(begin, end)), begin);
}

template <class To, class From, class... Queue>
void copy_runs(const To& to, const From& from, const Queue&... queue) {
  constexpr bool to_is_dynamic = is_dynamic_view_v<To>;
  // nvcc 12.6 cannot expand the pack within nested lambdas.
  const auto copy = [&](const auto& target, const auto& source) { heddle::deep_copy(queue..., target, source); };
  if constexpr (!AnyView<From> && !is_dynamic_view_v<From>) {
    to.for_each_run(0, to.size(), [&](const auto& run, Index /*first*/) { copy(run, from); });
  } else {
    if ((to_is_dynamic && from.size() < to.size()) || (is_dynamic_view_v<From> && to.size() < from.size()))
      detail::fail(R"(deep_copy cannot copy all of a DynamicView: "%s" has %zu elements and "%s" has %zu.)",
                   to.label().c_str(), to.size(), from.label().c_str(), from.size());
    detail::for_each_run(to, 0, to_is_dynamic ? to.size() : from.size(), [&](const auto& target, Index start) {
      detail::for_each_run(from, start, start + target.size(), [&](const auto& source, Index first) {
        const pair<Index, Index> place(first - start, first - start + source.size());
        copy(heddle::subview(target, place), source);
      });
    });
  }
}

}  // namespace detail

/// Copies to or from all the elements of a `DynamicView`.
///
/// The other side is a `DynamicView` of the same size, the front of a `View` of rank 1 that is at least as long, or a
/// value to fill with. Other sizes throw `Error`. With no queue it waits, as for views.
///@{
template <class To, class From>
  requires(is_dynamic_view_v<To> || is_dynamic_view_v<From>)
void deep_copy(const To& to, const From& from) {
  detail::copy_runs(to, from);
}
template <ExecutionSpace Queue, class To, class From>
  requires(is_dynamic_view_v<To> || is_dynamic_view_v<From>)
void deep_copy(const Queue& queue, const To& to, const From& from) {
  detail::copy_runs(to, from, queue);
}
///@}

}  // namespace heddle
