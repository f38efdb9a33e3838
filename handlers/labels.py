"""Adding a `compat:`, `port:` or `docs:` label starts a job, and removing it cancels the job."""

from typing import get_args

from gidgethub.routing import Router
from gidgethub.sansio import Event

from handlers.intents import Emit, Kind, Start, Withdraw
from handlers.payloads import LabelEvent
from handlers.slash import as_typed
from runners.protocol import BadName, api_name, op_of
from runners.protocol.docs import custom_op

router = Router()


def request_in(label: str) -> tuple[Kind, str] | None:
    """The kind of job and what follows its colon, or `None` for a label that is not ours."""
    word, colon, name = as_typed(label).partition(":")
    kinds: tuple[Kind, ...] = get_args(Kind)
    return next(
        ((kind, name.strip()) for kind in kinds if colon and kind == word.strip().lower()), None
    )


def requested_name(label: str) -> str | None:
    """What follows `compat:`, or `None` for any other label."""
    request = request_in(label)
    return request[1] if request and request[0] == "compat" else None


def subject(kind: Kind, name: str) -> str:
    """The one spelling of what a job is for: `at::abs`, `port:cat` or `docs:acosh`."""
    if kind == "compat":
        return api_name(name)
    return f"port:{op_of(name)}" if kind == "port" else f"docs:{custom_op(name)}"


def subject_of(label: str) -> str | None:
    try:
        return subject(*request) if (request := request_in(label)) else None
    except BadName:
        return None


def api_of(label: str) -> str | None:
    """The op that a label asks for, such as `at::abs`, if it names one."""
    try:
        return api_name(requested_name(label) or "")
    except BadName:
        return None


@router.register("issues", action="labeled")
async def labeled(event: Event, emit: Emit) -> None:
    payload = LabelEvent.model_validate(event.data)
    if payload.label and request_in(payload.label.name):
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
    if payload.label and request_in(payload.label.name):
        emit(
            Withdraw(
                issue=payload.where,
                sender=payload.sender.login,
                at=payload.issue.updated_at,
                label=payload.label.name,
            )
        )
