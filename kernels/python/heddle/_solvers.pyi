import enum

from ._protocols import Array

class Stop(enum.Enum):
    converged = 0
    iteration_limit = 1
    breakdown = 2
    stagnation = 3
    not_finite = 4

class Method(enum.Enum):
    cg = 0
    bicgstab = 1
    gmres = 2

class Recipe(enum.Enum):
    jacobi = 0
    block_jacobi = 1
    chebyshev = 2
    incomplete_cholesky = 3
    incomplete_lu = 4
    gauss_seidel = 5
    multigrid = 6

class Prepared:
    @property
    def levels(self) -> int: ...
    @property
    def complexity(self) -> float: ...
    def updated(self, a: object) -> Prepared: ...

def solve(
    method: Method, a: object, b: Array, x: Array, options: object, preconditioner: object
) -> tuple[Stop, int, float]: ...
def prepare(
    recipe: Recipe, a: object, count: int = 1, in_colours: bool = False, shift: float = 0, vectors: Array | None = None
) -> Prepared: ...
