"""Offering work to the fleet, and waiting for its result."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from bot.errors import Problem
from bot.store.leases import MOST_ATTEMPTS, LeaseStore, Standing
from bot.store.runners import Runner, RunnerStore

POLL_SECONDS = 0.2


class Whereabouts(NamedTuple):
    runner: str | None
    progress: str | None
    awaited: tuple[str, ...]
    """What it needs, while no runner that is online has all of that."""


class Board:
    def __init__(self, runners: RunnerStore, leases: LeaseStore) -> None:
        self.runners, self.leases = runners, leases
        self._lock = asyncio.Lock()
        self._read_at = 0.0
        self._view: tuple[dict[str, Standing], list[Runner]] = {}, []

    async def has_runner_for(self, needs: Sequence[str]) -> bool:
        return any(r.can(tuple(needs)) for r in await asyncio.to_thread(self.runners.all))

    async def result(self, lease: str, on_change: Callable[[Whereabouts], Awaitable[None]]) -> str:
        told = None
        while True:
            standings, runners = await self._look()
            if standing := standings.get(lease):
                served = standing.runner or any(runner.can(standing.needs) for runner in runners)
                here = Whereabouts(
                    standing.runner, standing.progress, () if served else standing.needs
                )
                if here != told:
                    await on_change(told := here)
            else:
                match await asyncio.to_thread(self.leases.outcome, lease):
                    case ("done", str(result)):
                        return result
                    case ("lost", _):
                        raise Problem(f"{MOST_ATTEMPTS} runners took it, and each went silent.")
                    case ("cancelled", _):
                        raise Problem("Cancelled.")
            await asyncio.sleep(POLL_SECONDS)

    async def _look(self) -> tuple[dict[str, Standing], list[Runner]]:
        """One reading serves every job that waits."""
        async with self._lock:
            if time.monotonic() - self._read_at >= POLL_SECONDS:
                self._view = await asyncio.to_thread(
                    lambda: (self.leases.standings(), self.runners.all())
                )
                self._read_at = time.monotonic()
            return self._view
