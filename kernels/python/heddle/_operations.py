"""The C++ for each operation that a vectorized function may use, under NumPy's name for it."""

from typing import NamedTuple


class Operation(NamedTuple):
    #: With {0} and {1} for the operands.
    code: str
    arity: int = 1
    takes_complex: bool = False
    #: The code for bool and integers, where it differs.
    for_integers: str | None = None


def _binary(code: str, takes_complex: bool = False, for_integers: str | None = None) -> Operation:
    return Operation(code, 2, takes_complex, for_integers)


def _functions(names: str, takes_complex: bool = False, for_integers: str | None = None) -> dict[str, Operation]:
    return {
        name: Operation(f"heddle::{name.replace('arc', 'a')}({{0}})", 1, takes_complex, for_integers)
        for name in names.split()
    }


OPERATIONS: dict[str, Operation] = {
    "add": _binary("wrapping({0}) + wrapping({1})", True),
    "subtract": _binary("wrapping({0}) - wrapping({1})", True),
    "multiply": _binary("wrapping({0}) * wrapping({1})", True),
    "divide": _binary("{0} / {1}", True),
    "power": _binary("numpy::power({0}, {1})", True),
    **{
        name: _binary(f"numpy::{name}({{0}}, {{1}})")
        for name in ("floor_divide", "remainder", "fmod", "left_shift", "right_shift")
    },
    "negative": Operation("-wrapping({0})", 1, True),
    "positive": Operation("{0}", 1, True),
    "absolute": Operation("numpy::absolute({0})", 1, True),
    "square": Operation("wrapping({0}) * wrapping({0})", 1, True),
    "reciprocal": Operation("decltype({0})(1) / {0}", 1, True, "numpy::absolute({0}) == 1 ? {0} : 0"),
    "sign": Operation("{0} != {0} ? {0} : ({0} > 0) - is_negative({0})", for_integers="({0} > 0) - is_negative({0})"),
    "conjugate": Operation("operands::conjugate_if(true, {0})", 1, True),
    "equal": _binary("numpy::equal({0}, {1})", True),
    "not_equal": _binary("!numpy::equal({0}, {1})", True),
    "less": _binary("numpy::less({0}, {1})"),
    "greater": _binary("numpy::less({1}, {0})"),
    "less_equal": _binary("{0} <= {1}", for_integers="!numpy::less({1}, {0})"),
    "greater_equal": _binary("{0} >= {1}", for_integers="!numpy::less({0}, {1})"),
    "logical_and": _binary("convert<bool>({0}) && convert<bool>({1})", True),
    "logical_or": _binary("convert<bool>({0}) || convert<bool>({1})", True),
    "logical_xor": _binary("convert<bool>({0}) != convert<bool>({1})", True),
    "logical_not": Operation("!convert<bool>({0})", 1, True),
    "bitwise_and": _binary("{0} & {1}"),
    "bitwise_or": _binary("{0} | {1}"),
    "bitwise_xor": _binary("{0} ^ {1}"),
    "invert": Operation("~{0}"),
    "minimum": _binary("{0} < {1} || {0} != {0} ? {0} : {1}"),
    "maximum": _binary("{0} > {1} || {0} != {0} ? {0} : {1}"),
    "fmin": _binary("{0} < {1} || {1} != {1} ? {0} : {1}"),
    "fmax": _binary("{0} > {1} || {1} != {1} ? {0} : {1}"),
    "arctan2": _binary("heddle::atan2({0}, {1})"),
    "hypot": _binary("heddle::hypot({0}, {1})"),
    "copysign": _binary("heddle::copysign({0}, {1})"),
    "gamma": Operation("heddle::tgamma({0})"),
    "isnan": Operation("{0} != {0}", 1, True),
    **{name: Operation("{0} * decltype({0})(numbers::pi / 180)") for name in ("deg2rad", "radians")},
    **{name: Operation("{0} * decltype({0})(180 / numbers::pi)") for name in ("rad2deg", "degrees")},
    **_functions("sqrt exp log log10 sin cos tan sinh cosh tanh arcsin arccos arctan arcsinh arccosh arctanh", True),
    **_functions("cbrt exp2 expm1 log2 log1p fabs rint signbit erf erfc lgamma"),
    **_functions("floor ceil trunc", for_integers="{0}"),
    **_functions("isinf", for_integers="false"),
    **_functions("isfinite", for_integers="true"),
}
