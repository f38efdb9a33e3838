"""This module has DBOS steps that take and give typed values, yet store nothing but JSON."""

import asyncio
import functools
import itertools
import typing
from collections.abc import Awaitable, Callable
from typing import Any, ParamSpec, TypeVar

import sqlalchemy as sa
import structlog
from dbos import DBOS
from pydantic import TypeAdapter

from bot.jobs.context import current
from bot.jobs.outages import pause
from bot.model.errors import NoRoom, Outage, Problem, Transient
from runners.host.disk import FULL_ERRORS, temporary_folder_fault

P = ParamSpec("P")
R = TypeVar("R")

ATTEMPTS = 20
"""The waits double from one second to five minutes, which makes about an hour in all."""
DATABASE_FAULTS = (sa.exc.OperationalError, sa.exc.InterfaceError, sa.exc.TimeoutError)

log = structlog.get_logger(__name__)


def step(
    name: str, *, preemptible: bool = False
) -> Callable[[Callable[P, Awaitable[R]]], Callable[P, Awaitable[R]]]:
    """Wait out an `Outage` or `NoRoom`, and retry other `Transient` failures for a while.

    Any other failure is stored as text, and raised as a `Problem`.
    """

    def decorate(function: Callable[P, Awaitable[R]]) -> Callable[P, Awaitable[R]]:
        adapter: TypeAdapter[R] = TypeAdapter(typing.get_type_hints(function)["return"])

        @DBOS.step(
            name=name,
            preemptible=preemptible,
            retries_allowed=True,
            max_attempts=ATTEMPTS,
            max_interval_seconds=300,
        )
        async def attempt(call: Callable[[], Awaitable[R]]) -> dict[str, Any]:
            try:
                return {"value": adapter.dump_python(await _patiently(call, name), mode="json")}
            except Exception as error:
                if isinstance(error, Transient) and not _last_attempt():
                    raise
                return {"problem": describe(error, name)}

        @functools.wraps(function)
        async def run(*args: P.args, **kwargs: P.kwargs) -> R:
            stored = await attempt(functools.partial(function, *args, **kwargs))
            if "problem" in stored:
                raise Problem(stored["problem"])
            return adapter.validate_python(stored["value"])

        return run

    return decorate


async def _patiently(call: Callable[[], Awaitable[R]], name: str) -> R:
    """Waiting uses up none of a step's attempts."""
    failures = itertools.count(1)
    while True:
        try:
            return await call()
        except Exception as error:
            if not (cause := error if isinstance(error, NoRoom) else _outage_behind(error)):
                raise
        if not (outages := current().outages):
            # At a terminal, whoever can mend the credentials or the disk is waiting for us.
            passing = isinstance(cause, Outage) and cause.part in ("github", "database")
            raise cause if passing else Problem(str(cause))
        log.warning("step waits", step=name, reason=str(cause))
        if isinstance(cause, Outage):
            await outages.wait_out(cause, next(failures))
        else:
            await asyncio.sleep(pause(next(failures)))
        if await _is_cancelled():
            raise Problem("Cancelled.")


def _outage_behind(error: Exception) -> Outage | None:
    if isinstance(error, Outage):
        return error
    if isinstance(error, DATABASE_FAULTS) or getattr(error, "connection_invalidated", False):
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        return Outage("database", f"The database failed: {cause}")
    if isinstance(error, OSError):
        if fault := temporary_folder_fault():
            return Outage("temporary_folder", fault)
        if error.errno in FULL_ERRORS:
            return Outage("temporary_folder", f"A file could not be written: {error.strerror}.")
    return None


async def _is_cancelled() -> bool:
    status = DBOS.workflow_id and await DBOS.get_workflow_status_async(DBOS.workflow_id)
    return bool(status and status.status == "CANCELLED")


def _last_attempt() -> bool:
    status = DBOS.step_status
    return status is None or (status.current_attempt or 0) + 1 >= ATTEMPTS


def describe(error: Exception, name: str) -> str:
    if isinstance(error, Problem):
        return str(error)
    # The text of an unforeseen error is not fit for a public comment.
    log.error("step failed", step=name, exc_info=error)
    return f"opferry failed at {name} with {type(error).__name__}; its log has more."
