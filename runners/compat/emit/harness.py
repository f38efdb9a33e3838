"""Compiling and running emitted tests. Many share one program, as a compiler is slow to start."""

import difflib
import re
import subprocess
import uuid
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from runners.compat.gates import coverage
from runners.compat.gates.coverage import Lines, Profile, instrumenting
from runners.compat.toolchain import BuildError, Framework
from runners.compat.tree import Tree
from runners.compat.workspace import Workspace, together
from runners.host.cache import digest
from runners.host.sandbox import contained, sandbox_fault
from templates import ROOT, render

OWN_HARNESS = ROOT / "compat/pcat/harness"
PCAT_RESULTS = Path("/tmp/paddle_cpp_api_test")
"""Fixed in PCAT's sources. Without a sandbox it is shared, so ours get unique names there."""
RUN_SECONDS = 120


@dataclass(frozen=True)
class Source:
    """A gtest file with one suite."""

    path: str
    suite: str
    text: str

    @property
    def prints(self) -> bool:
        return "g_custom_param" in self.text

    @property
    def count(self) -> int:
        return len(re.findall(r"(?m)^TEST(_F)?\(", self.text))


@dataclass(frozen=True)
class Result:
    faults: list[str]
    lines: Lines | None
    """What a gtest that passed ran. `None` if it was not measured."""


@dataclass(frozen=True)
class _Run:
    fault: str | None = None
    printed: str = ""
    lines: Lines | None = None


def run_gtests(
    workspace: Workspace, base: Tree, tree: Tree, sources: Sequence[Source], alone: bool = False
) -> dict[str, Result]:
    """Build and run any gtests on a tree, and measure the files that differ from the base's.

    A pass is remembered by all that the tests read.
    """
    paddle, measured = workspace.toolchain.paddle, tree.changed_since(base)
    built = paddle.identity, str(paddle.runtime), tree.digest, repr((measured, sources, alone))
    key = digest(*built, _own_source())
    results: dict[str, Result] | None = paddle.cache.recall("gtest-results", key)
    if results is None:
        harness = Harness(workspace, workspace.overlaid(tree), Tree({}), measured, alone=alone)
        results = harness.run(sources)
        if not any(result.faults for result in results.values()):
            paddle.cache.remember("gtest-results", key, results)
    return results


def _own_source() -> str:
    code = Path(__file__), Path(coverage.__file__), ROOT / "compat/tests.cc.j2"
    return digest(*map(Path.read_bytes, (*code, *sorted(OWN_HARNESS.glob("src/*.*")))))


class Harness:
    def __init__(
        self,
        workspace: Workspace,
        paddle: Framework,
        pcat: Tree,
        measured: Collection[str] = (),
        headers: Tree | None = None,
        alone: bool = False,
        torch: Framework | None = None,
    ) -> None:
        """`measured` are the files of Paddle's whose lines are counted.

        `headers` are new ones under `test/`. A test that is `alone` gets no include before its own.
        """
        self._headers, self._alone = headers or Tree({}), alone
        self._torch = torch or workspace.toolchain.torch
        self._workspace, self._paddle, self._measured = workspace, paddle, frozenset(measured)
        self._libraries = [*self._torch.library_folders, *paddle.library_folders]
        theirs = pcat.under("src")
        self._support = (
            pcat.write("src", workspace.scratch() / "src").parent if theirs else OWN_HARNESS
        )

    def run(self, sources: Sequence[Source]) -> dict[str, Result]:
        """Each one's result, by its path. A PCAT test must also print the same on libtorch."""
        ours = self._runs(self._paddle, sources)
        theirs = self._torch_runs([source for source in sources if source.prints])
        return {
            source.path: Result(
                [f"{source.path}: {fault}" for fault in _faults(run, theirs.get(source, _Run()))],
                run.lines,
            )
            for source, run in ours.items()
        }

    def _torch_runs(self, sources: Sequence[Source]) -> dict[Source, _Run]:
        torch, cache = self._torch, self._workspace.toolchain.cache
        support = [path.read_bytes() for path in sorted(self._support.glob("src/*.*"))]
        support += self._headers.files.values()
        keys = {source: digest(torch.identity, source.text, *support) for source in sources}
        known = {source: cache.recall("pcat-texts", key) for source, key in keys.items()}
        runs = self._runs(torch, [source for source in sources if known[source] is None])
        for source, run in runs.items():
            if not run.fault:
                cache.remember("pcat-texts", keys[source], run.printed)
        return {source: runs.get(source) or _Run(None, known[source]) for source in sources}

    def _runs(self, framework: Framework, sources: Sequence[Source]) -> dict[Source, _Run]:
        runs: dict[Source, _Run] = {}
        for some, program in together(sources, lambda some: self._program(framework, some)):
            if isinstance(program, BuildError):
                runs[some[0]] = _Run(f"on {framework.name}, {program}")
                continue
            runs |= self._run(program, dict(enumerate(some)), framework.name)
            for number, source in enumerate(some):
                # Another suite's crash may be why it did not run.
                if runs[source].fault and len(some) > 1:
                    runs |= self._run(program, {number: source}, framework.name)
            if self._measured and framework.overlay:
                profile = Profile(program.with_name("tests.o"), framework.overlay)
                for source in (s for s in some if not s.prints and not runs[s].fault):
                    lines = profile.lines(source.suite, self._measured)
                    runs[source] = replace(runs[source], lines=lines)
        return runs

    def _program(self, framework: Framework, sources: Sequence[Source]) -> Path:
        folder, name = self._workspace.scratch(), f"{framework.name}_{uuid.uuid4().hex}"
        files = [f"{number}_{Path(source.path).name}" for number, source in enumerate(sources)]
        for file, source in zip(files, sources, strict=True):
            (folder / file).write_text(source.text, encoding="utf-8")
        self._headers.write("test", folder / "test")
        counting = instrumenting(framework.overlay) if self._measured and framework.overlay else ()
        context = {"measured": counting and folder, "alone": self._alone}
        text = render("compat/tests.cc.j2", files=files, program=name, **context)
        (folder / "tests.cc").write_text(text, encoding="utf-8")
        include = f"-I{self._support}"
        objects = [framework.compile(folder / "tests.cc", folder / "tests.o", include, *counting)]
        for support in sorted(self._support.glob("src/*.cpp")):
            objects.append(framework.cached_object(support, include))
        return framework.link(objects, folder / name, "-lgtest", *counting[:1])

    def _run(self, program: Path, sources: Mapping[int, Source], side: str) -> dict[Source, _Run]:
        suites = ":".join(f"{source.suite}.*" for source in sources.values())
        folder = program.parent
        command = contained(
            [program, f"--gtest_filter={suites}"],
            folder,
            self._libraries,
            mounts={PCAT_RESULTS: folder},
        )
        if self._support != OWN_HARNESS and sandbox_fault():
            folder = PCAT_RESULTS
        try:
            done = subprocess.run(
                command,
                cwd=program.parent,
                capture_output=True,
                errors="replace",
                timeout=RUN_SECONDS,
            )
            log, ending = done.stdout, f"exit code {done.returncode}"
        except subprocess.TimeoutExpired:
            log, ending = "", f"no end after {RUN_SECONDS} s"
        runs = {}
        for number, source in sources.items():
            result = folder / f"{program.name}_{number}.txt"
            printed = result.read_text(encoding="utf-8") if _is_plain(result) else ""
            result.unlink(missing_ok=True)
            passed = re.findall(rf"\[       OK \] {source.suite}\.", log)
            failed = dict.fromkeys(re.findall(rf"\[  FAILED  \] ({source.suite}\.\w+)", log))
            lines, fault = len(printed.splitlines()), None
            if not passed or len(passed) != source.count or "[  PASSED  ]" not in log:
                fault = f"{ending} on {side}; {', '.join(failed)}{_first_failure(log, source)}"
            elif source.prints and lines != source.count:
                # Two tests that write nothing must not count as a match.
                fault = f"{source.count} cases wrote {lines} lines on {side}"
            runs[source] = _Run(fault, printed)
        return runs


def _first_failure(log: str, source: Source) -> str:
    """Return what gtest said of the suite's first failed expectation."""
    pattern = (
        rf"(?m)^\[ RUN      \] {source.suite}\.\w+\n.*: Failure\n((?:(?!\[ |.*: Failure$).*\n)+)"
    )
    said = re.search(pattern, log)
    return f": {' '.join(said[1].split())[:400]}" if said else ""


def _is_plain(path: Path) -> bool:
    """A link would have us read, outside the sandbox, whatever it points to."""
    return path.is_file() and not path.is_symlink()


def _faults(ours: _Run, theirs: _Run) -> list[str]:
    if faults := [run.fault for run in (ours, theirs) if run.fault]:
        return faults
    lines = theirs.printed.split("\n"), ours.printed.split("\n")
    changes = [line.strip()[:200] for line in difflib.unified_diff(*lines, "torch", "paddle", n=0)]
    return ["prints differently: " + "\n".join(changes[:8])] if changes else []
