"""A comment of `/approve` alone lets the issue's waiting jobs publish."""

from gidgethub.routing import Router
from gidgethub.sansio import Event

from handlers.intents import Approve, Emit
from handlers.payloads import CommentEvent

router = Router()


@router.register("issue_comment", action="created")
async def commented(event: Event, emit: Emit) -> None:
    payload = CommentEvent.model_validate(event.data)
    # The whole comment must be the command, so that quoting or discussing it approves nothing.
    text = payload.comment.body.removeprefix("\ufeff").strip().lower()
    if text == "/approve" and payload.sender.type != "Bot":
        at = payload.comment.created_at
        emit(Approve(issue=payload.where, sender=payload.sender.login, at=at))
