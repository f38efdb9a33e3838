"""This module decides whether a runner's result bears out its verdicts."""

from collections.abc import Sequence

from bot.kinds.compat.needs import needed_by
from bot.kinds.compat.record import CompatRecord, Evidence, Judged
from bot.model.errors import Problem
from bot.model.job import LeftOut
from bot.model.records import canonical, is_well_formed
from runners.protocol import CompatResult, OpReport, api_name


def ops_to_write(job: CompatRecord) -> tuple[str, ...]:
    """Return the ops that the runner is asked for. A follow-up job asks for those of its part."""
    return job.changed_ops if job.follow_up and job.part and job.part.ops else job.apis


def reports_on(apis: Sequence[str], result: CompatResult) -> tuple[OpReport, ...]:
    """Return the verdicts on these ops, if the result bears them out."""
    if result.error:
        raise Problem(result.error)
    names = [canonical(report.name) for report in result.ops]
    if not set(apis) <= set(names) or len(set(names)) < len(names):
        raise Problem(f"The runner's result is not about {', '.join(apis)}, or repeats an op.")
    reports = tuple(result.ops[names.index(api)] for api in apis)
    # These names go into titles and comments as they are.
    if not all(is_well_formed(report.name) for report in reports):
        raise Problem("The runner's result has an op whose name is malformed.")
    good = [report for report in reports if report.succeeded]
    for each in (*good, *(need for need in needed_by(good, result.ops) if need.change)):
        passed = (
            each.evidence.get("libtorch") == "passed" and "failed" not in each.evidence.values()
        )
        if not (passed and each.succeeded):
            raise Problem(
                f"The runner's evidence does not support publishing {each.name} as {each.status}."
            )
    for report in good:
        if report.status != "already-compatible" and not (
            result.paddle and result.pcat and result.environment and report.change
        ):
            raise Problem("The runner's result lacks a patch, or does not say what it ran on.")
    return reports


def unpublished(reports: Sequence[OpReport]) -> list[LeftOut]:
    """Return the ops among these that the patches leave alone, and why."""
    left = []
    for report in reports:
        api = api_name(report.name)
        if not report.succeeded:
            reason = report.reason or "The runner gave no reason."
            near = report.suggestions or ()
            left.append(LeftOut(api=api, state="failed", reason=reason, suggestions=near))
        elif report.status == "already-compatible":
            left.append(LeftOut(api=api, state="already-compatible"))
    return left


def evidence_for(job: CompatRecord, result: CompatResult) -> Evidence:
    """Return what the job records of a result that `reports_on` has accepted."""
    found = {canonical(report.name): report for report in result.ops}
    written = [found[api] for api in ops_to_write(job)]
    new = {api_name(each.name): each for each in (*needed_by(written, result.ops), *written)}
    # A follow-up job on a part has no news of the ops in later parts.
    old = (*job.needed, *job.reports) if ops_to_write(job) != job.apis else ()
    reports = {api_name(report.name): report for report in old} | new
    first, *companions = (reports[api] for api in job.apis)
    needed = (report for api, report in reports.items() if api not in job.apis)
    return Evidence(
        report=first,
        companion_reports=companions,
        # Their documents are in the PCAT patch, and no comment shows them.
        needed=[need.model_copy(update={"document": None}) for need in needed],
        environment=result.environment,
        recipes=job.recipes | {api: each.recipe for api, each in new.items() if each.recipe},
    )


def verdict_on_head(job: CompatRecord, result: CompatResult) -> Judged | str:
    """Return the verdicts of a `verify` job, or its faults if the head needs any change."""
    if result.error:
        raise Problem(result.error)
    reports = {canonical(report.name): report for report in result.ops}
    faults: list[str] = []
    for api in job.changed_ops:
        if not (report := reports.get(api)):
            raise Problem(f"The runner's result is not about {api}.")
        passed = report.evidence.get("libtorch") == "passed" and result.environment
        if report.status != "already-compatible" or not passed:
            faults += [f"{report.name}:", *(report.before or [report.reason or "It is missing."])]
    if faults:
        return "\n".join(faults)
    first, *companions = (reports[api] for api in job.subjects)
    return Judged(first, companions, result.environment)
