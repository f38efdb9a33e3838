"""Running trials on Paddle and saying which fail."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from runners.compat.aten import Entry, Op
from runners.compat.verify.compare import Mismatch, compare
from runners.compat.verify.driver import Driver, Route, directly
from runners.compat.verify.oracle import Trial

KEEPS_LAYOUT = frozenset({"flip"})
"""Ops that are neither pointwise nor views, and whose strides are judged all the same."""


def strides_judged(op: Op) -> frozenset[Entry]:
    """The entries whose new results must have libtorch's layout. A view's always must."""
    overloads = (o for o in op.overloads if o.pointwise or op.name in KEEPS_LAYOUT)
    return frozenset(entry for o in overloads for form in o.forms for entry in form.entries)


def failures(
    op: Op, paddle: Driver, trials: Iterable[Trial], route: Route = directly
) -> Iterator[tuple[Trial, Mismatch]]:
    """The trials that fail, as they are found, so that a caller can stop at the first."""
    with_layout = strides_judged(op)

    def judged(batch: Sequence[Trial]) -> list[Mismatch | None]:
        outcomes = paddle.run_all((trial.case for trial in batch), route)
        return [
            compare(trial.case, trial.expected, actual, layout=trial.case.entry in with_layout)
            for trial, actual in zip(batch, outcomes, strict=True)
        ]

    paddle.restart()
    for batch in _growing_batches(trials):
        for trial, mismatch in zip(batch, judged(batch), strict=True):
            if mismatch and mismatch.kind == "crash":
                paddle.restart()
                detail = f"passes alone, but after earlier cases {mismatch.detail}"
                mismatch = judged([trial])[0] or replace(mismatch, detail=detail)
            if mismatch:
                yield trial, mismatch


def _growing_batches(trials: Iterable[Trial]) -> Iterator[list[Trial]]:
    """Small at first, as wrong code fails early; never so many large cases as to fill memory."""
    batch: list[Trial] = []
    most = 2
    for trial in trials:
        batch.append(trial)
        if len(batch) == most or trial.case.large:
            yield batch
            batch, most = [], min(2 * most, 256)
    yield batch
