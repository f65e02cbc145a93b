// Algebraic multigrid by smoothed aggregation.
#pragma once
#include <heddle/solvers/dense_inverse.hpp>
#include <heddle/solvers/prolongation.hpp>

namespace heddle::solvers {

/// What a `Multigrid` is told of its matrix.
struct MultigridOptions {
  /// A node's unknowns are consecutive, and stay in one aggregate. In elasticity there are 2 or 3.
  int unknowns_per_node = 1;
};

namespace detail {

void check_near_null_space(Index rows, Index unknowns_per_node, Index vector_rows, Index vectors);
[[noreturn]] void fail_other_order(Index order, Index given);

template <class T>
struct SubtractFrom {
  const T* b;
  T* residual;

  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index row, const T& product) const { residual[row] = b[row] - product; }
};

template <class T>
struct AddTo {
  T* x;

  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index row, const T& product) const { x[row] += product; }
};

/// A vector for each of a node's unknowns, which is one there and zero at the others.
template <class Queue, class Vectors>
void set_constants(const Queue& queue, const Vectors& vectors) {
  heddle::parallel_for(
      set_up_label, RangePolicy<Queue>(queue, 0, vectors.extent(0)),
      HEDDLE_LAMBDA(Index row) { vectors(row, row % vectors.extent(1)) = 1; });
}

template <class Queue, class Vectors>
void require_finite(const char* name, const Queue& queue, const Vectors& vectors) {
  Index first = 0;
  heddle::parallel_reduce(
      set_up_label, sparse::lowered::range_for(queue, vectors.size()),
      HEDDLE_LAMBDA(Index k, Index & bad) {
        if (!operands::is_finite(vectors.data()[k])) bad = heddle::min(bad, k);
      },
      Min<Index>(first));
  if (first < static_cast<Index>(vectors.size()))
    detail::fail_not_finite(name, "the near-null space", first / vectors.extent_int(1));
}

/// Whether an entry is more than the rounding error of the diagonal.
template <class T>
struct Matters {
  const T* inverse_roots;

  HEDDLE_FORCEINLINE_FUNCTION bool operator()(Index row, Index column, T value) const {
    return !(abs(value * inverse_roots[row] * inverse_roots[column]) < epsilon_v<T>);
  }
};

/// A regular mesh leaves half of its couplings zero. If a sample finds many such, they are left out of a copy.
template <class Queue, class T, class Offset, class Column>
ChebyshevIteration<T, Queue, Offset, Column> finest_smoother(
    const Queue& queue, const sparse::CsrMatrix<const T, Queue, Offset, Column>& matrix) {
  const auto a = sparse::lowered::rows_of(matrix);
  const View<T*, Queue> roots = detail::inverse_roots_of_diagonal(queue, a);
  const Matters<T> matters{roots.data()};
  Index balance = 0;
  heddle::parallel_reduce(
      set_up_label, sparse::lowered::range_for(queue, heddle::min<Index>(a.count, 1024)),
      HEDDLE_LAMBDA(Index sample, Index & sum) {
        const Index row = heddle::detail::mix64(sample) % a.count;
        for (Index k = a.begin(row); k < heddle::min(a.end(row), a.begin(row) + 256); ++k)
          sum += matters(row, a.column(k), a.values[k]) ? 1 : -4;
      },
      balance);
  if (balance >= 0) return {queue, matrix, roots};
  return {queue, sparse::lowered::select(queue, a, matters), roots};
}

/// Computes the values of `product` if its pattern still serves, and else makes it anew.
template <class Queue, class A, class B, class C>
void multiply_again(const Queue& queue, const A& a, const B& b, C& product) {
  try {
    sparse::spgemm(queue, a, b, product);
  } catch (const Error&) {
    product = sparse::spgemm(queue, a, b);
  }
}

}  // namespace detail

/// A cycle of algebraic multigrid, by smoothed aggregation. It suits real matrices that are symmetric and definite, or
/// nearly so, such as those of diffusion and elasticity. It is set up and applied on the matrix's device, and its bits
/// do not depend on the thread count.
///
/// ```cpp
/// const auto report = solvers::cg(a, b, x, {}, solvers::Multigrid(a));
/// ```
template <class T, class Space = DefaultExecutionSpace, class Offset = int, class Column = int>
class Multigrid : public detail::Preconditioner<Multigrid<T, Space, Offset, Column>, T, Space> {
  static_assert(std::is_floating_point_v<T>, "Multigrid takes a matrix of reals.");

 public:
  /// Shares a's arrays. Waits, and throws if a value is not finite or an element of the diagonal is missing or zero.
  template <sparse::AnyCsrMatrix M>
  explicit Multigrid(const M& a, const MultigridOptions& options = {})
      : Multigrid::Preconditioner("solvers::Multigrid", a) {
    const int unknowns = options.unknowns_per_node;
    detail::check_near_null_space(a.rows(), unknowns, a.rows(), 1);
    const Vectors constants(heddle::view_alloc(this->queue_, "near-null space"), unknowns == 1 ? 0 : a.rows(),
                            unknowns);
    detail::set_constants(this->queue_, constants);
    set_up(shared(a), {constants, unknowns});
  }

  /// Sets up the levels from `a` and from the vectors that `a` nearly annihilates. Those are the columns of
  /// `near_null_space`: in elasticity, the rigid motions. It shares the arrays of `a`. It waits, and throws if a value
  /// is not finite or an element of the diagonal is missing or zero.
  ///
  /// ```cpp
  /// const solvers::Multigrid multigrid(a, motions, {.unknowns_per_node = 3});
  /// ```
  template <sparse::AnyCsrMatrix M, operands::MatrixView V>
  Multigrid(const M& a, const V& near_null_space, const MultigridOptions& options = {})
      : Multigrid::Preconditioner("solvers::Multigrid", a) {
    detail::check_near_null_space(a.rows(), options.unknowns_per_node, near_null_space.extent(0),
                                  near_null_space.extent(1));
    const Vectors copy(heddle::view_alloc(this->queue_, "near-null space"), a.rows(), near_null_space.extent(1));
    heddle::deep_copy(this->queue_, copy, near_null_space);
    set_up(shared(a), {copy, options.unknowns_per_node});
  }

  /// Takes a matrix with new values, for a fraction of the cost of a set-up. It keeps the interpolation, so make a
  /// new one if the iterations grow. Waits, and throws as the constructor does.
  template <sparse::AnyCsrMatrix M>
  void update(const M& a) {
    detail::queue_to_prepare<Space>(this->name_, a);
    this->impl_require_device(heddle::detail::queue_at<Space>(a.offsets().data()));
    renew(shared(a));
  }

  /// How many matrices there are, from the given one to the coarsest.
  int levels() const { return static_cast<int>(levels_.size()); }
  /// The operator complexity: the entries of all the levels' matrices, over those of the finest.
  double complexity() const;

  Index impl_workspace_size() const;
  void impl_apply(const Space& queue, const T* x, T* y, T* workspace) const;

 private:
  using Vectors = View<T**, LayoutRight, Space>;
  using Matrix = sparse::CsrMatrix<T, Space, Offset, Column>;
  using Products = detail::RowProducts<T, Space, Offset, Column>;
  using Shared = typename Products::Matrix;

  struct Level {
    detail::ChebyshevIteration<T, Space, Offset, Column> smoother;
    Products prolongator = {}, restrictor = {};
    Matrix half_product = {};  // The matrix times the prolongator, kept for its pattern.
    int visits = 1;            // Of the next level in a cycle.

    Index rows() const { return smoother.a.matrix().rows(); }
  };

  template <class M>
  static Shared shared(const M& a) {
    return {sparse::unchecked, a.rows(), a.columns(), a.offsets(), a.indices(), a.values()};
  }

  void set_up(const Shared& given, detail::NearNullSpace<T, Space> space);
  void renew(const Shared& given);
  void invert_coarsest();
  void cycle(const Space& queue, std::size_t depth, const T* b, T* x, bool from_zero, T* workspace) const;

  std::vector<Level> levels_;
  Vectors coarsest_inverse_;  // Empty if the coarsest level is too large for one.
};

/// @cond
template <class M>
Multigrid(const M&, const MultigridOptions& = {})->HEDDLE_TYPES_OF_MATRIX(Multigrid, M);
template <class M, operands::MatrixView V>
Multigrid(const M&, const V&, const MultigridOptions& = {})->HEDDLE_TYPES_OF_MATRIX(Multigrid, M);
/// @endcond

/// @cond

template <class T, class Space, class Offset, class Column>
void Multigrid<T, Space, Offset, Column>::set_up(const Shared& given, detail::NearNullSpace<T, Space> space) {
  const Space& queue = this->queue_;
  detail::require_finite(this->name_, queue, space.vectors);
  levels_.push_back({detail::finest_smoother(queue, given)});
  levels_.back().smoother.require_valid(this->name_, queue);
  for (int visits = 1; levels_.back().rows() > 100;) {
    Level& level = levels_.back();
    const Shared& a = level.smoother.a.matrix();
    // A stretched hexahedron's weak couplings are up to a quarter of its strong ones, and must stay below this.
    const T threshold = space.vectors.size() == 0 ? T(0.3) : T(0.25);
    const Matrix prolongator = detail::prolongator(queue, level.smoother, space, threshold);
    if (prolongator.columns() == 0 || prolongator.columns() > a.rows() * 9 / 10) break;
    const Matrix restrictor = sparse::lowered::group_by_column(queue, sparse::lowered::rows_of(prolongator));
    level.prolongator = {queue, prolongator};
    level.restrictor = {queue, restrictor};
    level.half_product = sparse::spgemm(queue, a, prolongator);
    const Matrix coarse = sparse::spgemm(queue, restrictor, level.half_product);
    // A W-cycle keeps the iterations from growing with the levels. It is used while it costs little.
    if (coarse.entries() * 11 <= a.entries() * 5 && visits < 4) level.visits = 2;
    visits *= level.visits;
    levels_.push_back({{queue, coarse}});
  }
  invert_coarsest();
}

template <class T, class Space, class Offset, class Column>
void Multigrid<T, Space, Offset, Column>::renew(const Shared& given) {
  const Space& queue = this->queue_;
  if (given.rows() != this->rows_) detail::fail_other_order(this->rows_, given.rows());
  const auto finest = detail::finest_smoother(queue, given);
  finest.require_valid(this->name_, queue);
  levels_.front().smoother = finest;
  for (std::size_t depth = 0; depth + 1 < levels_.size(); ++depth) {
    Level& level = levels_[depth];
    // The new values get a new view, so that a copy of this preconditioner keeps the old ones.
    const Shared& old = levels_[depth + 1].smoother.a.matrix();
    Matrix coarse(sparse::unchecked, old.rows(), old.columns(), old.offsets(), old.indices(),
                  sparse::lowered::uninitialised<T>(queue, "sparse values", old.entries()));
    detail::multiply_again(queue, level.smoother.a.matrix(), level.prolongator.matrix(), level.half_product);
    detail::multiply_again(queue, level.restrictor.matrix(), level.half_product, coarse);
    levels_[depth + 1].smoother = {queue, coarse};
  }
  invert_coarsest();
}

template <class T, class Space, class Offset, class Column>
void Multigrid<T, Space, Offset, Column>::invert_coarsest() {
  const auto& coarsest = levels_.back().smoother;
  if (levels_.back().rows() <= 400)
    coarsest_inverse_ =
        detail::dense_inverse(detail::set_up_label, this->queue_, coarsest.a.rows(), coarsest.inverse_roots.data());
  this->queue_.fence();
}

template <class T, class Space, class Offset, class Column>
double Multigrid<T, Space, Offset, Column>::complexity() const {
  double entries = 0;
  for (const Level& level : levels_) entries += static_cast<double>(level.smoother.a.matrix().entries());
  return entries == 0 ? 1 : entries / static_cast<double>(levels_.front().smoother.a.matrix().entries());
}

template <class T, class Space, class Offset, class Column>
Index Multigrid<T, Space, Offset, Column>::impl_workspace_size() const {
  Index size = -2 * this->rows_;
  for (const Level& level : levels_) size += 3 * level.rows();
  return size;
}

template <class T, class Space, class Offset, class Column>
void Multigrid<T, Space, Offset, Column>::impl_apply(const Space& queue, const T* x, T* y, T* workspace) const {
  cycle(queue, 0, x, y, true, workspace);
}

template <class T, class Space, class Offset, class Column>
void Multigrid<T, Space, Offset, Column>::cycle(const Space& queue, std::size_t depth, const T* b, T* x, bool from_zero,
                                                T* workspace) const {
  constexpr std::string_view label = "heddle::solvers::Multigrid";
  const Level& level = levels_[depth];
  const bool is_coarsest = depth + 1 == levels_.size();
  if (is_coarsest && coarsest_inverse_.size() != 0)
    return blas::gemv(queue, 1, coarsest_inverse_, View<const T*, Space>(b, level.rows()), 0,
                      View<T*, Space>(x, level.rows()));
  T* const spare = workspace;
  constexpr int degree = 2;
  constexpr double lowest = 0.12;  // Of the largest eigenvalue. The coarser levels see to the rest of the spectrum.
  level.smoother.run(queue, b, x, spare, from_zero, degree, lowest);
  if (!is_coarsest) {
    const Index coarse_rows = levels_[depth + 1].rows();
    T *const coarse_b = spare + level.rows(), *const coarse_x = coarse_b + coarse_rows;
    level.smoother.a.multiply(label, queue, x, detail::SubtractFrom<T>{b, spare});
    level.restrictor.multiply(label, queue, spare, detail::Store<T>{coarse_b});
    const bool is_exact_below = depth + 2 == levels_.size() && coarsest_inverse_.size() != 0;
    for (int visit = 0; visit < (is_exact_below ? 1 : level.visits); ++visit)
      cycle(queue, depth + 1, coarse_b, coarse_x, visit == 0, coarse_x + coarse_rows);
    level.prolongator.multiply(label, queue, coarse_x, detail::AddTo<T>{x});
  }
  level.smoother.run(queue, b, x, spare, false, degree, lowest);
}

/// @endcond

}  // namespace heddle::solvers
