"""This is the docs job as the core sees it, with its slash command."""

from bot.forge.protocols import Role
from bot.jobs.commands import Call, Wanted, command, start_jobs
from bot.jobs.kind import JobKind, Workflow
from bot.kinds.docs import pull_pages
from bot.kinds.docs.record import DocsRecord
from bot.kinds.docs.work import WORK
from bot.kinds.docs.workflow import docs_job
from bot.model.errors import Problem
from bot.model.settings import Settings
from handlers.intents import Issue
from runners.protocol.docs import custom_op


class Docs(JobKind[DocsRecord]):
    name = "docs"
    example = "docs:acosh"
    record = DocsRecord
    work = WORK
    running_text = "Reading the operator's sources."

    def subject(self, name: str) -> str:
        return f"docs:{custom_op(name)}"

    def workflow(self, job: DocsRecord) -> Workflow:
        return docs_job

    async def start(self) -> None:
        await pull_pages.open_queue()

    def follows_pushes(self, settings: Settings, pull: Issue) -> bool:
        return settings.live and settings.docs_on_pulls

    async def on_push(self, key: str, pull: Issue) -> None:
        await pull_pages.refresh(key, pull)


KIND = Docs()


@command("/docs OP...", Role.TRIAGE, "Write these AscendC operators' API pages.")
async def docs(call: Call) -> None:
    if not (apis := call.subjects(KIND, call.command.words)):
        raise Problem("Name at least one op, like `acosh`.")
    await start_jobs(call, [Wanted(KIND, (api,)) for api in apis])
