"""Getting a job's result from a runner. A workflow of its own, which a cancel interrupts."""

import asyncio
from collections.abc import Sequence
from typing import Any

from dbos import DBOS, SetWorkflowID

from bot.errors import Problem
from bot.fleet.board import Whereabouts
from bot.jobs import PROJECTS, Errand, Job, Project
from bot.publish.sources import sources_at
from bot.settings import Settings
from bot.workflows.context import current
from bot.workflows.status import announce, record, try_comment
from bot.workflows.steps import step
from runners.protocol import CompatJob, CompatResult, Patch, api_name

QUEUE = "local-runner"
"""This and the workflow's name are stored with work in flight. Any runner serves them."""
MAX_PROGRESS_LENGTH = 300


async def result_of(job: Job) -> CompatResult:
    with SetWorkflowID(f"{job.id}-run"):
        handle = await DBOS.enqueue_workflow_async(QUEUE, _run_workflow, job.id)
    DBOS.wake_queue(QUEUE)
    return CompatResult.model_validate(await handle.get_result(polling_interval_sec=0.25))


@DBOS.workflow(name="run-locally", max_recovery_attempts=None)
async def _run_workflow(job_id: str) -> dict[str, Any]:
    try:
        job = await record(job_id)
        # Before there were leases, this was where a job began to run.
        if not await DBOS.patch_async("leases"):
            await announce(job.issue)
        result = await _run(job) if job.active else CompatResult(job_id=job_id, error="Cancelled.")
    except Problem as problem:
        result = CompatResult(job_id=job_id, error=str(problem))
    return result.model_dump(mode="json")


@step("run", preemptible=True)
async def _run(job: Job) -> CompatResult:
    context, leases = current(), current().board.leases
    if not await asyncio.to_thread(leases.outcome, job.id):
        asked = runner_job(job, context.settings)
        if job.errand:
            asked = asked.model_copy(update=await _for_errand(job, job.errand))
        needs = needs_of(asked, context.settings.runner_needs)
        # Only an agent can do anything with a failure's evidence.
        if asked.feedback and await context.board.has_runner_for([*needs, "agent"]):
            needs.append("agent")
        await asyncio.to_thread(leases.offer, asked, needs)
    return CompatResult.model_validate_json(await attend(job, job.id))


async def attend(job: Job, lease: str) -> str:
    """Inside a step: wait for a lease's result, and show its progress on the job."""
    context = current()
    shown = await asyncio.to_thread(context.jobs.get, job.id)
    if not shown.active:  # cancelled before there was an offer to withdraw
        await asyncio.to_thread(context.board.leases.cancel, lease)

    async def on_change(now: Whereabouts) -> None:
        nonlocal shown
        before, shown = (
            shown,
            await asyncio.to_thread(
                context.jobs.update,
                job.id,
                state="running" if now.runner else "queued",
                progress=now.progress and now.progress[:MAX_PROGRESS_LENGTH],
                runner=now.runner,
                awaits=now.awaited,
            ),
        )
        if (before.state, before.awaits) != (shown.state, shown.awaits):
            await try_comment(job.issue)

    return await context.board.result(lease, on_change)


def runner_job(job: Job, settings: Settings) -> CompatJob:
    return CompatJob(
        id=job.id,
        ops=(job.op,),
        date=job.created_at.date(),
        paddle_base=settings.base("paddle_base"),
        pcat_base=settings.base("pcat_base"),
        depth="full" if "full" in settings.runner_needs else "overlay",
    )


def needs_of(job: CompatJob, configured: Sequence[str]) -> list[str]:
    needs = {"compat", *configured} - {"full"}
    needs |= {"full"} if job.depth == "full" else set()
    return sorted(needs | ({"sandbox"} if job.brings_code else set()))


async def _for_errand(job: Job, errand: Errand) -> dict[str, object]:
    """The files go with the job: the runner's checkouts have neither the head nor the new base."""
    refs: dict[Project, str | None]
    changes: dict[str, object] = {
        "date": errand.date,
        "seed": errand.seed,
        "feedback": errand.evidence,
        "recipe": errand.recipe,
    }
    if errand.purpose == "full":
        return changes | {"depth": "full"}  # that builds whole checkouts, so the runner's own
    if errand.purpose == "verify":
        refs = {"paddle": errand.heads["paddle"]}
        changes = {"ops": tuple(map(api_name, job.ops)), "agent": False}
    else:
        # A merged pull request's base has its change, and the op would not be written again.
        bases = {p: f"refs/heads/{current().upstreams[p].base}" for p in errand.heads}
        refs = {p: bases.get(p) or job.base_commits.get(p) for p in PROJECTS}
    for project, ref in refs.items():
        if ref:
            remote = await current().upstreams[project].source(Patch(diff=""))
            changes[f"{project}_sources"] = await asyncio.to_thread(
                sources_at, remote, ref, project
            )
    return changes | {"depth": "overlay"}
