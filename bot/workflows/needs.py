"""Whether a job may publish the ops that it brings along."""

import asyncio

from bot.jobs import Job, Pull, Record
from bot.publish import rivals
from bot.sweep.plan import own_pull_holds
from bot.workflows.context import current
from bot.workflows.steps import step
from runners.protocol import op_of


class Block(Record):
    reason: str
    waits_for: tuple[str, ...]
    rival: Pull | None = None


@step("claim-needs")
async def claim_needs(job: Job) -> Block | None:
    """Take the job's needed ops for its own pull request, or say what must be merged first."""
    context = current()
    limit = context.settings.max_ops_per_pull
    if len(job.brought) >= limit:
        reason = (
            f"With the ops that it needs, its pull request would change {len(job.brought) + 1} "
            f"ops, and max_ops_per_pull allows {limit}."
        )
        return Block(reason=reason, waits_for=job.brought)
    # Claim, then look: a job that gave up its claim has its pull request on GitHub by now.
    if held := await asyncio.to_thread(context.jobs.claim, job.id, job.brought):
        api, holder = held
        reason = f"It needs `{api}`, which the job for `{holder.api}` in `{holder.issue}` has."
        return Block(reason=reason, waits_for=(api,))
    return await _already_proposed(job)


async def _already_proposed(job: Job) -> Block | None:
    assert job.api
    upstream = current().upstreams["paddle"]
    ours = await upstream.own_pulls(only_open=not job.swept_with)
    holds = own_pull_holds(ours)
    for api in job.brought:
        pull = rivals.carrier(ours, api, job.api) or await rivals.find_rival(upstream, op_of(api))
        if pull:
            reason = f"It needs `{api}`, which an open pull request already has."
            return Block(reason=reason, waits_for=(api,), rival=pull)
        # A person may ask for a declined op again; the sweep may not slip it in.
        if job.swept_with and api in holds and holds[api].why == "declined":
            reason = f"It needs `{api}`, which was declined."
            return Block(reason=reason, waits_for=(api,), rival=holds[api].pull)
    return None
