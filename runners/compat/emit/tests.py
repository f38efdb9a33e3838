"""The text of the two tests: Paddle's gtest and PCAT's comparison."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from runners.compat.aten import Op
from runners.compat.emit.examples import Example, Filled
from runners.compat.emit.style import formatted
from runners.compat.verify.compare import TOLERANCES
from runners.compat.verify.judge import strides_judged
from runners.compat.verify.outcome import Returned
from runners.compat.verify.values import DType, Value, row_major
from runners.protocol import OpPaths
from templates import render

MARK = "Written by opferry"
"""In the first comment of each test. A later job replaces only a test that has it."""


@dataclass(frozen=True)
class _Spelled:
    """An example in C++."""

    name: str
    declarations: tuple[str, ...]
    call: str
    written: str | None
    result: tuple[str, ...] | None
    """The expected dtype, sizes and values; `None` if the call throws."""
    strides: str | None


def gtest(op: Op, examples: Sequence[Example], year: int) -> str:
    text = render(
        "compat/paddle/gtest.cc.j2",
        year=year,
        mark=MARK,
        op=op.name,
        suite=f"ATen{OpPaths(op.name).camel}Test",
        tolerances={dtype.cpp: pair for dtype, pair in TOLERANCES.items()},
        examples=[_spell(op, example) for example in examples if example.small],
    )
    return formatted(text)


def pcat_test(op: Op, examples: Sequence[Example], fixture: str) -> str:
    spelled = [_spell(op, example) for example in examples]
    text = render(
        "compat/pcat/test.cpp.j2", mark=MARK, op=op.name, fixture=fixture, examples=spelled
    )
    return formatted(text)


def _spell(op: Op, example: Example) -> _Spelled:
    entry, arguments = example.entry, example.arguments
    parameters = list(entry.parameters)
    while parameters and parameters[-1].default and parameters[-1].name in example.defaulted:
        parameters.pop()
    passed = ", ".join(_argument(p.name, arguments[p.name]) for p in parameters)
    declarations = tuple(
        f"{'' if name in entry.mutated_names else 'const '}at::Tensor {name} = {_make(value)};"
        for name, value in arguments.items()
        if isinstance(value, Filled)
    )
    result = strides = None
    if isinstance(example.expected, Returned) and (tensor := example.expected.tensors[0]).dtype:
        values = tensor.array.flat if example.small else ()
        result = (tensor.dtype.cpp, _braces(tensor.sizes), _braces(values))
        judged = tensor.home or entry in strides_judged(op)
        if judged and tensor.layout and tensor.strides != row_major(tensor.sizes):
            strides = _braces(tensor.strides)
    call = f"{'self.' if entry.method else 'at::'}{entry.name}({passed})"
    written = next(iter(entry.mutated_names), None)
    return _Spelled(example.name, declarations, call, written, result, strides)


def _make(filled: Filled) -> str:
    made = (
        f"make_tensor({_braces(filled.sizes)}, {filled.dtype.cpp}, {_braces(filled.values or ())})"
    )
    return made + (".transpose(0, 1)" if filled.transposed else "")


def _argument(name: str, value: Filled | Value) -> str:
    match value:
        case Filled():
            return name
        case None:
            return "std::nullopt"
        case bool():
            return f"/*{name}=*/{str(value).lower()}"
        case str():
            return f'"{value}"'
        case DType():
            return value.cpp
        case tuple():
            return _braces(value) if value else "at::IntArrayRef()"
    return str(value)


def _braces(numbers: Iterable[Any]) -> str:
    return "{" + ", ".join(_number(float(number)) for number in numbers) + "}"


def _number(number: float) -> str:
    if math.isfinite(number):
        return f"{number + 0.0:.9g}"
    return "NAN" if math.isnan(number) else "INFINITY" if number > 0 else "-INFINITY"
