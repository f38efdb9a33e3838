"""The scheduled sweep keeps the tracking issue current, and starts a few jobs."""

import asyncio
import datetime
import hashlib
from typing import Any

import structlog
from dbos import DBOS, SetWorkflowID
from pydantic import TypeAdapter

from bot.jobs import control, run
from bot.jobs.context import current
from bot.jobs.run import Offer, run_on_runner
from bot.jobs.steps import step
from bot.kinds.compat import public as compat
from bot.kinds.compat.public import Hold
from bot.kinds.port import public as port
from bot.kinds.sweep import plan
from bot.kinds.sweep.ranking import Ranking
from bot.kinds.sweep.store import SweepStore
from bot.kinds.sweep.survey import ranked
from bot.kinds.sweep.text import TITLE, TRACKING_MARKER, same_text, tracking_body
from bot.kinds.sweep.work import WORK
from bot.model.errors import Problem
from bot.model.job import Job
from bot.model.records import Record, now
from bot.model.settings import Settings
from bot.store.runners import other_wheel_than
from handlers.intents import Issue
from runners.protocol import SweepJob, SweepResult

QUEUE = "sweeps"
SCHEDULE = "sweep"
_MOMENT = TypeAdapter(datetime.datetime)

log = structlog.get_logger(__name__)


class Plan(Record):
    start: tuple[str, ...]
    holds: dict[str, Hold]


def memories() -> SweepStore:
    return SweepStore(current().database)


async def schedule(settings: Settings) -> None:
    """Make the stored schedule agree with the settings."""
    await DBOS.register_queue_async(QUEUE, global_concurrency=1, polling_interval_sec=0.5)
    if not (repository := settings.sweep_repository):
        await DBOS.delete_schedule_async(SCHEDULE)
        return
    cron = settings.sweep_schedule
    await DBOS.apply_schedules_async(
        [{"schedule_name": SCHEDULE, "workflow_fn": sweep, "schedule": cron, "queue_name": QUEUE}]
    )
    if (await asyncio.to_thread(memories().recall, repository)).ended_at:
        return
    # Whoever turns it on should not wait a day to see it work. The id makes replicas share one.
    with SetWorkflowID(f"first-sweep-{repository.lower()}"):
        await DBOS.enqueue_workflow_async(QUEUE, sweep, now(), None)


@DBOS.workflow(name="sweep", max_recovery_attempts=None)
async def sweep(due: datetime.datetime, _context: Any) -> None:
    try:
        if repository := await _wanted(_MOMENT.validate_python(due)):
            try:
                await _sweep(repository)
            except Problem as problem:
                log.error("sweep failed", reason=str(problem))
            await _end(repository)
    except Problem as problem:
        log.error("sweep dropped", reason=str(problem))


async def _sweep(repository: str) -> None:
    ranking = await _ranking()
    chosen = await _plan(ranking)
    if issue := await _write_issue(repository, ranking, chosen):
        for api in chosen.start:
            job = await _admit(f"{DBOS.workflow_id}-{api}", issue, api, ranking.versions)
            if job and job.active:
                await control.start_workflow(job)


async def _ranking() -> Ranking:
    """Get the ranking from a child workflow, which waits for a runner."""
    handle = await DBOS.enqueue_workflow_async(run.QUEUE, _survey_workflow)
    DBOS.wake_queue(run.QUEUE)
    stored = await handle.get_result(polling_interval_sec=0.25)
    if "problem" in stored:
        raise Problem(stored["problem"])
    return Ranking.model_validate(stored)


@DBOS.workflow(name="sweep-locally", max_recovery_attempts=None)
async def _survey_workflow() -> dict[str, Any]:
    try:
        return (await _survey()).model_dump(mode="json")
    except Problem as problem:
        return {"problem": str(problem)}


@step("sweep-wanted")
async def _wanted(due: datetime.datetime) -> str | None:
    """Return the repository to sweep for, unless there is reason to let this tick pass."""
    context = current()
    if not (repository := context.settings.sweep_repository):
        return None
    memory = await asyncio.to_thread(memories().recall, repository)
    # Ticks that came due during a slow sweep would otherwise each run another.
    if memory.ended_at and due <= memory.ended_at:
        return None
    return None if await paused(repository) else repository


async def paused(repository: str) -> bool:
    context = current()
    memory = await asyncio.to_thread(memories().recall, repository)
    found = await context.tracker.tracking_issue(repository, memory.issue, TITLE, TRACKING_MARKER)
    if found and not found.open:
        log.info("sweep paused while its issue is closed", issue=str(found.issue))
    return found is not None and not found.open


@step("survey", preemptible=True)
async def _survey() -> Ranking:
    return (await ranked(current().settings, _listing))[0]


async def _listing() -> SweepResult:
    """Return the result of a runner whose wheel fits the base. A replay finds the same leases."""
    context, live = current(), current().live_service
    first = f"sweep-{hashlib.sha256(str(DBOS.workflow_id).encode()).hexdigest()[:16]}"
    lease, needs = first, ["sandbox"] if live else []
    since = now()

    async def prepare() -> Offer[SweepJob]:
        if lease != first:  # the upstream's files would grow old in a lease that waited
            await run.wait_for_runner([*WORK.capabilities, *needs], since)
        # A dry run has no upstream, so its runner reads its own compat layer.
        sources = (await compat.present_files("paddle"))[0] if live else None
        base = context.settings.base("paddle_base")
        return Offer(SweepJob(id=lease, paddle_base=base, paddle_sources=sources), needs)

    while (result := await run_on_runner(WORK, lease, prepare)).wheel_too_old and live:
        log.warning("the sweep waits for another Paddle wheel", reason=result.error)
        wheel = await asyncio.to_thread(context.dispatcher.leases.wheel, lease)
        since = await asyncio.to_thread(context.dispatcher.leases.ended_at, lease)
        needs.append(other_wheel_than(wheel))
        lease = f"{first}-{len(needs)}"
    return result


@step("plan-sweep")
async def _plan(ranking: Ranking) -> Plan:
    context = current()
    settings, paddle = context.settings, compat.upstream_of("paddle")
    # Jobs first: one that ends in between is then counted by its pull request.
    stored = await asyncio.to_thread(context.jobs.newest)
    jobs = [job for job in stored if isinstance(job, compat.CompatRecord)]
    pulls = {
        p: await compat.upstream_of(p).own_pulls(only_open=p != "paddle") for p in compat.PROJECTS
    }
    holds = plan.job_holds(jobs, ranking.versions, {row.api for row in ranking.lacking})
    holds |= compat.own_pull_holds(pulls["paddle"])
    taken = max(plan.open_or_coming(jobs, ours) for ours in pulls.values())
    room = min(settings.sweep_jobs, settings.sweep_max_open_pulls - taken)
    start: list[str] = []
    for row in plan.needs_first(ranking.lacking, holds):
        if len(start) >= room:
            break
        if row.author and row.api not in holds:
            if competing_pull := await compat.find_competing_pull(paddle, row.api):
                holds[row.api] = Hold(why="someone else's", pull=competing_pull)
            else:
                start.append(row.api)
    ports = await port.next_ports((row.name for row in ranking.ascend), stored)
    return Plan(start=(*start, *ports), holds=holds | dict.fromkeys(start, Hold(why="in flight")))


@step("write-tracking-issue")
async def _write_issue(repository: str, ranking: Ranking, chosen: Plan) -> Issue | None:
    """Write the tracking issue. Return `None` if someone has closed it meanwhile."""
    context = current()
    memory = (await asyncio.to_thread(memories().recall, repository)).having_seen(ranking)
    body = tracking_body(ranking, chosen.holds, memory.news, dry_run=not context.settings.live)
    found = await context.tracker.tracking_issue(repository, memory.issue, TITLE, TRACKING_MARKER)
    if found and not found.open:
        return None
    issue = found.issue if found else await context.tracker.open_issue(repository, TITLE, body)
    if found and not same_text(body, found.body):
        await context.tracker.edit_issue(issue, body)
    memory = memory.model_copy(update={"issue": issue})
    await asyncio.to_thread(memories().keep, repository, memory)
    log.info("swept", issue=str(issue), lacking=len(ranking.lacking), starting=chosen.start)
    return issue


@step("admit-swept")
async def _admit(key: str, issue: Issue, api: str, versions: str) -> Job | None:
    is_port = api.startswith(port.PREFIX)
    job = (
        port.swept_job(key, issue, api) if is_port else compat.swept_job(key, issue, api, versions)
    )
    return await asyncio.to_thread(current().jobs.admit, job)


@step("end-sweep")
async def _end(repository: str) -> None:
    store = memories()
    memory = await asyncio.to_thread(store.recall, repository)
    await asyncio.to_thread(store.keep, repository, memory.model_copy(update={"ended_at": now()}))
