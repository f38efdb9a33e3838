"""This is the one way in which a job's work reaches a pull request, which is then watched.

A job first gets a turn from `bot.jobs.turns`.

These functions are called inside steps. A step may run twice, so each looks before it writes.
"""

import asyncio
import contextlib
from collections.abc import Callable

from bot.forge.protocols import PullText, Upstream
from bot.jobs.branches import Proposal, push_proposal
from bot.jobs.context import current, watching
from bot.jobs.status import write_comment
from bot.jobs.text import job_marker
from bot.model.errors import NoRoom, Problem
from bot.model.job import Change, J, Job, Opened
from bot.model.records import Pull
from bot.model.watch import WatchChange


def fork_lock(upstream: Upstream) -> contextlib.AbstractAsyncContextManager[None]:
    """Only one job at a time may use a fork, since each moves the fork's base branch."""
    return current().lock(f"fork {upstream.repository}")


async def push(
    upstream: Upstream, job: Job, proposal: Proposal, onto: tuple[Pull, str] | None = None
) -> str:
    """Push a proposal to our fork, and return the branch.

    `onto` is a pull request that must still be open, with the head that it must still have.
    """
    async with fork_lock(upstream):
        await _require_active(job)
        if not onto:
            return await push_proposal(upstream, job, proposal)
        pull, head = onto
        assert pull.branch
        if (await watching().checks.pull(pull.thread)).state != "open":
            raise Problem(f"{pull} is no longer open.")
        return await push_proposal(upstream, job, proposal, (pull.branch, head))


async def open_pull(
    upstream: Upstream,
    job: J,
    branch: str,
    text: PullText,
    *,
    draft: bool,
    renew: bool = True,
    noted_as: Callable[[Pull], Change] = Opened,
    watched: WatchChange | None = None,
) -> J:
    """Open or adopt the branch's pull request, note it on the job, and watch its checks.

    With `renew`, one that is adopted gets this text and this draft state. `watched` is what the
    kind wants remembered with the watch.
    """
    context = current()
    async with fork_lock(upstream):
        await _require_active(job)
        pulls = await upstream.pulls_from(branch)
        pull = next((p.pull for p in pulls if p.open or job_marker(job) in p.body), None)
        if pull is None:
            await _require_room(upstream)
            pull = await upstream.open_pull(branch, text, draft=draft)
        elif renew:
            await upstream.edit_pull(pull, text)
            await upstream.set_draft(pull, draft)
    job = await asyncio.to_thread(context.jobs.update, job, noted_as(pull))
    if context.watching:
        ours = WatchChange(job=job.id, api=job.api, companions=job.companions, auto_fixes=())
        ours.update(watched or {})
        await asyncio.to_thread(context.watches.start, pull.thread, **ours)
    if not job.active:
        # It was cancelled while GitHub was opening it, so no later step will show the link.
        await write_comment(job.issue)
    return job


async def _require_active(job: Job) -> None:
    """A cancel may come while a step waits for a lock or for its next attempt."""
    if not (await asyncio.to_thread(current().jobs.get, job.id)).active:
        raise Problem("The job was cancelled.")


async def _require_room(upstream: Upstream) -> None:
    """A turn promised room, but a maintainer may since have reopened a pull request."""
    settings = current().settings
    if settings.live and len(await upstream.own_pulls(only_open=True)) >= settings.max_open_pulls:
        raise NoRoom(f"{upstream.repository} has as many pull requests as max_open_pulls allows.")
