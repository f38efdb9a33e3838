"""Another kind that starts port jobs imports this module, and no other of this package."""

from collections import Counter
from collections.abc import Iterable, Sequence

from bot.forge.protocols import Role
from bot.jobs import decisions
from bot.jobs.context import current
from bot.kinds.port.record import PortRecord
from bot.kinds.port.text import op_in_title
from bot.kinds.port.workflow import DRY_RUN_REPOSITORY
from bot.model.job import Job
from bot.model.records import now
from handlers.intents import Issue, Start
from runners.protocol import op_of

PREFIX = "port:"
MAX_ATTEMPTS = 3
"""An op gets this many attempts if its jobs end with no verdict, as after a crash."""


async def next_ports(wanted: Iterable[str], jobs: Sequence[Job]) -> list[str]:
    """Return the labels of the first ops that nobody has tried, as many as the limits allow."""
    settings = current().settings
    if not settings.sweep_ports or (settings.live and not settings.port_repository):
        return []
    upstream = current().upstream_at(
        settings.port_repository or DRY_RUN_REPOSITORY, settings.port_base
    )
    pulls = [
        (op, p) for p in await upstream.own_pulls(only_open=False) if (op := op_in_title(p.title))
    ]
    ports = [job for job in jobs if isinstance(job, PortRecord) and job.api]
    coming = {job.op for job in ports if job.active} | {op for op, pull in pulls if pull.open}
    attempts = Counter(job.op for job in ports)
    tried = {job.op for job in ports if job.port or attempts[job.op] >= MAX_ATTEMPTS}
    held = coming | tried | {op for op, _ in pulls}
    room = min(settings.sweep_ports, settings.sweep_max_open_pulls - len(coming))
    return [f"{PREFIX}{op}" for op in map(op_of, wanted) if op not in held][: max(room, 0)]


def swept_job(key: str, issue: Issue, label: str) -> Job:
    """Make the sweep's job. Like that of a command, it has no label whose removal would end it."""
    start = Start(issue=issue, sender="the sweep", label=label)
    return decisions.new_job(key, start, Role.ADMIN, now().astimezone(), by_command=True)
