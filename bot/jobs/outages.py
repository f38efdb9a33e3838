"""Steps wait here while something that the service needs is out of order."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import Awaitable, Callable

import structlog

from bot.model.errors import Outage, Part, Problem

CHECK_SECONDS = 60
LONGEST_PAUSE = 300
LASTING = 3
"""So many failures of one step in a row are shown, even if every check passes."""

Check = Callable[[], Awaitable[object]]
"""A check raises `Outage` if it fails."""

log = structlog.get_logger(__name__)


class Outages:
    def __init__(self) -> None:
        self._failing: dict[Check, Outage] = {}
        self._waiting: dict[Outage, int] = {}
        self._doubted: list[asyncio.Event] = []
        self._unchecked: set[Check] = set()
        self._changed = asyncio.Condition()

    def present(self) -> list[Outage]:
        """Return one outage for each thing that is out of order now."""
        lasting = (outage for outage, failures in self._waiting.items() if failures >= LASTING)
        return list({each.key: each for each in (*lasting, *self._failing.values())}.values())

    def waiting_steps(self) -> Counter[Part]:
        return Counter(outage.part for outage in self._waiting)

    async def checked(self) -> None:
        """Wait until each check has run once."""
        async with self._changed:
            await self._changed.wait_for(lambda: not self._unchecked)

    def check_soon(self) -> None:
        for doubted in self._doubted:
            doubted.set()

    async def wait_out(self, outage: Outage, failures: int) -> None:
        """Return when a step that has failed so many times in a row should try again.

        While a check finds the same fault, only that check asks, however many steps wait.
        """
        if failures > 1 or outage.part != "github":  # one lost reply is nothing unusual
            self.check_soon()
        self._waiting[outage] = failures
        try:
            await asyncio.sleep(pause(failures))
            async with self._changed:
                await self._changed.wait_for(
                    lambda: all(each.key != outage.key for each in self._failing.values())
                )
        finally:
            self._waiting.pop(outage, None)

    def watch(self, check: Check) -> asyncio.Task[None]:
        """Run a check now, and then again and again."""
        self._unchecked.add(check)
        return asyncio.create_task(self._watch(check))

    async def _watch(self, check: Check) -> None:
        doubted, failures = asyncio.Event(), 0
        self._doubted.append(doubted)
        while True:
            doubted.clear()
            outage = await _outcome(check)
            await self._note(check, outage)
            failures = failures + 1 if outage else 0
            await asyncio.sleep(pause(failures, CHECK_SECONDS))
            if not outage:
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(doubted.wait(), CHECK_SECONDS)

    async def _note(self, check: Check, outage: Outage | None) -> None:
        before = {each.key for each in self._failing.values()}
        self._failing.pop(check, None)
        self._failing |= {check: outage} if outage else {}
        after = {each.key for each in self._failing.values()}
        if outage and outage.key not in before:
            log.error("out of order, so work waits", part=outage.part, reason=str(outage))
        for part, _ in before - after:
            log.info("in order again", part=part)
        if before - after or check in self._unchecked:
            self._unchecked.discard(check)
            async with self._changed:
                self._changed.notify_all()


async def _outcome(check: Check) -> Outage | None:
    try:
        await check()
    except Outage as outage:
        return outage
    except Problem as problem:
        log.warning("a check was not finished", reason=str(problem))
    except Exception:
        # Were this task to die, the steps that wait for its check would wait for ever.
        log.exception("a check broke")
    return None


def pause(failures: int, longest: int = LONGEST_PAUSE) -> int:
    return min(1 << max(failures - 1, 0), longest)
