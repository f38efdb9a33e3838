"""What Paddle's gates will see in a patch: its size, its coverage and its approvals."""

import re
from collections.abc import Iterable, Sequence

from runners.compat.gates.approvals import approvals_for
from runners.compat.gates.coverage import Lines, coverage_of
from runners.compat.tree import Tree
from runners.compat.work import AnyWork
from runners.protocol import Patch, Review


def reviewed(
    before: Tree, after: Tree, works: Sequence[AnyWork], more: Iterable[Lines | None] = ()
) -> Patch | None:
    """The patch between two trees, with its review. It builds nothing.

    `works` are those in the patch, and `more` is what its other new gtests ran.
    """
    patch = after.patch_since(before)
    if not patch:
        return None
    measured = [*(each for work in works if work.record for each in work.record.measured), *more]
    known = [lines for lines in measured if lines is not None]
    whole = bool(known) and len(known) == len(measured)
    review = Review(
        added_lines=added_lines(patch.diff),
        coverage=coverage_of(before, after, known) if whole else None,
        approvals=approvals_for(patch.diff, before),
        existing_tests=tuple(sorted({path for work in works for path in work.existing_tests})),
    )
    return patch.model_copy(update={"review": review})


def added_lines(diff: str) -> int:
    hunks = (file.partition("\n@@")[2] for file in re.split(r"(?m)^diff --git ", diff))
    return sum(hunk.count("\n+") for hunk in hunks)
