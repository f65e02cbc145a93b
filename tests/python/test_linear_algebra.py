"""heddle.blas and heddle.lapack against NumPy."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
from conftest import Library

import heddle
from heddle import blas, lapack
from heddle.blas import Diagonal, Side, Triangle

LOWER, UPPER, STORED = Triangle.lower, Triangle.upper, Diagonal.stored


@pytest.fixture
def check(library: Library, dtype: np.dtype) -> Callable[..., None]:
    """Calls a routine on copies, and compares its result, or else its last array."""

    def compare(wanted: Any, routine: Any, *arguments: Any) -> None:
        given = [library.put(x) if isinstance(x, np.ndarray) else x for x in arguments]
        found = routine(*given)
        if found is None:
            found = library.get([x for x in given if hasattr(x, "__dlpack__")][-1])
        np.testing.assert_allclose(found, wanted, rtol=0, atol=2000 * np.finfo(dtype).eps, equal_nan=False)

    return compare


def adjoint(a: np.ndarray) -> np.ndarray:
    return a.conj().T


def test_level_1(check: Any, random: Any) -> None:
    x, y, many, k = random(37), random(37), random(5, 3), random(1).item()
    sizes = abs(x.real) + abs(x.imag)
    check(np.full((5, 3), k), blas.fill, many, k)
    check(x, blas.copy, x, y * np.nan)
    check(x, blas.swap, x, y)
    check(k * many, blas.scal, k, many)
    check(2 * x + y, blas.axpy, 2, x, y)
    check(k * x - y, blas.axpby, k, x, -1, y)
    check(np.vdot(x, y), blas.dot, x, y)
    check(x @ y, blas.dotu, x, y)
    check(np.linalg.norm(x[1::3]), lambda v: blas.nrm2(v[1::3]), x)
    check(sizes.sum(), blas.asum, x)
    check(sizes.argmax(), blas.iamax, x)
    check(0.6 * y - np.conj(k) * x, blas.rot, x, y, 0.6, k)


def test_level_2(check: Any, random: Any) -> None:
    a, x, y, k = random(9, 9), random(9), random(9), random(1).item()
    a[np.diag_indices(9)] = 3
    lower, strict = np.tril(a), np.tril(a, -1)
    check(k * a @ x, blas.gemv, k, a, x, 0, y * np.nan)
    check((lower + strict.T) @ x + y, blas.symv, LOWER, 1, a, x, 1, y)
    check((lower + adjoint(strict)) @ x + y, blas.hemv, LOWER, 1, a, x, 1, y)
    check(a + k * np.outer(x, y), blas.ger, k, x, y, a)
    check(a + k * np.outer(x, y.conj()), blas.gerc, k, x, y, a)
    check(a + np.triu(k * np.outer(x, x)), blas.syr, UPPER, k, x, a)
    check(a + np.triu(2 * np.outer(x, x.conj())), blas.her, UPPER, 2, x, a)
    check(a + np.tril(np.outer(x, y) + np.outer(y, x)), blas.syr2, LOWER, 1, x, y, a)
    check(a + np.tril(np.outer(x, y.conj()) + np.outer(y, x.conj())), blas.her2, LOWER, 1, x, y, a)
    check(strict @ x + x, blas.trmv, LOWER, Diagonal.unit, a, x)
    check(np.linalg.solve(lower, x), blas.trsv, LOWER, STORED, a, x)

    band, diagonals = np.triu(lower, -2), np.array([np.pad(a.diagonal(-d), (0, d)) for d in range(3)])
    check(band.T @ x, lambda d, u, v: blas.gbmv(1, blas.transposed(blas.banded(d, 2, 0)), u, 0, v), diagonals, x, y)
    check((band + band.T) @ x - 3 * x, lambda d, u, v: blas.sbmv(1, blas.banded(d, LOWER), u, 0, v), diagonals, x, y)
    check(
        (band + adjoint(band)) @ x - 3 * x,
        lambda d, u, v: blas.hbmv(1, blas.banded(d, LOWER), u, 0, v),
        diagonals,
        x,
        y,
    )
    check(band @ x, lambda d, u: blas.tbmv(STORED, blas.banded(d, LOWER), u), diagonals, x)
    check(np.linalg.solve(band, x), lambda d, u: blas.tbsv(STORED, blas.banded(d, LOWER), u), diagonals, x)


def test_level_3(check: Any, random: Any) -> None:
    a, b, c, k = random(9, 9), random(9, 4), random(9, 4), random(1).item()
    a[np.diag_indices(9)] = 3
    lower, strict = np.tril(a), np.tril(a, -1)
    for m, n, depth in [(1, 1, 1), (0, 3, 2), (3, 2, 0), (70, 33, 45)]:
        left, right = random(m, depth), random(depth, n)
        check(k * left @ right, blas.gemm, k, left, right, 0, random(m, n) * np.nan)
    check(
        adjoint(a) @ b.conj() + k * c,
        lambda p, q, r: blas.gemm(1, blas.conjugate_transposed(p), blas.conjugated(q), k, r),
        a,
        b,
        c,
    )
    check((lower + strict.T) @ b, blas.symm, Side.left, LOWER, 1, a, b, 0, c)
    check(b.T @ (lower + adjoint(strict)), blas.hemm, Side.right, LOWER, 1, a, b.T, 0, c.T)
    check(a + np.tril(b @ b.T), blas.syrk, LOWER, 1, b, 1, a)
    check(a + np.tril(b @ adjoint(b)), blas.herk, LOWER, 1, b, 1, a)
    check(a + np.triu(b @ c.T + c @ b.T), blas.syr2k, UPPER, 1, b, c, 1, a)
    check(a + np.triu(b @ adjoint(c) + c @ adjoint(b)), blas.her2k, UPPER, 1, b, c, 1, a)
    check(k * lower @ b, blas.trmm, Side.left, LOWER, STORED, k, a, b)
    check(np.linalg.solve(lower, k * b), blas.trsm, Side.left, LOWER, STORED, k, a, b)


def test_dense_solves(check: Any, random: Any, dtype: np.dtype) -> None:
    a, tall, b = random(8, 8) + 4 * np.eye(8, dtype=dtype)[::-1], random(8, 3), random(8, 2)
    definite, fit = a @ adjoint(a), np.linalg.lstsq(tall, b[:, 0])[0]

    def first_rows(solve: Any) -> Any:
        return lambda *given: solve(*given[:-1]) or blas.copy(given[-2][:3], given[-1])

    def after(factor: Any, solve: Any) -> Any:
        return lambda *given: factor(*given[:-1]) or solve(*given)

    check(np.linalg.solve(a, b), lapack.solve, a, b)
    check(np.linalg.solve(a, b[:, 0]), after(lapack.lu, lapack.lu_solve), a, np.zeros(8, "i4"), b[:, 0])
    check(np.linalg.solve(adjoint(a), b), after(lapack.lu, lapack.lu_solve_adjoint), a, np.zeros(8, "i8"), b)
    check(np.linalg.solve(definite, b), after(lapack.cholesky, lapack.cholesky_solve), np.tril(definite), b)
    check(np.linalg.solve(definite, b), after(lapack.cholesky, lapack.cholesky_solve), UPPER, np.triu(definite), b)
    check(fit, first_rows(lapack.least_squares), tall, b[:, 0], random(3))
    check(fit, first_rows(after(lapack.qr, lapack.qr_solve)), tall, random(3), b[:, 0], random(3))
    q = np.linalg.qr(tall, "complete").Q
    check(q @ b, after(lapack.qr, lapack.apply_q), tall, random(3), b)
    check(adjoint(q) @ b, after(lapack.qr, lapack.apply_q_adjoint), tall, random(3), b)


def test_errors_name_their_cause() -> None:
    a, x = np.ones((3, 3)), np.ones(3)
    for kind, words, routine, *arguments in [
        (TypeError, "y has elements of type float32", blas.axpy, 1, x, x.astype("f4")),
        (TypeError, "x has elements of type int64", blas.nrm2, np.arange(3)),
        (TypeError, "x is a list", blas.nrm2, [1.0]),
        (TypeError, "b has rank 1", blas.gemm, 1, a, x, 0, a),
        (TypeError, "x is read-only", blas.scal, 2, np.broadcast_to(x, 3)),
        (TypeError, "alpha is complex", blas.scal, 2j, x),
        (TypeError, "blas.banded", blas.gbmv, 1, a, x, 0, x),
        (heddle.Error, "length 2", blas.dot, x, x[:2]),
        (heddle.Error, "overlap", blas.gemm, 1, a, a, 0, a),
        (heddle.Error, "singular", lapack.solve, a, x),
    ]:
        with pytest.raises(kind, match=words):
            routine(*arguments)
    assert (a == 1).all() and (x == 1).all()
