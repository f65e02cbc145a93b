"""heddle.vectorize against the same function run by NumPy. A loop takes seconds to compile, so one holds many cases."""

import contextlib
import itertools
import math
import os
import subprocess
import sys
from math import cos
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import scipy.special
from conftest import HAS_GPU, Library

import heddle
from heddle._operations import OPERATIONS
from heddle._source import Input, TypedTrace
from heddle._tracing import trace_function

TYPES = [np.dtype(code) for code in ["?", "i1", "u1", "i2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "c8", "c16"]]


@heddle.vectorize
def affine(a: Any, x: Any, y: Any) -> Any:
    """a x + y"""
    return a * x + y


def samples(dtype: np.dtype) -> np.ndarray:
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind in "iu":
        return np.append(
            np.array([0, 1, 2, 3, 7, 64, -1, -2, -7]).astype(dtype),
            np.array([np.iinfo(dtype).min, np.iinfo(dtype).max], dtype),
        )
    if dtype.kind == "c":
        return np.array([0.5 + 0.25j, -1.5 + 2j, 0.75 - 3j, 2j], dtype)
    return np.array([0.0, -0.0, 0.1, 0.5, 1, 2.5, 7, -0.3, -1, -2.5, np.inf, -np.inf, np.nan], dtype)


def cases_for(dtype: np.dtype) -> dict[str, Any]:
    cases = {}
    for name, operation in OPERATIONS.items():
        if hasattr(np, name) and (dtype.kind != "c" or operation.takes_complex):
            cases[name] = lambda x, y, f=getattr(np, name): f(*(x, y)[: f.nin])  # noqa: B008
    cases["where"] = lambda x, y: heddle.where(x == y, 3, y)
    cases["parts"] = lambda x, y: x.real * 2 - np.imag(y)
    if dtype.kind in "biu":
        cases["power"] = lambda x, y: x ** (y & 7)
        cases["reciprocal"] = lambda x, y: np.reciprocal(x | 1)
        cases["signs"] = lambda x, y: (x.astype("u8") > y.astype("i8")) ^ (x < 300) ^ (y != -1)
    if dtype.kind != "c":
        cases["operators"] = lambda x, y: (3 - x) // 2 + 5 % (y + 1) + abs(x) ** 2 + np.clip(y, 1, 2)
    return cases


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("code", ["?", "i1", "u2", "i8", "f2", "f4", "f8", "c16"])
def test_every_operation(library: Library, code: str) -> None:
    dtype = np.dtype(code)
    x, y = (np.ravel(grid) for grid in np.meshgrid(samples(dtype), samples(dtype)))
    wanted = {}
    for name, case in cases_for(dtype).items():
        with contextlib.suppress(TypeError):  # NumPy has no such operation for this type.
            wanted[name] = case, case(x, y)

    def choose(chosen: Any, x: Any, y: Any) -> Any:
        """An integer comes back in two halves, which a complex128 holds exactly."""
        result = 0j
        for k, (case, reference) in enumerate(wanted.values()):
            value = case(x, y)
            if reference.dtype.kind in "iu":
                value = (value.astype("i8") >> 32) + 1j * (value.astype("i8") & 0xFFFFFFFF)
            result = heddle.where(chosen == k, value.astype("c16"), result)
        return result

    chosen = np.arange(len(wanted))[:, None]
    found = library.get(heddle.vectorize(choose)(*map(library.put, (chosen, x, y))))
    for (name, (_, reference)), row, expected in zip(wanted.items(), found, choose(chosen, x, y), strict=True):
        tolerance = 8 * np.finfo(reference.dtype).eps if reference.dtype.kind in "fc" else 0
        np.testing.assert_allclose(row, expected, rtol=tolerance, err_msg=name)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_result_types_are_numpys() -> None:
    functions = [
        lambda x, y: x + y,
        lambda x, y: x / y,
        lambda x, y: 2 * x * y + 0.5,
        lambda x, y: np.sin(y) * x,
        lambda x, y: (0.5 * y + 1) * x,
        lambda x, y: x**2 + y,
        lambda x, y: heddle.where(x == 1, x, y),
        lambda x, y: abs(x) * np.float32(2) * y,
    ]
    for function, first, second in itertools.product(functions, TYPES, [*TYPES, 1, 1.0, 1j]):
        is_array = isinstance(second, np.dtype)
        inputs = [Input("a", first.name), Input("a" if is_array else "p", np.result_type(second).name)]
        wanted = function(np.ones(1, first), np.ones(1, second) if is_array else second).dtype
        assert TypedTrace(trace_function(function, 2), inputs).result_type == wanted, (
            functions.index(function),
            inputs,
        )


def test_shapes_and_strides(library: Library) -> None:
    generator = np.random.default_rng(4)
    steps = [1, 1, 2] if library.name == "torch" else [1, 1, 2, -1, -2]

    def some_view_of(shape: Any) -> tuple[Any, Any]:
        order = generator.permutation(len(shape))
        part = tuple(np.s_[:: generator.choice(steps)] for _ in shape)
        base = generator.integers(0, 99, [shape[r] * abs(part[r].step) for r in order]).astype(float)
        whole = base.transpose(np.argsort(order))
        return whole[part], library.put(whole)[part]

    for _ in range(150):
        shape = generator.choice([0, 1, 2, 3, 5], generator.integers(1, 7), p=[0.02, 0.18, 0.3, 0.3, 0.2])
        (x, given_x), (_, out) = some_view_of(shape), some_view_of(shape)
        y, given_y = some_view_of(
            np.where(generator.random(len(shape)) < 0.3, 1, shape)[generator.integers(len(shape)) :]
        )
        made = affine(2.0, given_x, given_y)
        assert type(made) is type(given_x)
        np.testing.assert_array_equal(library.get(made), 2 * x + y, strict=True)
        assert affine(3.0, given_y, given_x, out=out) is out
        np.testing.assert_array_equal(library.get(out), 3 * y + x)


def test_inputs_are_read_as_they_were(library: Library) -> None:
    a = np.arange(40_000.0).reshape(200, 200)
    given = library.put(a)
    affine(2.0, given.T, given[0], given)
    a = 2 * a.T + a[0]
    affine(2.0, given[:-1], given[1:], out=given[1:])
    a[1:] += 2 * a[:-1]
    np.testing.assert_array_equal(library.get(given), a)


def test_inputs_as_users_have_them() -> None:
    x = np.arange(6.0).reshape(2, 3)
    record = np.zeros(3, "i1,f8")
    for y in ([0.0, 0.0, 0.0], np.zeros(3, ">f8"), record["f1"], np.broadcast_to(0.0, (2, 3))):
        np.testing.assert_array_equal(affine(2.0, x, y), 2 * x)
    assert affine(2.0, x.T, x.T).flags.f_contiguous
    number = affine(2.0, np.float32(3), True)
    assert number == 7 and type(number) is np.float32
    assert affine.__name__ == "affine" and affine.__doc__ == "a x + y"


def test_python_numbers_keep_pythons_arithmetic() -> None:
    def function(x: Any, n: Any, dt: Any) -> Any:
        return x / n**3 * 10 ** -(n % 7) * math.exp(-dt) + (math.floor(dt) & 1)

    x, out = np.arange(4, dtype="f4"), np.empty(4, "f4")
    compiled = heddle.vectorize(function)
    np.testing.assert_array_equal(compiled(x, 3_000_000, 0.5), function(x, 3_000_000, 0.5), strict=True)
    assert compiled(x, 3_000_000, 1.5, out) is out and (out == 1).all()


def test_bad_calls() -> None:
    x, small = np.ones(3), np.ones(3, "i1")
    for kind, words, call in [
        (ValueError, "cannot be broadcast", lambda: affine(2.0, x, np.ones(4))),
        (ValueError, "out has the shape", lambda: affine(2.0, x, x, out=np.ones(1))),
        (TypeError, "read-only", lambda: affine(2.0, x, x, out=np.broadcast_to(x, 3))),
        (TypeError, "cannot hold", lambda: affine(2.0, x, x, out=small)),
        (TypeError, "cannot compute in str", lambda: affine(2.0, x, "text")),
        (TypeError, "masked", lambda: affine(2.0, x, np.ma.array(x, mask=[0, 1, 0]))),
        (OverflowError, "int64", lambda: affine(2**70, small, small)),
        (TypeError, "missing", lambda: affine(x)),
        (OverflowError, "300", lambda: affine(300, small, small)),
        (OverflowError, "300", lambda: heddle.vectorize(lambda n: n + 300)(small)),
        (heddle.Error, "negative power", lambda: heddle.vectorize(lambda n: n**-n)(small)),
    ]:
        with pytest.raises(kind, match=words):
            call()


@pytest.mark.skipif(not HAS_GPU, reason="needs a GPU")
def test_arrays_on_two_devices(library: Library) -> None:
    if library.is_on_device:
        with pytest.raises(TypeError, match="one device"):
            affine(2.0, library.put(np.ones(3)), np.ones(3))


def swallows_the_error(x: Any) -> Any:
    try:
        return x if x > 0 else -x
    except TypeError:
        return x


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda x: x if x > 0 else 0, "heddle.where"),
        (lambda x: 0 < x < 1, "&"),
        (lambda x: max(x, 0), "numpy.maximum"),
        (lambda x: x in (1, 2), "heddle.where"),
        (swallows_the_error, "heddle.where"),
        (lambda x: float(x), "astype"),
        (lambda x: math.remainder(x, 2), "NumPy's functions"),
        (lambda x: [1, 2][x], "Python number"),
        (lambda x: {1: 2}.get(x, 0), "table"),
        (lambda x: x + np.ones(3), "as an argument"),
        (lambda x: (x, x), "one function for each result"),
        (lambda x: None, "NoneType"),
        (lambda x: np.sum(x), "sum"),
        (lambda x: np.add(x, x, dtype="f4"), "add"),
        (lambda x: len(f"{x}"), "print"),
        (lambda x: x * 1j > 0, "complex"),
    ],
)
def test_what_cannot_be_traced_gives_the_mend(function: Any, words: str) -> None:
    with pytest.raises(heddle.TracingError, match=words):
        heddle.vectorize(function)(np.ones(3))


def test_math_helpers_and_other_ufuncs_are_traced_once() -> None:
    calls = []

    def helper(x: Any) -> Any:
        return math.erf(x) + cos(x) + math.log(x, 3) + math.lgamma(x) + math.gamma(x) + math.erfc(x) * math.sqrt(4)

    def function(x: Any, k: float = 2) -> Any:
        calls.append(x)
        return sum(affine(k, helper(x), math.pi) for _ in range(1))

    compiled, x, special = heddle.vectorize(function), np.arange(1, 5), scipy.special
    wanted = (
        special.erf(x) + np.cos(x) + np.log(x) / np.log(3) + special.gammaln(x) + special.gamma(x) + 2 * special.erfc(x)
    )
    for kind in ("i1", "f8"):
        np.testing.assert_allclose(compiled(x.astype(kind)), 2 * wanted + np.pi, rtol=1e-14)
    assert len(calls) == 1


def test_names_and_text_stay_out_of_the_source() -> None:
    class Sly(float):
        def __repr__(self) -> str:
            return "#error"

    def function(template: Any) -> Any:
        return template * Sly(2)

    function.__name__ = '"); #error %s\n'
    source = TypedTrace(trace_function(function, 1), [Input("a", "float64")]).source(False, np.dtype(float))
    assert "error" not in source and "template" not in source
    assert heddle.vectorize(function)(np.ones(2)).tolist() == [2, 2]


def test_processes_share_the_cache(tmp_path: Path) -> None:
    command = [sys.executable, "-c", "import heddle; assert heddle.vectorize(lambda x: x - 1)([3.0]) == 2"]
    environment = os.environ | {"HEDDLE_CACHE_DIR": str(tmp_path / "a folder")}
    processes = [subprocess.Popen(command, env=environment) for _ in range(4)]
    assert [process.wait() for process in processes] == [0] * 4
    assert len(list(tmp_path.glob("*/*.so"))) == 1
    subprocess.run(command, env=environment | {"PATH": ""}, check=True)
