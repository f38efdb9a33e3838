"""Running trials on Paddle and saying which fail."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from runners.compat.aten import Entry, Op
from runners.compat.verify.compare import Mismatch, compare
from runners.compat.verify.driver import Driver, Target
from runners.compat.verify.oracle import Trial

KEEPS_LAYOUT = frozenset({"flip"})
"""Ops that are neither pointwise nor views, and whose strides are judged all the same."""


def strides_judged(op: Op) -> frozenset[Entry]:
    """The entries whose new results must have libtorch's layout. A view's always must."""
    overloads = (o for o in op.overloads if o.pointwise or op.name in KEEPS_LAYOUT)
    return frozenset(entry for o in overloads for form in o.forms for entry in form.entries)


def failures(
    op: Op,
    paddle: Driver,
    trials: Iterable[Trial],
    target_of: Callable[[Entry], Target] = lambda entry: ("", entry),
) -> Iterator[tuple[Trial, Mismatch]]:
    """The trials that fail, as they are found, so that a caller can stop at the first."""
    with_layout = strides_judged(op)

    def attempt(trial: Trial) -> Mismatch | None:
        case = trial.case
        actual = paddle.run(case, target_of(case.entry))
        return compare(case, trial.expected, actual, layout=case.entry in with_layout)

    paddle.restart()
    for trial in trials:
        mismatch = attempt(trial)
        if mismatch and mismatch.kind == "crash":
            # The crash left a new process, so this time the case runs alone.
            detail = f"passes alone, but {mismatch.detail} after earlier cases: one damages memory"
            mismatch = attempt(trial) or replace(mismatch, detail=detail)
        if mismatch:
            yield trial, mismatch
