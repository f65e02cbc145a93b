// A hash map of fixed capacity that kernels insert into. An insert writes its key to a free node first and then links
// the node into the table with one compare-and-swap, so no thread ever waits for another.
#pragma once
#include <heddle/parallel/for.hpp>
#include <heddle/parallel/reduce.hpp>
#include <heddle/view/mirror.hpp>

namespace heddle {

/// Hashes an object's bytes, so it must have no padding.
template <class T>
struct pod_hash {
  HEDDLE_FUNCTION std::uint32_t operator()(const T& key) const {
    std::uint64_t words[(sizeof(T) + 7) / 8] = {};
    __builtin_memcpy(words, &key, sizeof(T));
    std::uint64_t hash = 0;
    for (const std::uint64_t word : words) hash = detail::scramble(hash ^ word);
    return static_cast<std::uint32_t>(hash >> 32);
  }
};

/// Compares what `pod_hash` hashes.
template <class T>
struct pod_equal_to {
  HEDDLE_FUNCTION bool operator()(const T& a, const T& b) const {
    if constexpr (std::is_integral_v<T>) {
      return a == b;
    } else {
      for (std::size_t k = 0; k < sizeof(T); ++k)
        if (reinterpret_cast<const char*>(&a)[k] != reinterpret_cast<const char*>(&b)[k]) return false;
      return true;
    }
  }
};

class UnorderedMapInsertResult {
 public:
  static constexpr std::uint32_t invalid_index = ~0U;

  UnorderedMapInsertResult() = default;
  HEDDLE_FUNCTION UnorderedMapInsertResult(std::uint32_t index, bool is_new) : index_(index), is_new_(is_new) {}

  HEDDLE_FUNCTION bool success() const { return is_new_; }
  HEDDLE_FUNCTION bool existing() const { return !failed() && !is_new_; }
  HEDDLE_FUNCTION bool failed() const { return index_ == invalid_index; }
  HEDDLE_FUNCTION std::uint32_t index() const { return index_; }

 private:
  std::uint32_t index_ = invalid_index;
  bool is_new_ = false;
};

/// What an insert does to the value of a key that is there already.
template <class Values, class I>
struct UnorderedMapInsertOpTypes {
  struct NoOp {
    HEDDLE_FUNCTION void op(const Values& /*values*/, I /*index*/, const typename Values::value_type& /*value*/) const {
    }
  };
  struct AtomicAdd {
    HEDDLE_FUNCTION void op(const Values& values, I index, const typename Values::value_type& value) const {
      atomic_add(&values(index), value);
    }
  };
};

/// With `Value` void it is a set. Entries are addressed by an index below `capacity()`.
template <class Key, class Value, class Space = DefaultExecutionSpace,
          class Hasher = pod_hash<std::remove_const_t<Key>>, class EqualTo = pod_equal_to<std::remove_const_t<Key>>>
class UnorderedMap {
 public:
  static constexpr bool is_set = std::is_void_v<Value>;
  using key_type = std::remove_const_t<Key>;
  using value_type = std::remove_const_t<Value>;
  using size_type = std::uint32_t;
  using device_type = typename Space::device_type;
  using execution_space = typename Space::execution_space;
  using hasher_type = Hasher;
  using equal_to_type = EqualTo;
  using insert_result = UnorderedMapInsertResult;
  using insertable_map_type = UnorderedMap<key_type, value_type, Space, Hasher, EqualTo>;
  using const_map_type = UnorderedMap<const key_type, const value_type, Space, Hasher, EqualTo>;
  using host_mirror_type = UnorderedMap<Key, Value, HostSpace, Hasher, EqualTo>;
  using HostMirror = host_mirror_type;
  static constexpr size_type invalid_index = insert_result::invalid_index;

 private:
  using Stored = std::conditional_t<is_set, char, value_type>;
  using Values = View<Stored*, device_type>;
  template <class, class, class, class, class>
  friend class UnorderedMap;

 public:
  UnorderedMap(Index capacity_hint = 0, Hasher hasher = {}, EqualTo equal_to = {})
      : hasher_(hasher), equal_to_(equal_to) {
    if (capacity_hint < 0 || capacity_hint > Index{1} << 30)
      detail::fail("an UnorderedMap holds up to 2^30 entries, not %ld.", static_cast<long>(capacity_hint));
    // The spare nodes keep the search for a free one short, and serve inserts that turn out to be duplicates.
    const auto nodes = static_cast<Index>(detail::align_up(capacity_hint + capacity_hint / 6 + 1, 128));
    keys_ = View<key_type*, device_type>("UnorderedMap keys", nodes);
    values_ = Values("UnorderedMap values", is_set ? 0 : nodes);
    is_used_ = View<int*, device_type>("UnorderedMap nodes", nodes);
    links_ = View<size_type*, device_type>("UnorderedMap table", 2 * nodes);
    has_failed_ = View<int, device_type>("UnorderedMap failure");
  }

  /// Adds const to the key or the value.
  template <class K, class V>
    requires std::is_same_v<typename UnorderedMap<K, V, Space, Hasher, EqualTo>::insertable_map_type,
                            insertable_map_type>
  UnorderedMap(const UnorderedMap<K, V, Space, Hasher, EqualTo>& other)
      : hasher_(other.hasher_),
        equal_to_(other.equal_to_),
        keys_(other.keys_),
        values_(other.values_),
        is_used_(other.is_used_),
        links_(other.links_),
        has_failed_(other.has_failed_) {}

  HEDDLE_FUNCTION size_type capacity() const { return static_cast<size_type>(keys_.extent(0)); }
  HEDDLE_FUNCTION bool is_allocated() const { return keys_.is_allocated(); }
  HEDDLE_FUNCTION bool valid_at(size_type index) const { return index < capacity() && is_used_(index) != 0; }
  HEDDLE_FUNCTION key_type key_at(size_type index) const { return keys_(index); }
  HEDDLE_FUNCTION std::conditional_t<std::is_const_v<Value>, const Stored&, Stored&> value_at(size_type index) const
    requires(!is_set)
  {
    return values_(index);
  }

  /// Fails when the map is full: `rehash` it and insert again.
  template <class OnExisting = typename UnorderedMapInsertOpTypes<Values, size_type>::NoOp>
  HEDDLE_FUNCTION insert_result insert(const key_type& key, const Stored& value = {},
                                       const OnExisting& on_existing = {}) const {
    size_type mine = invalid_index;
    for (size_type slot = first_slot(key);; slot = next_slot(slot)) {
      size_type link = atomic_load(&links_(slot));
      if (link == 0) {
        if (mine == invalid_index) mine = fill_node(slot / 2, key, value);
        if (mine == invalid_index) return {};
        link = atomic_compare_exchange(&links_(slot), 0, mine + 1);
        if (link == 0) return {mine, true};
      }
      memory_fence();
      if (!equal_to_(keys_(link - 1), key)) continue;
      if (mine != invalid_index) atomic_store(&is_used_(mine), 0);
      if constexpr (!is_set) on_existing.op(values_, link - 1, value);
      return {link - 1, false};
    }
  }

  /// Returns `invalid_index` for a key that is absent.
  HEDDLE_FUNCTION size_type find(const key_type& key) const {
    for (size_type slot = first_slot(key);; slot = next_slot(slot)) {
      const size_type link = atomic_load(&links_(slot));
      if (link == 0 || equal_to_(keys_(link - 1), key)) return link - 1;
    }
  }
  HEDDLE_FUNCTION bool exists(const key_type& key) const { return find(key) != invalid_index; }

  /// Between `begin_erase` and `end_erase`, when nothing else may be done.
  HEDDLE_FUNCTION bool erase(const key_type& key) const {
    const size_type index = find(key);
    return index != invalid_index && atomic_exchange(&is_used_(index), 0) != 0;
  }
  bool begin_erase() {
    fence();
    return true;
  }
  bool end_erase() {
    deep_copy(links_, 0);
    parallel_for("UnorderedMap::end_erase", all_nodes(), Relink{*this});
    fence();
    return true;
  }

  size_type size() const {
    size_type count = 0;
    fence();
    parallel_reduce("UnorderedMap::size", all_nodes(), CountUsed{*this}, count);
    return count;
  }

  bool failed_insert() const {
    int has_failed = 0;
    deep_copy(has_failed, has_failed_);
    return has_failed != 0;
  }
  void reset_failed_insert_flag() { deep_copy(has_failed_, 0); }

  void clear() {
    deep_copy(links_, 0);
    deep_copy(is_used_, 0);
    reset_failed_insert_flag();
  }

  /// Moves the entries to a map with room for at least `capacity_hint`. Their indices change.
  bool rehash(Index capacity_hint = 0) {
    const insertable_map_type larger(heddle::max<Index>(capacity_hint, size()), hasher_, equal_to_);
    parallel_for("UnorderedMap::rehash", all_nodes(), Reinsert{*this, larger});
    fence();
    *this = larger;
    return true;
  }

  /// Becomes a copy of a map in any space.
  template <class... Other>
  void create_copy_view(const UnorderedMap<Other...>& other) {
    hasher_ = other.hasher_;
    equal_to_ = other.equal_to_;
    const auto copy = [](auto& to, const auto& from) {
      to = create_mirror(view_alloc(WithoutInitializing, typename device_type::memory_space()), from);
      deep_copy(to, from);
    };
    copy(keys_, other.keys_);
    copy(values_, other.values_);
    copy(is_used_, other.is_used_);
    copy(links_, other.links_);
    copy(has_failed_, other.has_failed_);
  }

  struct CountUsed;
  struct Relink;
  struct Reinsert;

 private:
  RangePolicy<execution_space> all_nodes() const { return {0, capacity()}; }

  HEDDLE_FUNCTION size_type first_slot(const key_type& key) const {
    // Scrambled, as a user's hash may be no more than the key.
    return static_cast<size_type>((detail::scramble(hasher_(key)) >> 32) * links_.extent(0) >> 32);
  }
  HEDDLE_FUNCTION size_type next_slot(size_type slot) const { return slot + 1 < links_.extent(0) ? slot + 1 : 0; }

  HEDDLE_FUNCTION size_type fill_node(size_type node, const key_type& key, [[maybe_unused]] const Stored& value) const {
    constexpr size_type patience = 1024;
    for (size_type tries = 1; atomic_load(&is_used_(node)) != 0 || atomic_exchange(&is_used_(node), 1) != 0; ++tries) {
      // Once one insert has searched the whole map in vain, the others need not.
      if (tries == capacity() || (tries % patience == 0 && atomic_load(&has_failed_()) != 0)) {
        atomic_store(&has_failed_(), 1);
        return invalid_index;
      }
      node = node + 1 < capacity() ? node + 1 : 0;
    }
    // Another insert may have filled this node and given it up. A GPU's writes already wait for the exchange.
    HEDDLE_ON_HOST(memory_fence();)
    keys_(node) = key;
    if constexpr (!is_set) values_(node) = value;
    memory_fence();
    return node;
  }

  Hasher hasher_;
  EqualTo equal_to_;
  View<key_type*, device_type> keys_;
  Values values_;
  View<int*, device_type> is_used_;
  View<size_type*, device_type> links_;  // A node's index plus one, or zero. At most half are in use.
  View<int, device_type> has_failed_;
};

template <class K, class V, class S, class H, class E>
struct UnorderedMap<K, V, S, H, E>::CountUsed {
  UnorderedMap map;
  HEDDLE_FUNCTION void operator()(size_type node, size_type& count) const { count += map.valid_at(node) ? 1 : 0; }
};

template <class K, class V, class S, class H, class E>
struct UnorderedMap<K, V, S, H, E>::Relink {
  UnorderedMap map;
  HEDDLE_FUNCTION void operator()(size_type node) const {
    if (!map.valid_at(node)) return;
    size_type slot = map.first_slot(map.keys_(node));
    while (atomic_compare_exchange(&map.links_(slot), 0, node + 1) != 0) slot = map.next_slot(slot);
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

template <class... To, class... From>
void deep_copy(UnorderedMap<To...>& to, const UnorderedMap<From...>& from) {
  to.create_copy_view(from);
}

template <class... Properties>
auto create_mirror(const UnorderedMap<Properties...>& map) {
  typename UnorderedMap<Properties...>::host_mirror_type mirror;
  mirror.create_copy_view(map);
  return mirror;
}

}  // namespace heddle
