"""The calls that the two emitted tests make, with libtorch's answers.

PCAT compares printed digits exactly. So an example's values are redrawn until libtorch's results
lie clear of a rounding boundary; Paddle's results play no part in the choice.
"""

import math
import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from runners.compat.aten import Entry, Form, Input, Op, Overload
from runners.compat.verify.driver import Driver
from runners.compat.verify.outcome import Outcome, Returned
from runners.compat.verify.seeded import CHOICES, as_value, is_dim, is_operand
from runners.compat.verify.values import DTYPES, FLOATING, Case, DType, Shape, Tensor, Value

_ATTEMPTS = 300
_SIGNS = (1, -1, 0, 1, -1, 1)
_FIRST_MAGNITUDES = (1.5, 2, 0, 3.25, 4.75, 6)
_DIVISORS = (2, -4, 1, 8, -1, 4)
_LARGEST_IN_GTEST = 64


@dataclass(frozen=True)
class Filled:
    """A tensor as a test writes it: a shape, filled by repeating a few values."""

    sizes: Shape = (2, 3)
    dtype: DType = DType.float32
    values: tuple[float, ...] | None = None
    """`None` until they are drawn."""
    transposed: bool = False

    def tensor(self) -> Tensor:
        tensor = Tensor.of(np.resize(np.array(self.values, float), self.sizes), self.dtype)
        return tensor.permuted((1, 0)) if self.transposed else tensor


Arguments = Mapping[str, Filled | Value]


@dataclass(frozen=True)
class Example:
    name: str
    entry: Entry
    arguments: Arguments
    defaulted: frozenset[str]
    """The arguments that have their default value."""
    expected: Outcome

    @property
    def small(self) -> bool:
        filled = (value for value in self.arguments.values() if isinstance(value, Filled))
        return all(math.prod(tensor.sizes) <= _LARGEST_IN_GTEST for tensor in filled)


@dataclass(frozen=True)
class _Idea:
    name: str
    self_: Filled = field(default_factory=Filled)
    given: Arguments = field(default_factory=dict)


def examples(op: Op, torch: Driver) -> list[Example]:
    """PCAT's checklist on the fullest overload, then one call of every other entry."""
    main = max(op.overloads, key=lambda o: (o.types.get("other") != "Scalar", len(o.inputs)))
    first = main.functional.entries[0]
    basic = _example(_Idea("Basic"), main, first, torch)
    usual = Filled() if isinstance(basic.expected, Returned) else Filled(dtype=DType.int64)
    found = [_example(idea, main, first, torch) for idea in _ideas(main, usual)]
    for overload in op.overloads:
        for form in overload.forms:
            for entry in (entry for entry in form.entries if entry != first):
                idea = _Idea(_entry_name(overload, form, entry), usual)
                found.append(_example(idea, overload, entry, torch))
    return found


def _ideas(overload: Overload, usual: Filled) -> Iterator[_Idea]:
    shapes = {"ScalarTensor": (), "SmallShape": (2, 3), "LargeShape": (100, 100)}
    for name, sizes in (shapes | {"EmptyTensor": (2, 0), "AllOneShape": (1, 1, 1)}).items():
        yield _Idea(name, replace(usual, sizes=sizes))
    yield _Idea("NonContiguous", replace(usual, transposed=True))
    yield from (_Idea(f"Dtype{dtype.value}", Filled(dtype=dtype)) for dtype in DTYPES)
    yield _Idea("SpecialValues", Filled(values=(1, math.nan, math.inf, -math.inf, 0, 4)))
    for item in overload.inputs[1:]:
        name = _camel(item.name)
        if item.type == "Tensor":
            yield _Idea("Broadcast", usual, {item.name: replace(usual, sizes=(3,))})
            yield _Idea("ShapeMismatch", usual, {item.name: replace(usual, sizes=(4,))})
            yield _Idea("MixedDtypes", Filled(dtype=DType.int32), {item.name: Filled()})
        elif is_dim(item):
            yield _Idea(f"Negative{name}", usual, {item.name: as_value(item, -1)})
            yield _Idea(f"{name}OutOfRange", usual, {item.name: as_value(item, 5)})
        elif item.name in CHOICES:
            for choice in filter(None, CHOICES[item.name]):
                yield _Idea(name + _camel(str(choice)), usual, {item.name: choice})
        elif value := {"bool": True, "Scalar": 2, "ScalarType?": DType.float64}.get(item.type):
            yield _Idea(f"With{name}", usual, {item.name: as_value(item, value)})


def _entry_name(overload: Overload, form: Form, entry: Entry) -> str:
    kind = {"functional": "", "inplace": "Inplace", "out": "Out"}[form.kind]
    way = "Method" if entry.method else "Last" if entry.name.endswith("_outf") else "Function"
    return _camel(overload.functional.schema.partition("(")[0].partition(".")[2]) + kind + way


def _camel(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("_"))


def _example(idea: _Idea, overload: Overload, entry: Entry, torch: Driver) -> Example:
    blank = {i.name: _argument(i, idea.self_) for i in overload.inputs} | dict(idea.given)
    defaulted = frozenset(
        i.name for i in overload.inputs if not i.required and blank[i.name] == i.default
    )
    rng = random.Random(idea.name)
    attempts = []
    for attempt in range(_ATTEMPTS):
        magnitudes = [rng.randint(1, 36) / 4 for _ in _SIGNS] if attempt else _FIRST_MAGNITUDES
        values = tuple(sign * size for sign, size in zip(_SIGNS, magnitudes, strict=True))
        arguments = {
            name: _with_values(value, values if name == "self" else _DIVISORS)
            for name, value in blank.items()
        }
        for name in set(entry.mutated_names) - {"self"}:
            result = _run(overload.functional.entries[0], arguments, torch)
            dtype = result.tensors[0].dtype if isinstance(result, Returned) else None
            arguments[name] = Filled((0,), dtype or idea.self_.dtype, ())
        expected = _run(entry, arguments, torch)
        attempts.append(Example(idea.name, entry, arguments, defaulted, expected))
        if not _unstable(expected):
            break
    return min(attempts, key=lambda example: _unstable(example.expected))


def _argument(item: Input, self_: Filled) -> Filled | Value:
    if item.type == "Tensor":
        return self_ if item.name == "self" else replace(self_, values=None)
    if item.name in CHOICES:
        return CHOICES[item.name][0]
    if is_dim(item):
        every = tuple(reversed(range(len(self_.sizes))))
        return every if item.name == "dims" else as_value(item, 0)
    return as_value(item, 2 if is_operand(item) else 1 if item.required else item.default)


def _with_values(value: Filled | Value, values: tuple[float, ...]) -> Filled | Value:
    if not isinstance(value, Filled) or value.values is not None:
        return value
    if value.dtype not in FLOATING:
        values = tuple(math.copysign(math.ceil(abs(x)), x) for x in values)
    if value.dtype in (DType.bool, DType.uint8):
        values = tuple(float(x > 0) if value.dtype is DType.bool else abs(x) for x in values)
    return replace(value, values=values[: math.prod(value.sizes)])


def _run(entry: Entry, arguments: Arguments, torch: Driver) -> Outcome:
    values = {k: v.tensor() if isinstance(v, Filled) else v for k, v in arguments.items()}
    return torch.run(Case(entry, values, "seeded"))


def _unstable(outcome: Outcome) -> int:
    """How many float results would print otherwise if they were two steps off."""
    if not isinstance(outcome, Returned) or outcome.tensors[0].dtype is not DType.float32:
        return 0
    values = np.unique(outcome.tensors[0].array)
    # A short binary fraction comes from exact arithmetic, which leaves no room to differ.
    inexact = values[np.isfinite(values) & (values * 64 != np.round(values * 64))]
    slack = 2 * np.spacing(inexact)
    return sum(f"{a:f}" != f"{b:f}" for a, b in zip(inexact - slack, inexact + slack, strict=True))
