"""These pure functions say whether Paddle's outcome of a call is torch's, as the verifier does."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import ml_dtypes
import numpy as np

from runners.compat.public import (
    FACTORS,
    Array,
    DType,
    as_accurate,
    close,
    distribution_gap,
)
from runners.extension.inside.frames import Frame, Json

MOST_STRAYS = 0.03
"""Where torch draws one value every time, Paddle may draw another so often, by chance."""
_NOT_THE_SAME_ERROR = re.compile(r"kernel .* is not registered|NotImplementedError", re.IGNORECASE)


@dataclass(frozen=True)
class Fault:
    detail: str
    refusal: bool = False
    """Paddle has thrown an error, and so has given no wrong answer."""
    label: str | None = None
    """Only the values of this part differ."""


def faults(torch: Frame, paddle: Frame) -> Iterator[Fault]:
    """Yield each way in which Paddle's outcome differs."""
    if "crash" in paddle.head:
        yield Fault(f"Paddle crashes ({paddle.head['crash']})")
        return
    theirs, ours = torch.head["error"], paddle.head.get("unable") or paddle.head["error"]
    if theirs and not ours:
        yield Fault(f"torch throws ({theirs}); Paddle returns")
    elif ours and (not theirs or "unable" in paddle.head or _is_other_error(theirs, ours)):
        yield Fault(f"torch {'throws' if theirs else 'returns'}; Paddle throws ({ours})", True)
    elif not theirs:
        yield from _faults_of_parts(torch, paddle)


def _is_other_error(theirs: str, ours: str) -> bool:
    """Paddle may throw only because it lacks a kernel, or cannot take the arguments."""
    if ours.startswith("TypeError") and "incompatible" in ours:
        return "incompatible" not in theirs
    lacking = "not implemented" in theirs or theirs.startswith("NotImplementedError")
    return bool(_NOT_THE_SAME_ERROR.search(ours)) and not lacking


def _faults_of_parts(torch: Frame, paddle: Frame) -> Iterator[Fault]:
    theirs, ours = dict(torch.head["parts"]), dict(paddle.head["parts"])
    their_error, our_error = (parts.pop("the backward pass", None) for parts in (theirs, ours))
    for label in theirs | ours:
        want, got = theirs.get(label), ours.get(label)
        if label.startswith("the gradient") and not (want and got):
            # No gradient means the same as a gradient of zeros.
            only = array(torch if want else paddle, label)
            if only.any() and not (their_error or our_error):
                yield Fault(f"only {'torch' if want else 'Paddle'} gives {label}")
        elif _described(want) != _described(got):
            yield Fault(f"{label} is {_described(want)} on torch and {_described(got)} on Paddle")
        elif isinstance(want, dict) and got:
            if want.get("home") != got.get("home"):
                yield Fault(f"{label} is {_home(want)} on torch and {_home(got)} on Paddle")
            elif (places := far(torch, paddle, label).nonzero()[0]).size:
                pair = (array(frame, label)[places[0]] for frame in (torch, paddle))
                values = "{} on torch and {} on Paddle".format(*pair)
                yield Fault(f"element {places[0]} of {label} is {values}", label=label)
    if our_error and not their_error:
        yield Fault(f"only Paddle's backward pass throws ({our_error['error']})", True)


def _described(part: Json) -> str:
    if not isinstance(part, dict):
        return str(part or "unchanged or absent")
    return f"a number ({part['dtype']})" if "number" in part else f"{part['dtype']}{part['sizes']}"


def _home(part: Json) -> str:
    if not part.get("home"):
        return "new memory"
    return "a view of an argument at byte {1} with strides {2}".format(*part["home"])


def _dtype(frame: Frame, label: str) -> DType:
    return DType.__members__.get(frame.head["parts"][label]["dtype"], DType.uint8)


def array(frame: Frame, label: str) -> Array:
    dtype = _dtype(frame, label)
    # Bools are compared as bytes, since a byte other than 0 and 1 is no valid bool.
    kind = np.uint8 if dtype is DType.bool else dtype.numpy
    return np.frombuffer(frame.blobs[frame.head["parts"][label]["blob"]], kind)


def far(one: Frame, other: Frame, label: str) -> Array:
    """Return which elements of a part are out of tolerance."""
    want, got = array(one, label), array(other, label)
    if want.tobytes() == got.tobytes():
        return np.zeros(want.size, bool)
    return ~close(want, got, _dtype(one, label))


def has_alike(one: Frame, other: Frame, label: str) -> bool:
    """Say whether the other outcome has this part with the same sizes."""
    part = other.head.get("parts", {}).get(label)
    return isinstance(part, dict) and part["sizes"] == one.head["parts"][label]["sizes"]


def accurate(torch: Frame, paddle: Frame, label: str, doubles: Sequence[Frame]) -> bool:
    """Judge a part against torch's answer in float64, and those on slightly moved arguments."""
    dtype, (exact, *moved) = _dtype(torch, label), doubles
    if dtype not in FACTORS or not has_alike(torch, exact, label):
        return False
    if _dtype(exact, label) is not DType.float64:
        return False
    truth = array(exact, label)

    def sensitivity() -> Array:
        epsilon = float(ml_dtypes.finfo(dtype.numpy).eps)  # type: ignore[no-untyped-call]
        gaps = [abs(array(each, label) - truth) for each in moved if has_alike(torch, each, label)]
        return np.asarray(np.nan_to_num([epsilon * abs(truth), *gaps], posinf=0).max(axis=0))

    return as_accurate(array(paddle, label), [array(torch, label)], truth, dtype, sensitivity)


def distribution_fault(torch: Frame, paddle: Frame) -> Fault | None:
    """Compare two tables of draws, a column at a time."""
    if "labels" not in paddle.head:
        return Fault(f"Paddle fails in the draws ({' '.join(map(str, paddle.head.values()))})")
    theirs, ours = _columns(torch), _columns(paddle)
    absent = np.full(torch.head["rows"], math.inf)
    for label in theirs | ours:
        want, got = theirs.get(label, absent), ours.get(label, absent)
        # A value that is only rounded differently is the same draw.
        known = np.unique(want)
        above = np.searchsorted(known, got).clip(max=known.size - 1)
        for near in (known[above], known[(above - 1).clip(min=0)]):
            whole = (near == np.floor(near)) & (got == np.floor(got))
            got = np.where(close(near, got, DType.float32) & ~whole, near, got)
        if known.size == 1 and (got != known[0]).mean() > MOST_STRAYS:
            return Fault(f"{label} is the same in each of torch's draws, and not in Paddle's")
        if gap := distribution_gap(want, got):
            return Fault(f"for {label}, {gap}")
    return None


def _columns(table: Frame) -> dict[str, Array]:
    values = np.frombuffer(table.blobs[0], np.float64).reshape(table.head["rows"], -1)
    return dict(zip(table.head["labels"], values.T, strict=True))
