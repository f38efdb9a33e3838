"""Compiling and running the emitted tests. Each function returns what went wrong, if anything."""

import difflib
import re
import subprocess
import uuid
from dataclasses import dataclass
from pathlib import Path

from runners.compat.cache import digest
from runners.compat.toolchain import BuildError, Framework, Toolchain
from runners.compat.tree import Tree
from runners.compat.verify.verifier import overlaid
from templates import ROOT

OWN_HARNESS = ROOT / "compat/pcat/harness"
PCAT_RESULTS = Path("/tmp/paddle_cpp_api_test")
"""Fixed in PCAT's sources. It names each result after its program, so ours get unique names."""
RUN_SECONDS = 120


class _Failed(Exception):
    pass


@dataclass(frozen=True)
class Harness:
    toolchain: Toolchain
    paddle: Tree
    pcat: Tree

    def gtest_faults(self, path: str) -> list[str]:
        with overlaid(self.toolchain, self.paddle) as (paddle, folder):
            try:
                _run(paddle, self.paddle.text(path), OWN_HARNESS, folder)
            except (BuildError, _Failed) as error:
                return [f"{path}: {error}"]
        return []

    def pcat_faults(self, path: str) -> list[str]:
        source = self.pcat.text(path)
        with overlaid(self.toolchain, self.paddle) as (paddle, folder):
            theirs = self.pcat.under("src")
            harness = self.pcat.write("src", folder / "src").parent if theirs else OWN_HARNESS
            try:
                ours = _printed(paddle, source, harness, folder)
                reference = self._torch_text(source, harness, folder)
            except (BuildError, _Failed) as error:
                return [f"{path}: {error}"]
        changes = difflib.unified_diff(
            reference.split("\n"), ours.split("\n"), "torch", "paddle", n=0
        )
        differing = [line.strip()[:200] for line in changes]
        return [f"{path} prints differently: " + "\n".join(differing[:8])] if differing else []

    def _torch_text(self, source: str, harness: Path, scratch: Path) -> str:
        torch = self.toolchain.torch

        def fill(folder: Path) -> None:
            text = _printed(torch, source, harness, scratch)
            (folder / "result.txt").write_text(text, encoding="utf-8")

        support = (path.read_bytes() for path in sorted(harness.glob("src/*.*")))
        folder = self.toolchain.cache.folder("pcat", digest(torch.identity, source, *support), fill)
        return (folder / "result.txt").read_text(encoding="utf-8")


def _printed(framework: Framework, source: str, harness: Path, folder: Path) -> str:
    """What a PCAT test writes. Two tests that write nothing must not count as a match."""
    program, tests = _run(framework, source, harness, folder)
    result = (folder if harness == OWN_HARNESS else PCAT_RESULTS) / f"{program.name}.txt"
    text = result.read_text(encoding="utf-8") if result.exists() else ""
    result.unlink(missing_ok=True)
    if len(text.splitlines()) != tests:
        raise _Failed(f"{tests} cases wrote {len(text.splitlines())} lines on {framework.name}")
    return text


def _run(framework: Framework, source: str, harness: Path, folder: Path) -> tuple[Path, int]:
    """The program, and how many tests it ran."""
    (folder / "test.cc").write_text(source, encoding="utf-8")
    objects = [framework.compile(folder / "test.cc", folder / "test.o", f"-I{harness}")]
    for support in sorted(harness.glob("src/*.cpp")):
        objects.append(framework.cached_object(support, f"-I{harness}"))
    program = framework.link(objects, folder / f"{framework.name}_{uuid.uuid4().hex}", "-lgtest")
    try:
        done = subprocess.run(
            [program], cwd=folder, capture_output=True, errors="replace", timeout=RUN_SECONDS
        )
    except subprocess.TimeoutExpired as error:
        raise _Failed(f"no end after {RUN_SECONDS} s on {framework.name}") from error
    passed = re.search(r"\[  PASSED  \] ([1-9]\d*) test", done.stdout)
    if done.returncode or not passed:
        failed = dict.fromkeys(re.findall(r"\[  FAILED  \] (\w+\.\w+)", done.stdout))
        raise _Failed(f"exit code {done.returncode} on {framework.name}; {', '.join(failed)}")
    return program, int(passed[1])
