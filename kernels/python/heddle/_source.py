"""Gives each value of a trace the type that NumPy would, and writes the C++ of the loop.

Only the fixed text here and in `_operations`, positions, and the bits of numbers reach the source.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ._operations import OPERATIONS
from ._tracing import Constant, Trace, TracingError, Value

DType = np.dtype[Any]
#: A Python number has no precision of its own, and takes that of the array that it meets.
Type = DType | type

_CXX_TYPES = {
    "bool": "bool",
    "float16": "half_t",
    "float32": "float",
    "float64": "double",
    "complex64": "complex<float>",
    "complex128": "complex<double>",
    **{f"{sign}int{bits}": f"std::{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)},
}
_PYTHON_TYPES: dict[str, type] = {"i": int, "f": float, "c": complex}
_COMPARISONS = ("equal", "not_equal", "less", "less_equal", "greater", "greater_equal")

_SOURCE = """#include <heddle/python/loop.hpp>

namespace heddle::python::detail::numpy {{
namespace {{
struct Function {{
  static constexpr Index cost = {cost};
  HEDDLE_FORCEINLINE_FUNCTION {output} operator()({parameters}) const {{
    {statements}
  }}
}};
}}
extern "C" void heddle_loop(const LoopCall& call) {{ run_loop<{arguments}>(call); }}
}}
"""


class Input(NamedTuple):
    #: "a" for an array, "n" for a number that has a type, and "p" for one of Python's. "h" is a Python integer that
    #: is too huge for 64 bits, and comes as a real.
    form: str
    type_name: str

    @property
    def python_type(self) -> type | None:
        return (
            int if self.form == "h" else _PYTHON_TYPES[dtype_named(self.type_name).kind] if self.form == "p" else None
        )


def dtype_named(name: str) -> DType:
    if name not in _CXX_TYPES:
        raise TypeError(f"A vectorized function cannot compute in {name}. Convert it to float64 or another such type.")
    return np.dtype(name)


def _cxx(dtype: DType) -> str:
    return _CXX_TYPES[dtype_named(dtype.name).name]


def _cost_of(name: str) -> int:
    """In additions, roughly."""
    code = OPERATIONS[name].code if name in OPERATIONS else ""
    return 40 if code.startswith("heddle::") or name in ("power", "floor_divide", "remainder", "fmod") else 1


def _literal(number: Constant, dtype: DType) -> str:
    value = np.array(number, dtype)
    if dtype.kind == "c":
        parts = (_literal(part.item(), part.dtype) for part in (value.real, value.imag))
        return f"{_cxx(dtype)}({', '.join(parts)})"
    bits = value.view(f"u{dtype.itemsize}")
    return f"heddle::bit_cast<{_cxx(dtype)}>({_cxx(bits.dtype)}({int(bits):#x}ULL))"


@dataclass
class TypedTrace:
    """A trace with the types of one call."""

    trace: Trace
    inputs: list[Input]
    types: list[Type] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)
    #: The position of each argument that is a Python integer, with the least and greatest values that it may have.
    ranges: set[tuple[int, int, int]] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.types += [given.python_type or dtype_named(given.type_name) for given in self.inputs]
        for value in self.trace.values[len(self.inputs) :]:
            dtype, code = self._translate(value)
            stays_python = value.in_python and all(isinstance(self._type_of(x), type) for x in value.operands)
            self.types.append(_PYTHON_TYPES.get(dtype.kind, dtype) if stays_python else dtype)
            self.statements.append(f"[[maybe_unused]] const auto v{value.position} = convert<{_cxx(dtype)}>({code});")

    @property
    def result_type(self) -> DType:
        return np.dtype(self._type_of(self.trace.result))

    def source(self, is_on_device: bool, output: DType) -> str:
        if not np.can_cast(self.result_type, output, "same_kind"):
            raise TypeError(f"out has elements of type {output}, and cannot hold a result of type {self.result_type}.")
        types = [_CXX_TYPES[name] for _, name in self.inputs]
        operands = [
            f"Elements<const {t}>" if given.form == "a" else f"Number<{t}>"
            for given, t in zip(self.inputs, types, strict=True)
        ]
        space = "DefaultExecutionSpace" if is_on_device else "DefaultHostExecutionSpace"
        result = f"return convert<{_cxx(output)}>({self._operand(self.trace.result, self.result_type)});"
        return _SOURCE.format(
            cost=1 + sum(_cost_of(value.operation) for value in self.trace.values) // 4,
            output=_cxx(output),
            parameters=", ".join(f"[[maybe_unused]] {name} v{k}" for k, name in enumerate(types)),
            statements="\n    ".join([*self.statements, result]),
            arguments=", ".join([space, "Function", _cxx(output), *operands]),
        )

    def _type_of(self, operand: Value | Constant) -> Type:
        if isinstance(operand, Value):
            return self.types[operand.position]
        return operand.dtype if isinstance(operand, np.generic) else type(operand)

    def _operand(self, operand: Value | Constant, dtype: DType) -> str:
        if not isinstance(operand, Value):
            return f"as<{_cxx(dtype)}>({_literal(operand, dtype)})"
        if self._type_of(operand) is int and dtype.kind in "iu":
            if self.inputs[operand.position].form == "h":
                raise OverflowError("A Python integer that meets an array of integers must fit in an int64.")
            self.ranges.add((operand.position, np.iinfo(dtype).min, min(np.iinfo(dtype).max, 2**63 - 1)))
        return f"as<{_cxx(dtype)}>(v{operand.position})"

    def _translate(self, value: Value) -> tuple[DType, str]:
        """The type of a value, and the expression that gives it."""
        name, operands = value.operation, value.operands
        types = [self._type_of(operand) for operand in operands]
        first = np.dtype(types[0])
        if name == "where":
            dtype = np.result_type(*(kind() if isinstance(kind, type) else kind for kind in types[1:]))
            choices = [self._operand(operand, dtype) for operand in operands[1:]]
            return dtype, f"{self._operand(operands[0], np.dtype(bool))} ? {choices[0]} : {choices[1]}"
        if name == "widen_integer":
            return np.dtype(float) if first.kind in "biu" else first, self._operand(operands[0], first)
        if name == "astype":
            if first.kind == "c" and np.dtype(types[1]).kind not in "cb":
                raise TracingError("astype would drop an imaginary part. Take .real first.")
            return np.dtype(types[1]), self._operand(operands[0], first)
        if name in ("real", "imag"):
            x = self._operand(operands[0], first)
            return np.zeros(0, first).real.dtype, f"{x}.{name}()" if first.kind == "c" else x if name == "real" else "0"
        if value.in_python and name == "power" and type(operands[1]) in (int, float):
            # NumPy's own short cuts.
            if operands[1] == 2 and (type(operands[1]) is int or first.kind in "fc"):
                name, operands, types = "square", operands[:1], types[:1]
            elif operands[1] == 0.5 and first.kind in "fc":
                name, operands, types = "sqrt", operands[:1], types[:1]
        return self._translate_ufunc(name, operands, types)

    def _translate_ufunc(
        self, name: str, operands: tuple[Value | Constant, ...], types: list[Type]
    ) -> tuple[DType, str]:
        if name in _COMPARISONS and all(np.dtype(kind).kind in "iu" for kind in types):
            # A Python integer is compared by its value, whether or not it fits the other's type.
            types = [np.result_type(x if isinstance(x, int) else kind) for x, kind in zip(operands, types, strict=True)]
        elif all(isinstance(kind, type) for kind in types):
            types = [np.dtype(kind) for kind in types]
        # The functions that NumPy lacks have the types of its cube root.
        *taken, result = getattr(np, name, np.cbrt).resolve_dtypes((*types, None))
        operation = OPERATIONS[name]
        if taken[0].kind == "c" and not operation.takes_complex:
            raise TracingError(f"A vectorized function cannot use {name} on a complex number. Take .real or abs().")
        code = operation.for_integers if taken[0].kind in "biu" and operation.for_integers else operation.code
        if name == "invert" and result.kind == "b":
            code = "!{0}"
        return result, code.format(*map(self._operand, operands, taken))
