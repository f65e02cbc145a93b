"""Heddle's iterative solvers, with the names and the order of arguments that they have in C++."""

import dataclasses
import enum
import numbers
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _solvers, blas
from ._core import Error
from ._protocols import Array, library_of
from ._solvers import Method, Recipe
from ._solvers import Stop as Stop


@dataclasses.dataclass(frozen=True)
class Options:
    """When a solver stops, and whom it tells of its progress."""

    #: The goal for the norm of b - a x, over that of b.
    tolerance: float = 1e-8
    most_iterations: int = 10000
    #: The size of GMRES's basis.
    restart: int = 30
    #: Called for each iteration, with its number and an estimate of the residual.
    monitor: Callable[[int, float], object] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.tolerance, numbers.Real):
            raise TypeError(f"tolerance must be a real number, and is {self.tolerance!r}.")
        for name, count, bits in (("most_iterations", self.most_iterations, 63), ("restart", self.restart, 31)):
            if not isinstance(count, numbers.Integral) or abs(count) >= 2**bits:
                raise TypeError(f"{name} must be an integer below 2^{bits}, and is {count!r}.")


@dataclasses.dataclass(frozen=True)
class Report:
    """How a solve ended. `residual` is computed afresh from the x that it leaves."""

    stop: Stop
    iterations: int
    residual: float

    @property
    def converged(self) -> bool:
        return self.stop is Stop.converged


class Ordering(enum.Enum):
    """The order in which a triangular solve takes the rows. Colours let many run at once, as a GPU needs."""

    natural = False
    colours = True


def _narrowed(indices: Any) -> Any:
    library = library_of(indices)
    narrow = library.asarray(indices, dtype=library.int32)
    if indices.dtype != library.int32 and (narrow != indices).any():
        raise OverflowError("A matrix may have at most 2^31 - 1 rows and as many entries.")
    return narrow


def _sparse_parts(a: Any) -> tuple[int, int, Array, Array, Array] | None:
    if hasattr(a, "tocsr"):
        a = a.tocsr()
        offsets, indices, values = a.indptr, a.indices[: a.nnz], a.data[: a.nnz]
    elif "sparse" in str(getattr(a, "layout", "")):
        a = a.to_sparse_csr()
        offsets, indices, values = a.crow_indices(), a.col_indices(), a.values()
    else:
        return None
    rows, columns = a.shape
    return rows, columns, _narrowed(offsets), _narrowed(indices), values


def _required_parts(a: Any) -> tuple[int, int, Array, Array, Array]:
    if parts := _sparse_parts(a):
        return parts
    raise TypeError(f"A preconditioner needs a sparse matrix of SciPy, CuPy or PyTorch, and not a {type(a).__name__}.")


class Preconditioner:
    """An approximate inverse of a sparse matrix."""

    def __init__(self, recipe: Recipe, a: Any, **settings: Any) -> None:
        self._prepared = _solvers.prepare(recipe, _required_parts(a), **settings)


class Jacobi(Preconditioner):
    """For small or diagonally dominant systems."""

    def __init__(self, a: Any) -> None:
        super().__init__(Recipe.jacobi, a)


class BlockJacobi(Preconditioner):
    """Inverts the blocks along the diagonal."""

    def __init__(self, a: Any, block_size: int) -> None:
        super().__init__(Recipe.block_jacobi, a, count=block_size)


class Chebyshev(Preconditioner):
    """For definite systems. It takes `degree` - 1 products."""

    def __init__(self, a: Any, degree: int = 4) -> None:
        super().__init__(Recipe.chebyshev, a, count=degree)


class IncompleteCholesky(Preconditioner):
    """For positive definite systems. A `shift` of 0.1 makes the diagonal a tenth larger first."""

    def __init__(self, a: Any, ordering: Ordering = Ordering.natural, shift: float = 0) -> None:
        super().__init__(Recipe.incomplete_cholesky, a, in_colours=ordering.value, shift=shift)


class IncompleteLu(Preconditioner):
    """For unsymmetric systems."""

    def __init__(self, a: Any, ordering: Ordering = Ordering.natural, shift: float = 0) -> None:
        super().__init__(Recipe.incomplete_lu, a, in_colours=ordering.value, shift=shift)


class SymmetricGaussSeidel(Preconditioner):
    """For systems on which a factorisation breaks down."""

    def __init__(self, a: Any, ordering: Ordering = Ordering.natural) -> None:
        super().__init__(Recipe.gauss_seidel, a, in_colours=ordering.value)


class Multigrid(Preconditioner):
    """For diffusion and its kin. For elasticity, give the rigid motions as the columns of `near_null_space`."""

    def __init__(self, a: Any, near_null_space: Array | None = None, unknowns_per_node: int = 1) -> None:
        super().__init__(Recipe.multigrid, a, count=unknowns_per_node, vectors=near_null_space)

    def update(self, a: Any) -> None:
        """Takes a matrix with new values, for a fraction of the cost of a set-up."""
        self._prepared = self._prepared.updated(_required_parts(a))

    @property
    def levels(self) -> int:
        return self._prepared.levels

    @property
    def complexity(self) -> float:
        """The entries of all the levels, over those of the finest."""
        return self._prepared.complexity


def _operator(given: Any, like: Array) -> object:
    if isinstance(given, Preconditioner):
        return given._prepared
    if parts := _sparse_parts(given):
        return parts
    if not callable(given) and not hasattr(given, "__dlpack__"):
        raise TypeError(f"An operator is a matrix or a function of (x, y), and not a {type(given).__name__}.")
    library = library_of(like)

    if isinstance(given, np.ndarray) and isinstance(like, np.ndarray) and np.shares_memory(given, like):
        raise Error("x overlaps a matrix.")

    def multiply(x: Any, y: Any) -> Any:
        if hasattr(given, "matvec"):
            return given.matvec(x)
        return given(x, y) if callable(given) else blas.gemv(1, given, x, 0, y)

    def apply(x: Any, y: Any) -> Any:
        if library.__name__ != "numpy":
            x, y = library.from_dlpack(x), library.from_dlpack(y)
        result = multiply(x, y)
        # A function may return its product. Anything else that it returns, such as a status, is not used.
        if getattr(result, "ndim", 0) > 0 and result is not y:
            if result.shape != y.shape or ("complex" in str(result.dtype) and "complex" not in str(y.dtype)):
                raise TypeError(
                    f"An operator gave {result.dtype} {tuple(result.shape)}, and x is {y.dtype} {tuple(y.shape)}."
                )
            y[...] = result
        return y

    return apply


def _solve(
    method: Method, a: Any, b: Array, x: Array, options: Options | None, preconditioner: Any, changes: Any
) -> Report:
    if not isinstance(options, Options | None):
        raise TypeError("The fourth argument is an Options. Give a preconditioner as preconditioner=.")
    options = dataclasses.replace(options or Options(), **changes)
    inverse = None if preconditioner is None else _operator(preconditioner, x)
    return Report(*_solvers.solve(method, _operator(a, x), b, x, options, inverse))


def cg(
    a: Any, b: Array, x: Array, options: Options | None = None, preconditioner: Any = None, **changes: Any
) -> Report:
    """Improves x by conjugate gradients, for a Hermitian and definite `a`. Any of the options may be a keyword."""
    return _solve(Method.cg, a, b, x, options, preconditioner, changes)


def bicgstab(
    a: Any, b: Array, x: Array, options: Options | None = None, preconditioner: Any = None, **changes: Any
) -> Report:
    """Improves x, for any `a`. An iteration takes two products. Any of the options may be a keyword."""
    return _solve(Method.bicgstab, a, b, x, options, preconditioner, changes)


def gmres(
    a: Any, b: Array, x: Array, options: Options | None = None, preconditioner: Any = None, **changes: Any
) -> Report:
    """Improves x, for any `a`. The residual never grows. Any of the options may be a keyword."""
    return _solve(Method.gmres, a, b, x, options, preconditioner, changes)
