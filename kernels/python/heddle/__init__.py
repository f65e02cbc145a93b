"""BLAS, solvers and your own element-wise functions, on the arrays of NumPy, CuPy and PyTorch."""

from pathlib import Path

from . import blas, lapack, solvers
from ._core import Error, backend, fence
from ._protocols import Array
from ._tracing import TracingError, where
from ._ufunc import Ufunc, vectorize

#: What to add to CMAKE_PREFIX_PATH, so that `find_package(Heddle)` finds this installation.
cmake_prefix_path = str(Path(__file__).parent)

__all__ = [
    "Array",
    "Error",
    "TracingError",
    "Ufunc",
    "backend",
    "blas",
    "cmake_prefix_path",
    "fence",
    "lapack",
    "solvers",
    "vectorize",
    "where",
]
