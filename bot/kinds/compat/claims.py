"""This module decides whether a job may publish the ops that it brings along."""

import asyncio
from collections.abc import Mapping, Sequence

from bot.jobs.context import current
from bot.jobs.steps import step
from bot.kinds.compat import competing
from bot.kinds.compat.holds import own_pull_holds
from bot.kinds.compat.needs import Block, in_order, too_many, waiting_for
from bot.kinds.compat.record import CompatRecord, NeedsQueued
from bot.kinds.compat.upstreams import upstream_of
from bot.model.job import Resuming


@step("claim-needs")
async def claim_needs(job: CompatRecord) -> Block | None:
    """Take the job's needed ops for its own pull request, or say what must be merged first."""
    if block := too_many(job, current().settings.max_ops_per_pull):
        # If each of them has had its job, another round would end here again.
        if not (block.waits_for and set(block.waits_for) <= job.queued_needs.keys()):
            await _resume_later(job, block, in_order(job, block.waits_for))
    elif block := await _taken(job):
        await _resume_later(job, block, {})
    return block


async def _resume_later(
    job: CompatRecord, block: Block, queued: Mapping[str, Sequence[str]]
) -> None:
    """Nobody merges a dry run's pull requests, and the sweep comes back to its ops itself."""
    if not current().live_service or job.follow_up or job.swept_with:
        return

    def resuming(latest: CompatRecord) -> CompatRecord:
        if not latest.active:
            return latest
        ops = tuple(dict.fromkeys((*latest.resumes, *block.ops)))
        return latest.changed(Resuming(ops), NeedsQueued({**latest.queued_needs, **queued}))

    await asyncio.to_thread(current().jobs.revise, job, resuming)


async def _taken(job: CompatRecord) -> Block | None:
    new = [api for api in job.brought if not (job.follow_up and api in job.follow_up.held)]
    # Claim, then look: a job that gave up its claim has its pull request on GitHub by now.
    if held := await asyncio.to_thread(current().jobs.claim, job.id, new):
        api, holder = held
        reason = f"It needs `{api}`, which the job for `{holder.api}` in `{holder.issue}` has."
        return waiting_for(job, api, reason)
    return await _already_proposed(job, new)


async def _already_proposed(job: CompatRecord, apis: Sequence[str]) -> Block | None:
    upstream, live = upstream_of("paddle"), current().settings.live
    # Only a person's `/retry` or `opferry run` may bring an op that was declined.
    ours = await upstream.own_pulls(only_open=job.retried or not current().serving)
    holds = own_pull_holds(ours)
    for api in apis:
        carrier = competing.carrier(ours, api, job, every_part=not live)
        if pull := carrier or await competing.find_competing_pull(upstream, api):
            reason = f"It needs `{api}`, which an open pull request already has."
            return waiting_for(job, api, reason, pull)
        if api in holds and holds[api].why == "declined":
            reason = f"It needs `{api}`, which was declined. `/retry` brings it all the same."
            return waiting_for(job, api, reason, holds[api].pull)
    return None
