"""Each test that takes `library` runs on every array library that is installed and that this build can reach."""

import importlib
import importlib.util
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import heddle

HAS_GPU = heddle.backend in ("Cuda", "HIP")


@dataclass
class Library:
    name: str
    is_on_device: bool

    @property
    def module(self) -> Any:
        return importlib.import_module(self.name)

    def put(self, array: Any) -> Any:
        """A copy, in the same order."""
        array = np.array(array)
        if self.name == "torch":
            return self.module.from_numpy(array).to("cuda" if self.is_on_device else "cpu")
        return self.module.asarray(array)

    def get(self, array: Any) -> Any:
        return array.cpu().numpy() if self.name == "torch" else array.get() if self.name == "cupy" else array


LIBRARIES = [
    Library(name, is_on_device)
    for name, is_on_device in [("numpy", False), ("cupy", True), ("torch", True), ("torch", False)]
    if importlib.util.find_spec(name) and (HAS_GPU or not is_on_device)
]


@pytest.fixture(params=LIBRARIES, ids=lambda library: f"{library.name}_{'gpu' if library.is_on_device else 'cpu'}")
def library(request: pytest.FixtureRequest) -> Library:
    return request.param


@pytest.fixture(params=["float32", "float64", "complex64", "complex128"])
def dtype(request: pytest.FixtureRequest) -> np.dtype:
    return np.dtype(request.param)


@pytest.fixture
def random(dtype: np.dtype) -> Any:
    """Makes seeded arrays of `dtype`, in either order."""
    generator = np.random.default_rng(1)

    def make(*shape: int) -> np.ndarray:
        real, imaginary = generator.uniform(-1, 1, (2, *shape))
        return np.array(real + 1j * imaginary if dtype.kind == "c" else real, dtype, order=generator.choice(["C", "F"]))

    return make


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HEDDLE_CACHE_DIR", os.environ.get("HEDDLE_CACHE_DIR") or str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def views(tmp_path_factory: pytest.TempPathFactory) -> Any:
    """The module of views/views.cpp, built with plain CMake against the installed package."""
    build = tmp_path_factory.mktemp("views")
    options = [f"-DCMAKE_PREFIX_PATH={heddle.cmake_prefix_path}", f"-DPython_EXECUTABLE={sys.executable}"]
    subprocess.run(["cmake", "-S", Path(__file__).parent / "views", "-B", build, *options], check=True)
    subprocess.run(["cmake", "--build", build], check=True)
    sys.path.insert(0, str(build))
    return importlib.import_module("views")


@pytest.fixture
def kernels(views: Any, library: Library) -> Any:
    return views.device if library.is_on_device else views.host
