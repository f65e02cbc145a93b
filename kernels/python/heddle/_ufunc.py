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
from ._python_numbers import PythonPart
from ._source import DType, Input, TypedTrace, dtype_named
from ._tracing import Trace, Value, trace_function


class Ufunc(_core.Ufunc):
    """What `vectorize` returns. Its base class takes each call, and asks for these methods when it needs them."""

    def __init__(self, function: Callable[..., Any], label: str) -> None:
        kinds = [parameter.kind for parameter in inspect.signature(function).parameters.values()]
        positional = sum(kind <= inspect.Parameter.POSITIONAL_OR_KEYWORD for kind in kinds)
        super().__init__(label, sys.maxsize if inspect.Parameter.VAR_POSITIONAL in kinds else positional)
        functools.update_wrapper(self, function)
        self._function, self._label = function, label
        self._traces: dict[int, Trace] = {}
        self._parts: dict[tuple[type | None, ...], tuple[PythonPart, Ufunc]] = {}

    def __reduce__(self) -> str:
        """Pickles by name, as a function does."""
        return self._function.__qualname__

    def _compile(
        self, inputs: list[tuple[str, str]], is_on_device: bool, output: str | None
    ) -> tuple[int, DType, set[tuple[int, int, int]]]:
        """An address of zero asks for `_call_in_parts`."""
        if len(inputs) not in self._traces:
            self._traces[len(inputs)] = trace_function(with_traceable_math(self._function, {}), len(inputs))
        trace, described = self._traces[len(inputs)], [Input(*given) for given in inputs]
        types = tuple(given.python_type for given in described)
        if (part := PythonPart(trace, types)).is_needed:
            self._parts.setdefault(types, (part, Ufunc(part.rest, self._label)))
            return 0, np.dtype(bool), set()
        typed = TypedTrace(trace, described)
        source = typed.source(is_on_device, dtype_named(output) if output else typed.result_type)
        return load_loop(source), typed.result_type, typed.ranges

    def _call_in_parts(self, count: int, arguments: tuple[Any, ...], out: object) -> Any:
        inputs = arguments[:count]
        part, rest = self._parts[tuple(type(x) if type(x) in (int, float, complex) else None for x in inputs)]
        return rest(*inputs, *part.evaluate(inputs), out=out)

    def _call_traced(self, inputs: tuple[Any, ...], out: object) -> Any:
        if out is not None:
            next(x for x in inputs if isinstance(x, Value)).trace.refuse("A vectorized function cannot pass `out`.")
        return with_traceable_math(self._function, {})(*inputs)

    @staticmethod
    def _as_array(given: Any) -> Any:
        """For an input that cannot be shared as it is. None says that another function's trace is calling."""
        if isinstance(given, Value):
            return None
        is_foreign = hasattr(given, "__dlpack__") and not isinstance(given, np.ndarray | np.generic)
        if is_foreign or isinstance(given, np.ma.MaskedArray):
            return given  # To be refused again, with the reason.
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
    return Ufunc(function, getattr(function, "__name__", "heddle.vectorize"))
