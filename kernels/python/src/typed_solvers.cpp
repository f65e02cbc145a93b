// Compiled once for each HEDDLE_ELEMENT, so that the four can be built at once.
#include <heddle/solvers.hpp>

#include "solvers.hpp"

namespace heddle::python::detail {

template <class T, class Space>
using Csr = sparse::CsrMatrix<const T, Space>;

/// Any operator but the two that the solvers have a faster loop for.
template <class T, class Space>
struct Apply {
  std::function<void(const Space&, const View<T*, Space>&, const View<T*, Space>&)> function;

  void operator()(const Space& queue, const View<T*, Space>& x, const View<T*, Space>& y) const {
    function(queue, x, y);
  }
};

template <class T, class Space>
Csr<T, Space> csr_of(const SparseMatrix& a) {
  const auto values = foreign::view_of<View<const T*, Space>>("The matrix", a.values);
  return {a.rows, a.columns, foreign::view_of<View<const int*, Space>>("The matrix's indptr", a.offsets),
          foreign::view_of<View<const int*, Space>>("The matrix's indices", a.indices), values};
}

template <class T, class Space>
Apply<T, Space> apply_of(const Operator& given, const Descriptor& x) {
  using Vector = View<T*, Space>;
  if (given.matrix != nullptr)
    return {[a = csr_of<T, Space>(*given.matrix)](const Space& queue, const Vector& from, const Vector& to) {
      sparse::spmv(queue, 1, a, from, 0, to);
    }};
  if (given.prepared != nullptr) {
    if constexpr (std::is_floating_point_v<T>)
      if (const auto* multigrid = std::any_cast<solvers::Multigrid<T, Space>>(&given.prepared->held))
        return {{std::cref(*multigrid)}};
    if (const auto* jacobi = std::any_cast<solvers::Jacobi<T, Space>>(&given.prepared->held))
      return {{std::cref(*jacobi)}};
    return std::any_cast<Apply<T, Space>>(given.prepared->held);
  }
  // Python may keep the arrays that it is given, so they cannot be the solver's own.
  const auto device = heddle::detail::queue_at<Space>(x.data);
  const Vector in(heddle::view_alloc(device, "x"), x.extents[0]), out(heddle::view_alloc(device, "y"), x.extents[0]);
  return {[&given, in, out](const Space& queue, const Vector& from, const Vector& to) {
    heddle::deep_copy(queue, in, from);
    given.function(foreign::descriptor_of(in), foreign::descriptor_of(out));
    heddle::deep_copy(queue, to, out);
  }};
}

template <class T, class Space>
solvers::Report Solvers<T, Space>::solve(Method method, const Operator& a, const Descriptor& b, const Descriptor& x,
                                         const solvers::Options& options, const Operator& preconditioner) {
  const auto solution = foreign::Typed<T, Space>::template view<T*>("x", x);
  const auto load = foreign::Typed<T, Space>::template view<const T*>("b", b);
  for (const Prepared* prepared : {a.prepared, preconditioner.prepared})
    if (prepared != nullptr) foreign::view_of<View<const T*, Space>>("The preconditioner's matrix", prepared->values);

  const auto run = [&](const auto& multiply, const auto& precondition) {
    if (method == Method::cg) return solvers::cg(multiply, load, solution, options, precondition);
    if (method == Method::bicgstab) return solvers::bicgstab(multiply, load, solution, options, precondition);
    return solvers::gmres(multiply, load, solution, options, precondition);
  };
  const auto run_with = [&](const auto& multiply) {
    if (preconditioner.prepared != nullptr) {
      if (const auto* jacobi = std::any_cast<solvers::Jacobi<T, Space>>(&preconditioner.prepared->held))
        return run(multiply, *jacobi);
    } else if (preconditioner.matrix == nullptr && !preconditioner.function) {
      return run(multiply, solvers::None());
    }
    return run(multiply, apply_of<T, Space>(preconditioner, x));
  };
  return a.matrix != nullptr ? run_with(csr_of<T, Space>(*a.matrix)) : run_with(apply_of<T, Space>(a, x));
}

template <class M>
Prepared with_multigrid(const SparseMatrix& a, const M& multigrid) {
  return {a.values, multigrid, multigrid.levels(), multigrid.complexity()};
}

template <class T, class Space>
Prepared Solvers<T, Space>::prepare(Recipe recipe, const SparseMatrix& a, const Settings& settings) {
  const auto matrix = csr_of<T, Space>(a);
  const auto ordering = settings.in_colours ? solvers::Ordering::colours : solvers::Ordering::natural;
  const auto erased = [&](const auto& made) { return Prepared{a.values, Apply<T, Space>{made}}; };
  switch (recipe) {
    case Recipe::jacobi:
      return {a.values, solvers::Jacobi(matrix)};
    case Recipe::block_jacobi:
      return erased(solvers::BlockJacobi(matrix, settings.count));
    case Recipe::chebyshev:
      return erased(solvers::Chebyshev(matrix, settings.count));
    case Recipe::incomplete_cholesky:
      return erased(solvers::IncompleteCholesky(matrix, ordering, settings.shift));
    case Recipe::incomplete_lu:
      return erased(solvers::IncompleteLu(matrix, ordering, settings.shift));
    case Recipe::gauss_seidel:
      return erased(solvers::SymmetricGaussSeidel(matrix, ordering));
    case Recipe::multigrid:
      break;
  }
  if constexpr (std::is_floating_point_v<T>) {
    const solvers::MultigridOptions options{settings.count};
    if (settings.near_null_space == nullptr) return with_multigrid(a, solvers::Multigrid(matrix, options));
    const auto vectors =
        foreign::Typed<T, Space>::template view<const T**>("near_null_space", *settings.near_null_space);
    return with_multigrid(a, solvers::Multigrid(matrix, vectors, options));
  } else {
    throw foreign::Mismatch("Multigrid takes a matrix of reals, and this one is complex.");
  }
}

template <class T, class Space>
Prepared Solvers<T, Space>::updated(const Prepared& old, [[maybe_unused]] const SparseMatrix& a) {
  if constexpr (std::is_floating_point_v<T>) {
    auto multigrid = std::any_cast<solvers::Multigrid<T, Space>>(old.held);
    multigrid.update(csr_of<T, Space>(a));
    return with_multigrid(a, multigrid);
  } else {
    return old;
  }
}

template struct Solvers<HEDDLE_ELEMENT, DefaultHostExecutionSpace>;
#ifdef HEDDLE_GPU_NAME
template struct Solvers<HEDDLE_ELEMENT, DefaultExecutionSpace>;
#endif

}  // namespace heddle::python::detail
