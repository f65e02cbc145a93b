"""Functions of the user's own that take and return views."""

import gc
import subprocess
import sys
import weakref
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import HAS_GPU, Library

import heddle


def numbered(rows: int, columns: int) -> np.ndarray:
    return 100.0 * np.arange(rows)[:, None] + np.arange(columns)


@pytest.mark.parametrize(
    ("function", "order", "part"),
    [
        ("number_right", "C", np.s_[:, :]),
        ("number_right", "C", np.s_[1::2, 2:5]),
        ("number_right", "F", np.s_[:, 3:4]),
        ("number_left", "F", np.s_[1:4, ::3]),
        ("number_left", "C", np.s_[2:2, :]),
        ("number_strided", "C", np.s_[::2, 1::3]),
        ("number_triples", "C", np.s_[4:5, 2:5]),
    ],
)
def test_a_kernel_writes_in_place(library: Library, kernels: Any, function: str, order: str, part: Any) -> None:
    wanted = np.full((6, 7), -1.0, order=order)
    given = library.put(wanted)
    getattr(kernels, function)(given[part])
    wanted[part] = numbered(*wanted[part].shape)
    np.testing.assert_array_equal(library.get(given), wanted)


@pytest.mark.parametrize(
    ("function", "array", "words"),
    [
        ("number_right", np.zeros((2, 3), np.float32), "type float32, and must have float64"),
        ("number_right", np.zeros(3), "rank 1, and must have rank 2"),
        ("number_right", np.zeros((2, 3), order="F"), "layout LayoutRight"),
        ("number_left", np.zeros((2, 3)), "layout LayoutLeft"),
        ("number_triples", np.zeros((2, 4)), "extent of 3"),
    ],
)
def test_a_mismatch_says_which(library: Library, kernels: Any, function: str, array: np.ndarray, words: str) -> None:
    with pytest.raises(TypeError, match=words):
        getattr(kernels, function)(library.put(array))


def test_arrays_that_no_view_can_write(views: Any) -> None:
    a = np.zeros((2, 3))
    for array, words in [
        (np.broadcast_to(a, (2, 3)), "read-only"),
        (np.lib.stride_tricks.as_strided(a, strides=(0, 8)), "repeats"),
        (a[::-1], "backwards"),
        (a.astype(">f8"), "DLPack"),
        (np.zeros(49, np.uint8)[1:].view(float).reshape(2, 3), "aligned"),
        ([[1.0]], "incompatible"),
    ]:
        with pytest.raises(TypeError, match=words):
            views.host.number_strided(array)


@pytest.mark.skipif(not HAS_GPU, reason="needs a GPU")
def test_the_wrong_device(library: Library, views: Any) -> None:
    with pytest.raises(TypeError, match="wrong device"):
        (views.host if library.is_on_device else views.device).number_right(library.put(np.zeros((2, 3))))


def test_overloads(library: Library, kernels: Any) -> None:
    assert [kernels.element_bytes(library.put(np.zeros(2, kind)), 1) for kind in ("f4", "f8")] == [4, 8]


def test_a_view_keeps_its_array(views: Any) -> None:
    array = np.arange(5.0)
    array.flags.writeable = False
    watcher = weakref.ref(array)
    views.host.keep(array)
    del array
    returned = views.host.kept()
    views.host.forget()
    assert watcher() is not None and returned.tolist() == [0, 1, 2, 3, 4] and not returned.flags.writeable
    del returned
    gc.collect()
    assert watcher() is None


def test_a_view_is_returned_with_no_copy(library: Library, kernels: Any) -> None:
    made = library.module.from_dlpack(kernels.numbered(3, 4))
    column = library.module.from_dlpack(kernels.column(made, 2))
    column += 0.5
    np.testing.assert_array_equal(library.get(made), numbered(3, 4) + [0, 0, 0.5, 0])


def test_another_stream_is_ordered(library: Library, views: Any) -> None:
    if not library.is_on_device:
        pytest.skip("needs a GPU")
    cuda = library.module.cuda
    x, y, busy = library.put(np.ones(32)), library.put(np.zeros(32)), library.put(np.ones((3000, 3000)))
    heddle.fence()
    with cuda.Stream(non_blocking=True) if library.name == "cupy" else cuda.stream(cuda.Stream()):
        for _ in range(3):
            x += (busy @ busy @ busy)[0, 0] / 9e6
            views.device.slowly_double(x, y)
            np.testing.assert_array_equal(library.get(y + 0), library.get(2 * x))
    x += 1
    views.device.slowly_double(x, y)
    np.testing.assert_array_equal(library.get(y), np.full(32, 10))


def test_lazy_tensors_are_refused() -> None:
    torch = pytest.importorskip("torch")
    for tensor in (torch.ones(3, requires_grad=True), torch.ones(3, dtype=torch.complex64).conj()):
        with pytest.raises(TypeError, match="DLPack"):
            heddle.blas.nrm2(tensor)


def test_the_examples(tmp_path: Path) -> None:
    example = Path(__file__).parents[2] / "docs/examples/python"
    install = [sys.executable, "-m", "pip", "install", "--no-build-isolation", "--target", tmp_path, example]
    subprocess.run(install, check=True)
    subprocess.run([sys.executable, "-"], input=(example / "tour.py").read_bytes(), cwd=tmp_path, check=True)
