"""These pure functions find the ops that a job brings along with those it was asked for."""

from collections.abc import Sequence
from typing import Annotated

from bot.kinds.compat.record import CompatRecord
from bot.model.errors import Problem
from bot.model.records import Pull, Record, canonical, is_well_formed, stored_as
from runners.protocol import OpReport, api_name
from runners.protocol.apis import apis_over


class Block(Record):
    """This says why ops cannot be published until others are merged."""

    reason: str
    waits_for: tuple[str, ...]
    competing_pull: Annotated[Pull | None, stored_as("rival")] = None
    ops: tuple[str, ...] = ()
    """These are the ops of the job that it holds back. An empty tuple stands for all of them."""


def needed_by(asked: Sequence[OpReport], reports: Sequence[OpReport]) -> tuple[OpReport, ...]:
    """Return the other ops that these need, directly or not, each after what it needs itself."""
    waiting = {canonical(report.name): report for report in reports if report not in asked}
    ordered: list[OpReport] = []

    def visit(report: OpReport) -> None:
        for name in report.needs:
            if need := waiting.pop(canonical(name), None):
                visit(need)
                ordered.append(need)

    for report in asked:
        visit(report)
    # These names go into titles, markers and the list of allowed paths.
    if any(not is_well_formed(report.name) for report in ordered):
        raise Problem("The runner's result has a needed op whose name is malformed.")
    return tuple(ordered)


def brought_by(job: CompatRecord) -> dict[str, tuple[str, ...]]:
    """Map each op that was asked for to the ops that the pull request brings for its sake."""
    everything, brought = (*job.needed, *job.reports), {}
    for report in job.reports:
        needs = {api_name(need.name) for need in needed_by([report], everything)}
        brought[api_name(report.name)] = tuple(api for api in job.brought if api in needs)
    return brought


def in_order(job: CompatRecord, apis: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """Map each of these needed ops to those among them that it needs itself."""
    reports = {api_name(report.name): report for report in job.needed}
    needs = {api: [api_name(r.name) for r in needed_by([reports[api]], job.needed)] for api in apis}
    # Only earlier ones count, so that a circle in a runner's result holds nothing up.
    return {api: tuple(n for n in apis[:at] if n in needs[api]) for at, api in enumerate(apis)}


def waiting_for(
    job: CompatRecord, api: str, reason: str, competing_pull: Pull | None = None
) -> Block:
    """Return the block on those of the job's ops that need `api`."""
    ops = tuple(asked for asked, brought in brought_by(job).items() if api in brought)
    return Block(reason=reason, waits_for=(api,), competing_pull=competing_pull, ops=ops)


def too_many(job: CompatRecord, limit: int) -> Block | None:
    """Return the block on the first op that takes the pull request past `limit` ops.

    The ops that were asked for count as one, however many they are.
    """
    asked = any(api in job.changed_ops for api in job.apis)
    together: set[str] = set()
    for api, everything in brought_by(job).items():
        # An op and its hand-written overloads count as one, or each would wait for the other.
        own = {each.name for each in apis_over(api)}
        brought = tuple(name for name in everything if name not in own)
        together |= set(brought)
        allowed = f"and max_ops_per_pull allows {limit}"
        if (alone := len(brought) + asked) > limit:
            reason = f"With the ops that it needs, its pull request would change {alone} ops"
            return Block(reason=f"{reason}, {allowed}.", waits_for=brought, ops=(api,))
        if len(together) + asked > limit:
            reason = f"With the others, it would bring {len(together)} more ops, {allowed} in all."
            return Block(reason=f"{reason} It needs a job of its own.", waits_for=(), ops=(api,))
    return None
