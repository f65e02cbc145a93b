// A hash map of fixed capacity that kernels insert into. Entries live in nodes, and a linearly probed table links to
// them. An insert claims its slot before it takes a node, so that no key takes two and only a full map runs out.
// A link's spare bits hold some of its key's hash, so a probe rarely reads the node of another key.
// Inserts that run together take neighbouring nodes, so that only their slots miss the cache.
#pragma once
#include <heddle/base/bits.hpp>
#include <heddle/containers/lock_step.hpp>
#include <heddle/containers/map_insertion.hpp>
#include <heddle/containers/pod_hash.hpp>
#include <heddle/parallel/for.hpp>
#include <heddle/parallel/reduce.hpp>
#include <heddle/view/mirror.hpp>

namespace heddle {

/// A hash map of fixed capacity that kernels insert into. With `Value` void it is a set.
///
/// It is a handle, as a view is. It does not grow by itself: when an insert fails, call `rehash` on the host and run
/// the kernel again. Each entry has an index below `capacity()`, which depends on the schedule.
///
/// ```cpp
/// heddle::UnorderedMap<int, double> map(n);
/// heddle::parallel_for(n, HEDDLE_LAMBDA(int i) { map.insert(keys(i), values(i)); });
/// heddle::parallel_for(map.capacity(), HEDDLE_LAMBDA(int index) {
///   if (map.valid_at(index)) map.value_at(index) *= 2;
/// });
/// ```
///
/// `insert`, `find`, `exists`, `erase`, `valid_at`, `key_at` and `value_at` are for kernels in `Space`. To read a GPU's
/// map on the host, use `create_mirror`. `pod_hash` lists the keys that need no `Hasher` and `EqualTo` of your own.
template <class Key, class Value, class Space = DefaultExecutionSpace,
          class Hasher = pod_hash<std::remove_const_t<Key>>, class EqualTo = pod_equal_to<std::remove_const_t<Key>>>
class UnorderedMap {
 public:
  /// Whether `Value` is void.
  static constexpr bool is_set = std::is_void_v<Value>;
  /// Whether `Key` is const.
  static constexpr bool has_const_key = std::is_const_v<Key>;
  /// Whether `Value` is const or void.
  static constexpr bool has_const_value = is_set || std::is_const_v<Value>;
  /// Whether neither `Key` nor `Value` is const.
  static constexpr bool is_insertable_map = !has_const_key && (is_set || !has_const_value);
  /// Whether the keys are const and the values can be changed.
  static constexpr bool is_modifiable_map = has_const_key && !has_const_value;
  /// Whether `Key` is const, and `Value` is const or void.
  static constexpr bool is_const_map = has_const_key && has_const_value;
  /// `Key` or `Value` as it was given.
  ///@{
  using declared_key_type = Key;
  using declared_value_type = Value;
  ///@}
  /// `Key` or `Value` without const.
  ///@{
  using key_type = std::remove_const_t<Key>;
  using value_type = std::remove_const_t<Value>;
  ///@}
  /// `Key` or `Value` with const.
  ///@{
  using const_key_type = const key_type;
  using const_value_type = const value_type;
  ///@}
  /// The type of an index or a count of entries.
  using size_type = std::uint32_t;
  /// The member type of this name of `Space`.
  ///@{
  using device_type = typename Space::device_type;
  using execution_space = typename Space::execution_space;
  ///@}
  /// The function object that hashes a key.
  using hasher_type = Hasher;
  /// The function object that compares two keys.
  using equal_to_type = EqualTo;
  /// What `insert` returns.
  using insert_result = UnorderedMapInsertResult;
  /// This map with no const on its keys or values.
  using insertable_map_type = UnorderedMap<key_type, value_type, Space, Hasher, EqualTo>;
  /// This type.
  using declared_map_type = UnorderedMap;
  /// This map with const keys, and values that can be changed.
  using modifiable_map_type = UnorderedMap<const key_type, value_type, Space, Hasher, EqualTo>;
  /// This map with const keys and values.
  using const_map_type = UnorderedMap<const key_type, const value_type, Space, Hasher, EqualTo>;
  /// This map in `HostSpace`.
  ///@{
  using host_mirror_type = UnorderedMap<Key, Value, HostSpace, Hasher, EqualTo>;
  using HostMirror = host_mirror_type;
  ///@}
  /// The index that `find` gives for a key that is absent.
  static constexpr size_type invalid_index = insert_result::invalid_index;

 private:
  using Stored = std::conditional_t<is_set, char, value_type>;
  using Values = View<Stored*, device_type>;
  template <class, class, class, class, class>
  friend class UnorderedMap;

 public:
  /// What `insert` does by default to the value of a key that is there already: nothing.
  using default_op_type = typename UnorderedMapInsertOpTypes<Values, size_type>::NoOp;

  /// Allocates an empty map with room for at least `capacity_hint` entries. Throws `Error` unless that is in [0, 2^30].
  UnorderedMap(Index capacity_hint = 0, Hasher hasher = {}, EqualTo equal_to = {})
      : UnorderedMap(view_alloc(), capacity_hint, hasher, equal_to) {}

  /// Allocates an empty map with the label and the device of a `view_alloc`. It is ready for any queue on return.
  template <class Options>
    requires detail::is_view_alloc<Options>
  explicit UnorderedMap(const Options& options, Index capacity_hint = 0, Hasher hasher = {}, EqualTo equal_to = {})
      : hasher_(hasher), equal_to_(equal_to) {
    const std::string label = options.label.empty() ? "UnorderedMap" : options.label;
    if (capacity_hint < 0 || capacity_hint > Index{1} << 30)
      detail::fail("\"%s\" holds up to 2^30 entries, not %ld.", label.c_str(), static_cast<long>(capacity_hint));
    // The spare nodes keep the search for a free one short.
    allocate(detail::device_named_by(options), label,
             static_cast<Index>(detail::align_up(capacity_hint + capacity_hint / 6 + 1, 128)));
  }

  /// Shares the entries of a map whose key or value differs only in const.
  template <class K, class V>
    requires std::is_same_v<typename UnorderedMap<K, V, Space, Hasher, EqualTo>::insertable_map_type,
                            insertable_map_type>
  HEDDLE_FUNCTION UnorderedMap(const UnorderedMap<K, V, Space, Hasher, EqualTo>& other)
      : hasher_(other.hasher_),
        equal_to_(other.equal_to_),
        keys_(other.keys_),
        values_(other.values_),
        used_(other.used_),
        links_(other.links_),
        cursors_(other.cursors_),
        state_(other.state_),
        has_failed_(other.has_failed_) {}

  /// How many entries it can hold. Every index is below this.
  HEDDLE_FUNCTION size_type capacity() const { return static_cast<size_type>(keys_.extent(0)); }
  /// The number of slots in the hash table, which is twice the capacity.
  HEDDLE_FUNCTION size_type hash_capacity() const { return static_cast<size_type>(links_.extent(0)); }
  /// Whether it has memory.
  HEDDLE_FUNCTION bool is_allocated() const { return keys_.is_allocated(); }
  /// Whether there is an entry at `index`. It is false beyond the capacity, and for `invalid_index`.
  HEDDLE_FUNCTION bool valid_at(size_type index) const {
    return index < capacity() && (used_(index / word_bits) & bit_of(index)) != 0;
  }
  /// The key of the entry at `index`, which must be valid.
  HEDDLE_FUNCTION key_type key_at(size_type index) const { return keys_(index); }
  /// A reference to the value of the entry at `index`, which must be valid. A set has none.
  HEDDLE_FUNCTION std::conditional_t<std::is_const_v<Value>, const Stored&, Stored&> value_at(size_type index) const
    requires(!is_set)
  {
    return values_(index);
  }

  /// Adds a key and its value, or finds the key if it is there. Many threads may insert at once.
  ///
  /// If the key is there, `on_existing` says what happens to its value: by default it is kept. See
  /// `UnorderedMapInsertOpTypes`. A new key fails when all `capacity()` entries are taken: `rehash` and insert again.
  /// It also fails between `begin_erase` and `end_erase`.
  template <class OnExisting = default_op_type>
  HEDDLE_FUNCTION insert_result insert(const key_type& key, const Stored& value = {},
                                       const OnExisting& on_existing = {}) const {
    insert_result result;
    auto [slot, tag] = probe_for(key);
    // A slot is claimed and given up within one turn of this loop, so a thread that waits for it holds nobody up.
    for (bool is_pending = true; detail::any_in_step(is_pending);) {
      if (!is_pending) continue;
      const size_type link = heddle::atomic_load(&links_(slot));
      if (link == empty) {
        is_pending = !try_to_add(slot, tag, key, value, result);
      } else if (link != claimed) {
        is_pending = !(has_tag(link, tag) && holds(atomics::native::load_acquire(&links_(slot)), key));
        if (is_pending)
          slot = next_slot(slot);
        else
          result = {node_of(link), false};
      }
    }
    if (result.failed() && heddle::atomic_load(&has_failed_()) == 0) heddle::atomic_store(&has_failed_(), 1);
    if constexpr (!is_set)
      if (result.existing()) on_existing.op(values_, result.index(), value);
    return result;
  }

  /// The index of `key`, or `invalid_index` if it is absent. In a GPU kernel that also inserts, use the result of
  /// `insert` instead.
  HEDDLE_FUNCTION size_type find(const key_type& key) const { return node_of(locate(key).link); }
  /// Whether `key` is in the map. In a GPU kernel that also inserts, use the result of `insert` instead.
  HEDDLE_FUNCTION bool exists(const key_type& key) const { return find(key) != invalid_index; }

  /// Removes `key`, and returns whether this call removed it. It does nothing except between `begin_erase` and
  /// `end_erase`.
  HEDDLE_FUNCTION bool erase(const key_type& key) const {
    if (heddle::atomic_load(&state_()) != erasing) return false;
    const auto [slot, link] = locate(key);
    if (link == empty || heddle::atomic_exchange(&links_(slot), erased) == erased) return false;
    heddle::atomic_and(&used_(node_of(link) / word_bits), ~bit_of(node_of(link)));
    return true;
  }
  /// Whether the map is between `begin_erase` and `end_erase`. Call it on the host. It waits for all earlier work.
  bool erasable() const { return read(state_) == erasing; }
  /// Lets kernels erase keys, and makes inserts of new keys fail, until `end_erase`. Call it on the host. It waits for
  /// all earlier work, and returns true.
  bool begin_erase() {
    heddle::deep_copy(state_, erasing);
    return true;
  }
  /// Rebuilds the hash table after erasing, so that inserts work again. The remaining entries keep their indices. Call
  /// it on the host. It waits, and returns true.
  bool end_erase() {
    heddle::deep_copy(links_, empty);
    heddle::parallel_for("UnorderedMap::end_erase", all_nodes(), Relink{*this});
    heddle::deep_copy(state_, uncounted);
    return true;
  }

  /// The number of entries. Call it on the host. It waits for all earlier work, and counts the entries in a kernel if
  /// they may have changed since the last call.
  size_type size() const {
    const size_type state = read(state_);
    if (state >= counted) return state - counted;
    size_type count = 0;
    heddle::parallel_reduce("UnorderedMap::size", RangePolicy<execution_space>(own_queue(), 0, used_.extent(0)),
                            CountUsed{used_}, count);
    if (state == uncounted) heddle::deep_copy(state_, counted + count);
    return count;
  }

  /// Whether an insert has failed since the last `clear`, `rehash` or `reset_failed_insert_flag`. Call it on the host.
  /// It waits for all earlier work.
  bool failed_insert() const { return read(has_failed_) != 0; }
  /// Makes `failed_insert` false. Call it on the host. It waits for all earlier work.
  void reset_failed_insert_flag() { heddle::deep_copy(has_failed_, 0); }

  /// Empties the map for all its copies, and keeps its capacity. Call it on the host. It waits.
  void clear() {
    const execution_space queue = own_queue();
    detail::run_fenced(queue, [&] {
      heddle::deep_copy(queue, links_, empty);
      heddle::deep_copy(queue, used_, 0);
      heddle::deep_copy(queue, cursors_, 0);
      heddle::deep_copy(queue, state_, uncounted);
      heddle::deep_copy(queue, has_failed_, 0);
    });
  }

  /// Moves the entries to new memory with room for at least `capacity_hint`, or for `size()` if that is more.
  ///
  /// Indices change, and other copies keep the old map. Call it on the host. It waits, and returns true. The second
  /// argument is ignored, as an insert always searches as far as it must.
  bool rehash(Index capacity_hint = 0, bool /*bounded_insert*/ = true) {
    const insertable_map_type larger(detail::alloc_on(own_device(), keys_.label()),
                                     heddle::max<Index>(capacity_hint, size()), hasher_, equal_to_);
    insert_all_into(larger);
    *this = larger;
    return true;
  }

  /// Becomes, in new memory, an empty map with the capacity, the hasher and the equality of a map in any space.
  template <class... Other>
  void allocate_view(const UnorderedMap<Other...>& other) {
    UnorderedMap empty_map = *this;
    empty_map.hasher_ = other.hasher_;
    empty_map.equal_to_ = other.equal_to_;
    empty_map.allocate(own_device(), keys_.label(), other.capacity());
    *this = empty_map;
  }

  /// Becomes, in new memory, a copy of a map in any space.
  template <class... Other>
  void create_copy_view(const UnorderedMap<Other...>& other) {
    UnorderedMap copy = *this;
    copy.allocate_view(other);
    copy.copy_table(other);
    *this = copy;
  }

  /// Makes this map and all its copies hold the entries of a map in any space, as `deep_copy(*this, other)` does.
  template <class... Other>
  void deep_copy_view(const UnorderedMap<Other...>& other) {
    // Each copy has its own hasher, so one with a seed may not suit the other map's table.
    if (capacity() == other.capacity() && std::is_empty_v<Hasher>) return copy_table(other);
    if (keys_.use_count() == 1) return create_copy_view(other);
    if (other.size() > capacity())
      detail::fail(
          "deep_copy: \"%s\" has room for %u entries, not %u, and cannot grow while a copy of it exists. "
          "Rehash it first, and make the copies afterwards.",
          keys_.allocation().label(), capacity(), other.size());
    UnorderedMap near = *this;
    near.create_copy_view(other);
    clear();
    near.insert_all_into(*this);
    heddle::deep_copy(has_failed_, near.has_failed_);
  }

  /// @cond
  struct CountUsed;
  struct Relink;
  struct Reinsert;
  /// @endcond

 private:
  using Word = std::uint32_t;
  using Flag = View<size_type, device_type>;
  using Cursors = View<size_type* [16], LayoutRight, device_type>;  // Each has a cache line.
  static constexpr size_type word_bits = 32;
  /// The nodes are dealt to the cursors in runs, whose bits fill a cache line.
  static constexpr size_type run = 512;

  // A link is one of these, or a tag above a node's index plus one.
  static constexpr size_type empty = 0, erased = ~1U, claimed = ~0U;
  // The state is one of these, or `counted` plus the number of entries.
  static constexpr size_type uncounted = 0, full = 1, erasing = 2, counted = 3;

  struct Probe {
    size_type slot;
    size_type tag;
  };
  struct Place {
    size_type slot;
    size_type link;
  };

  int own_device() const { return detail::device_of<execution_space>(keys_.data()); }
  execution_space own_queue() const { return detail::queue_at<execution_space>(keys_.data()); }

  void allocate(int device, const std::string& label, Index nodes) {
    const auto part = [&](const char* name) { return detail::alloc_on(device, label + name); };
    keys_ = View<key_type*, device_type>(part(""), nodes);
    values_ = Values(part(" values"), is_set ? 0 : nodes);
    used_ = View<Word*, device_type>(part(" nodes"), nodes / word_bits);
    links_ = View<size_type*, device_type>(part(" table"), 2 * nodes);
    const Index takers = detail::runs_on_host<execution_space> ? execution_space::concurrency() : 256;
    cursors_ = Cursors(part(" cursors"), heddle::bit_ceil<std::size_t>(heddle::clamp<Index>(nodes / run, 1, takers)));
    state_ = Flag(part(" state"));
    has_failed_ = Flag(part(" failure"));
  }

  template <class Other>
  void copy_table(const Other& other) const {
    heddle::deep_copy(keys_, other.keys_);
    heddle::deep_copy(values_, other.values_);
    heddle::deep_copy(used_, other.used_);
    heddle::deep_copy(links_, other.links_);
    heddle::deep_copy(state_, other.state_);
    heddle::deep_copy(has_failed_, other.has_failed_);
  }

  void insert_all_into(const insertable_map_type& to) const {
    heddle::parallel_for("UnorderedMap::rehash", all_nodes(), Reinsert{*this, to});
    heddle::fence();
  }

  static size_type read(const Flag& flag) {
    size_type value = 0;
    heddle::deep_copy(value, flag);
    return value;
  }

  RangePolicy<execution_space> all_nodes() const { return {own_queue(), 0, capacity()}; }
  HEDDLE_FUNCTION static Word bit_of(size_type node) { return Word{1} << node % word_bits; }

  /// The capacity is a multiple of 128, so no node's link is `erased` or `claimed`.
  HEDDLE_FUNCTION size_type node_mask() const { return ~size_type{0} >> heddle::countl_zero(capacity()); }
  HEDDLE_FUNCTION size_type node_of(size_type link) const { return (link & node_mask()) - 1; }
  HEDDLE_FUNCTION bool has_tag(size_type link, size_type tag) const {
    return link < erased && (link & ~node_mask()) == tag;
  }

  HEDDLE_FUNCTION Probe probe_for(const key_type& key) const {
    // A user's hash may be no more than the key, so it is scrambled. Heddle's own needs only spreading over 64 bits.
    std::uint64_t hash = hasher_(key);
    hash = std::is_same_v<Hasher, pod_hash<key_type>> ? hash * 0x9E3779B97F4A7C15 : detail::mix64(hash);
    return {static_cast<size_type>((hash >> 32) * links_.extent(0) >> 32), static_cast<size_type>(hash) & ~node_mask()};
  }
  HEDDLE_FUNCTION size_type next_slot(size_type slot) const { return slot + 1 < links_.extent(0) ? slot + 1 : 0; }

  HEDDLE_FUNCTION bool holds(size_type link, const key_type& key) const {
    return link < erased && equal_to_(keys_(node_of(link)), key);
  }

  /// The key's slot, or the empty one that ends the search.
  HEDDLE_FUNCTION Place locate(const key_type& key) const {
    for (auto [slot, tag] = probe_for(key);; slot = next_slot(slot)) {
      // On a GPU, an acquire would empty the processor's cache at each probe.
      HEDDLE_ON_HOST(const size_type link = atomics::host::load_acquire(&links_(slot));)
      HEDDLE_ON_DEVICE(const size_type link = heddle::atomic_load(&links_(slot));)
      if (link == empty || (has_tag(link, tag) && holds(link, key))) return {slot, link};
    }
  }

  /// Returns false if another thread took the slot first. Otherwise the insert has succeeded or failed.
  HEDDLE_FUNCTION bool try_to_add(size_type slot, size_type tag, const key_type& key,
                                  [[maybe_unused]] const Stored& value, insert_result& result) const {
    // Only `full` can be news within a kernel, and the search for a node would bring it.
    const size_type state = atomics::native::load_cached(&state_());
    if (state == full || state == erasing) {
      // This very key may have taken the last node since the slot was read.
      memory_fence();
      return heddle::atomic_load(&links_(slot)) == empty;
    }
    if (heddle::atomic_compare_exchange(&links_(slot), empty, claimed) != empty) return false;
    if (state != uncounted) heddle::atomic_compare_exchange(&state_(), state, uncounted);
    const std::uint64_t next = next_at_own_cursor();
    const size_type node = next < capacity() && try_to_take(next) ? next : take_any_node(slot);
    if (node == invalid_index) {
      memory_fence();
      heddle::atomic_store(&state_(), full);
      heddle::atomic_store(&links_(slot), empty);
    } else {
      keys_(node) = key;
      if constexpr (!is_set) values_(node) = value;
      atomics::native::store_release(&links_(slot), tag | (node + 1));
      result = {node, true};
    }
    return true;
  }

  HEDDLE_FUNCTION bool try_to_take(size_type node) const {
    const Word bit = bit_of(node);
    return (heddle::atomic_fetch_or(&used_(node / word_bits), bit) & bit) == 0;
  }

  /// A node that is most often free. It is only a guess, so threads that share a cursor do no harm.
  HEDDLE_FUNCTION std::uint64_t next_at_own_cursor() const {
    const auto cursors = static_cast<size_type>(cursors_.extent(0)), own = detail::block_hint() & (cursors - 1);
    size_type* const cursor = &cursors_(own, 0);
    HEDDLE_ON_HOST(const size_type count = heddle::atomic_load(cursor); heddle::atomic_store(cursor, count + 1);)
    HEDDLE_ON_DEVICE(const size_type count = heddle::atomic_fetch_inc(cursor);)
    return (std::uint64_t{count / run} * cursors + own) * run + count % run;
  }

  /// Inserts free no node, so one visit to each word finds any that is free. Used nodes lie in long runs, which
  /// the search leaps by a step of its own. That is odd, and so reaches every word below a power of two.
  HEDDLE_FUNCTION size_type take_any_node(size_type slot) const {
    const size_type words = capacity() / word_bits, mask = node_mask() / word_bits;
    const size_type step = slot * 0x9E3779B1 >> 4 | 1;
    size_type word = slot / (2 * word_bits);
    for (size_type visited = 0; visited <= mask;) {
      if (const Word used = word < words ? heddle::atomic_load(&used_(word)) : ~Word{0}; used != ~Word{0}) {
        const size_type node = word * word_bits + heddle::countr_one(used);
        if (try_to_take(node)) return node;
      } else {
        // Once one insert has searched the whole map in vain, the others need not.
        if (heddle::atomic_load(&state_()) == full) break;
        word = (word + step) & mask;
        ++visited;
      }
    }
    return invalid_index;
  }

  Hasher hasher_;
  EqualTo equal_to_;
  View<key_type*, device_type> keys_;
  Values values_;
  View<Word*, device_type> used_;        // A bit for each node.
  View<size_type*, device_type> links_;  // At most half lead to nodes.
  Cursors cursors_;                      // How many nodes each has handed out. Their number is a power of two.
  Flag state_;
  Flag has_failed_;
};

/// @cond
template <class K, class V, class S, class H, class E>
struct UnorderedMap<K, V, S, H, E>::CountUsed {
  View<Word*, device_type> used;
  HEDDLE_FUNCTION void operator()(size_type word, size_type& count) const { count += heddle::popcount(used(word)); }
};

template <class K, class V, class S, class H, class E>
struct UnorderedMap<K, V, S, H, E>::Relink {
  UnorderedMap map;
  HEDDLE_FUNCTION void operator()(size_type node) const {
    if (!map.valid_at(node)) return;
    auto [slot, tag] = map.probe_for(map.keys_(node));
    while (heddle::atomic_compare_exchange(&map.links_(slot), empty, tag | (node + 1)) != empty)
      slot = map.next_slot(slot);
  }
};

template <class K, class V, class S, class H, class E>
struct UnorderedMap<K, V, S, H, E>::Reinsert {
  UnorderedMap from;
  insertable_map_type to;
  HEDDLE_FUNCTION void operator()(size_type node) const {
    if (from.valid_at(node)) to.insert(from.keys_(node), is_set ? Stored() : from.values_(node));
  }
};
/// @endcond

/// Makes `to` and all its copies hold the entries of a map in any space, and waits.
///
/// If the capacities differ and `to` has no copies, it takes the capacity of `from`. If it has copies it cannot: then
/// indices may change, and it throws `Error` if the entries do not fit.
template <class... To, class... From>
void deep_copy(UnorderedMap<To...>& to, const UnorderedMap<From...>& from) {
  to.deep_copy_view(from);
}

/// Copies a map to new memory in `HostSpace`, and waits. Unlike a view's mirror, it holds the entries.
template <class... Properties>
auto create_mirror(const UnorderedMap<Properties...>& map) {
  typename UnorderedMap<Properties...>::host_mirror_type mirror;
  mirror.create_copy_view(map);
  return mirror;
}

}  // namespace heddle
