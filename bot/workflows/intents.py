"""Acting on an intent. A delivery only says when to look: the issue's present state decides."""

import asyncio
from typing import Any

import structlog
from dbos import DBOS, SetWorkflowID
from pydantic import TypeAdapter

from bot import decisions
from bot.errors import Problem
from bot.forge.ports import Role
from bot.jobs import Job, now
from bot.workflows.compat import DECISION, compat_job, read_issue
from bot.workflows.context import current
from bot.workflows.status import announce, record
from bot.workflows.steps import step
from handlers.intents import Approve, Close, Intent, Issue, Start, Withdraw

_INTENT: TypeAdapter[Intent] = TypeAdapter(Intent)

log = structlog.get_logger(__name__)


@DBOS.workflow(name="act-on-intent", max_recovery_attempts=None)
async def act_on(key: str, stored: dict[str, Any]) -> None:
    intent = _INTENT.validate_python(stored)
    try:
        await _observe(intent)
        match intent:
            case Start():
                await _start(key, intent)
            case Withdraw() | Close():
                await _cancel_unwanted(intent.issue)
            case Approve():
                await _approve(intent)
    except Problem as problem:
        log.error("delivery dropped", delivery=key, issue=str(intent.issue), reason=str(problem))


async def _start(key: str, start: Start) -> None:
    if decisions.unwanted(start.label, await read_issue(start.issue)):
        return
    job = await _admit(key, start, await _role(start))
    if job and job.active:
        with SetWorkflowID(job.id):
            await DBOS.start_workflow_async(compat_job, job.id)
    elif job:
        await announce(job.issue)


async def _cancel_unwanted(issue: Issue) -> None:
    if not (jobs := await _active_jobs(issue)):
        return
    state = await read_issue(issue)
    for job in jobs:
        if reason := decisions.abandoned(job, state):
            await _cancel(job, reason)


async def _cancel(job: Job, reason: str) -> None:
    await record(job.id, state="cancelled", reason=reason)
    await DBOS.cancel_workflow_async(job.id, cancel_children=True)
    await announce(job.issue)


async def _approve(approval: Approve) -> None:
    if not (jobs := await _active_jobs(approval.issue)):
        return
    role = await _role(approval)
    for job in jobs:
        if decisions.approves(approval, role, job):
            await DBOS.send_async(job.id, {"approved_by": approval.sender}, DECISION)
        else:
            log.info("approval ignored", job=job.id, sender=approval.sender, role=role.name)


@step("observe")
async def _observe(intent: Intent) -> None:
    await current().tracker.observe(intent)


@step("read-role")
async def _role(intent: Intent) -> Role:
    return await current().tracker.role(intent.issue.repository, intent.sender)


@step("admit")
async def _admit(key: str, start: Start, role: Role) -> Job | None:
    job = decisions.new_job(key, start, role, now().astimezone())
    return await asyncio.to_thread(current().jobs.admit, job)


@step("active-jobs")
async def _active_jobs(issue: Issue) -> list[Job]:
    return [job for job in await asyncio.to_thread(current().jobs.of_issue, issue) if job.active]
