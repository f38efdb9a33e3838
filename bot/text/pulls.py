"""Titles, bodies and commit messages, in Paddle's and PCAT's conventions."""

from bot.errors import Problem
from bot.forge.ports import PullText
from bot.jobs import Job, Project
from bot.text.markdown import fit, render
from runners.protocol import CHECKS

MARKER_PREFIX = "<!-- opferry:job "


def job_marker(job: Job) -> str:
    return f"{MARKER_PREFIX}{job.id} -->"


def title(job: Job, project: Project) -> str:
    return render(f"{project}_title.txt.j2", job=job).strip()


def commit_message(job: Job, project: Project, base: str, digest: str) -> str:
    return render("commit.txt.j2", title=title(job, project), base=base, digest=digest)


def pull_text(job: Job, project: Project, *, from_issue: bool) -> PullText:
    context = {"job": job, "marker": job_marker(job), "checks": CHECKS, "from_issue": from_issue}
    body = fit(lambda room: render(f"{project}_pull.md.j2", room=room, **context))
    if body is None:
        raise Problem("The runner's report is too long for a pull request.")
    return PullText(title=title(job, project), body=body)
