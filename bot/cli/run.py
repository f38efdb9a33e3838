"""`opferry run`"""

import asyncio
from typing import Annotated

import typer

from bot.cli.options import DryRun, require_git
from bot.cli.terminal import showing_progress
from bot.dryrun.files import comment_file, pulls_folder, repository_folder
from bot.errors import BadInput
from bot.jobs import Job
from bot.logs import configure_logging
from bot.settings import Settings, load_settings
from handlers.labels import requested_name
from runners.protocol import BadName, api_name
from templates import render


def run(
    label: Annotated[str, typer.Argument(help="Such as compat:at::abs.")],
    dry_run: DryRun = False,
    approve: Annotated[
        bool, typer.Option("--approve", help="Give the approval that require_approval asks for.")
    ] = False,
) -> None:
    """Take one label through the whole workflow, to its two pull requests."""
    name = requested_name(label)
    if name is None:
        raise BadInput(f"{label[:100]!r} is not a label of ours; write it like compat:at::abs")
    try:
        api = api_name(name)
    except BadName as error:
        raise BadInput(str(error)) from None
    settings = load_settings().dry() if dry_run else load_settings()
    if settings.live and settings.require_approval and not approve:
        raise BadInput("require_approval is set: look with --dry-run, then publish with --approve")
    settings = settings.model_copy(update={"require_approval": False})
    configure_logging("debug" if settings.log_level == "debug" else "warning")
    require_git()
    job = asyncio.run(_run(settings, f"compat:{api}"))
    if job.report and job.report.suggestions is not None:
        raise typer.Exit(2)
    raise typer.Exit(0 if job.state in ("published", "already-compatible") else 1)


async def _run(settings: Settings, label: str) -> Job:
    # Slow to import, and other commands need none of it.
    from bot.oneshot import run_label
    from bot.service import running

    async with running(settings, serving=False) as service:
        with showing_progress() as show:
            job = await run_label(service, label, show)
    summary = render(
        "cli/run.txt.j2",
        job=job,
        settings=settings,
        comment=comment_file(service.folder, job.issue),
        body=lambda pull: pulls_folder(service.folder, pull.repository) / f"{pull.number}.md",
        clone=lambda pull: repository_folder(service.folder, pull.repository),
    )
    print(summary, end="")
    return job
