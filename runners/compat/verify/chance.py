"""Judging a random op's values: their range, and their distribution against libtorch's sample."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from runners.compat.verify.values import Array, Tensor, Value

SAMPLE = 1000
"""The fewest values from which a distribution is judged."""
FALSE_ALARM = 1e-9
"""How often one case refuses a right distribution."""

_Arguments = Mapping[str, Any]
_Law = Callable[[_Arguments, Array], tuple[Array | bool, Array]]
"""Gives which values are possible, and a statistic whose distribution says the most."""


def _between(arguments: _Arguments, values: Array) -> tuple[Array, Array]:
    low, high = arguments.get("from", 0), arguments.get("to", 1)
    return (low <= values) & ((values < high) | (values == low)), values


def _normal(arguments: _Arguments, values: Array) -> tuple[Array, Array]:
    mean, deviation = _floats(arguments.get("mean", 0)), _floats(arguments.get("std", 1))
    standard = (values - mean) / deviation
    return np.isfinite(values) | ~np.isfinite(mean + deviation), standard


def _whole(arguments: _Arguments, values: Array) -> tuple[Array, Array]:
    inside = (arguments.get("low", 0) <= values) & (values < _floats(arguments["high"]))
    return inside & (values == np.floor(values)), values


def _permutation(arguments: _Arguments, values: Array) -> tuple[Array, Array]:
    return np.sort(values) == np.arange(values.size), np.diff(values)


def _bernoulli(arguments: _Arguments, values: Array) -> tuple[Array, Array]:
    chance = _floats(arguments.get("p", arguments["self"]))
    possible = ((values == 0) & (chance < 1)) | ((values == 1) & (chance > 0))
    return possible, values - chance


def _multinomial(arguments: _Arguments, values: Array) -> tuple[Array | bool, Array]:
    weights, drawn = np.atleast_2d(_floats(arguments["self"]), values.astype(np.int64))
    if ((drawn < 0) | (drawn >= weights.shape[1])).any():
        return False, values
    chosen = np.take_along_axis(weights, drawn, axis=1)
    if arguments["replacement"]:
        return chosen > 0, chosen
    # Once a row's weights are used up, libtorch goes on with those of zero.
    spent = np.arange(drawn.shape[1]) >= (weights > 0).sum(axis=1, keepdims=True)
    return ((chosen > 0) | spent) & (np.diff(np.sort(drawn)) != 0).all(), chosen


JUDGED: dict[str, _Law] = {
    "bernoulli": _bernoulli,
    "multinomial": _multinomial,
    "normal": _normal,
    "rand": _between,
    "rand_like": _between,
    "randint": _whole,
    "randint_like": _whole,
    "randn": _normal,
    "randn_like": _normal,
    "randperm": _permutation,
    "uniform": _between,
}


def chance_fault(op: str, arguments: Mapping[str, Value], want: Array, got: Array) -> str | None:
    with np.errstate(all="ignore"):
        (right, theirs), (possible, ours) = (
            JUDGED[op](arguments, values.astype(np.float64)) for values in (want, got)
        )
    # A narrow dtype may round libtorch's own values out of the range.
    if np.all(right) and not np.all(possible):
        return "Paddle gives values that cannot be drawn"
    return distribution_gap(theirs, ours) if ours.size >= SAMPLE else None


def distribution_gap(theirs: Array, ours: Array) -> str | None:
    """Say how two samples of one size differ, if that is by more than chance."""
    gap = _kolmogorov_smirnov(theirs.ravel(), ours.ravel())
    limit = math.sqrt(-math.log(FALSE_ALARM / 2) / ours.size)
    return f"the distributions differ by {gap:.3f}, over {limit:.3f}" if gap > limit else None


def _kolmogorov_smirnov(one: Array, two: Array) -> float:
    """The largest gap between the cumulative shares of two samples of one size."""
    every = np.concatenate([one, two])
    below = [np.searchsorted(np.sort(sample), every, side="right") for sample in (one, two)]
    return float(np.abs(below[0] - below[1]).max()) / one.size


def _floats(value: Value) -> Array:
    return np.asarray(value.array if isinstance(value, Tensor) else value).astype(np.float64)
