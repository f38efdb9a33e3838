"""Routers that turn GitHub events into intents, without I/O."""

from gidgethub.routing import Router
from gidgethub.sansio import Event

from handlers import approval, issues, labels
from handlers.intents import Intent

router = Router(approval.router, issues.router, labels.router)


async def intents_of(event: Event) -> list[Intent]:
    """What an event asks of us, often nothing. A malformed one raises `ValidationError`."""
    intents: list[Intent] = []
    await router.dispatch(event, intents.append)
    return intents
