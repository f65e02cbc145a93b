"""Turns a Python function of numbers into a compiled function of arrays."""

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _core
from ._compiler import load_loop
from ._math import with_traceable_math
from ._protocols import library_of
from ._source import DType, Input, TypedTrace, dtype_named
from ._tracing import Trace, Value, trace_function


class Ufunc(_core.Ufunc):
    """What `vectorize` returns. Its base class takes each call, and asks for these methods when it needs them."""

    def __init__(self, function: Callable[..., Any]) -> None:
        kinds = [parameter.kind for parameter in inspect.signature(function).parameters.values()]
        positional = sum(kind <= inspect.Parameter.POSITIONAL_OR_KEYWORD for kind in kinds)
        label = getattr(function, "__name__", "heddle.vectorize")
        super().__init__(label, sys.maxsize if inspect.Parameter.VAR_POSITIONAL in kinds else positional)
        functools.update_wrapper(self, function)
        self._function = function
        self._traces: dict[int, Trace] = {}

    def __reduce__(self) -> str:
        """Pickles by name, as a function does."""
        return self._function.__qualname__

    def _compile(
        self, inputs: list[tuple[str, str]], is_on_device: bool, output: str | None
    ) -> tuple[int, DType, set[tuple[int, int, int]]]:
        if len(inputs) not in self._traces:
            self._traces[len(inputs)] = trace_function(with_traceable_math(self._function, {}), len(inputs))
        typed = TypedTrace(self._traces[len(inputs)], [Input(*given) for given in inputs])
        source = typed.source(is_on_device, dtype_named(output) if output else typed.result_type)
        return load_loop(source), typed.result_type, typed.ranges

    def _call_traced(self, inputs: tuple[Any, ...], out: object) -> Any:
        if out is not None:
            next(x for x in inputs if isinstance(x, Value)).trace.refuse("A vectorized function cannot pass `out`.")
        return with_traceable_math(self._function, {})(*inputs)

    @staticmethod
    def _as_array(given: Any) -> Any:
        """For an input that cannot be shared as it is. None says that another function's trace is calling."""
        if isinstance(given, Value):
            return None
        if hasattr(given, "__dlpack__") and not isinstance(given, np.ndarray | np.generic):
            return given
        array = np.asarray(given)
        return array.astype(dtype_named(array.dtype.name))

    @staticmethod
    def _copy(array: Any) -> Any:
        return array.clone() if hasattr(array, "clone") else array.copy()

    @staticmethod
    def _empty(like: Any, shape: tuple[int, ...], dtype: DType, is_fortran_order: bool) -> Any:
        library = library_of(like)
        if library.__name__ != "torch":
            return library.empty(shape, dtype, "F" if is_fortran_order else "C")
        array = like.new_empty(shape[::-1] if is_fortran_order else shape, dtype=getattr(library, dtype.name))
        return array.permute(*reversed(range(len(shape)))) if is_fortran_order else array


def vectorize(function: Callable[..., Any]) -> Ufunc:
    """Compiles a function of numbers for arrays, with NumPy's broadcasting and types, and an optional `out`.

    The function runs once, on stand-ins for its arguments. So any other value that it reads is fixed from then on.
    """
    return Ufunc(function)
