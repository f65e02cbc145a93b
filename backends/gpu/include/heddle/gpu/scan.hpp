// The scan on a GPU, in one pass. A block scans a tile and finds its prefix by looking back at what earlier tiles have
// posted (Merrill and Garland's decoupled look-back). It folds left from the nearest finished prefix, so the result
// is the same whichever that happens to be.
#pragma once
#include <heddle/atomic/atomic.hpp>
#include <heddle/gpu/launch.hpp>
#include <heddle/gpu/reduce.hpp>
#include <heddle/gpu/tuning.hpp>
#include <heddle/gpu/wave.hpp>
#include <heddle/launch/scan_tile.hpp>

namespace heddle::gpu {

template <class R>
concept FitsScan = sizeof(typename R::value_type) <= 32;

struct BlockGroup {
  template <class Work>
  HEDDLE_FORCEINLINE_FUNCTION static void for_each(int count, const Work& work) {
    HEDDLE_UNROLL(4)
    for (int k = vendor::thread_index(); k < count; k += block_size) work(k);
  }

  /// Works in batches with no branch between their loads, so that all are in flight at once. A batch that runs past
  /// the end repeats the last item.
  template <class T, class Make>
  HEDDLE_FORCEINLINE_FUNCTION static void generate(T* out, int count, const Make& make) {
    constexpr int batch = heddle::min<int>(16, 64 / sizeof(T));
    if (count <= block_size * batch / 4) return for_each(count, [&](int k) { out[k] = make(k); });
    HEDDLE_UNROLL(1)
    for (int first = vendor::thread_index(); first < count; first += batch * block_size) {
      T made[batch];
      HEDDLE_UNROLL(batch)
      for (int k = 0; k < batch; ++k) made[k] = make(heddle::min(first + k * block_size, count - 1));
      HEDDLE_UNROLL(batch)
      for (int k = 0; k < batch; ++k)
        if (first + k * block_size < count) out[first + k * block_size] = made[k];
    }
  }

  HEDDLE_FUNCTION static void sync() { vendor::sync_block(); }
};

enum class Posted : unsigned { nothing, tile_total, prefix };

/// What a tile has posted. Each word of the value travels with the state, so no fence is needed, and a value that is
/// caught halfway through changing is recognised.
template <class T>
struct Post {
  using Tagged = unsigned long long;
  Tagged tagged[Words<T>::count];

  HEDDLE_DEVICE void write(Posted state, const T& value) {
    const Words<T> words(value);
    for (int w = 0; w < Words<T>::count; ++w)
      static_cast<volatile Tagged*>(tagged)[w] = Tagged{static_cast<unsigned>(state)} << 32 | words.word[w];
  }

  HEDDLE_DEVICE Posted try_read(T& value) const {
    Words<T> words;
    Tagged state = 0;
    for (int w = 0; w < Words<T>::count; ++w) {
      const Tagged both = static_cast<const volatile Tagged*>(tagged)[w];
      state = w == 0 || state == both >> 32 ? both >> 32 : 0;
      words.word[w] = static_cast<unsigned>(both);
    }
    words.store(value);
    return static_cast<Posted>(state);
  }
};

template <class Range, class R, class Total, class T = typename R::value_type>
struct Scan {
  struct alignas(memory_alignment) Shared {
    T window[block_size];  // The posts of the tiles before this one, nearest first.
    T prefix;
    int nearest_prefix;
    Index tile;
  };

  ScanTree tree;
  Range range;
  R reducer;
  Total total;
  Post<T>* posts;
  Index* started_tiles;

  template <class Body>
  HEDDLE_DEVICE void operator()(const Body& body) const {
    auto& shared = *reinterpret_cast<Shared*>(vendor::shared_memory());
    // Tiles are numbered as blocks start, so a block only ever waits for one that is already running.
    if (vendor::thread_index() == 0) {
      shared.tile = tree.tiles == 1 ? 0 : atomic_fetch_inc(started_tiles);
      new (&shared.prefix) T(detail::identity(reducer));
      shared.nearest_prefix = block_size;
    }
    vendor::sync_block();
    const BlockGroup thread_group;
    const detail::ScanTile tile(tree, range, body, reducer, thread_group, shared.tile,
                                reinterpret_cast<T*>(&shared + 1));
    const T& tile_total = tile.gather();
    if (tree.tiles > 1) look_back(shared, tile_total);
    tile.deliver(shared.prefix, total);
  }

 private:
  HEDDLE_DEVICE void look_back(Shared& shared, const T& tile_total) const {
    const int distance = vendor::thread_index();
    const Index earlier = shared.tile - 1 - distance;
    if (distance == 0) posts[shared.tile].write(Posted::tile_total, tile_total);

    // On a busy device the neighbours need about this long, and polling before then only delays their posts.
    if (shared.tile > block_size) vendor::pause<tuning.scan_first_pause>();
    T value = detail::identity(reducer);
    Posted state = earlier < 0 ? Posted::prefix : Posted::nothing;
    do {
      if (earlier >= 0)
        while ((state = posts[earlier].try_read(value)) == Posted::nothing) vendor::pause<tuning.scan_pause>();
      new (shared.window + distance) T(value);
      if (state == Posted::prefix) heddle::atomic_min(&shared.nearest_prefix, distance);
    } while (!vendor::sync_block_any(state == Posted::prefix));

    if constexpr (detail::AnyOrder<R>) {
      if (distance > shared.nearest_prefix) value = detail::identity(reducer);
      gpu::halve_block(value, reducer);
    } else if (distance == 0) {
      value = shared.window[shared.nearest_prefix];
      HEDDLE_UNROLL(16)
      for (int k = shared.nearest_prefix - 1; k >= 0; --k) reducer.join(value, shared.window[k]);
    }
    if (distance == 0) {
      new (&shared.prefix) T(value);
      reducer.join(value, tile_total);
      posts[shared.tile].write(Posted::prefix, value);
    }
    vendor::sync_block();
  }
};

template <class Range, class Body, class R, class Total, class T = typename R::value_type>
void scan(const Queue& queue, const Range& range, const Body& body, const R& reducer, Total total) {
  using Algorithm = Scan<Range, R, Total>;
  const ScanTree tree(range.size(), sizeof(T));
  const Workspace<Queue, Post<T>> posts(queue, tree.tiles + 1);  // The last holds the count of started tiles.
  if (tree.tiles > 1) queue.zero(posts.data(), (tree.tiles + 1) * sizeof(Post<T>));
  const Algorithm algorithm{tree,  range,        reducer,
                            total, posts.data(), reinterpret_cast<Index*>(posts.data() + tree.tiles)};
  const std::size_t shared_bytes = sizeof(typename Algorithm::Shared) + tree.storage() * sizeof(T);
  for (Index left = tree.tiles; left > 0; left -= Grid::most_blocks)
    gpu::launch(queue, {static_cast<int>(heddle::min(left, Index{Grid::most_blocks})), block_size, shared_bytes},
                algorithm, body);
}

}  // namespace heddle::gpu
