"""A blocked op gets jobs for the ops that it needs, and a new job of its own once they merge.

Nothing runs while it waits. Each poll and each merge looks at the blocked ops again.
"""

import asyncio
import datetime
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import structlog

from bot.jobs import control, decisions
from bot.jobs.context import current, watching
from bot.jobs.declined import without_declined
from bot.jobs.status import try_comment
from bot.jobs.steps import step
from bot.kinds.compat.holds import Hold, own_pull_holds
from bot.kinds.compat.record import CompatRecord
from bot.kinds.compat.upstreams import upstream_of
from bot.model.errors import Problem
from bot.model.job import SUCCEEDED, Job, LeftOut, Resuming
from bot.model.records import Pull, now

log = structlog.get_logger(__name__)


@dataclass(frozen=True)
class Outlook:
    """This is what has become of the needed ops since a job was blocked."""

    later: Sequence[CompatRecord]
    """These are the issue's later jobs, newest first, without follow-up jobs."""
    in_flight: Collection[str]
    """A job or an open pull request has these ops, or a maintainer has declined them."""

    def latest(self, api: str) -> CompatRecord | None:
        return next((job for job in self.later if api in job.mentioned), None)

    def settled(self, job: CompatRecord, api: str) -> bool:
        """Say whether there is nothing more to wait for. An op that failed waits for `/retry`."""
        if api in self.in_flight:
            return False
        if api not in job.queued_needs:
            return True
        if not (theirs := self.latest(api)):
            return False
        state = next((op.state for op in theirs.left_out if op.api == api), theirs.state)
        between_parts = state == "published" and api in theirs.unfinished
        return state in (*SUCCEEDED, "duplicate") and not between_parts


def next_ops(job: CompatRecord, op: LeftOut, outlook: Outlook) -> list[str]:
    """Return the ops to start now: the needed ops whose turn has come, or else the op itself."""
    if all(outlook.settled(job, need) for need in op.waits_for):
        return [op.api]
    return [
        need
        for need in op.waits_for
        if need in job.queued_needs
        and need not in outlook.in_flight
        and not outlook.latest(need)
        and all(outlook.settled(job, earlier) for earlier in job.queued_needs[need])
    ]


def job_for(api: str, blocked: CompatRecord, at: datetime.datetime) -> CompatRecord:
    """The new job has the blocked one's label, so that removing the label cancels it too."""
    kept = {"issue", "label", "requested_by", "by_command", "retried", "recipes", "library"}
    kept |= {"queued_needs", "earlier_parts"} if api in blocked.resumes else set()
    fields = {name: value for name, value in blocked if name in kept}
    key = f"{blocked.id}-then-{api}"
    return CompatRecord(id=decisions.job_id(key), api=api, created_at=at, since=at, **fields)


async def go_on() -> None:
    """Start the jobs that blocked ops are ready for. This runs in a workflow, and may repeat."""
    try:
        for job in await _ready():
            await control.begin(await _admit(job))
    except Problem as problem:
        log.warning("blocked ops did not move", reason=str(problem))


@step("find-unblocked")
async def _ready() -> list[CompatRecord]:
    stored = await asyncio.to_thread(current().jobs.resuming)
    return [new for job in stored for new in await _ready_for(job.as_a(CompatRecord))]


@step("admit-unblocked")
async def _admit(job: CompatRecord) -> CompatRecord | None:
    return await asyncio.to_thread(current().jobs.admit, await without_declined(job))


async def _ready_for(job: CompatRecord) -> list[CompatRecord]:
    context = current()
    later = _after(job, await asyncio.to_thread(context.jobs.of_issue, job.issue))
    # An op that has a later job, ours or a person's, is that job's to see through.
    superseded = {api for each in later for api in each.mentioned if api in job.resumes}
    ops = [op for op in job.blocked if op.api in job.resumes and op.api not in superseded]
    if not (ops or job.active):
        await asyncio.to_thread(context.jobs.update, job, Resuming(()))
    starting: list[str] = []
    try:
        for op in ops:
            starting += next_ops(job, op, Outlook(later, await _in_flight(op, later)))
        # The delivery that said so may have been lost.
        if starting and decisions.abandoned(job, await context.tracker.issue(job.issue)):
            await asyncio.to_thread(context.jobs.update, job, Resuming(()))
            await try_comment(job.issue)
            return []
    except Problem as problem:  # the next poll is the retry, and other issues need not wait
        log.warning("a blocked op did not move", job=job.id, reason=str(problem))
        return []
    return [job_for(api, job, now().astimezone()) for api in dict.fromkeys(starting)]


def _after(job: Job, newest_first: Sequence[Job]) -> list[CompatRecord]:
    later = newest_first[: [each.id for each in newest_first].index(job.id)]
    compat = (each for each in later if isinstance(each, CompatRecord))
    return [each for each in compat if not each.follow_up and each.state != "refused"]


async def _in_flight(op: LeftOut, later: Sequence[CompatRecord]) -> set[str]:
    # Jobs come first: one that ends in between then counts by its pull request.
    held = {api for api in op.waits_for if await asyncio.to_thread(current().jobs.holder, api)}
    if held == set(op.waits_for):
        return held
    holds = own_pull_holds(await upstream_of("paddle").own_pulls(only_open=False))
    competing = {api: each.competing_pull for each in later[::-1] for api in each.apis}
    return held | {
        api
        for api in op.waits_for
        if await _proposed(api, holds, competing.get(api) or op.competing_pull)
    }


async def _proposed(api: str, holds: Mapping[str, Hold], theirs: Pull | None) -> bool:
    if api in holds and holds[api].why != "merged":
        return True
    return theirs is not None and (await watching().checks.pull(theirs.thread)).state == "open"
