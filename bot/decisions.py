"""Whether a job starts, stops or publishes. Pure functions of what has been read."""

import datetime
import hashlib

from bot.errors import Problem
from bot.forge.ports import IssueState, Role
from bot.jobs import Errand, Job
from bot.needs import canonical, needed_by
from handlers.intents import Approve, Start
from handlers.labels import api_of
from runners.protocol import CompatResult, OpReport

CLOCK_SKEW = datetime.timedelta(seconds=60)


def new_job(delivery: str, start: Start, role: Role, now: datetime.datetime) -> Job:
    """The same delivery always gives the same id, so that handling it twice makes one job."""
    job = Job(
        id=_id(delivery),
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


def new_errand(key: str, parent: Job, errand: Errand, now: datetime.datetime) -> Job:
    inherited = {"issue", "label", "api", "requested_by", "needed", "base_commits", "pulls"}
    fields = {name: value for name, value in parent if name in inherited}
    return Job(id=_id(key), created_at=now, since=now, errand=errand, **fields)


def _id(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:16]


def unwanted(label: str, issue: IssueState) -> str | None:
    """Why the issue no longer asks for what this label does. Any spelling of the op counts."""
    if not issue.open:
        return "The issue was closed."
    if (api_of(label) or label) not in {api_of(other) or other for other in issue.labels}:
        return "The label was removed."
    return None


def abandoned(job: Job, issue: IssueState) -> str | None:
    """As `unwanted`, for a job under way. An errand answers to its pull requests alone."""
    unlabelled = job.swept_with or job.by_command
    return None if job.errand or (unlabelled and issue.open) else unwanted(job.label, issue)


def approves(approval: Approve, role: Role, job: Job) -> bool:
    """An approval covers only evidence that was there to read when it was given."""
    in_time = approval.at is None or approval.at >= job.since - CLOCK_SKEW
    return role >= Role.WRITE and job.state == "awaiting-approval" and in_time


def reports_for(job: Job, result: CompatResult) -> tuple[OpReport, tuple[OpReport, ...]]:
    """The verdicts on this job's op and on those it needs, if the result bears them out."""
    if result.error:
        raise Problem(result.error)
    names = [canonical(report.name) for report in result.ops]
    if job.api not in names or len(set(names)) < len(names):
        raise Problem(f"The runner's result is not about {job.api}, or repeats an op.")
    report = result.ops[names.index(job.api)]
    needed = needed_by(report, result.ops)
    if not report.succeeded:
        return report, needed
    for each in (report, *(need for need in needed if need.change)):
        passed = (
            each.evidence.get("libtorch") == "passed" and "failed" not in each.evidence.values()
        )
        if not (passed and each.succeeded):
            raise Problem(
                f"The runner's evidence does not support publishing {each.name} as {each.status}."
            )
    if report.status != "already-compatible" and not (
        result.paddle and result.pcat and result.environment and report.change
    ):
        raise Problem("The runner's result lacks a patch, or does not say what it ran on.")
    return report, needed


def verdict_on_head(job: Job, result: CompatResult) -> dict[str, object]:
    """How a `verify` errand ends. The runner started from the head, so it should change nothing."""
    if result.error:
        raise Problem(result.error)
    reports = {canonical(report.name): report for report in result.ops}
    faults: list[str] = []
    for api in map(canonical, job.ops):
        if not (report := reports.get(api)):
            raise Problem(f"The runner's result is not about {api}.")
        passed = report.evidence.get("libtorch") == "passed" and result.environment
        if report.status != "already-compatible" or not passed:
            faults += [f"{report.name}:", *(report.before or [report.reason or "It is missing."])]
    if faults:
        return {"state": "failed", "reason": "\n".join(faults)}
    found = {"report": reports[job.api], "environment": result.environment}
    return {"state": "already-compatible", **found}
