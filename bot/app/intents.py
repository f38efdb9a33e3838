"""This module acts on an intent.

A delivery only says when to look: the issue's present state decides.
"""

import asyncio
from typing import Any

import structlog
from dbos import DBOS
from pydantic import TypeAdapter

from bot.app.commands import run_command
from bot.ci.reconcile import reconcile
from bot.forge.protocols import Role
from bot.jobs import control, decisions
from bot.jobs.context import current
from bot.jobs.kind import KINDS
from bot.jobs.lifecycle import read_issue
from bot.jobs.steps import step
from bot.model.errors import Problem
from bot.model.job import Job
from handlers.intents import (
    Close,
    Command,
    Intent,
    Issue,
    Reconcile,
    Revise,
    Start,
    Withdraw,
)

_INTENT: TypeAdapter[Intent] = TypeAdapter(Intent)

log = structlog.get_logger(__name__)


@DBOS.workflow(name="act-on-intent", max_recovery_attempts=None)
async def act_on(key: str, stored: dict[str, Any]) -> None:
    intent = _INTENT.validate_python(stored)
    try:
        await _observe(intent)
        match intent:
            case Start():
                if not decisions.unwanted(intent.label, await read_issue(intent.issue)):
                    await control.start(key, intent, await _role(intent))
            case Withdraw() | Close():
                await _cancel_unwanted(intent.issue)
            case Command():
                await run_command(key, intent)
            case Reconcile():
                await reconcile(key, intent)
            case Revise():
                for kind in KINDS.values():
                    if kind.follows_pushes(current().settings, intent.issue):
                        await kind.on_push(key, intent.issue)
    except Problem as problem:
        log.error("delivery dropped", delivery=key, issue=str(intent.issue), reason=str(problem))


async def _cancel_unwanted(issue: Issue) -> None:
    if not (jobs := await _active_jobs(issue)):
        return
    state = await read_issue(issue)
    for job in jobs:
        if reason := decisions.abandoned(job, state):
            await control.cancel(job, reason)


@step("observe")
async def _observe(intent: Intent) -> None:
    await current().tracker.observe(intent)


@step("read-role")
async def _role(intent: Intent) -> Role:
    return await current().tracker.role(intent.issue.repository, intent.sender)


@step("active-jobs")
async def _active_jobs(issue: Issue) -> list[Job]:
    jobs = await asyncio.to_thread(current().jobs.of_issue, issue)
    return [job for job in jobs if job.active or job.resumes]
