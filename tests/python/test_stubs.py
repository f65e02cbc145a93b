"""The type stubs against the compiled modules."""

import ast
import importlib
from collections.abc import Iterable
from pathlib import Path

import pytest


def parameters_in(sources: Iterable[str]) -> set[tuple[str, ...]]:
    functions = [node for source in sources for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    return {(function.name, *(argument.arg for argument in function.args.args)) for function in functions}


@pytest.mark.parametrize("name", ["blas", "lapack", "_core", "_solvers"])
def test_each_function_has_a_stub_with_its_parameters(name: str) -> None:
    module = importlib.import_module(f"heddle.{name}")
    overloads = [overload for value in vars(module).values() for overload in getattr(value, "__nb_signature__", ())]
    compiled = parameters_in(signature.replace("\\", "") + ": ..." for signature, *_ in overloads)
    assert compiled and compiled == parameters_in([Path(module.__file__).with_name(f"{name}.pyi").read_text()])
