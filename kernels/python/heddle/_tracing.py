"""Records what a function does to its arguments, as a list of NumPy's operations."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NoReturn

import numpy as np

from ._operations import OPERATIONS


class TracingError(TypeError):
    """A function does something that `vectorize` cannot compile."""


Constant = int | float | complex | np.generic


@dataclass
class Trace:
    """The values that a function made, in order. Its arguments are first."""

    values: list["Value"] = field(default_factory=list)
    result: "Value | Constant" = 0
    #: Kept, as the function may catch what was raised.
    error: TracingError | None = None

    def refuse(self, message: str) -> NoReturn:
        self.error = self.error or TracingError(message)
        raise self.error

    def operand(self, given: Any) -> "Value | Constant":
        if isinstance(given, Value):
            if given.trace is not self:
                self.refuse("A value was kept from another function's trace. Pass it as an argument.")
            return given
        if isinstance(given, bool) or (isinstance(given, np.ndarray) and given.ndim == 0):
            given = np.asarray(given)[()]
        if isinstance(given, np.generic) and given.dtype.kind in "biufc":
            return given
        if isinstance(given, int):
            return int(given)
        if isinstance(given, float):
            return float(given)
        if isinstance(given, complex):
            return complex(given)
        self.refuse(
            f"A vectorized function works on numbers and returns one, and this one uses a {type(given).__name__}. "
            "Pass an array as an argument, and write one function for each result."
        )

    def record(self, operation: str, *given: object, in_python: Callable[..., Any] | None = None) -> "Value":
        value = Value(self, len(self.values), operation, tuple(map(self.operand, given)), in_python)
        self.values.append(value)
        return value


_IN_PYTHON: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "floor_divide": operator.floordiv,
    "remainder": operator.mod,
    "power": operator.pow,
    "bitwise_and": operator.and_,
    "bitwise_or": operator.or_,
    "bitwise_xor": operator.xor,
    "invert": operator.invert,
    "left_shift": operator.lshift,
    "right_shift": operator.rshift,
    "negative": operator.neg,
    "positive": operator.pos,
    "absolute": abs,
    "conjugate": operator.methodcaller("conjugate"),
    "real": operator.attrgetter("real"),
    "imag": operator.attrgetter("imag"),
}


def _operator(operation: str, reflected: bool = False) -> Callable[..., "Value"]:
    def method(self: "Value", *other: object) -> "Value":
        operands = (*other, self) if reflected else (self, *other)
        if len(operands) > 2:
            self.trace.refuse("A vectorized function cannot give pow a modulus. Write pow(x, y) % m.")
        return self.trace.record(operation, *operands, in_python=_IN_PYTHON.get(operation))

    return method


def _refusal(message: str) -> Callable[..., Any]:
    def method(self: "Value", *arguments: object, **keywords: object) -> NoReturn:
        self.trace.refuse(message)

    return method


@dataclass(eq=False, repr=False)
class Value:
    """Stands for an element of an array while a function is traced."""

    trace: Trace
    position: int
    operation: str
    operands: tuple["Value | Constant", ...]
    #: What computes it from Python numbers, if that gives a Python number. A NumPy function does not.
    in_python: Callable[..., Any] | None

    __add__, __radd__ = _operator("add"), _operator("add", True)
    __sub__, __rsub__ = _operator("subtract"), _operator("subtract", True)
    __mul__, __rmul__ = _operator("multiply"), _operator("multiply", True)
    __truediv__, __rtruediv__ = _operator("divide"), _operator("divide", True)
    __floordiv__, __rfloordiv__ = _operator("floor_divide"), _operator("floor_divide", True)
    __mod__, __rmod__ = _operator("remainder"), _operator("remainder", True)
    __pow__, __rpow__ = _operator("power"), _operator("power", True)
    __and__, __rand__ = _operator("bitwise_and"), _operator("bitwise_and", True)
    __or__, __ror__ = _operator("bitwise_or"), _operator("bitwise_or", True)
    __xor__, __rxor__ = _operator("bitwise_xor"), _operator("bitwise_xor", True)
    __lshift__, __rlshift__ = _operator("left_shift"), _operator("left_shift", True)
    __rshift__, __rrshift__ = _operator("right_shift"), _operator("right_shift", True)
    __lt__, __le__ = _operator("less"), _operator("less_equal")
    __gt__, __ge__ = _operator("greater"), _operator("greater_equal")
    __eq__, __ne__ = _operator("equal"), _operator("not_equal")  # type: ignore[assignment]
    __neg__, __pos__, __invert__ = _operator("negative"), _operator("positive"), _operator("invert")
    __abs__ = _operator("absolute")
    conjugate = conj = _operator("conjugate")
    real, imag = property(_operator("real")), property(_operator("imag"))

    __bool__ = _refusal(
        "A vectorized function cannot branch on a value. For `if`, write heddle.where(condition, a, b). "
        "For `and`, `or` and `not`, and for a < x < b, write &, | and ~, with each comparison in brackets. "
        "For min and max, write numpy.minimum and numpy.maximum."
    )
    __float__ = __int__ = __complex__ = __index__ = __round__ = __floor__ = __ceil__ = __trunc__ = _refusal(
        "A vectorized function cannot turn a value into a Python number. Call NumPy's functions on it, such as "
        "numpy.sin, numpy.floor or numpy.rint. For another type, write x.astype(numpy.float32) or the like."
    )
    __hash__ = __len__ = __iter__ = __getitem__ = __setitem__ = __array__ = _refusal(
        "A vectorized function gets single numbers, which it cannot index, put in an array or look up in a table. "
        "Choose between values with heddle.where."
    )
    __str__ = __format__ = _refusal("A vectorized function cannot print a value, or make text of it.")

    def __divmod__(self, other: Any) -> tuple["Value", "Value"]:
        return self // other, self % other

    def astype(self, dtype: Any) -> "Value":
        return self.trace.record("astype", self, np.dtype(dtype).type(0))

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: object, **keywords: object) -> "Value":
        name = ufunc.__name__
        if name not in OPERATIONS or getattr(np, name, None) is not ufunc or method != "__call__" or keywords:
            self.trace.refuse(f"A vectorized function cannot use {name} in this way. The manual lists what it can use.")
        return self.trace.record(name, *operands)

    def __array_function__(self, function: Callable[..., Any], kinds: object, arguments: Any, keywords: Any) -> Any:
        name = function.__name__
        if function is np.where and len(arguments) == 3:
            return self.trace.record(name, *arguments)
        if function in (np.real, np.imag):
            return self.trace.record(name, self)
        if function is np.clip and len(arguments) == 3 and not keywords:
            x, least, greatest = arguments
            x = x if least is None else np.maximum(x, least)
            return x if greatest is None else np.minimum(x, greatest)
        self.trace.refuse(f"A vectorized function cannot use {name} in this way. The manual lists what it can use.")


def where(condition: Any, if_true: Any, if_false: Any) -> Any:
    """Chooses between two values, both of which are computed. Outside a vectorized function it is `numpy.where`."""
    return np.where(condition, if_true, if_false)


def trace_function(function: Callable[..., Any], count: int) -> Trace:
    trace = Trace()
    try:
        trace.result = trace.operand(function(*(trace.record("argument") for _ in range(count))))
    finally:
        if trace.error:
            raise trace.error
    return trace
