"""Titles, bodies and commit messages, in Paddle's and PCAT's conventions."""

import re

from bot.errors import Problem
from bot.forge.ports import PullDetails, PullText
from bot.jobs import Job, Project
from bot.text.markdown import fit, render
from runners.protocol import CHECKS

MARKER_PREFIX = "<!-- opferry:job "


def job_marker(job: Job) -> str:
    return f"{MARKER_PREFIX}{job.id} -->"


def ops_of(pull: PullDetails) -> tuple[str, ...]:
    """What a pull request of ours changes, the op that was asked for last. Empty for any other."""
    # The last marker: a runner's text comes before ours, and could imitate it.
    _, marker, rest = pull.body.rpartition(MARKER_PREFIX)
    listed = re.search(r"<!-- opferry:ops ([\w: ]+) -->", rest)
    # Those of earlier releases have one op, and name it only in the title.
    names = re.findall(r"at::\w+", listed[1] if listed else pull.title)
    return tuple(name.lower() for name in names) if marker else ()


def title(job: Job, project: Project) -> str:
    return render(f"{project}_title.txt.j2", job=job).strip()


def commit_message(job: Job, project: Project, base: str, digest: str) -> str:
    return titled_commit(title(job, project), base, digest)


def titled_commit(subject: str, base: str, digest: str) -> str:
    return render("commit.txt.j2", title=subject, base=base, digest=digest)


def pull_text(job: Job, project: Project, *, from_issue: bool) -> PullText:
    marker = f"{job_marker(job)}\n<!-- opferry:ops {' '.join([*job.brought, job.api or ''])} -->"
    body = pull_body(
        f"{project}_pull.md.j2", job, marker=marker, checks=CHECKS, from_issue=from_issue
    )
    return PullText(title=title(job, project), body=body)


def pull_body(template: str, job: Job, **context: object) -> str:
    context = {"job": job, "marker": job_marker(job)} | context
    if not (body := fit(lambda room: render(template, room=room, **context))):
        raise Problem("The runner's report is too long for a pull request.")
    return body
