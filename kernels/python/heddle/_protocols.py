"""What Heddle asks of an array, and of the library that it comes from."""

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, Protocol

import numpy as np


class Array(Protocol):
    """Anything that can be shared through DLPack."""

    @property
    def __dlpack__(self) -> Callable[..., Any]: ...


def library_of(array: object) -> ModuleType:
    """CuPy or PyTorch for one of their arrays, and otherwise NumPy."""
    for base in type(array).__mro__:
        if (name := base.__module__.partition(".")[0]) in ("cupy", "torch"):
            return sys.modules[name]
    return np
