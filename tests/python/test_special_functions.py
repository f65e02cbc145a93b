"""Holds the special functions to the errors that docs/maths.md gives, with mpmath as the reference."""

import functools
import re
from pathlib import Path
from typing import Any

import mpmath
import numpy as np
import pytest

ROWS = ["I, J, K, Y"] * 8 + ["Hankel"] * 4 + ["`erf`, `erfcx`"] * 2 + ["`expint1`"]


def documented_error(row: str) -> int:
    page = (Path(__file__).parents[2] / "docs/maths.md").read_text()
    return int(re.findall(rf"\| {row} \| (\d+) \|", page)[0])


def points() -> np.ndarray:
    """They are exact in both precisions."""
    angles = np.random.default_rng(1).uniform(-np.pi, np.pi, 200)
    return (np.geomspace(1e-8, 1000, angles.size) * np.exp(1j * angles)).astype("complex64")


@functools.cache
@mpmath.workdps(30)
def reference(point: complex) -> list[tuple[Any, Any]]:
    """Each function's value, and the size that its error is relative to."""
    z = mpmath.mpc(point)
    found = []
    for bessel in (mpmath.besseli, mpmath.besselj, mpmath.besselk, mpmath.bessely):
        pair = [bessel(0, z), bessel(1, z)]
        found += [(value, max(map(abs, pair)) if abs(z) > 0.5 else abs(value)) for value in pair]
    for hankel, sign in ((mpmath.hankel1, 1), (mpmath.hankel2, -1)):
        for order in (0, 1):
            # Where it decays, the sum of J and Y would cancel.
            by_k = 2 / (mpmath.pi * (sign * 1j) ** (order + 1)) * mpmath.besselk(order, -sign * 1j * z)
            value = by_k if sign * z.imag > 0 else hankel(order, z)
            found.append((value, abs(value)))
    for value in (mpmath.erf(z), mpmath.exp(z * z) * mpmath.erfc(z)):
        found.append((value, abs(value) * max(1, 2 * abs(z) ** 2)))
    integral = mpmath.e1(abs(z.real))
    return [*found, (integral, integral)]


@pytest.mark.parametrize("precision", ["complex64", "complex128"])
def test_errors_are_as_documented(views: Any, precision: str) -> None:
    limits = np.finfo(precision)
    values = getattr(views, f"special_functions_{precision}")(points().astype(precision))
    worst = dict.fromkeys(ROWS, 0.0)
    for point, computed in zip(points().tolist(), values.tolist(), strict=True):
        for row, got, (want, size) in zip(ROWS, computed, reference(point), strict=True):
            if float(limits.tiny) < abs(want) < float(limits.max):
                assert np.isfinite(got), (row, point)
                with mpmath.workdps(30):
                    worst[row] = max(worst[row], float(abs(got - want) / size / float(limits.eps)))
    assert all(0 < error <= documented_error(row) for row, error in worst.items()), worst
