"""Times calls from Python beside the same from C++, and a ufunc beside Numba's. It needs Numba and nanobind.

Usage: python calls.py [BUILD_FOLDER]
"""

import importlib
import math
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numba
import numpy as np

import heddle


def affine(a: float, x: float, y: float) -> float:
    return a * x + y


def wave(a: float, x: float, y: float) -> float:
    return math.exp(-a * x * x) * math.sin(y) + math.sqrt(x * x + y * y)


def timer(function: Any, *arguments: Any, **keywords: Any) -> Callable[[int], float]:
    call = partial(function, *arguments, **keywords)

    def seconds_per_call(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            call()
        heddle.blas.nrm2(arguments[-1].reshape(-1)[:1])  # Waits for the default stream too.
        return (time.perf_counter() - start) / calls

    return seconds_per_call


def race(name: str, calls: int, **timers: Callable[[int], float]) -> None:
    rounds = [[run(calls) for run in timers.values()] for _ in range(7)]
    print(
        f"{name:44}",
        *(f"{who} {1e6 * best:.2f} us " for who, best in zip(timers, np.min(rounds, 0), strict=True)),
        flush=True,
    )


def measure(name: str, ones: Any, from_cxx: Any, target: str) -> None:
    x, y, out, a, c = ones(8), ones(8), ones(8), ones((4, 4)), ones((4, 4))
    race(
        f"{name}: a bound kernel",
        2000,
        python=timer(from_cxx.saxpy, 2.0, x, y),
        cxx=lambda n: from_cxx.time_saxpy(n, 2.0, x, y),
    )
    race(
        f"{name}: gemm",
        2000,
        python=timer(heddle.blas.gemm, 1.0, a, a, 0.0, c),
        cxx=lambda n: from_cxx.time_gemm(n, 1.0, a, a, 0.0, c),
    )
    for function in (affine, wave):
        ours, theirs = heddle.vectorize(function), numba.vectorize(["f8(f8, f8, f8)"], target=target)(function)
        for count, calls in [(10**3, 500), (10**8, 5 if target == "cuda" else 1)]:
            x, y, out = ones(count), ones(count), ones(count)
            title = f"{name}: {function.__name__} of {count}"
            timers = {"python": timer(ours, 2.0, x, y, out=out), "numba": timer(theirs, 2.0, x, y, out=out)}
            if function is affine:
                timers["cxx"] = lambda n, arrays=(x, y, out): from_cxx.time_transform(n, 2.0, *arrays)
            race(title, calls, **timers)
            race(f"{title}, no out", calls, python=timer(ours, 2.0, x, y), numba=timer(theirs, 2.0, x, y))


def main() -> None:
    build = sys.argv[1] if len(sys.argv) > 1 else "build/from_cxx"
    options = [
        f"-DCMAKE_PREFIX_PATH={heddle.cmake_prefix_path}",
        f"-DPython_EXECUTABLE={sys.executable}",
        "-DCMAKE_BUILD_TYPE=Release",
    ]
    for arguments in (["-S", Path(__file__).parent, "-B", build, *options], ["--build", build]):
        subprocess.run(["cmake", *arguments], check=True, stdout=subprocess.DEVNULL)
    sys.path.insert(0, build)
    from_cxx = importlib.import_module("from_cxx")
    measure("NumPy", np.ones, from_cxx.host, "parallel")
    if heddle.backend == "Cuda":
        cupy, torch = map(importlib.import_module, ("cupy", "torch"))
        measure("CuPy", cupy.ones, from_cxx.device, "cuda")
        measure("PyTorch", partial(torch.ones, dtype=torch.float64, device="cuda"), from_cxx.device, "cuda")


if __name__ == "__main__":
    main()
