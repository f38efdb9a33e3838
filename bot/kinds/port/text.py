"""This module has a port's pull request, and the comment on one that changes a port."""

import re
from collections.abc import Sequence

from bot.forge.protocols import PullText
from bot.jobs.text import pull_body
from bot.kinds.port.record import Checked, PortRecord
from bot.model.errors import Problem
from bot.model.markdown import fit, render
from runners.protocol.port import PORT_CHECKS

CHECKS_MARKER = "<!-- opferry:port-checks -->"
_TITLE = "Port {} from CUDA to Ascend C SIMT"


def port_pull(job: PortRecord, *, from_issue: bool) -> PullText:
    body = pull_body("port/pull.md.j2", job, from_issue=from_issue)
    return PullText(title=_TITLE.format(job.op), body=body)


def op_in_title(title: str) -> str | None:
    found = re.search(_TITLE.format(r"(\w+)"), title)
    return found[1] if found else None


def checks_comment(results: Sequence[Checked], more: int) -> str:
    # Without PyTorch's source, the lint cannot see whether something of it was lost.
    checks = PORT_CHECKS | {"lint": "No CUDA name or Ascend limit is left"}
    facts = {"marker": CHECKS_MARKER, "results": results, "more": more, "checks": checks}
    if not (body := fit(lambda room: render("port/checks.md.j2", room=room, **facts))):
        raise Problem("The runner's reports are too long for a comment.")
    return body
