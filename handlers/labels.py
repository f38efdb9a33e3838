"""Adding a `compat:<api>` label starts a job, and removing it cancels the job."""

from gidgethub.routing import Router
from gidgethub.sansio import Event

from handlers.intents import Emit, Start, Withdraw
from handlers.payloads import LabelEvent
from handlers.slash import as_typed
from runners.protocol import BadName, api_name

router = Router()


def requested_name(label: str) -> str | None:
    """What follows `compat:`, or `None` for any other label."""
    kind, colon, name = as_typed(label).partition(":")
    return name.strip() if colon and kind.strip().lower() == "compat" else None


def api_of(label: str) -> str | None:
    """The op that a label asks for, such as `at::abs`, if it names one."""
    try:
        return api_name(requested_name(label) or "")
    except BadName:
        return None


@router.register("issues", action="labeled")
async def labeled(event: Event, emit: Emit) -> None:
    payload = LabelEvent.model_validate(event.data)
    if payload.label and requested_name(payload.label.name) is not None:
        emit(
            Start(
                issue=payload.where,
                sender=payload.sender.login,
                at=payload.issue.updated_at,
                label=payload.label.name,
                issue_open=payload.issue.state == "open",
            )
        )


@router.register("issues", action="unlabeled")
async def unlabeled(event: Event, emit: Emit) -> None:
    payload = LabelEvent.model_validate(event.data)
    if payload.label and requested_name(payload.label.name) is not None:
        emit(
            Withdraw(
                issue=payload.where,
                sender=payload.sender.login,
                at=payload.issue.updated_at,
                label=payload.label.name,
            )
        )
