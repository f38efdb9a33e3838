"""A compat job gets its result from a runner in a child workflow, which a cancel interrupts."""

import asyncio
from typing import Any

from dbos import DBOS, SetWorkflowID

from bot.jobs.context import current
from bot.jobs.run import QUEUE, Offer, run_on_runner, wait_for_runner
from bot.jobs.status import announce, record_by_id
from bot.jobs.steps import step
from bot.kinds.compat.record import (
    PROJECTS,
    CompatRecord,
    Project,
    SourcesSent,
    WheelFound,
    WheelRejected,
)
from bot.kinds.compat.results import ops_to_write
from bot.kinds.compat.upstreams import present_files, upstream_of
from bot.kinds.compat.work import WORK
from bot.model.errors import Problem
from bot.model.settings import Settings
from bot.store.runners import OTHER_WHEEL, other_wheel_than
from runners.protocol import AgentRecipe, CompatJob, CompatResult, other_api


async def result_of(job: CompatRecord) -> tuple[CompatRecord, CompatResult]:
    """Return the job, and the result of a runner whose wheel fits its base."""
    while (result := await _one_run(job)).wheel_too_old:
        job = await _reject_wheel(job, result.error or "The Paddle wheel is too old.")
        await announce(job.issue)
        job = await _await_wheel(job)
    return job, result


async def _one_run(job: CompatRecord) -> CompatResult:
    with SetWorkflowID(f"{_lease(job)}-run"):
        handle = await DBOS.enqueue_workflow_async(QUEUE, _run_workflow, job.id)
    DBOS.wake_queue(QUEUE)
    return CompatResult.model_validate(await handle.get_result(polling_interval_sec=0.25))


def _lease(job: CompatRecord) -> str:
    return job.id if job.runs == 1 else f"{job.id}-{job.runs}"


@step("reject-wheel")
async def _reject_wheel(job: CompatRecord, error: str) -> CompatRecord:
    context = current()
    if not context.live_service:  # no other runner will come
        raise Problem(error)
    unfit = (
        *job.unfit_wheels,
        await asyncio.to_thread(context.dispatcher.leases.wheel, _lease(job)),
    )
    rejected = WheelRejected(job.runs + 1, unfit, error, awaits=(OTHER_WHEEL,))
    return await asyncio.to_thread(context.jobs.update, job, rejected)


@step("await-wheel", preemptible=True)
async def _await_wheel(job: CompatRecord) -> CompatRecord:
    """No lease is offered meanwhile, since its files would grow old while it waited."""
    await wait_for_runner([*WORK.capabilities, *_needs(job)], job.since)
    return await asyncio.to_thread(current().jobs.update, job, WheelFound())


@DBOS.workflow(name="run-locally", max_recovery_attempts=None)
async def _run_workflow(job_id: str) -> dict[str, Any]:
    try:
        job = (await record_by_id(job_id)).as_a(CompatRecord)
        # A workflow in flight may have this marker among its steps.
        await DBOS.deprecate_patch_async("leases")
        result = await _run(job) if job.active else CompatResult(job_id=job_id, error="Cancelled.")
    except Problem as problem:
        result = CompatResult(job_id=job_id, error=str(problem))
    return result.model_dump(mode="json")


@step("run", preemptible=True)
async def _run(job: CompatRecord) -> CompatResult:
    async def prepare() -> Offer[CompatJob]:
        asked = await _with_sources(job, runner_job(job, current().settings))
        # Only an agent can do anything with a failure's evidence.
        return Offer(asked, _needs(job), prefers="agent" if asked.feedback else None)

    return await run_on_runner(WORK, _lease(job), prepare, shown_on=job)


def runner_job(job: CompatRecord, settings: Settings) -> CompatJob:
    """A job that runs again gets its date, seed and recipe back, and so gives the same code."""
    follow_up = job.follow_up
    asked = CompatJob(
        id=_lease(job),
        ops=job.apis,
        date=follow_up.date if follow_up else job.created_at.date(),
        paddle_base=settings.base("paddle_base"),
        pcat_base=settings.base("pcat_base"),
        depth="full" if _at_full_depth(job, settings) else "overlay",
    )
    if follow_up and follow_up.purpose == "verify":
        return asked.model_copy(
            update={
                "ops": job.changed_ops,
                "agent": False,
                "overloads": False,
                "recipes": _api_recipes(job),
            }
        )
    recipes = (
        {job.apis[0]: follow_up.recipe} if follow_up and follow_up.recipe else {}
    ) | job.recipes
    ops = ops_to_write(job)
    changes = {
        "ops": ops,
        "overloads": not (follow_up and job.part and job.part.ops),
        "recipes": {api: recipes[api] for api in ops if api in recipes},
        "restyles": follow_up.restyles if follow_up else {},
        "seed": follow_up.seed if follow_up else job.report and job.report.seed,
        # Once there is code that answers the evidence, a rewrite only carries it to the new base.
        "feedback": follow_up.evidence if follow_up and not job.code else (),
    }
    return asked.model_copy(update=changes)


def _api_recipes(job: CompatRecord) -> dict[str, AgentRecipe]:
    """An API that a coding agent wrote has no programs but those in its recipe."""
    return {api: recipe for api, recipe in job.recipes.items() if other_api(api)}


def starts_from_upstream(job: CompatRecord) -> bool:
    """Say whether its runner is sent the files.

    The full depth builds the runner's own checkouts.
    """
    return current().live_service and not _at_full_depth(job, current().settings)


def _at_full_depth(job: CompatRecord, settings: Settings) -> bool:
    return job.follow_up.purpose == "full" if job.follow_up else "full" in settings.runner_needs


def _needs(job: CompatRecord) -> list[str]:
    settings = current().settings
    asked = runner_job(job, settings)
    needs = set(settings.runner_needs) - {"full"}
    needs |= {"full"} if asked.depth == "full" else set()
    needs |= {"sandbox"} if asked.brings_code or starts_from_upstream(job) else set()
    return [*sorted(needs), *map(other_wheel_than, job.unfit_wheels)]


async def _with_sources(job: CompatRecord, asked: CompatJob) -> CompatJob:
    """The files go into the lease alone, which drops them when it ends."""
    if not starts_from_upstream(job):
        return asked
    context, sent, bases = current(), {}, {}
    for project, ref in _starting_points(job).items():
        sent[f"{project}_sources"], bases[project] = await present_files(project, ref)
    await asyncio.to_thread(context.jobs.update, job, SourcesSent(bases))
    return asked.model_copy(update=sent)


def _starting_points(job: CompatRecord) -> dict[Project, str]:
    follow_up = job.follow_up
    if follow_up and follow_up.purpose == "verify":
        return {"paddle": follow_up.heads["paddle"]}
    refs = {project: f"refs/heads/{upstream_of(project).base}" for project in PROJECTS}
    # A merged pull request's base has its change, and the op would not be written again.
    ended = [project for project in job.pulls if follow_up and project not in follow_up.heads]
    earlier = {project: job.base_commits.get(project) for project in ended}
    return {project: ref for project in refs if (ref := earlier.get(project, refs[project]))}
