"""What a compat job and an errand both go through."""

from collections.abc import Awaitable, Callable

from dbos import DBOS
from dbos import error as dbos_error

from bot import decisions
from bot.jobs import Job, Project
from bot.publish.patches import code_digest
from bot.workflows.context import current
from bot.workflows.needs import claim_needs
from bot.workflows.status import advance, record
from bot.workflows.steps import describe, step
from bot.workflows.verify import result_of
from runners.protocol import Patch

DECISION = "decision"
"""The topic on which a waiting job hears `{"approved_by": login}`."""


class Ended(Exception):
    """The job ends early, with these changes to its record."""

    def __init__(self, **changes: object) -> None:
        self.changes = changes


async def to_its_end(job_id: str, carry: Callable[[Job], Awaitable[None]]) -> Job | None:
    ending: dict[str, object] = {"state": "published"}
    try:
        await carry(await advance(job_id))
    except Ended as ended:
        ending = ended.changes
    except dbos_error.DBOSAwaitedWorkflowCancelledError:
        return None  # whoever cancelled it has written the ending
    except Exception as error:
        # Left active, the job would keep its op from every later one.
        ending = {"state": "failed", "reason": describe(error, "the job")}
    return await advance(job_id, **ending)


async def stop_for_needs(job: Job) -> None:
    # A job that brings nothing takes no step here, so those of earlier releases replay as they ran.
    if job.brought and (block := await claim_needs(job)):
        raise Ended(state="blocked", **dict(block))


async def verified(job: Job) -> tuple[Job, dict[Project, Patch]]:
    result = await result_of(job)
    report, needed = decisions.reports_for(job, result)
    found: dict[str, object] = {
        "report": report,
        # Their documents are in the PCAT patch, and no comment shows them.
        "needed": [need.model_copy(update={"document": None}) for need in needed],
        "environment": result.environment,
    }
    if not report.succeeded:
        raise Ended(state="failed", reason=report.reason or "The runner gave no reason.", **found)
    if report.status == "already-compatible":
        moot = "The base branch now has the op, so the pull request can be closed."
        raise Ended(state="already-compatible", reason=moot if job.errand else None, **found)
    assert result.paddle and result.pcat
    patches: dict[Project, Patch] = {"paddle": result.paddle, "pcat": result.pcat}
    found["base_commits"] = {project: patch.base_commit for project, patch in patches.items()}
    found["code"] = {project: code_digest(patch) for project, patch in patches.items()}
    return await record(job.id, progress="Checking the patches", **found), patches


async def approval(job: Job) -> str | None:
    timeout = await _approval_timeout()
    return None if timeout is None else await decided(job, timeout)


async def decided(job: Job, timeout: float) -> str:
    """Who approved it."""
    await advance(job.id, state="awaiting-approval")
    decision = await DBOS.recv_async(DECISION, timeout)
    if decision is None:
        raise Ended(state="cancelled", reason="Nobody approved it in time.")
    return str(decision["approved_by"])


@step("approval-timeout")
async def _approval_timeout() -> float | None:
    """A step, so that a replay takes the same path though the setting has changed."""
    settings = current().settings
    return settings.approval_timeout_seconds if settings.require_approval else None
