"""This is the extension job as the core sees it, with its slash command."""

from bot.forge.protocols import Role
from bot.jobs.commands import Call, Wanted, command, start_jobs
from bot.jobs.kind import JobKind, Workflow
from bot.kinds.extension.record import ExtensionRecord, project_name
from bot.kinds.extension.work import WORK
from bot.kinds.extension.workflow import extension_job
from bot.model.errors import Problem


class Extension(JobKind[ExtensionRecord]):
    name = "extension"
    example = "extension:OWNER/REPO"
    record = ExtensionRecord
    work = WORK
    role = Role.WRITE  # it runs anyone's code on a runner
    running_text = "Building the project on torch and on Paddle, and running its tests."

    def subject(self, name: str) -> str:
        return f"extension:{project_name(name)}"

    def workflow(self, job: ExtensionRecord) -> Workflow:
        return extension_job


KIND = Extension()


@command(
    "/extension OWNER/REPO[@REF]",
    KIND.role,
    "Build this PyTorch extension on Paddle, and report what it needs.",
)
async def extension(call: Call) -> None:
    if len(call.command.words) != 1:
        raise Problem("Name one project, like `OWNER/REPO` or `OWNER/REPO@REF`.")
    await start_jobs(call, [Wanted(KIND, tuple(call.subjects(KIND, call.command.words)))])
