"""heddle.solvers against SciPy."""

import importlib
import os
import signal
import threading
from typing import Any

import numpy as np
import pytest
import scipy.sparse
import scipy.sparse.linalg
from conftest import Library

import heddle
from heddle import solvers


def laplacian(side: int, dtype: Any = float) -> Any:
    line = scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(side, side))
    return scipy.sparse.kronsum(line, line).tocsr().astype(dtype)


def put_sparse(library: Library, a: Any) -> Any:
    if library.name == "torch":
        parts = (a.indptr.astype("i8"), a.indices.astype("i8"), a.data)
        return library.module.sparse_csr_tensor(*map(library.put, parts), a.shape, check_invariants=True)
    return importlib.import_module("cupyx.scipy.sparse").csr_matrix(a) if library.name == "cupy" else a


def residual(a: Any, b: np.ndarray, x: np.ndarray) -> float:
    return np.linalg.norm(b - a @ x) / np.linalg.norm(b)


@pytest.mark.parametrize("method", [solvers.cg, solvers.bicgstab, solvers.gmres])
def test_each_preconditioner(library: Library, dtype: np.dtype, random: Any, method: Any) -> None:
    a, b, tolerance = laplacian(16, dtype), random(256), np.sqrt(np.finfo(dtype).eps)
    given = put_sparse(library, a)
    weak = [None, solvers.Jacobi(given), put_sparse(library, scipy.sparse.eye_array(256, dtype=dtype).tocsr())]
    strong = [
        solvers.BlockJacobi(given, 16),
        solvers.Chebyshev(given, degree=3),
        solvers.IncompleteCholesky(given),
        solvers.IncompleteLu(given, solvers.Ordering.colours, shift=0.01),
        solvers.SymmetricGaussSeidel(given),
        *(
            [solvers.Multigrid(given), solvers.Multigrid(given, library.put(np.ones((256, 1), dtype)))]
            if dtype.kind == "f"
            else []
        ),
    ]
    iterations = []
    for preconditioner in weak + strong:
        x = library.put(np.zeros(256, dtype))
        report = method(given, library.put(b), x, solvers.Options(tolerance), preconditioner)
        assert report.converged and report.stop is solvers.Stop.converged
        assert (
            residual(a, b, library.get(x)) == pytest.approx(report.residual, rel=0.05) and report.residual <= tolerance
        )
        iterations.append(report.iterations)
    assert max(iterations[len(weak) :]) < iterations[0]


def test_dense_matrices_and_functions(library: Library) -> None:
    a, b = laplacian(5), np.arange(25.0)
    dense = library.put(a.toarray())

    def multiply(x: Any, y: Any) -> int:
        y[:] = dense @ x
        return 0

    for operator in (dense, multiply):
        x = library.put(np.zeros(50))[::2]
        assert solvers.cg(operator, library.put(b), x, preconditioner=lambda r, _: r / 4).converged
        np.testing.assert_allclose(library.get(x), scipy.sparse.linalg.spsolve(a, b), rtol=1e-6)


def test_scipys_other_forms() -> None:
    a, b = laplacian(5), np.arange(25.0)
    wide = scipy.sparse.csr_array((a.data, a.indices.astype("i8"), a.indptr.astype("i8")))
    for form in (a.tocsc(), a.tocoo(), scipy.sparse.csr_matrix(a), wide, scipy.sparse.linalg.aslinearoperator(a)):
        x = np.zeros(25)
        assert solvers.cg(form, b, x).converged and residual(a, b, x) < 1e-8


def test_a_multigrid_outlives_its_matrix_and_takes_new_values() -> None:
    multigrid, a, b, steps = solvers.Multigrid(laplacian(40)), 5 * laplacian(40), np.ones(1600), []
    assert multigrid.levels > 1 and 1 < multigrid.complexity < 2
    assert solvers.cg(a, b, np.zeros(1600), preconditioner=multigrid).iterations < 15
    multigrid.update(a)
    report = solvers.cg(a, b, np.zeros(1600), preconditioner=multigrid, monitor=lambda k, _: steps.append(k))
    assert report.converged and steps[-1] == report.iterations < 15


def test_errors_name_their_cause() -> None:
    a, b, x = laplacian(3), np.ones(9), np.zeros(9)
    assert solvers.cg(a, np.arange(9.0), np.zeros(9), most_iterations=1).stop is solvers.Stop.iteration_limit
    damaged = a.copy()
    damaged.indices[3] = 99
    for kind, words, call in [
        (heddle.Error, "column 99", lambda: solvers.cg(damaged, b, x)),
        (heddle.Error, "9 x 9", lambda: solvers.cg(a, b[:4], x[:4])),
        (heddle.Error, "row 0", lambda: solvers.IncompleteLu(a * 0)),
        (TypeError, "float32", lambda: solvers.cg(a.astype("f4"), b, x)),
        (TypeError, "preconditioner's matrix", lambda: solvers.cg(a, b, x, None, solvers.Jacobi(a.astype("f4")))),
        (TypeError, "complex", lambda: solvers.Multigrid(a.astype(complex))),
        (TypeError, "sparse matrix", lambda: solvers.Jacobi(a.toarray())),
        (TypeError, "rtol", lambda: solvers.cg(a, b, x, rtol=1)),
        (TypeError, "most_iterations", lambda: solvers.cg(a, b, x, most_iterations=1e4)),
        (TypeError, "fourth", lambda: solvers.cg(a, b, x, solvers.Jacobi(a))),
        (TypeError, "complex128", lambda: solvers.gmres(scipy.sparse.linalg.aslinearoperator(a * 1j), b, x)),
        (heddle.Error, "overlaps", lambda: solvers.cg(dense := a.toarray(), b, dense[0])),
        (ZeroDivisionError, "zero", lambda: solvers.cg(lambda x, y: 1 // 0, b, x)),
    ]:
        with pytest.raises(kind, match=words):
            call()


def test_another_thread_runs_and_interrupts_an_endless_solve(library: Library) -> None:
    order = 100_000  # Restarted GMRES gains next to nothing in an iteration on this matrix.
    a = scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(order, order), format="csr")
    given = put_sparse(library, a), library.put(np.ones(order)), library.put(np.zeros(order))
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A job in the background starts by ignoring it.
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        solvers.gmres(*given, most_iterations=10**12)
