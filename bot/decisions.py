"""Whether a job starts, stops or publishes. Pure functions of what has been read."""

import datetime
import hashlib

from bot.errors import Problem
from bot.forge.ports import IssueState, Role
from bot.jobs import Job
from handlers.intents import Approve, Start
from handlers.labels import api_of
from runners.protocol import BadName, CompatResult, OpReport, op_of

CLOCK_SKEW = datetime.timedelta(seconds=60)


def new_job(delivery: str, start: Start, role: Role, now: datetime.datetime) -> Job:
    """The same delivery always gives the same id, so that handling it twice makes one job."""
    job = Job(
        id=hashlib.sha256(delivery.encode()).hexdigest()[:16],
        issue=start.issue,
        label=start.label,
        api=api_of(start.label),
        requested_by=start.sender,
        created_at=now,
        since=now,
    )
    if role < Role.TRIAGE:
        return job.changed(state="refused")
    if job.api is None:
        reason = "The label names no op. Write it like compat:at::abs."
        return job.changed(state="failed", reason=reason)
    return job


def unwanted(label: str, issue: IssueState) -> str | None:
    """Why the issue no longer asks for what this label does. Any spelling of the op counts."""
    if not issue.open:
        return "The issue was closed."
    if (api_of(label) or label) not in {api_of(other) or other for other in issue.labels}:
        return "The label was removed."
    return None


def approves(approval: Approve, role: Role, job: Job) -> bool:
    """An approval covers only evidence that was there to read when it was given."""
    in_time = approval.at is None or approval.at >= job.since - CLOCK_SKEW
    return role >= Role.WRITE and job.state == "awaiting-approval" and in_time


def report_for(job: Job, result: CompatResult) -> OpReport:
    """The runner's verdict on this job's op, provided that the result bears it out."""
    if result.error:
        raise Problem(result.error)
    if len(result.ops) != 1 or not _names(result.ops[0].name, job.op):
        raise Problem(f"The runner's result is not about {job.api} alone.")
    report = result.ops[0]
    if not report.succeeded:
        return report
    if report.evidence.get("libtorch") != "passed" or "failed" in report.evidence.values():
        raise Problem(f"The runner's evidence does not support its verdict, {report.status}.")
    if report.status != "already-compatible" and not (
        result.paddle and result.pcat and result.environment and report.change
    ):
        raise Problem("The runner's result lacks a patch, or does not say what it ran on.")
    return report


def _names(text: str, op: str) -> bool:
    try:
        return op_of(text) == op
    except BadName:
        return False
