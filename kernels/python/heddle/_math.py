"""Lets a traced function call the module `math`, whose own functions take only real numbers."""

import contextlib
import functools
import math
import operator
import types
from collections.abc import Callable
from typing import Any

import numpy as np

from ._operations import OPERATIONS
from ._tracing import Value


def _operation_of(name: str) -> str:
    """NumPy's own name, such as arcsin for asin."""
    return getattr(getattr(np, name, None), "__name__", name)


def _stand_in(name: str) -> Callable[..., Any]:
    def traced(*operands: Any) -> Any:
        trace = next((operand.trace for operand in operands if isinstance(operand, Value)), None)
        if trace is None:
            return getattr(math, name)(*operands)
        if name == "log" and len(operands) == 2:
            return traced(operands[0]) / traced(operands[1])
        if len(operands) != OPERATIONS[_operation_of(name)].arity:
            trace.refuse(f"A vectorized function cannot give math.{name} {len(operands)} arguments.")
        widened = (
            trace.record("widen_integer", x, in_python=operator.pos) if isinstance(x, Value) else x for x in operands
        )
        return trace.record(
            _operation_of(name), *widened, in_python=None if name.startswith("is") else getattr(math, name)
        )

    return traced


# math.remainder rounds otherwise than numpy.remainder does.
_STAND_INS = {name: _stand_in(name) for name in vars(math) if name != "remainder" and _operation_of(name) in OPERATIONS}


def _names_in(code: types.CodeType) -> set[str]:
    """With those of the lambdas, generators and functions within it."""
    return set(code.co_names).union(*(_names_in(part) for part in code.co_consts if isinstance(part, types.CodeType)))


def with_traceable_math(given: Any, seen: dict[int, Any]) -> Any:
    """A copy of a function, in which the names that led to `math` lead to stand-ins, as in those that it calls."""
    if given is math:
        return types.SimpleNamespace(**(vars(math) | _STAND_INS))
    if isinstance(given, types.BuiltinFunctionType) and given.__self__ is math:
        return _STAND_INS.get(given.__name__, given)
    if isinstance(given, types.MethodType):
        return types.MethodType(with_traceable_math(given.__func__, seen), given.__self__)
    if isinstance(given, functools.partial):
        return functools.partial(with_traceable_math(given.func, seen), *given.args, **given.keywords)
    if not isinstance(given, types.FunctionType):
        return given
    if id(given) not in seen:
        names = dict(given.__globals__)
        cells = tuple(types.CellType() for _ in given.__closure__ or ())
        copy = seen[id(given)] = types.FunctionType(given.__code__, names, given.__name__, given.__defaults__, cells)
        copy.__kwdefaults__, copy.__dict__ = given.__kwdefaults__, given.__dict__
        names |= {name: with_traceable_math(names[name], seen) for name in _names_in(given.__code__) & set(names)}
        for cell, original in zip(cells, given.__closure__ or (), strict=True):
            with contextlib.suppress(ValueError):  # The variable has no value yet.
                cell.cell_contents = with_traceable_math(original.cell_contents, seen)
    return seen[id(given)]
