"""This is the work that an extension job gives to a runner."""

from bot.fleet.work import Work
from bot.model.settings import Settings
from runners.protocol.extension import ExtensionJob, ExtensionResult


def _limit(request: ExtensionJob, settings: Settings, agent_seconds: float) -> float:
    # It builds and tests the project on two frameworks, and then replays the calls.
    return 3 * settings.runner_timeout_seconds


WORK = Work(ExtensionJob, ExtensionResult, ("extension", "sandbox"), _limit)
