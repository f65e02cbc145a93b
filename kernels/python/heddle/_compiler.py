"""Compiles a loop with CMake against this installation, and keeps the library on disk."""

import ctypes
import fcntl
import hashlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from . import _core

# NumPy sets no errno, and rounds each product.
_PROJECT = """cmake_minimum_required(VERSION 3.25)
project(loop CXX)
find_package(Heddle REQUIRED)
add_library(loop MODULE loop.cpp)
target_link_libraries(loop PRIVATE Heddle::python)
target_compile_options(loop PRIVATE -fno-math-errno -fno-trapping-math -ffp-contract=off
                       $<$<COMPILE_LANGUAGE:CUDA>:--fmad=false>)
"""


def cache_directory() -> Path:
    chosen = os.environ.get("HEDDLE_CACHE_DIR")
    return Path(chosen or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "heddle")).absolute()


def _build(source: str, folder: Path) -> Path:
    if not shutil.which("cmake"):
        raise _core.Error("heddle.vectorize needs CMake 3.25 and a C++ compiler, and cmake is not on the PATH.")
    (folder / "CMakeLists.txt").write_text(_PROJECT)
    (folder / "loop.cpp").write_text(source)
    package = Path(_core.__file__).parent / "lib/cmake/Heddle"
    for arguments in (
        ["-S.", "-Bbuild", "-DCMAKE_BUILD_TYPE=Release", f"-DHeddle_DIR={package}"],
        ["--build", "build"],
    ):
        done = subprocess.run(["cmake", *arguments], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        if done.returncode != 0:
            raise _core.Error(f"heddle.vectorize could not compile its loop:\n{done.stdout.decode(errors='replace')}")
    return folder / "build/libloop.so"


def load_loop(source: str) -> int:
    """The address of the source's `heddle_loop`. Of several processes, one builds it while the others wait."""
    installed = Path(_core.__file__).stat()
    key = f"{_core.__file__} {installed.st_mtime_ns} {installed.st_size}\n{source}"
    library = cache_directory() / f"{hashlib.sha256(os.fsencode(key)).hexdigest()[:32]}.so"
    if not library.exists():
        try:
            library.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = library.with_suffix(".lock").open("w")
        except OSError as error:
            raise _core.Error(f"heddle.vectorize cannot write its cache. Set HEDDLE_CACHE_DIR. {error}") from error
        with lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not library.exists():
                with tempfile.TemporaryDirectory() as folder:
                    # It gets its name only when it is whole.
                    partial = Path(shutil.copy(_build(source, Path(folder)), library.with_suffix(".partial")))
                    with partial.open("rb") as written:
                        os.fsync(written.fileno())
                    partial.replace(library)
    try:
        return ctypes.cast(ctypes.CDLL(str(library)).heddle_loop, ctypes.c_void_p).value or 0
    except OSError as error:
        raise _core.Error(f"heddle.vectorize cannot load a loop from its cache. Delete the file. {error}") from error
