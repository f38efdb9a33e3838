"""This is the work that a port job gives to a runner."""

from bot.fleet.work import Work
from bot.model.settings import Settings
from runners.protocol.port import PortJob, PortResult


def _limit(request: PortJob, settings: Settings, agent_seconds: float) -> float:
    return (settings.runner_timeout_seconds + agent_seconds) * request.size


WORK = Work(PortJob, PortResult, ("port",), _limit)
