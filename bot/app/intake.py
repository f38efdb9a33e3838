"""Events from webhooks and from polling all come in through this module."""

import asyncio
from collections.abc import Sequence

import structlog

from bot.app.commands import COMMANDS
from bot.app.inbox import Inbox
from bot.jobs.kind import KINDS, requested
from bot.model.records import now
from bot.model.settings import Settings
from bot.store.deliveries import Delivery
from bot.store.watches import WatchStore
from handlers.intents import Checked, Command, Intent, Reconcile, Revise, Start, Withdraw

MOST_COMMANDS = 10

log = structlog.get_logger(__name__)


class Intake:
    def __init__(self, settings: Settings, watches: WatchStore, inbox: Inbox) -> None:
        self._settings, self._watches, self._inbox = settings, watches, inbox

    async def accept(self, guid: str, heard: Sequence[Intent | Checked]) -> bool:
        """Say whether anything is asked of us. If so, it is on disk."""
        intents = [intent for each in heard for intent in await self._ours(each)]
        if not intents:
            return False
        if isinstance(first := intents[0], Command):
            # By comment, since the webhook and the poll both bring it.
            guid = f"comment-{first.comment}" if first.comment else guid
            intents = _within_limit(intents)
        await self._inbox.accept(Delivery(id=guid, intents=intents))
        return True

    async def _ours(self, heard: Intent | Checked) -> Sequence[Intent]:
        match heard:
            case Checked():
                found = await asyncio.to_thread(self._watches.at_head, heard.repository, heard.sha)
                return [Reconcile(issue=watch.pull, at=now()) for watch in found if watch.due]
            case Reconcile():
                watch = await asyncio.to_thread(self._watches.get, heard.issue)
                return [Reconcile(issue=watch.pull, at=now())] if watch else []
            case Start() | Withdraw() if not requested(heard.label):
                return []
            case Start() if not self._settings.serves(heard.issue.repository):
                why = "Its repository is not in the setting repositories."
                log.warning("label ignored", issue=str(heard.issue), reason=why)
                return []
            case Revise() if not any(
                k.follows_pushes(self._settings, heard.issue) for k in KINDS.values()
            ):
                return []
            case Command() if heard.name not in COMMANDS:
                return []  # another bot's
            case Command() if heard.on_pull and self._settings.is_upstream(heard.issue.repository):
                return [heard]
        return [heard] if self._settings.serves(heard.issue.repository) else []


def _within_limit(commands: list[Intent]) -> list[Intent]:
    if len(commands) <= MOST_COMMANDS:
        return commands
    reason = f"One comment may hold {MOST_COMMANDS} commands, and none of these was run."
    return [commands[0].model_copy(update={"refusal": reason})]
