"""A port's pull request."""

from bot.forge.ports import PullText
from bot.jobs import Job
from bot.text.pulls import pull_body
from runners.protocol.port import PORT_CHECKS


def port_pull(job: Job, *, from_issue: bool) -> PullText:
    body = pull_body("port_pull.md.j2", job, from_issue=from_issue, port_checks=PORT_CHECKS)
    return PullText(title=f"Port {job.op} from CUDA to Ascend C SIMT", body=body)
