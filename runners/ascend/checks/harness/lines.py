"""This module makes long cases for the ops that work along one dimension of a tensor."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import torch

from .case import FAR_APART, Case, op_named

LINES = ((131, 16), (1_030, 12), (4_100, 4), (5_003, 1), (35_000, 4), (140_000, 1))
"""Each has a length and a count. Sorts change their kernel past 4,096, and `topk` at 5,000.
A reduction shares one result among blocks once each thread has 256 values."""
SHORT_LINES = 4
SPLIT_LINES = ((12, 8), (65_600, 4))
"""These are for a reduction that is split in two. Blocks share each half of the longer lines."""
ORDERING = ("sort", "topk", "kthvalue", "median", "nanmedian")
RANKED_LINES = ((131, 16, 100), (1_030, 3, 700), (5_003, 1, 40))
"""Each has a length, a count and a `k`."""
PERIOD = 61
"""A line repeats itself after so few values that zlib can pack it for the port's own tests."""
PEAKS = (2, -2, 4, -4, 8, -8, 16, -16, 32, -32)


def stretched(cases: Iterable[Case]) -> Iterator[Case]:
    """Give an op that works along a dimension of one tensor much longer lines."""
    for turn, case in enumerate(_with_lines(cases)):
        for (length, count), dim in product(LINES[: SHORT_LINES if turn else None], (1, 0)):
            yield _along(case, _lines_for(case, length, count), dim)
        lines = (_distinct if case.overload.startswith(ORDERING) else exact_lines)(*LINES[0])
        lines[::2].diagonal(3).fill_(math.nan)
        yield replace(_along(case, lines, 1), form="long lines, with NaN")


def ranked(cases: Iterable[Case]) -> Iterator[Case]:
    """Order long lines without ties, since a case with ties makes no test, and lines of NaN.

    `topk` sorts its results, and how it does so depends on their number.
    """
    for case in _with_lines(case for case in cases if case.overload.startswith(ORDERING))[:2]:
        for length, count, k in RANKED_LINES:
            along = _along(case, _distinct(length, count), 1)
            yield along.with_arguments("distinct lines", {"k": k} if "k" in case.named else {})
        yield replace(_along(case, torch.full((2, 40), math.nan), 1), form="only NaN")


def split(cases: Iterable[Case]) -> Iterator[Case]:
    """Reduce rows that lie far apart, so that the second part goes on from the first's totals."""
    chosen = _with_lines(cases)
    for case, (length, count) in product((*chosen[:1], *chosen[1:][-1:]), SPLIT_LINES):
        yield replace(_along(case, _lines_for(case, length, count), 0), form=FAR_APART)


def exact_lines(length: int, count: int) -> Any:
    """Sums and products of these are exact in any order, and the largest values have no ties."""
    dice = torch.Generator().manual_seed(length)
    signs = torch.randint(2, (count, PERIOD), generator=dice) * 2.0 - 1
    lines = signs.repeat(1, length // PERIOD + 1)[:, :length].contiguous()
    for number, line in enumerate(lines):
        places = torch.randperm(length - 2, generator=dice)[: len(PEAKS)] + 1
        # A kernel that reads in vectors has other code for both ends of a line.
        if ends := ((), (0, -1), (-1, 0))[number % 3]:
            places[-2:] = torch.tensor(ends)
        line[places] = torch.tensor(PEAKS).float()
    return lines


def _with_lines(cases: Iterable[Case]) -> list[Case]:
    """Choose up to three calls along a dimension of one tensor. The last is in half precision."""
    fitting = [c for c in cases if len(c.tensors) == 1 and c.size > 1 and "dim" in c.named]
    # A backward op is told its input's sizes, and the CPU does not check them against the tensor.
    fitting = [case for case in fitting if "backward" not in case.overload]
    plain, halves = ([c for c in fitting if c.dtype == name] for name in ("float32", "float16"))
    if fitting and fitting[0].overload.startswith(("any", "all")):  # they copy floats to bools
        plain = [case for case in fitting if case.dtype == "bool"]
    # The last case differs most from the first in its other arguments.
    return [*plain[:1], *plain[1:][-1:], *halves[-1:]]


def _along(case: Case, lines: Any, dim: int) -> Case:
    tensor = lines.movedim(1, dim).contiguous().to(case.tensors[0].dtype)
    arguments = op_named("aten", case.overload)._schema.arguments
    listed = any(a.name == "dim" and "List" in str(a.type) for a in arguments)
    others = {name: tensor for name, value in case.named.items() if torch.is_tensor(value)}
    return case.with_arguments("long lines", others | {"dim": [dim] if listed else dim})


def _distinct(length: int, count: int) -> Any:
    """No line has a tie, so an op that orders it has only one right answer."""
    line = torch.randperm(length, generator=torch.Generator().manual_seed(length)) / 4 - length // 8
    return torch.stack([line.roll(7 * number) for number in range(count)])


def _lines_for(case: Case, length: int, count: int) -> Any:
    """For `any` and `all`, one value decides each line, but none decides the last of several."""
    lines = exact_lines(length, count)
    if not case.overload.startswith(("any", "all")):
        return lines
    decides = lines == max(PEAKS)
    decides[max(1, count - 1) :] = False
    return decides != case.overload.startswith("all")
