"""This module has an extension, from its command to the compat jobs for what it needs."""

import asyncio

from dbos import DBOS

from bot.jobs import control
from bot.jobs.context import current
from bot.jobs.declined import without_declined
from bot.jobs.lifecycle import Ended, decided, require_wanted, run_to_end
from bot.jobs.run import Offer, run_on_runner
from bot.jobs.status import record, say
from bot.jobs.steps import step
from bot.kinds.compat.public import CompatRecord, job_for_library
from bot.kinds.extension.record import Approved, ExtensionRecord, Reported
from bot.kinds.extension.sources import project_at
from bot.kinds.extension.text import report_comment
from bot.kinds.extension.work import WORK
from bot.model.errors import Problem
from runners.extension.status import judged
from runners.protocol import BadName, api_name
from runners.protocol.extension import ExtensionJob, ExtensionResult

MOST_NEEDS = 300


@DBOS.workflow(name="extension-job", max_recovery_attempts=None)
async def extension_job(job_id: str) -> None:
    await run_to_end(job_id, ExtensionRecord, _work)


async def _work(job: ExtensionRecord) -> None:
    result = await _run(job)
    if result.error:
        raise Problem(result.error)
    # The status follows from the evidence, whatever the runner has called it.
    result, commit = judged(result), result.commit or ""
    needed = _needs(result)
    if not await _post(job, result):
        raise Problem("GitHub refused the report's comment. The thread may be locked.")
    job = await record(job, Reported(commit, result.status, needed))
    if not needed:
        raise Ended("published")
    job = await record(job, Approved(await decided(job, await _patience())))
    await require_wanted(job)
    for queued in await _admit(job):
        await control.start_workflow(queued)


def _needs(result: ExtensionResult) -> list[str]:
    try:
        names = list(dict.fromkeys(api_name(need.name) for need in result.needed))
    except BadName:
        raise Problem("The runner's result has a need whose name is malformed.") from None
    if len(names) > MOST_NEEDS:
        raise Problem(f"The project needs more than {MOST_NEEDS} ops and APIs.")
    return names


@step("run-extension", preemptible=True)
async def _run(job: ExtensionRecord) -> ExtensionResult:
    async def prepare() -> Offer[ExtensionJob]:
        github = str(current().settings.github_url)
        sources = await asyncio.to_thread(project_at, github, job.repository, job.ref)
        return Offer(ExtensionJob(id=job.id, sources=sources))

    return await run_on_runner(WORK, job.id, prepare, shown_on=job)


@step("post-report")
async def _post(job: ExtensionRecord, result: ExtensionResult) -> bool:
    origin = f"{job.repository}@{(result.commit or '')[:10]}"
    return await say(job.issue, report_comment(job.report_marker, origin, result), or_later=False)


@step("extension-patience")
async def _patience() -> float:
    return current().settings.approval_timeout_seconds


@step("admit-needs")
async def _admit(job: ExtensionRecord) -> list[CompatRecord]:
    """All are admitted before any starts, so that none brings along another's op."""
    admitted = []
    for api in job.needed:
        wanted = await without_declined(job_for_library(job, api, job.repository))
        admitted.append(await asyncio.to_thread(current().jobs.admit, wanted))
    return [each for each in admitted if each and each.active]
