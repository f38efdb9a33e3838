"""A compat job, from its label to its two pull requests."""

from dbos import DBOS
from dbos import error as dbos_error

from bot import decisions
from bot.forge.ports import IssueState
from bot.jobs import PROJECTS, Job, Project
from bot.workflows.context import current
from bot.workflows.needs import claim_needs
from bot.workflows.publish import check_patch, find_rival, publish
from bot.workflows.status import advance, record
from bot.workflows.steps import describe, step
from bot.workflows.verify import result_of
from handlers.intents import Issue
from runners.protocol import Patch

DECISION = "decision"
"""The topic on which a waiting job hears `{"approved_by": login}`."""


class _Ended(Exception):
    """The job ends early, with these changes to its record."""

    def __init__(self, **changes: object) -> None:
        self.changes = changes


@DBOS.workflow(name="compat-job", max_recovery_attempts=None)
async def compat_job(job_id: str) -> None:
    ending: dict[str, object] = {"state": "published"}
    try:
        await _carry(await advance(job_id))
    except _Ended as ended:
        ending = ended.changes
    except dbos_error.DBOSAwaitedWorkflowCancelledError:
        return  # whoever cancelled it has written the ending
    except Exception as error:
        # Left active, the job would keep its op from every later one.
        ending = {"state": "failed", "reason": describe(error, "compat-job")}
    await advance(job_id, **ending)


async def _carry(job: Job) -> None:
    await _stop_for_rival(job)
    job, patches = await _verify(job)
    await _stop_for_needs(job)
    # Both before either is pushed, so that a bad PCAT patch leaves no lone Paddle PR.
    for project in PROJECTS:
        await check_patch(job, project, patches[project])
    approved_by = await _approval(job)
    # Much time may have passed, and the delivery that would have cancelled us may be lost.
    if reason := decisions.abandoned(job, await read_issue(job.issue)):
        raise _Ended(state="cancelled", reason=reason)
    await _stop_for_rival(job)
    await _stop_for_needs(job)
    await publish(await advance(job.id, state="publishing", approved_by=approved_by), patches)


async def _stop_for_rival(job: Job) -> None:
    if rival := await find_rival(job):
        raise _Ended(state="duplicate", rival=rival, reason=f"{rival} already has {job.api}.")


async def _stop_for_needs(job: Job) -> None:
    # A job that brings nothing takes no step here, so those of earlier releases replay as they ran.
    if job.brought and (block := await claim_needs(job)):
        raise _Ended(state="blocked", **dict(block))


async def _verify(job: Job) -> tuple[Job, dict[Project, Patch]]:
    result = await result_of(job)
    report, needed = decisions.reports_for(job, result)
    found: dict[str, object] = {
        "report": report,
        # Their documents are in the PCAT patch, and no comment shows them.
        "needed": [need.model_copy(update={"document": None}) for need in needed],
        "environment": result.environment,
    }
    if not report.succeeded:
        raise _Ended(state="failed", reason=report.reason, **found)
    if report.status == "already-compatible":
        raise _Ended(state="already-compatible", **found)
    assert result.paddle and result.pcat
    patches: dict[Project, Patch] = {"paddle": result.paddle, "pcat": result.pcat}
    commits = {project: patch.base_commit for project, patch in patches.items()}
    job = await record(job.id, base_commits=commits, progress="Checking the patches", **found)
    return job, patches


async def _approval(job: Job) -> str | None:
    timeout = await _approval_timeout()
    if timeout is None:
        return None
    await advance(job.id, state="awaiting-approval")
    decision = await DBOS.recv_async(DECISION, timeout)
    if decision is None:
        raise _Ended(state="cancelled", reason="Nobody approved it in time.")
    return str(decision["approved_by"])


@step("approval-timeout")
async def _approval_timeout() -> float | None:
    """A step, so that a replay takes the same path though the setting has changed."""
    settings = current().settings
    return settings.approval_timeout_seconds if settings.require_approval else None


@step("read-issue")
async def read_issue(issue: Issue) -> IssueState:
    return await current().tracker.issue(issue)
