"""Results go to standard output; progress and complaints go to standard error."""

import contextlib
import time
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

_stderr = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def complain(message: str) -> None:
    _stderr.print(f"opferry: {message}", style="red")


@contextlib.contextmanager
def showing_progress() -> Iterator[Callable[[str], None]]:
    """Print each new message, with a spinner below where there is a terminal."""
    columns = SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    spinner = Progress(*columns, console=_stderr, transient=True, disable=not _stderr.is_terminal)
    task = spinner.add_task("Starting")
    started = time.monotonic()

    def show(message: str) -> None:
        if message != spinner.tasks[0].description:
            _stderr.print(f"[{time.monotonic() - started:4.0f} s] {message}", style="dim")
            spinner.update(task, description=message)

    with spinner:
        yield show
