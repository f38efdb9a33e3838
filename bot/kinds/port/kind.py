"""This is the port job as the core sees it, with its slash command."""

import re

from dbos import DBOS

from bot.forge.protocols import Role
from bot.jobs.commands import Call, Wanted, command, start_jobs
from bot.jobs.kind import JobKind, Workflow
from bot.kinds.port import pull_checks
from bot.kinds.port.record import PortRecord
from bot.kinds.port.work import WORK
from bot.kinds.port.workflow import port_job
from bot.model.errors import Problem
from bot.model.settings import Settings
from handlers.intents import Issue
from runners.protocol import op_of

SOURCE_FILE = re.compile(r"\S{1,290}\.(?:cu|cuh|h|cpp)", re.IGNORECASE)


class Port(JobKind[PortRecord]):
    name = "port"
    example = "port:cat"
    record = PortRecord
    work = WORK
    running_text = "Translating the kernels and checking them."

    def subject(self, name: str) -> str:
        return f"port:{op_of(name)}"

    def workflow(self, job: PortRecord) -> Workflow:
        return port_job

    async def start(self) -> None:
        await pull_checks.open_queue()

    def follows_pushes(self, settings: Settings, pull: Issue) -> bool:
        return settings.live and pull.repository.lower() == (settings.port_repository or "").lower()

    async def on_push(self, key: str, pull: Issue) -> None:
        if await DBOS.patch_async("check-ports"):
            await pull_checks.check(key, pull)


KIND = Port()


@command("/port OP... [FILE]", Role.TRIAGE, "Port these ops' CUDA kernels to Ascend C SIMT.")
async def port(call: Call) -> None:
    files = [word for word in call.command.words if SOURCE_FILE.fullmatch(word)]
    ops = [word for word in call.command.words if word not in files]
    if not ops or files[1:]:
        raise Problem("Name at least one op, like `cat`, and at most one file.")
    source = next(iter(files), None)
    await start_jobs(call, [Wanted(KIND, (api,), source) for api in call.subjects(KIND, ops)])
