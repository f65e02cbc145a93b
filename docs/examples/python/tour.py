"""The manual's Python. It needs the module `my_kernels`, which pip builds from this folder."""

import importlib

import my_kernels
import numpy as np
import scipy.sparse

import heddle

xp = importlib.import_module("cupy" if heddle.backend in ("Cuda", "HIP") else "numpy")

x, y = xp.ones(1000, "float32"), xp.ones(1000, "float32")
my_kernels.saxpy(2.0, x, y)
assert y.sum() == 3000


@heddle.vectorize
def saxpy(a: float, x: float, y: float) -> float:
    return a * x + y


saxpy(2.0, x, y, out=y)
assert y.sum() == 5000

a, b, c = np.ones((3, 4)), np.ones((4, 5)), np.empty((3, 5))
heddle.blas.gemm(1.0, a, b, 0.0, c)
assert (c == 4).all()

matrix = scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(1000, 1000), format="csr")
load, solution = np.ones(1000), np.zeros(1000)
report = heddle.solvers.cg(matrix, load, solution, tolerance=1e-6, preconditioner=heddle.solvers.Multigrid(matrix))
assert report.converged
