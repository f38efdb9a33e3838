"""Getting a job's result from a runner. A workflow of its own, so that it can wait for a slot."""

import asyncio
from typing import Any

from dbos import DBOS, SetWorkflowID

from bot.errors import Problem
from bot.jobs import Job
from bot.runner.local import run_locally
from bot.settings import Settings
from bot.workflows.context import current
from bot.workflows.status import advance
from bot.workflows.steps import step
from runners.protocol import CompatJob, CompatResult

QUEUE = "local-runner"
MAX_PROGRESS_LENGTH = 300


async def result_of(job: Job) -> CompatResult:
    with SetWorkflowID(f"{job.id}-run"):
        handle = await DBOS.enqueue_workflow_async(QUEUE, _run_workflow, job.id)
    DBOS.wake_queue(QUEUE)
    return CompatResult.model_validate(await handle.get_result(polling_interval_sec=0.25))


@DBOS.workflow(name="run-locally", max_recovery_attempts=None)
async def _run_workflow(job_id: str) -> dict[str, Any]:
    try:
        job = await advance(job_id, state="running")
        result = await _run(job) if job.active else CompatResult(job_id=job_id, error="Cancelled.")
    except Problem as problem:
        result = CompatResult(job_id=job_id, error=str(problem))
    return result.model_dump(mode="json")


@step("run", preemptible=True)
async def _run(job: Job) -> CompatResult:
    context = current()

    async def on_progress(message: str) -> None:
        await asyncio.to_thread(context.jobs.update, job.id, progress=message[:MAX_PROGRESS_LENGTH])

    return await run_locally(runner_job(job, context.settings), context.settings, on_progress)


def runner_job(job: Job, settings: Settings) -> CompatJob:
    return CompatJob(
        id=job.id,
        ops=(job.op,),
        date=job.created_at.date(),
        paddle_base=settings.base("paddle_base"),
        pcat_base=settings.base("pcat_base"),
    )
