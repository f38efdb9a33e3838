"""What steps work with. There is one per process, as there is one DBOS."""

import asyncio
import weakref
from dataclasses import dataclass, field

from bot.forge.ports import Tracker, Upstream
from bot.jobs import Project
from bot.settings import Settings
from bot.store.jobs import JobStore
from bot.store.sweeps import SweepStore


@dataclass
class Context:
    settings: Settings
    jobs: JobStore
    sweeps: SweepStore
    tracker: Tracker
    upstreams: dict[Project, Upstream]
    serving: bool
    """Whether jobs come from real issues, rather than from the command line."""
    _locks: weakref.WeakValueDictionary[str, asyncio.Lock] = field(
        default_factory=weakref.WeakValueDictionary
    )

    def lock(self, name: str) -> asyncio.Lock:
        return self._locks.setdefault(name, asyncio.Lock())


_current: Context | None = None


def install(context: Context) -> None:
    global _current
    _current = context


def current() -> Context:
    assert _current, "the service has not started"
    return _current
