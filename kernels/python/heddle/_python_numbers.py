"""Leaves to Python the arithmetic on Python numbers that a loop would do otherwise: its integers never overflow."""

from collections.abc import Sequence
from typing import Any

from ._tracing import Constant, Trace, Value

#: These give the same real or complex number in a loop, where they cost a call nothing.
_SAME_IN_A_LOOP = ("add", "subtract", "multiply", "divide", "negative")


class PythonPart:
    """The values of a trace that come from Python numbers alone."""

    def __init__(self, trace: Trace, types: Sequence[type | None]) -> None:
        """`types` has the class of each argument that is a Python number."""
        self._trace, self._count = trace, len(types)
        self._values: list[Value] = []
        self.is_needed = False
        known = {position: kind for position, kind in enumerate(types) if kind}
        for value in trace.values[self._count :]:
            kinds = {known.get(x.position) if isinstance(x, Value) else type(x) for x in value.operands}
            if value.in_python and kinds <= {int, float, complex}:
                known[value.position] = float
                self._values.append(value)
                self.is_needed |= kinds == {int} or value.operation not in _SAME_IN_A_LOOP

    def evaluate(self, arguments: Sequence[Any]) -> list[Any]:
        known = dict(enumerate(arguments))
        for value in self._values:
            assert value.in_python
            known[value.position] = value.in_python(*(_look_up(x, known) for x in value.operands))
        return [known[value.position] for value in self._values]

    def rest(self, *arguments: Value) -> Any:
        """Traces the other values again. The arguments are followed by those that `evaluate` gave."""
        positions = [*range(self._count), *(value.position for value in self._values)]
        known = dict(zip(positions, arguments, strict=True))
        for value in self._trace.values:
            if value.position not in known:
                operands = (_look_up(x, known) for x in value.operands)
                known[value.position] = arguments[0].trace.record(value.operation, *operands, in_python=value.in_python)
        return _look_up(self._trace.result, known)


def _look_up(operand: Value | Constant, known: dict[int, Any]) -> Any:
    return known[operand.position] if isinstance(operand, Value) else operand
