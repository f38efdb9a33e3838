"""Seeded arguments for an overload, drawn from its schema alone."""

import itertools
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from runners.compat.aten import Input, Op, Overload
from runners.compat.verify.draws import MAX_RANK, Draws, special_values
from runners.compat.verify.values import DTYPES, FLOATING, DType, Shape, Tensor, Value

WHOLE_NUMBERS = (True, False, 0, 1, -1, 2, -3, 300, 2**40 + 1)
NUMBERS = (*WHOLE_NUMBERS, 2.5, -0.5, 0.1, 2e-24, 1e5, math.inf, math.nan)
EDGE_SHAPES: tuple[Shape, ...] = ((), (1,), (1, 1, 1), (0,), (2, 0), (2, 0, 3))
LARGE = (101, 103)
WIDE_FLOATS = (DType.float32, DType.float64)
LONG = ((20_011, 2), (2, 20_011))
CHOICES: dict[str, tuple[Value, ...]] = {"rounding_mode": (None, "trunc", "floor")}
"""Arguments that select an algorithm. Every case is drawn once for each choice."""

_SETTINGS: dict[str, tuple[Value, ...]] = {
    "bool": (False, True),
    "int": (0, 1, 2, -1, 5),
    "float": (0.5, 2.0, -1.0, 0.0),
    "Scalar": (2, -3, 0, 0.5, 1.0, True, 300, 2**17, 2.0**130),
    "ScalarType": DTYPES,
}
_KNOWN_TYPE = re.compile(r"Tensor|(Scalar|ScalarType|bool|float|int(\[\d*\])?)\??")


@dataclass(frozen=True)
class Draft:
    """Arguments that any form of the overload can be called with."""

    arguments: Mapping[str, Value]
    plain: bool = True
    """The values are small and finite, so that casting them to any dtype is defined."""
    every_form: bool = False

    @property
    def self(self) -> Tensor:
        tensor = self.arguments["self"]
        assert isinstance(tensor, Tensor)
        return tensor


def beyond_reach(op: Op) -> str | None:
    """Why the verifier cannot judge this op, if it cannot."""
    for overload in op.overloads:
        schema = overload.functional.schema
        if overload.functional.kind != "functional" or overload.returns != ("Tensor",):
            return f"the verifier judges ops that return one tensor, and not `{schema}`"
        if overload.types.get("self") != "Tensor" or "nondeterministic_seeded" in overload.tags:
            return f"the verifier judges deterministic ops of a tensor `self`, and not `{schema}`"
        for item in overload.inputs:
            if item.name not in CHOICES and not _KNOWN_TYPE.fullmatch(item.type):
                return f"the verifier has no cases for `{item.type} {item.name}` in `{schema}`"
    return None


def is_dim(item: Input) -> bool:
    return re.fullmatch(r"(\w+_)?dims?\d?", item.name) is not None


def is_operand(item: Input) -> bool:
    return item.type == "Tensor" or (item.type == "Scalar" and item.required)


def choices(overload: Overload) -> list[dict[str, Value]]:
    names = [item.name for item in overload.inputs if item.name in CHOICES]
    combinations = itertools.product(*(CHOICES[name] for name in names))
    return [dict(zip(names, values, strict=True)) for values in combinations]


def seeded_drafts(overload: Overload, draws: Draws) -> Iterator[Draft]:
    for chosen in choices(overload):
        drafter = _Drafter(overload, draws, chosen)
        for dtype in DTYPES:
            yield from drafter.shapes(dtype)
            yield from drafter.values(dtype)
            yield from drafter.settings(dtype)
            yield from drafter.operands(dtype)


class _Drafter:
    def __init__(self, overload: Overload, draws: Draws, chosen: dict[str, Value]) -> None:
        self._overload, self._draws, self._chosen = overload, draws, chosen
        self._others = [i for i in overload.inputs if is_operand(i) and i.name != "self"]
        self._dims = [item for item in overload.inputs if is_dim(item)]

    def shapes(self, dtype: DType) -> Iterator[Draft]:
        draws = self._draws
        yield self._draft(draws.plain(dtype, (2, 3)), every_form=True)
        ranks = [draws.shape(rank) for rank in range(1, MAX_RANK + 1)]
        for shape in [*EDGE_SHAPES, *ranks] * (3 if self._dims else 1) + [LARGE]:
            yield self._draft(draws.plain(dtype, shape))
        layouts = (draws.permuted, draws.sliced, draws.expanded)
        for layout, shape in itertools.product(layouts, ((3, 2), (2, 3, 4, 2), draws.shape(6))):
            self_ = layout(draws.plain(dtype, shape))
            for other_layout in layouts if self._others else layouts[:1]:
                other_dtype = draws.pick([dtype, dtype, draws.pick(DTYPES)])
                other = other_layout(draws.plain(other_dtype, shape, zeros=False))
                yield self._draft(self_, other)

    def values(self, dtype: DType) -> Iterator[Draft]:
        draws = self._draws
        for shape in ((7,), (3, 5), (4, 37)):
            yield self._draft(draws.spiked(dtype, shape), plain=False)
        if "reduction" in self._overload.tags:
            # Two elements have one order of adding; more extremes than that have no one answer.
            for pair in itertools.product(special_values(dtype), repeat=2):
                yield self._draft(Tensor.of(pair, dtype), plain=False)
            # Nothing cancels here, so any error beyond the tolerance is drift.
            for shape, dim in itertools.product(LONG, (0, 1)):
                along = {item.name: as_value(item, dim) for item in self._dims}
                yield self._draft(draws.fractions(dtype, shape), given=along, plain=False)
            return
        if dtype in FLOATING:
            yield self._draft(draws.bit_patterns(dtype), draws.bit_patterns(dtype), plain=False)
        # Vector kernels treat whole registers and the tail differently.
        for draw, size in itertools.product((draws.special, draws.dense), (3, 17, 131)):
            other = draw(dtype, (size,))
            yield self._draft(draw(dtype, (size,)), other, plain=False)

    def settings(self, dtype: DType) -> Iterator[Draft]:
        draws = self._draws
        for item in self._overload.inputs:
            for shape in ((), (0,), (2, 3)) if is_dim(item) else ((2, 3),):
                for value in _variations(item, len(shape)):
                    yield self._draft(draws.plain(dtype, shape), given={item.name: value})
            # In half and bfloat16, libtorch's vector loop and its tail round a scaled sum
            # differently, so there is one answer only where the arithmetic is exact.
            if item.type == "Scalar" and not item.required and dtype in WIDE_FLOATS:
                self_, other = draws.thousands(dtype, LARGE), draws.thousands(dtype, LARGE)
                yield self._draft(self_, other, given={item.name: 3}, plain=False)

    def operands(self, dtype: DType) -> Iterator[Draft]:
        draws = self._draws
        for item in self._others:
            if item.type == "Scalar":
                for number, shape in itertools.product(NUMBERS, ((), (2, 3))):
                    given: dict[str, Value] = {item.name: number}
                    yield self._draft(draws.dense(dtype, shape), given=given, plain=False)
                continue
            for self_, other in self._pairs(dtype):
                yield self._draft(self_, given={item.name: other}, plain=False)

    def _pairs(self, dtype: DType) -> Iterator[tuple[Tensor, Tensor]]:
        draws = self._draws
        # A tensor without dims counts for less in type promotion.
        for other, ours, theirs in itertools.product(DTYPES, ((), (3,)), ((), (3,))):
            yield draws.dense(dtype, ours), draws.dense(other, theirs)
        full = draws.shape(draws.random.randint(2, MAX_RANK))
        thin = tuple(draws.pick([1, size]) for size in full[1:])
        for one, two in (((2, 1), (3,)), (full, thin), ((0, 3), (1,)), ((2,), (3,)), ((0,), (3,))):
            yield draws.plain(dtype, one), draws.plain(dtype, two, zeros=False)
            yield draws.plain(dtype, two), draws.plain(dtype, one, zeros=False)
        specials = special_values(dtype)
        for value in specials:
            yield Tensor.of(specials, dtype), Tensor.of(np.full(specials.shape, value), dtype)
        same = draws.plain(dtype, (2, 3), zeros=False)
        yield same, same

    def _draft(
        self,
        self_: Tensor,
        other: Tensor | None = None,
        *,
        given: Mapping[str, Value] | None = None,
        plain: bool = True,
        every_form: bool = False,
    ) -> Draft:
        """Fill in what is not given. Settings that change the arithmetic need plain values."""
        draws, vary = self._draws, plain and not every_form
        arguments: dict[str, Value] = {"self": self_, **self._chosen, **(given or {})}
        for item in self._overload.inputs:
            if item.name in arguments:
                continue
            value: Value
            if item.type == "Tensor":
                value = other or draws.plain(self_.dtype, self_.sizes, zeros=False)
            elif is_operand(item):
                value = draws.pick([2, -3, 0.5] if vary else [2])
            elif is_dim(item):
                value = self._dim(item, len(self_.sizes))
            elif item.required or item.type == "bool" or (vary and draws.random.random() < 0.25):
                value = draws.pick(_variations(item, 0))
            else:
                value = as_value(item, item.default)
            arguments[item.name] = value
        return Draft(arguments, plain, every_form)

    def _dim(self, item: Input, rank: int) -> Value:
        if item.type.endswith("?") and self._draws.random.random() < 0.2:
            return None
        dims = self._draws.dims(rank)
        return dims if "[" in item.type else (dims or (0,))[0]


def as_value(item: Input, value: object) -> Value:
    """A Python argument in the shape of its schema type: one int stands for a list of it."""
    if isinstance(value, list | tuple):
        return tuple(value)
    if "[" in item.type and isinstance(value, int):
        return (value,)
    assert value is None or isinstance(value, int | float | str | DType | Tensor)
    return value


def _variations(item: Input, rank: int) -> tuple[Value, ...]:
    """Values, good and bad, for an argument that is not an operand."""
    absent: tuple[Value, ...] = (None,) if item.type.endswith("?") else ()
    if is_operand(item):
        return ()
    if item.name in CHOICES:
        return ("", "Floor")
    if not is_dim(item):
        lists = ((), (1,), (2, 3), (-1,), (0, 2))
        return absent + (lists if "[" in item.type else _SETTINGS[item.type.rstrip("?")])
    dims = tuple(dict.fromkeys((0, -1, rank, rank + 1, -rank - 1, -rank - 2, 2**32)))
    if "[" not in item.type:
        return absent + dims
    return (*absent, (), (0, 0), (0, -max(rank, 1)), (0, 1), *((dim,) for dim in dims))
