"""Everything that reads or runs a project's code does so here, in the sandbox."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from runners.extension.inside.places import HOOKS, OUT, SITE
from runners.extension.project import folder_digest, scrub
from runners.host.cache import Cache
from runners.host.sandbox import Command, build_folders, confined, python_folders

INSIDE = Path(__file__).with_name("inside")
TAIL_BYTES = 2**20
STARTUP = "from opferry_inside.startup import start\n\nstart()\n"


@dataclass(frozen=True)
class Ran:
    status: int | None
    """This is `None` if the command was stopped at its time limit."""
    output: str

    @property
    def last_line(self) -> str:
        if self.status is None:
            return "It took too long, and was stopped."
        lines = [line.strip() for line in self.output.splitlines() if line.strip()]
        errors = [line for line in lines if "error" in line.lower() and ":" in line]
        return (errors or lines or [f"It exited with status {self.status}."])[-1][:400]


def run_confined(
    command: Command,
    out: Path,
    seconds: float,
    *,
    readable: Iterable[Path] = (),
    views: Mapping[Path, Path] | None = None,
    mounts: Mapping[Path, Path] | None = None,
    start: Path = OUT,
    variables: Mapping[str, str] | None = None,
) -> Ran:
    """Run a command that sees `out` as `OUT`, and that has no network."""
    line = confined(
        command,
        None,
        (*build_folders("cmake", "make"), *python_folders(), *readable),
        mounts={OUT: out, **(mounts or {})},
        views=views,
        start=start,
        variables=variables,
    )
    log = out.with_name(f"{out.name}.output")
    with log.open("w+b") as output:
        log.unlink()
        try:
            status = subprocess.run(
                line, stdin=subprocess.DEVNULL, stdout=output, stderr=output, timeout=seconds
            ).returncode
        except subprocess.TimeoutExpired:
            status = None
        output.seek(max(0, output.seek(0, os.SEEK_END) - TAIL_BYTES))
        text = output.read().decode(errors="replace")
    for folder in (out, *(mounts or {}).values()):
        scrub(folder)
    return Ran(status, text)


@cache
def inside_digest() -> str:
    return folder_digest(INSIDE, lambda path: path.name == "__pycache__")


@dataclass(frozen=True)
class Python:
    """This is the runner's Python with the hooks, and the packages that the project requires."""

    cache: Cache
    packages: tuple[Path, ...] = ()

    def run(
        self,
        command: str | Sequence[str],
        out: Path,
        seconds: float,
        *,
        views: Mapping[Path, Path] | None = None,
        mounts: Mapping[Path, Path] | None = None,
        start: Path = OUT,
        variables: Mapping[str, str] | None = None,
    ) -> Ran:
        """Run a shell command, or Python with these arguments."""
        words = ["sh", "-c", command] if isinstance(command, str) else [sys.executable, *command]
        programs = (Path(sys.executable).parent, *(folder / "bin" for folder in self.packages))
        usual = {
            "PATH": os.pathsep.join((*map(str, programs), os.environ.get("PATH", os.defpath))),
            "PYTHONPATH": os.pathsep.join(map(str, (HOOKS, SITE, *self.packages))),
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONHASHSEED": "0",
            # With more threads, a sum's order and so a verdict would depend on the machine.
            **dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1"),
            # Compiled functions would call the project's ops unseen.
            "PYTORCH_JIT": "0",
            "TORCHDYNAMO_DISABLE": "1",
        }
        return run_confined(
            words,
            out,
            seconds,
            readable=self.packages,
            views={HOOKS: self.cache.folder("extension-hooks", inside_digest(), _write_hooks)}
            | dict(views or {}),
            mounts=mounts,
            start=start,
            variables=usual | dict(variables or {}),
        )


def _write_hooks(folder: Path) -> None:
    shutil.copytree(INSIDE, folder / "opferry_inside", ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "sitecustomize.py").write_text(STARTUP, encoding="utf-8")
