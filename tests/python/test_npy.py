"""heddle::npy against NumPy's own reader and writer."""

import io
import resource
import signal
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import Library

import heddle

TYPES = ["bool", "uint8", "int16", "int64", "float16", "float32", "float64", "complex64", "complex128"]


def saved(array: Any, version: Any = None) -> bytes:
    file = io.BytesIO()
    np.lib.format.write_array(file, np.asanyarray(array), version)
    return file.getvalue()


def with_header(text: str, elements: bytes = b"") -> bytes:
    return b"\x93NUMPY\x01\x00" + len(text).to_bytes(2, "little") + text.encode() + elements


def copied(copy: Any, contents: bytes, folder: Path) -> np.ndarray:
    (folder / "in.npy").write_bytes(contents)
    copy(str(folder / "in.npy"), str(folder / "out.npy"))
    return np.load(folder / "out.npy")


@pytest.mark.parametrize("name", TYPES)
def test_every_order_byte_order_and_version(views: Any, name: str, tmp_path: Path) -> None:
    generator = np.random.default_rng(2)
    for shape in [(5, 7), (1, 3), (0, 4), (130, 67)]:
        values = generator.integers(0, 3, shape) * (41 + 2j if "complex" in name else 41)
        for order, byte_order, version in zip("CFCF", "<>><", [(1, 0), (2, 0), (3, 0), None], strict=True):
            array = np.array(values, np.dtype(name).newbyteorder(byte_order), order=order)
            found = copied(getattr(views, f"copy_{name}"), saved(array, version), tmp_path)
            np.testing.assert_array_equal(found, array.astype(name), strict=True)


@pytest.mark.parametrize("shape", [(), (4,), (2, 5, 4, 3)])
def test_other_ranks(views: Any, shape: tuple[int, ...], tmp_path: Path) -> None:
    array = np.array(np.random.default_rng(3).random(shape), order="F")
    np.testing.assert_array_equal(
        copied(getattr(views, f"copy_rank_{len(shape)}"), saved(array), tmp_path), array, strict=True
    )


def test_other_writers_headers(views: Any, tmp_path: Path) -> None:
    for text in [
        '{"shape":(2L,),"fortran_order":False,"descr":"=f8"}',
        "{ 'descr' : 'f8' ,\n'fortran_order': True, 'shape': ( 2 , ) , }\r\n",
    ]:
        assert copied(views.copy_rank_1, with_header(text, np.array([1.0, 2.0]).tobytes()), tmp_path).tolist() == [1, 2]


def test_a_part_of_an_array(library: Library, kernels: Any, tmp_path: Path) -> None:
    path, array = str(tmp_path / "a.npy"), np.arange(42.0).reshape(6, 7)
    given = library.put(array)
    kernels.save(path, given[::2, 1:6:2])
    np.testing.assert_array_equal(np.load(path), array[::2, 1:6:2])
    kernels.load_into(path, given[1::2, :3])
    array[1::2, :3] = array[::2, 1:6:2]
    np.testing.assert_array_equal(library.get(given), array)


GOOD = saved(np.ones((2, 3)))
HUGE = "{'descr': '<f8', 'fortran_order': False, 'shape': (%d, %d)}"


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        (GOOD[:-1], "truncated: its elements take 48 bytes, and it has 47"),
        (b"1,2,3\n4,5,6\n", "not a .npy file"),
        (b"PK\3\4" + GOOD, "archive"),
        (GOOD.replace(b"\1\0", b"\4\0", 1), "version 4"),
        (GOOD.replace(b"(2, 3)", b"(2,-3)"), "damaged"),
        (GOOD.replace(b"descr", b"dtype"), "damaged"),
        (saved(np.ones((2, 3), "f4")), "float32, and the view's are float64"),
        (saved(np.ones(6)), "rank 2"),
        (saved(np.ones((3, 2))), "extent of 2"),
        (saved(np.ones((1,) * 9)), "at most 8"),
        (saved(np.zeros((2, 3), "f8,f8")), "records"),
        (saved(np.zeros((2, 3), object)), "not numbers"),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
def test_a_bad_file_names_its_fault_and_changes_nothing(
    views: Any, contents: bytes, words: str, tmp_path: Path
) -> None:
    (tmp_path / "a.npy").write_bytes(contents)
    array = np.zeros((2, 3))
    with pytest.raises(heddle.Error, match=f"a.npy .*{words}"):
        views.host.load_into(str(tmp_path / "a.npy"), array)
    assert not array.any()


def test_sizes_are_checked_before_memory_is_taken(views: Any, tmp_path: Path) -> None:
    cuts = [GOOD[:length] for length in range(len(GOOD))]
    for contents in [*cuts, with_header(HUGE % (2**25, 2**25)), with_header(HUGE % (2**40, 2**40))]:
        with pytest.raises(heddle.Error, match="truncated|too large"):
            copied(views.copy_float64, contents, tmp_path)


def test_a_failed_write_keeps_the_old_file(views: Any, tmp_path: Path) -> None:
    (tmp_path / "a.npy").write_bytes(GOOD)
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(heddle.Error, match="cannot be written"):
            views.host.save(str(tmp_path / "a.npy"), np.ones((100, 100)))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [GOOD]
