// New matrices from old. Each lists its result's entries and assembles them, so the results' rows are sorted whatever
// the operands' are, and an entry whose terms cancel stays as a zero.
#pragma once
#include <heddle/sparse/assembly.hpp>

#include <vector>

namespace heddle::sparse {
namespace detail {

template <class M>
using element_of = std::remove_const_t<typename M::value_type>;
template <class Queue, class M>
using result_of = CsrMatrix<element_of<M>, Queue, typename M::offset_type, typename M::column_type>;

template <class Result, class Term>
inline constexpr bool can_take = !std::is_integral_v<Result> || std::is_integral_v<Term>;

template <class M>
HEDDLE_FORCEINLINE_FUNCTION Index start_of(const M& matrix, Index row) {
  return static_cast<Index>(matrix.offsets()(row));
}

template <class M>
HEDDLE_FUNCTION Index row_of(const M& matrix, Index entry) {
  return heddle::detail::bisect(0, matrix.rows(),
                                [&](Index row) { return detail::start_of(matrix, row + 1) <= entry; });
}

template <class A, class B>
void require_fit(const char* routine, const A& a, const B& b, bool holds) {
  if (!holds)
    fail("sparse::%s: the shapes do not fit. A is %lld x %lld, and B is %lld x %lld.", routine,
         static_cast<long long>(a.rows()), static_cast<long long>(a.columns()), static_cast<long long>(b.rows()),
         static_cast<long long>(b.columns()));
}

template <class Queue, class M, class T>
struct ListEntries {
  M matrix;
  Entries<Queue, T> entries;
  Index first;
  T factor;
  bool transposes;

  HEDDLE_FUNCTION void operator()(Index k) const {
    const Index row = detail::row_of(matrix, k);
    const auto column = static_cast<Index>(matrix.indices()(k));
    const T value = matrix.values()(k);
    entries.set(first + k, transposes ? column : row, transposes ? row : column,
                factor == T(1) ? value : static_cast<T>(factor * value));
  }
};

template <class Queue, class M, class T>
void list_entries(const Queue& queue, const M& matrix, const Entries<Queue, T>& entries, Index first, const T& factor,
                  bool transposes = false) {
  detail::require_on_device(queue, matrix);
  heddle::parallel_for("heddle::sparse::assemble", operands::indices_of(queue, matrix.values()),
                       ListEntries<Queue, M, T>{matrix, entries, first, factor, transposes});
}

/// How many products the entries of a before each one make with b.
template <class Queue, class A, class B>
struct CountProducts {
  A a;
  B b;
  View<Index*, Queue> before;

  HEDDLE_FUNCTION void operator()(Index k, Index& count, bool is_final) const {
    if (is_final) before(k) = count;
    if (k < a.entries())
      count += detail::start_of(b, static_cast<Index>(a.indices()(k)) + 1) -
               detail::start_of(b, static_cast<Index>(a.indices()(k)));
  }
};

template <class Queue, class A, class B>
struct ListProducts {
  CountProducts<Queue, A, B> counted;
  Entries<Queue, element_of<A>> entries;
  Index first;

  HEDDLE_FUNCTION void operator()(Index n) const {
    const auto& [a, b, before] = counted;
    const View<Index*, Queue>& counts = before;
    const Index left = heddle::detail::bisect(0, a.entries(), [&](Index k) { return counts(k + 1) <= first + n; });
    const Index right = detail::start_of(b, static_cast<Index>(a.indices()(left))) + (first + n - before(left));
    entries.set(n, detail::row_of(a, left), static_cast<Index>(b.indices()(right)),
                a.values()(left) * b.values()(right));
  }
};

}  // namespace detail

template <ExecutionSpace Queue, AnyCsrMatrix M>
detail::result_of<Queue, M> transpose(const Queue& queue, const M& a) {
  using T = detail::element_of<M>;
  const detail::Entries<Queue, T> entries(queue, a.columns(), a.rows(), a.entries());
  detail::list_entries(queue, a, entries, 0, T(1), true);
  return detail::compress<detail::result_of<Queue, M>>(queue, a.columns(), detail::merge_duplicates(queue, entries));
}

/// alpha * a + beta * b.
template <ExecutionSpace Queue, AnyCsrMatrix A, AnyCsrMatrix B>
detail::result_of<Queue, A> add(const Queue& queue, const operands::given_as<detail::element_of<A>>& alpha, const A& a,
                                const operands::given_as<detail::element_of<A>>& beta, const B& b) {
  using T = detail::element_of<A>;
  static_assert(detail::can_take<T, detail::element_of<B>>,
                "The sum has A's type, which would drop the fractions of B.");
  detail::require_fit("add", a, b, a.rows() == b.rows() && a.columns() == b.columns());
  const detail::Entries<Queue, T> entries(queue, a.rows(), a.columns(), a.entries() + b.entries());
  detail::list_entries(queue, a, entries, 0, T(alpha));
  detail::list_entries(queue, b, entries, a.entries(), T(beta));
  return detail::compress<detail::result_of<Queue, A>>(queue, a.rows(), detail::merge_duplicates(queue, entries));
}

/// a * b. The products are listed and merged `batch` at a time, which bounds the memory beyond the result's.
template <ExecutionSpace Queue, AnyCsrMatrix A, AnyCsrMatrix B>
detail::result_of<Queue, A> spgemm(const Queue& queue, const A& a, const B& b, Index batch = Index{1} << 24) {
  using Entries = detail::Entries<Queue, detail::element_of<A>>;
  static_assert(detail::can_take<detail::element_of<A>, detail::element_of<B>>,
                "The product has A's type, which would drop the fractions of B.");
  constexpr std::string_view label = "heddle::sparse::spgemm";
  detail::require_fit("spgemm", a, b, a.columns() == b.rows());
  detail::require_on_device(queue, a);
  detail::require_on_device(queue, b);
  if (batch < 1) detail::fail("sparse::spgemm: a batch must hold at least one product.");
  const detail::CountProducts<Queue, A, B> counted{a, b,
                                                   detail::uninitialised<Index>(queue, "products", a.entries() + 1)};
  Index products = 0;
  heddle::parallel_scan(label, operands::indices_of(queue, counted.before, a.values(), b.values()), counted, products);

  std::vector<Entries> pieces;
  Index count = 0;
  for (Index first = 0; first < products; first += batch) {
    const Entries listed(queue, a.rows(), b.columns(), heddle::min(batch, products - first));
    heddle::parallel_for(label, RangePolicy<Queue>(queue, 0, listed.size()),
                         detail::ListProducts<Queue, A, B>{counted, listed, first});
    count += pieces.emplace_back(detail::merge_duplicates(queue, listed)).size();
  }
  if (pieces.size() == 1) return detail::compress<detail::result_of<Queue, A>>(queue, a.rows(), pieces.front());
  // A row may straddle two pieces, so they are merged once more.
  const Entries all(queue, a.rows(), b.columns(), count);
  for (Index first = 0; Entries & piece : pieces) {
    const pair<Index, Index> place(first, first + piece.size());
    heddle::deep_copy(queue, heddle::subview(all.places, place), piece.places);
    heddle::deep_copy(queue, heddle::subview(all.values, place), piece.values);
    first = place.second;
    piece = {};
  }
  return detail::compress<detail::result_of<Queue, A>>(queue, a.rows(), detail::merge_duplicates(queue, all));
}

template <AnyCsrMatrix M>
auto transpose(const M& a) {
  return sparse::transpose(detail::queue_for(a), a);
}
template <AnyCsrMatrix A, AnyCsrMatrix B>
auto add(const operands::given_as<detail::element_of<A>>& alpha, const A& a,
         const operands::given_as<detail::element_of<A>>& beta, const B& b) {
  return sparse::add(detail::queue_for(a), alpha, a, beta, b);
}
template <AnyCsrMatrix A, AnyCsrMatrix B>
auto spgemm(const A& a, const B& b) {
  return sparse::spgemm(detail::queue_for(a), a, b);
}

}  // namespace heddle::sparse
