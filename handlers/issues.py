"""An issue that is closed, deleted or moved away takes its jobs with it."""

from gidgethub.routing import Router
from gidgethub.sansio import Event

from handlers.intents import Close, Emit
from handlers.payloads import IssueEvent

router = Router()


@router.register("issues", action="closed")
@router.register("issues", action="deleted")
@router.register("issues", action="transferred")
async def closed(event: Event, emit: Emit) -> None:
    payload = IssueEvent.model_validate(event.data)
    emit(Close(issue=payload.where, sender=payload.sender.login, at=payload.issue.updated_at))
