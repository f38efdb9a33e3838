"""The text of the two tests, before clang-format: Paddle's gtest and PCAT's comparison."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from runners.compat.aten import OPTIONS, Entry, Op, Parameter
from runners.compat.emit.examples import PERIOD, Example, shows_values
from runners.compat.verify.compare import TOLERANCES
from runners.compat.verify.outcome import Observed, Returned
from runners.compat.verify.traits import layout_is_judged
from runners.compat.verify.values import (
    DTYPES,
    Constant,
    DType,
    Tensor,
    Value,
    row_major,
)
from runners.protocol import OpPaths
from templates import render

MARK = "Written by opferry"
"""In the first comment of each test. A later job replaces only a test that has it."""


@dataclass(frozen=True)
class _Result:
    """A tensor that an example gives, and what it should be."""

    expression: str
    dtype: str
    sizes: str
    values: str
    strides: str | None


@dataclass(frozen=True)
class _Spelled:
    """An example in C++."""

    name: str
    declarations: tuple[str, ...]
    call: str
    returns: str
    """`throws`, `number`, `tensor`, `reference`, `list`, `tuple` or `written`."""
    results: tuple[_Result, ...] = ()
    number: str = ""


def gtest_suite(op: Op) -> str:
    return f"ATen{OpPaths(op.name).camel}Test"


def gtest(op: Op, examples: Sequence[Example], year: int) -> str:
    return _render(
        "compat/paddle/gtest.cc.j2",
        op,
        [example for example in examples if example.small],
        year=year,
        suite=gtest_suite(op),
        tolerances={dtype.cpp: pair for dtype, pair in TOLERANCES.items()},
    )


def pcat_test(op: Op, examples: Sequence[Example], fixture: str) -> str:
    return _render("compat/pcat/test.cpp.j2", op, examples, fixture=fixture)


def _render(template: str, op: Op, examples: Sequence[Example], **more: object) -> str:
    spelled = [_spell(op, example) for example in examples]
    return render(
        template, mark=MARK, op=op.name, examples=spelled, values=shows_values(op), **more
    )


def _spell(op: Op, example: Example) -> _Spelled:
    entry, arguments, expected = example.case.entry, example.case.arguments, example.expected
    parameters = list(entry.parameters)
    while parameters and parameters[-1].default and _is_default(parameters[-1], example):
        if _fits_a_rival(op, entry, len(parameters) - 1):
            break
        parameters.pop()
    slots = (entry.slot_names[slot] for slot in entry.slots[entry.method :])
    passed = ", ".join(
        _argument(p, name, example, exact=_has_rival(op, entry, place))
        for place, (p, name) in enumerate(zip(parameters, slots, strict=False))
    )
    declarations = tuple(
        _declaration(name, arguments[name], example)
        for name in entry.passed_names
        if _is_variable(entry, name, arguments[name])
    )
    call = f"{'self.' if entry.method else 'at::'}{entry.name}({passed})"
    if not isinstance(expected, Returned):
        return _Spelled(example.name, declarations, call, "throws")
    if "Tensor" not in entry.returns and not entry.mutated_names:
        call += ".to<double>()" if entry.returns == "at::Scalar" else ""
        number = expected.results[0].array.item()
        text = DTYPES[number].cpp if entry.returns == "at::ScalarType" else _literal(number)
        return _Spelled(example.name, declarations, call, "number", number=text)

    places = range(len(expected.mutated or expected.results))
    if entry.returns == "void":
        returns, names = "written", [f"{entry.mutated_names[0]}[{i}]" for i in places]
    elif entry.mutated_names:
        one = len(expected.references) == 1 and expected.references[0] >= 0
        returns, names = "reference" if one else "written", list(entry.mutated_names)
    elif "vector" in entry.returns:
        returns, names = "list", [f"results[{i}]" for i in places]
    elif "tuple" in entry.returns:
        returns, names = "tuple", [f"std::get<{i}>(results)" for i in places]
    else:
        returns, names = "tensor", ["result"]
    pairs = zip(names, expected.mutated or expected.results, strict=True)
    results = tuple(_result(op, example, name, tensor) for name, tensor in pairs)
    return _Spelled(example.name, declarations, call, returns, results)


def _result(op: Op, example: Example, expression: str, tensor: Observed) -> _Result:
    entry = example.case.entry
    overload = next(o for o in op.overloads for form in o.forms if entry in form.entries)
    judged = (tensor.home or layout_is_judged(op, overload)) and len(tensor.layout) == len(
        tensor.sizes
    )
    strides = (
        _braces(tensor.strides) if judged and tensor.strides != row_major(tensor.sizes) else None
    )
    values = tensor.array.flat if example.small and shows_values(op) else ()
    assert tensor.dtype
    return _Result(expression, tensor.dtype.cpp, _braces(tensor.sizes), _braces(values), strides)


def _is_default(parameter: Parameter, example: Example) -> bool:
    names = OPTIONS if parameter.type == "at::TensorOptions" else (parameter.name,)
    return example.defaulted.issuperset(names)


def _declaration(name: str, value: Value, example: Example) -> str:
    entry = example.case.entry
    if isinstance(value, Tensor):
        return (
            f"{'' if name in entry.mutated_names else 'const '}at::Tensor {name} = {_make(value)};"
        )
    assert isinstance(value, tuple)
    items = ", ".join(_make(item) if isinstance(item, Tensor) else "std::nullopt" for item in value)
    if any(p.name == name and "c10::List" in p.type for p in entry.parameters):
        return f"const c10::List<std::optional<at::Tensor>> {name}{{{items}}};"
    return f"const std::vector<at::Tensor> {name} = {{{items}}};"


def _make(tensor: Tensor) -> str:
    last = len(tensor.sizes) - 1
    stored = tensor if tensor.contiguous else tensor.permuted(tuple(range(last, -1, -1)))
    values = stored.array.ravel().astype(np.float64)
    if np.array_equal(np.resize(values[:PERIOD], values.size), values, equal_nan=True):
        values = values[:PERIOD]
    made = f"make_tensor({_braces(stored.sizes)}, {tensor.dtype.cpp}, {_braces(values)})"
    return made if tensor.contiguous else f"{made}.transpose(0, {last})"


def _is_variable(entry: Entry, name: str, value: Value) -> bool:
    """Tensors and lists of them get a line of their own, even an empty list."""
    listed = isinstance(value, tuple) and any(
        p.name == name and "Tensor" in p.type for p in entry.parameters
    )
    return listed or isinstance(value, Tensor)


def _rivals(op: Op, entry: Entry, count: int) -> list[tuple[Parameter, ...]]:
    """What is left of each namesake's parameters, where the first `count` are the same."""
    same = [p.type for p in entry.parameters[:count]]
    return [
        other.parameters[count:]
        for other in op.entries
        if other != entry and other.qualified_name == entry.qualified_name
        if [p.type for p in other.parameters[:count]] == same
    ]


def _fits_a_rival(op: Op, entry: Entry, count: int) -> bool:
    """Whether a call with only the first `count` arguments would be ambiguous."""
    return any(all(p.default for p in rest) for rest in _rivals(op, entry, count))


def _has_rival(op: Op, entry: Entry, place: int) -> bool:
    """Whether a bare literal there might convert to a namesake's parameter as well."""
    others = {rest[0].type for rest in _rivals(op, entry, place) if rest}
    return any("Tensor" not in type_ for type_ in others - {entry.parameters[place].type})


def _argument(parameter: Parameter, name: str, example: Example, *, exact: bool) -> str:
    value, type_ = example.case.arguments[name], parameter.type
    if type_ == "at::TensorOptions":
        return f"at::dtype({value.cpp})" if isinstance(value, DType) else "at::TensorOptions()"
    if _is_variable(example.case.entry, name, value):
        return name
    match value:
        case bool() if type_ == "bool":
            return f"/*{name}=*/{_literal(value)}"
        case tuple():
            return ("at::IntArrayRef" if len(value) < 2 else "") + _braces(value)
        case None | int() if exact and type_.startswith("::std::optional"):
            return f"{type_.removeprefix('::')}({'' if value is None else _literal(value)})"
        case int() if exact and type_ == "int64_t":
            return f"int64_t{{{value}}}"
    return _literal(value)


def _literal(value: Value) -> str:
    match value:
        case None:
            return "std::nullopt"
        case bool():
            return str(value).lower()
        case str():
            return f'"{value}"'
        case DType():
            return value.cpp
        case Constant():
            return value.value
        case float() if not math.isfinite(value):
            return _number(value)
    return "INT64_MAX" if value == 2**63 - 1 else str(value)


def _braces(numbers: Iterable[Any]) -> str:
    return "{" + ", ".join(_number(float(number)) for number in numbers) + "}"


def _number(number: float) -> str:
    if math.isfinite(number):
        text = f"{number + 0.0:.9g}"
        return text if abs(number) < 1e9 else repr(number)
    return "NAN" if math.isnan(number) else "INFINITY" if number > 0 else "-INFINITY"
