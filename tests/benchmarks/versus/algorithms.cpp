// The standard algorithms and the sorts. One that works in place is timed with the copy that renews its input.
#include "sizes.hpp"

#include <Kokkos_Sort.hpp>
#include <Kokkos_StdAlgorithms.hpp>

namespace K = Kokkos;
namespace X = Kokkos::Experimental;

struct Below {
  int limit;
  template <class T>
  KOKKOS_INLINE_FUNCTION bool operator()(const T& value) const {
    return value < limit;
  }
};
struct Twice {
  template <class T>
  KOKKOS_INLINE_FUNCTION T operator()(const T& value) const {
    return 2 * value;
  }
};
struct Apart {
  template <class T>
  KOKKOS_INLINE_FUNCTION bool operator()(const T& a, const T& b) const {
    return a + 11 < b;
  }
};
struct Falling {
  template <class T>
  KOKKOS_INLINE_FUNCTION bool operator()(const T& a, const T& b) const {
    return b < a;
  }
};

// `value` is a number that the call gives, or that it leaves in `y`.
#define GIVES(name, ...) \
  row(#name, [&] { value = static_cast<double>(X::name(queue, __VA_ARGS__)); }, [&] { return value; })
#define FINDS(name, ...) \
  row(#name, [&] { value = static_cast<double>(X::name(queue, x, __VA_ARGS__) - X::begin(x)); }, [&] { return value; })
#define WRITES(name, ...) row(#name, [&] { X::name(queue, __VA_ARGS__); }, written)
#define IN_PLACE(name, ...) row(#name, [&] { K::deep_copy(queue, y, x), X::name(queue, __VA_ARGS__); }, first_written)

template <class T>
void algorithms(const Row& row) {
  const int n = row.count;
  const K::DefaultExecutionSpace queue;
  const K::View<T*> x("x", n), y("y", n), z("z", n), absent("absent", 3);
  fill_with_noise(x, 1, 10);
  K::deep_copy(absent, T(11));
  double value = 0;
  const auto written = [&] { return checksum(y); };
  const auto first_written = [&] { return checksum(K::subview(y, K::pair(0, n / 4))); };

  GIVES(reduce, x);
  GIVES(transform_reduce, x, z, T(0));
  GIVES(count, x, T(3));
  GIVES(count_if, x, Below{3});
  GIVES(all_of, x, Below{11});
  GIVES(equal, x, x);
  GIVES(is_sorted, z);
  GIVES(is_partitioned, x, Below{11});
  GIVES(lexicographical_compare, x, x);
  FINDS(find, T(11));
  FINDS(find_if, Below{1});
  FINDS(find_first_of, absent);
  FINDS(find_end, absent);
  FINDS(search, absent);
  FINDS(search_n, 3, T(11));
  FINDS(adjacent_find, Apart());
  row(
      "minmax_element", [&] { value = static_cast<double>(X::minmax_element(queue, x).first - X::begin(x)); },
      [&] { return value; });

  WRITES(copy, x, y);
  WRITES(fill, y, T(1));
  WRITES(transform, x, y, Twice());
  WRITES(replace_copy, x, y, T(3), T(4));
  WRITES(reverse_copy, x, y);
  WRITES(rotate_copy, x, n / 3, y);
  WRITES(adjacent_difference, x, y);
  WRITES(inclusive_scan, x, y);
  WRITES(exclusive_scan, x, y, T(0));
  WRITES(copy_if, x, y, Below{5});
  WRITES(unique_copy, x, y);
  WRITES(partition_copy, x, y, z, Below{5});

  IN_PLACE(replace_if, y, Below{3}, T(0));
  IN_PLACE(reverse, y);
  IN_PLACE(swap_ranges, y, z);
  IN_PLACE(rotate, y, n / 3);
  IN_PLACE(shift_left, y, 7);
  IN_PLACE(remove_if, y, Below{3});
  IN_PLACE(unique, y);
}

/// A tenth as many at the largest size, as a sort on one thread would take many seconds.
template <class T>
void sorts(Row row) {
  const int n = row.count = K::min(row.count, K::max(row.count / 10, 100'000));
  const K::DefaultExecutionSpace queue;
  const K::View<T*> x("x", n), y("y", n);
  const K::View<int*> tags("tags", n);
  // A short sort takes its inputs in turn from many, or a CPU would learn its branches.
  const int inputs = 1 + 20000 / n;
  const K::View<T*> all("all", n * inputs);
  fill_with_noise(x, 1, 1e9), fill_with_noise(all, 1, 1e9);
  int turn = 0;
  const auto renew = [&] {
    const int first = turn++ % inputs * n;
    K::deep_copy(queue, y, K::subview(all, K::pair(first, first + n)));
  };
  const auto least = [&] { return n < 1000 ? 0 : checksum(K::subview(y, K::pair(0, n / 4))); };
  row("sort", [&] { renew(), K::sort(queue, y); }, least);
  row("sort_comparator", [&] { renew(), K::sort(queue, y, Falling()); }, least);
  row("sort_by_key", [&] { renew(), X::sort_by_key(queue, y, tags); }, least);
  using Bins = K::BinOp1D<K::View<T*>>;
  for (const bool within : {false, true}) {
    row(
        within ? "bin_sort_within" : "bin_sort",
        [&] {
          K::BinSort<K::View<T*>, Bins> sorter(queue, x, Bins(n / 8, 0, T(1e9)), within);
          sorter.create_permute_vector(queue);
        },
        [] { return 0.0; });
  }
}

int main(int argc, char** argv) {
  return run_sizes(argc, argv, [](int count) {
    algorithms<double>({"double", count});
    algorithms<int>({"int", count});
    sorts<double>({"double", count});
    sorts<int>({"int", count});
  });
}
