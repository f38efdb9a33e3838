"""Work that is too large for one Paddle pull request, as several that are merged in order.

Ops go in the order of their needs, as many to a part as fit. Where one op is too large only
because of the helpers that it brings, those go ahead of it, with tests of their own.
"""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from runners.aten.ops import Op
from runners.compat.apis.work import ApiWork
from runners.compat.campaign import Campaign
from runners.compat.emit.harness import Source, run_gtests
from runners.compat.emit.record import with_gtest
from runners.compat.emit.support import new_helpers
from runners.compat.emit.tests import helper_test
from runners.compat.gates.approvals import MOST_ADDED_LINES, MOST_FILES
from runners.compat.gates.coverage import Lines
from runners.compat.gates.patch import Gates
from runners.compat.gates.review import added_lines, reviewed
from runners.compat.tree import Tree, Trees
from runners.compat.work import AnyWork, Work
from runners.cpp.formatting import formatted
from runners.protocol import OpPaths, Part
from runners.protocol.apis import apis_over
from runners.protocol.paths import COMPAT, TEST_UTILS, TESTS

Item = TypeVar("Item")


class _Unsound(Exception):
    """A part fails its tests without the parts after it."""


def split(
    campaign: Campaign, wanted: Sequence[AnyWork], asked: Sequence[Op] = ()
) -> tuple[Part, ...]:
    """No parts if the work fits in one pull request, or cannot be divided."""
    waiting, trees = [work for work in wanted if work.record], campaign.base
    if fits(trees.paddle, campaign.patched(trees, waiting).paddle):
        return ()
    parts: list[Part] = []
    try:
        while waiting:
            campaign.progress(f"Writing and testing part {len(parts) + 1} of a series")
            part, trees = _next_part(campaign, trees, waiting)
            if part.ops and not any(earlier.ops for earlier in parts):
                _require_gates(campaign, waiting[: len(part.ops)])
            parts.append(part)
            waiting = waiting[len(part.ops) :]
    except _Unsound as fault:
        campaign.progress(f"The work stays in one pull request, as a part alone fails: {fault}")
        return ()
    return tuple(_with_overloaded(part, asked) for part in parts) if len(parts) > 1 else ()


def _with_overloaded(part: Part, asked: Sequence[Op]) -> Part:
    """A part with hand-written overloads changes their op too, whichever part has its own code."""
    ops = (op.api for op in asked if any(api.name in part.ops for api in apis_over(op.api)))
    return part.model_copy(update={"ops": tuple(dict.fromkeys((*part.ops, *ops)))})


def fits(before: Tree, after: Tree) -> bool:
    """Whether the change needs no approval for its size."""
    patch = after.patch_since(before)
    files = len(after.changed_since(before))
    return not patch or (added_lines(patch.diff) <= MOST_ADDED_LINES and files <= MOST_FILES)


def _next_part(campaign: Campaign, trees: Trees, waiting: Sequence[AnyWork]) -> tuple[Part, Trees]:
    before = trees.paddle
    works = _longest(waiting, lambda some: fits(before, campaign.patched(trees, some).paddle))
    first = waiting[0]
    if not works and isinstance(first, Work) and (ahead := _helpers_part(campaign, trees, first)):
        return ahead
    works = works or waiting[:1]
    after = campaign.patched(trees, works)
    together = [w.record.proof.gtest for w in works if isinstance(w, Work) and w.record]
    _require_passing(campaign, after.paddle, together)
    apis = (work.record for work in works if isinstance(work, ApiWork) and work.record)
    for each in (each for record in apis for each in record.proof.tests):
        _require_passing(campaign, after.paddle, [each.gtest], alone=True)
    paddle = reviewed(before, after.paddle, works)
    assert paddle
    ops = tuple(work.subject.api for work in works)
    return Part(ops=ops, paddle=paddle, pcat=after.pcat.patch_since(trees.pcat)), after


def _helpers_part(campaign: Campaign, trees: Trees, work: Work) -> tuple[Part, Trees] | None:
    """`None` where that would not help, as the op is too large even without them."""
    before, whole = trees.paddle, campaign.patched(trees, [work]).paddle
    helpers = new_helpers(before, whole)

    def with_helpers(some: Sequence[str]) -> Tree:
        paths = (TEST_UTILS, *(f"{COMPAT}/{header}" for header in some))
        return before.with_texts({path: whole.text(path) for path in paths})

    def with_their_test(some: Sequence[str]) -> tuple[Tree, Source]:
        numbers = itertools.chain([""], map(str, itertools.count(2)))
        paths = (f"{TESTS}/compat_op_{work.op.name.lower()}_helpers{n}_test.cc" for n in numbers)
        path = next(path for path in paths if path not in before)
        suite = f"Compat{OpPaths(work.op.name).camel}HelpersTest"
        test = Source(path, suite, formatted(helper_test(work.op, some, suite, campaign.date.year)))
        return with_gtest(with_helpers(some), test, before), test

    taken = _longest(helpers, lambda some: fits(before, with_their_test(some)[0]))
    if not (taken and fits(with_helpers(helpers), whole)):
        return None
    after, test = with_their_test(taken)
    paddle = reviewed(before, after, [], _require_passing(campaign, after, [test]))
    assert paddle
    return Part(ops=(), paddle=paddle), replace(trees, paddle=after)


def _longest(items: Sequence[Item], allowed: Callable[[Sequence[Item]], bool]) -> Sequence[Item]:
    """The longest start of `items` that is allowed, as all shorter ones are."""
    counts = itertools.takewhile(lambda count: allowed(items[:count]), range(1, len(items) + 1))
    return items[: max(counts, default=0)]


def _require_passing(
    campaign: Campaign, tree: Tree, tests: Sequence[Source], *, alone: bool = False
) -> list[Lines | None]:
    """Run these gtests on a part's own tree. Returns what each ran."""
    results = run_gtests(campaign.workspace, campaign.base.paddle, tree, tests, alone).values()
    if faults := [fault for result in results for fault in result.faults]:
        raise _Unsound(faults[0])
    return [result.lines for result in results]


def _require_gates(campaign: Campaign, works: Sequence[AnyWork]) -> None:
    """The base's gates, on the first ops. The service writes later parts again on a new base."""
    copies = [replace(work, checks=dict(work.checks)) for work in works]
    Gates(
        campaign.base.paddle, campaign.workspace, campaign.tree_with_needs, campaign.progress
    ).judge(copies)
    if reason := next((copy.reason for copy in copies if copy.lost), None):
        raise _Unsound(reason)
