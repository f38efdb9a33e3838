"""This module has titles, bodies and commit messages, in Paddle's and PCAT's conventions."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bot.forge.protocols import PullDetails, PullText
from bot.jobs.text import MARKER_PREFIX, job_marker, pull_body
from bot.kinds.compat.record import CompatRecord, Project
from bot.model.markdown import JOINER, render
from bot.model.records import canonical
from bot.triage.findings import Finding
from runners.protocol import OpReport, api_name

MAX_TITLE = 256
PRECISION = "### 是否引起精度变化"


class Marks(NamedTuple):
    ops: tuple[str, ...]
    """These are the ops that the pull request changes."""
    asked: tuple[str, ...]
    """These are the ops that its job was asked for. A part of a series may hold none of them."""
    part: int


def marks_of(pull: PullDetails) -> Marks | None:
    """Return what the markers of our pull request say, or `None` for anyone else's."""
    # The last marker: a runner's text comes before ours, and could imitate it.
    _, marker, rest = pull.body.rpartition(MARKER_PREFIX)
    found = dict(re.findall(r"<!-- opferry:(ops|for|part) (.*?) -->", rest))
    ops = tuple(filter(None, map(canonical, found.get("ops", "").split())))
    # Without a `for` marker, the one op that was asked for is the last.
    asked = tuple(found["for"].split()) if "for" in found else ops[-1:]
    number = int(found["part"]) if re.fullmatch("[0-9]{1,4}", found.get("part", "")) else 1
    return Marks(ops, asked, number) if marker and asked else None


def _markers(job: CompatRecord) -> str:
    marks = {"ops": " ".join(job.changed_ops), "for": " ".join(job.apis), "part": job.part_number}
    return "\n".join([job_marker(job), *(f"<!-- opferry:{k} {v} -->" for k, v in marks.items())])


def held_reports(job: CompatRecord) -> list[OpReport]:
    """Return the reports on the ops that the job's pull requests change."""
    reports = (report for report in (*job.needed, *job.reports) if report.change)
    return [report for report in reports if api_name(report.name) in job.changed_ops]


def _shown(job: CompatRecord) -> dict[str, object]:
    held = held_reports(job)
    subjects = [report for report in held if api_name(report.name) in job.subjects]
    untouched = [need for need in job.needed if not need.change]
    others = [need for need in job.needed if need in (*held, *untouched) and need not in subjects]
    return {
        "held": held,
        "subjects": subjects,
        "others": others,
        "new_values": [report for report in held if report.changed_value],
    }


def title(job: CompatRecord, project: Project) -> str:
    return " ".join(render(f"compat/{project}_title.txt.j2", job=job, **_shown(job)).split())[
        :MAX_TITLE
    ]


def pull_text(job: CompatRecord, project: Project, *, from_issue: bool) -> PullText:
    context = {"marker": _markers(job), "from_issue": from_issue} | _shown(job)
    body = pull_body(f"compat/{project}_pull.md.j2", job, **context)
    # Paddle's checker takes the first such heading for the real one, even inside a code block.
    body = body.replace(PRECISION, PRECISION.replace(" ", JOINER), body.count(PRECISION) - 1)
    return PullText(title=title(job, project), body=body)


def verification(job: CompatRecord) -> str:
    return render("compat/verification.md.j2", job=job)


def feedback(findings: Sequence[Finding]) -> tuple[str, ...]:
    """Turn the findings into feedback for the coding agent."""
    return tuple(
        "\n".join([f"In CI, the job {finding.check.name} failed:", *finding.evidence])
        for finding in findings
        if finding.verdict in ("real", "unknown") and finding.evidence
    )
