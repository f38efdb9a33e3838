"""A compat job, from its label to its two pull requests."""

from dbos import DBOS

from bot import decisions
from bot.forge.ports import IssueState
from bot.jobs import PROJECTS, Job
from bot.workflows.context import current
from bot.workflows.errand import build_from_source
from bot.workflows.publish import check_patch, find_rival, publish
from bot.workflows.stages import Ended, approval, stop_for_needs, to_its_end, verified
from bot.workflows.status import advance
from bot.workflows.steps import step
from handlers.intents import Issue


@DBOS.workflow(name="compat-job", max_recovery_attempts=None)
async def compat_job(job_id: str) -> None:
    # Steps that are added at the end change no replay.
    if job := await to_its_end(job_id, _carry):
        await build_from_source(job)


async def _carry(job: Job) -> None:
    await _stop_for_rival(job)
    job, patches = await verified(job)
    await stop_for_needs(job)
    # Both before either is pushed, so that a bad PCAT patch leaves no lone Paddle PR.
    for project in PROJECTS:
        await check_patch(job, project, patches[project])
    approved_by = await approval(job)
    # Much time may have passed, and the delivery that would have cancelled us may be lost.
    if reason := decisions.abandoned(job, await read_issue(job.issue)):
        raise Ended(state="cancelled", reason=reason)
    await _stop_for_rival(job)
    await stop_for_needs(job)
    await publish(await advance(job.id, state="publishing", approved_by=approved_by), patches)


async def _stop_for_rival(job: Job) -> None:
    if rival := await find_rival(job):
        raise Ended(state="duplicate", rival=rival, reason=f"{rival} already has {job.api}.")


@step("read-issue")
async def read_issue(issue: Issue) -> IssueState:
    return await current().tracker.issue(issue)
