"""A port's pull request."""

from bot.errors import Problem
from bot.forge.ports import PullText
from bot.jobs import Job
from bot.text.markdown import fit, render
from bot.text.pulls import job_marker
from runners.protocol.port import PORT_CHECKS


def port_pull(job: Job, *, from_issue: bool) -> PullText:
    context = {"job": job, "marker": job_marker(job), "port_checks": PORT_CHECKS}
    body = fit(lambda room: render("port_pull.md.j2", room=room, from_issue=from_issue, **context))
    if body is None:
        raise Problem("The runner's report is too long for a pull request.")
    return PullText(title=f"Port {job.op} from CUDA to Ascend C SIMT", body=body)
