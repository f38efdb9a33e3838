"""This module makes large cases for some families of ops, whose kernels depend on the size."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, product
from typing import Any

import torch

from .case import Case, op_named, padded
from .forms import SEVERAL_BLOCKS
from .nested import mapped

LINES = ((131, 8), (1_030, 12), (4_100, 4), (5_003, 1), (35_000, 4), (140_000, 1))
"""Each has a length and a count. Sorts change their kernel past 4,096, and `topk` at 5,000.
A reduction shares one result among blocks once each thread has 256 values."""
SHORT_LINES = 4
NORMALISED_ROWS = (64, 1_028)
PERIOD = 61
"""A line repeats itself after so few values that zlib can pack it for the port's own tests."""
PEAKS = (2, -2, 4, -4, 8, -8, 16, -16, 32, -32)
SELECTED_FROM = ((7, 9), (3, 7, 5), (3, 5, 3, 7))
ODD = 1_031
TWO_CHUNKS = 66_000
"""A foreach op gives each block 65,536 elements."""


def longer(cases: list[Case], forms: dict[str, Any]) -> Iterator[Case]:
    for family in (_stretched, _normalised, _grouped, _more_rows, _selected, _chunked):
        yield from family(cases)
    for case in _odd(cases):
        yield case
        if in_place := forms.get(case.overload, {}).get("inplace"):
            yield replace(case, form="odd length, in-place", overload=in_place)


def _stretched(cases: Iterable[Case]) -> Iterator[Case]:
    """Give an op that works along a dimension of one tensor much longer lines."""
    fitting = [c for c in cases if len(c.tensors) == 1 and c.size > 1 and "dim" in c.named]
    # A backward op is told its input's sizes, and the CPU does not check them against the tensor.
    fitting = [case for case in fitting if "backward" not in case.overload]
    plain, halves = ([c for c in fitting if c.dtype == name] for name in ("float32", "float16"))
    # The last case differs most from the first in its other arguments.
    for turn, case in enumerate((*plain[:1], *plain[1:][-1:], *halves[-1:])):
        for (length, count), dim in product(LINES[: SHORT_LINES if turn else None], (1, 0)):
            lines = _lines(length, count).movedim(1, dim).contiguous().to(case.tensors[0].dtype)
            yield _along(case, lines, dim)


def _normalised(cases: Iterable[Case]) -> Iterator[Case]:
    """Give a layer norm the rows that models have, which it reads in vectors."""
    fitting = (case for case in cases if case.overload == "native_layer_norm")
    for case in {(case.dtype, len(case.tensors)): case for case in fitting}.values():
        for length in NORMALISED_ROWS:
            lines = _lines(length, 3).to(case.args[0].dtype)
            others = (
                lines[place % 3].clone() if torch.is_tensor(given) else given
                for place, given in enumerate(case.args[2:])
            )
            yield replace(case, form="long lines", args=(lines, [length], *others))


def _grouped(cases: Iterable[Case]) -> Iterator[Case]:
    """Give a group norm groups that take one warp in many turns, and a whole block."""
    fitting = (case for case in cases if case.overload == "native_group_norm")
    for case in {(case.dtype, len(case.tensors)): case for case in fitting}.values():
        for area in (100, 700):
            x = _lines(area, 8).view(2, 4, area).to(case.args[0].dtype)
            scales = {n: x[0, :, 0] / 2 for n in ("weight", "bias") if case.named[n] is not None}
            sizes = {"N": 2, "C": 4, "HxW": area, "group": 2}
            yield case.with_arguments("long lines", {"input": x, **scales, **sizes})


def _more_rows(cases: Iterable[Case]) -> Iterator[Case]:
    """Repeat the rows of a gather or a scatter within rows, which makes no two indices clash."""
    fitting = (
        case
        for case in cases
        if case.dtype == "float32"
        and "index" in case.named
        and case.named.get("dim") in (1, -1)
        and all(tensor.dim() == 2 and tensor.numel() for tensor in case.tensors)
    )
    for case in {(case.overload, case.named.get("reduce")): case for case in fitting}.values():
        times = SEVERAL_BLOCKS // case.named["index"].numel() + 1
        values = mapped(lambda t, times=times: t.repeat(times, 1), (case.args, case.kwargs))
        yield Case("more rows", case.overload, *values)


def _selected(cases: Iterable[Case]) -> Iterator[Case]:
    """Select few and many slices along each dimension. OpInfo's indices are nearly all zero."""
    fitting = (c for c in cases if c.overload == "index_select" and c.dtype == "float32")
    for case in islice(fitting, 1):
        for shape, count in product(SELECTED_FROM, (5, 40)):
            source = torch.arange(math.prod(shape)).remainder(PERIOD).float().view(shape)
            for dim, layout in product(range(len(shape)), (source, padded(source))):
                index = (torch.arange(count) * 2 + 1).remainder(shape[dim])
                yield case.with_arguments(
                    "more slices", {"self": layout, "dim": dim, "index": index}
                )


def _odd(cases: Iterable[Case]) -> Iterator[Case]:
    """Give a pointwise op a length that fills several blocks, and ends within a vector."""
    fitting = (
        case
        for case in cases
        if torch.Tag.pointwise in op_named("aten", case.overload).tags
        and all(t.shape == case.tensors[0].shape and 8 < t.numel() < ODD for t in case.tensors)
    )
    for case in {(case.overload, case.dtype): case for case in reversed([*fitting])}.values():
        for offset in (0, 2):  # vectors of four, and of two

            def cut(tensor: Any, offset: int = offset) -> Any:
                return tensor.flatten()[:PERIOD].repeat(ODD)[: ODD + offset].clone()[offset:]

            yield Case("odd length", case.overload, *mapped(cut, (case.args, case.kwargs)))


def _chunked(cases: Iterable[Case]) -> Iterator[Case]:
    """Make one tensor of each list longer than a block's share, for each foreach overload."""
    fitting = (case for case in cases if "foreach" in case.overload and case.dtype == "float32")
    for case in {case.overload: case for case in fitting}.values():
        for length in (TWO_CHUNKS, TWO_CHUNKS + 1):  # only the first can go in vectors
            args = [_with_long_first(argument, length) for argument in case.args]
            yield replace(case, form="long tensor", args=tuple(args))


def _along(case: Case, tensor: Any, dim: int) -> Case:
    arguments = op_named("aten", case.overload)._schema.arguments
    listed = any(a.name == "dim" and "List" in str(a.type) for a in arguments)
    others = {name: tensor for name, value in case.named.items() if torch.is_tensor(value)}
    return case.with_arguments("long lines", others | {"dim": [dim] if listed else dim})


def _lines(length: int, count: int) -> Any:
    """Sums and products of these are exact in any order, and the largest values have no ties."""
    dice = torch.Generator().manual_seed(length)
    signs = torch.randint(2, (count, PERIOD), generator=dice) * 2.0 - 1
    lines = signs.repeat(1, length // PERIOD + 1)[:, :length]
    for line in lines:
        line[torch.randperm(length, generator=dice)[: len(PEAKS)]] = torch.tensor(PEAKS).float()
    return lines


def _with_long_first(argument: Any, length: int) -> Any:
    if not (isinstance(argument, list) and argument and torch.is_tensor(argument[0])):
        return argument
    values = argument[0].flatten()[:7]  # no block's share is a multiple of seven
    return [values.repeat(length // max(len(values), 1) + 1)[:length].clone(), *argument[1:]]
