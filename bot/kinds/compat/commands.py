"""These are the slash commands of compat jobs."""

from collections.abc import Sequence

from dbos import DBOS

from bot.ci.inspection import require_open, sibling_of
from bot.forge.protocols import Role
from bot.jobs import control
from bot.jobs.commands import Call, Wanted, command, start_jobs
from bot.jobs.kind import job_kinds
from bot.jobs.steps import step
from bot.kinds.compat import follow_up
from bot.kinds.compat.record import PROJECTS, Purpose
from bot.model.errors import Problem
from bot.model.markdown import listing
from bot.model.watch import Watch
from handlers.intents import Issue

MOST_TOGETHER = 3


def grouped(apis: Sequence[str]) -> list[tuple[str, ...]]:
    """Return the ops of each job that one command starts."""
    return [tuple(apis)] if len(apis) <= MOST_TOGETHER else [(api,) for api in apis]


@command(
    "/compat OP...",
    Role.TRIAGE,
    "Write and verify these ops or other APIs. Up to three share one pair of pull requests.",
)
async def compat(call: Call) -> None:
    kind = job_kinds()["compat"]
    if not (apis := call.subjects(kind, call.command.words)):
        raise Problem("Name at least one op, like `at::abs`.")
    jobs = grouped(apis)
    if len(jobs) < len(apis) and not await DBOS.patch_async("groups"):
        jobs = [(api,) for api in apis]
    await start_jobs(call, [Wanted(kind, ops) for ops in jobs])


@command("/verify [OP...]", Role.WRITE, "Compare our pull request's present head with libtorch.")
async def verify(call: Call) -> None:
    await _send(call, "verify", call.command.issue)


@command(
    "/build [OP...]", Role.WRITE, "Build our draft from source, and mark it ready if it passes."
)
async def build(call: Call) -> None:
    await _send(call, "full", None)


async def _send(call: Call, purpose: Purpose, reply_to: Issue | None) -> None:
    if not (pairs := [watch for watch in call.own_watches() if watch.project in PROJECTS]):
        raise Problem("It is for the pull requests of a compat job.")
    for paddle in await _paddle_sides(pairs):
        head = (await require_open(paddle.pull)).head
        key = f"{call.key}-{paddle.api}"
        if not (job := await follow_up.admit(key, paddle, purpose, head, (), reply_to)):
            raise Problem(
                f"A job is at work on {listing(paddle.apis)}; ask again when it has ended."
            )
        await control.start_workflow(job)


@step("paddle-sides")
async def _paddle_sides(watches: Sequence[Watch]) -> list[Watch]:
    """The code is in Paddle's pull request, whichever of the pair was asked about."""
    sides = [w if w.project == "paddle" else await sibling_of(w) for w in watches]
    return list({side.pull: side for side in sides if side}.values())
