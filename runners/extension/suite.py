"""This module runs a project's own tests: on torch with the recorder, and then on Paddle."""

import json
import re
import shlex
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from pydantic import BaseModel, ValidationError

from runners.extension.inside.places import GIVEN, PROJECT, SITE
from runners.extension.package import Package
from runners.extension.plan import OTHERS_CODE
from runners.extension.project import files_in
from runners.extension.recording import Recording
from runners.host.cache import digest
from runners.protocol.extension import MOST_LISTED, Failure, Tests

SUITE_SECONDS = 1200
MOST_RESTARTS = 30
MOST_SCRIPTS = 20
TEST_FILES = ("test*.py", "*_test.py", "*_tests.py")
SCRIPTS = (*TEST_FILES, "*check*.py")
PYTEST = (
    "python -m pytest -q --tb=short --continue-on-collection-errors -p no:cacheprovider "
    f"-o addopts= -o 'python_files={' '.join(TEST_FILES)}'"
)
_ABSENT = re.compile(r"ModuleNotFoundError: No module named '(\w+)'")


class Result(BaseModel):
    test: str
    outcome: str
    message: str = ""
    in_cpp: bool = False


class Run(BaseModel):
    """This is one run of the tests on one framework."""

    commands: list[str]
    results: dict[str, Result] = {}
    absent: list[str] = []
    """The tests import these packages, which are not installed."""
    stopped: bool = False
    """The run has reached its time limit."""

    def having(self, *outcomes: str) -> list[Result]:
        return [result for result in self.results.values() if result.outcome in outcomes]


@dataclass(frozen=True)
class Suite:
    progress: Callable[[str], None]

    def record(self, package: Package, command: str | None) -> tuple[Run | None, Recording]:
        """Run the first way of testing that calls into the project's C++."""
        found: list[tuple[Run | None, Recording]] = []
        for commands in [[command]] if command else _ways_to_test(package.plan.project):
            absent: list[str] = []
            for _ in range(3):
                run, folder = self._run(package, commands, absent, {})
                messages = (result.message for result in run.having("uncollected", "failed"))
                lacking = {match[1] for text in messages if (match := _ABSENT.match(text))}
                if not (lacking - {*absent, *package.names} and run.having("uncollected")):
                    break
                absent = sorted({*absent, *lacking} - set(package.names))
            found.append((run, Recording.read(folder)))
            if found[-1][1].calls:
                return found[-1]
        return found[0] if found else (None, Recording())

    def on_paddle(self, package: Package, on_torch: Run) -> Run:
        if not on_torch.having("passed"):
            return Run(commands=on_torch.commands)
        passed = {name: each.outcome == "passed" for name, each in on_torch.results.items()}
        return self._run(package, on_torch.commands, on_torch.absent, passed)[0]

    def _run(
        self, package: Package, commands: list[str], absent: list[str], passed: Mapping[str, bool]
    ) -> tuple[Run, Path]:
        def fill(folder: Path) -> None:
            where = "Paddle" if passed else "torch, and recording their calls"
            self.progress(f"Running the tests on {where}")
            run = Run(commands=commands, absent=absent)
            with tempfile.TemporaryDirectory(prefix="opferry-") as scratch:
                given = Path(scratch, "given")
                given.mkdir()
                (given / "passed.json").write_text(json.dumps(passed))
                end = time.monotonic() + SUITE_SECONDS
                for command in commands:
                    if passed.get(command, True):
                        _run_command(package, command, run, Path(scratch), folder, end)
            (folder / "run.json").write_text(run.model_dump_json(), encoding="utf-8")

        key = digest(package.key, json.dumps([commands, absent, passed]))
        folder = package.python.cache.folder("extension-tests", key, fill)
        return Run.model_validate_json((folder / "run.json").read_bytes()), folder


def _run_command(
    package: Package, command: str, run: Run, scratch: Path, out: Path, end: float
) -> None:
    """Run it, and again without the tests that have ended if one of them crashes."""
    variables = {
        "OPFERRY_TESTS_ON": package.framework,
        "OPFERRY_ABSENT": " ".join(run.absent),
        "PYTEST_PLUGINS": "opferry_inside.plugin",
    }
    before = dict(run.results)
    for _ in range(MOST_RESTARTS):
        shutil.rmtree(scratch / "project", ignore_errors=True)
        crashes = len(run.having("crashed"))
        ran = package.python.run(
            command,
            out,
            max(1, end - time.monotonic()),
            mounts={PROJECT: package.working_copy(scratch / "project")},
            views={SITE: package.site, GIVEN: scratch / "given"},
            start=PROJECT,
            variables=variables,
        )
        run.results |= _results(out / "results")
        run.stopped |= ran.status is None
        if run.stopped or len(run.having("crashed")) == crashes:
            break
    if run.results == before and not (command == PYTEST and ran.status == 5):
        # It is not pytest, so the whole command counts as one test.
        outcome, in_cpp = "failed" if ran.status != 0 else "passed", "call_extension" in ran.output
        message = ran.last_line if ran.status != 0 else ""
        run.results[command] = Result(test=command, outcome=outcome, message=message, in_cpp=in_cpp)


def _results(file: Path) -> dict[str, Result]:
    found: dict[str, Result] = {}
    for line in file.read_bytes().splitlines() if file.is_file() else ():
        try:
            result = Result.model_validate_json(line)
        except ValidationError:
            continue
        if result.test not in found or found[result.test].outcome != "failed":
            found[result.test] = result
    return found


def _ways_to_test(project: Path) -> list[list[str]]:
    def skip(path: Path) -> bool:
        return path.name.startswith(".") or path.name.lower() in OTHERS_CODE

    files = [path for path in files_in(project, skip) if path.is_file()]
    scripts = [path for path in files if any(fnmatch(path.name, form) for form in SCRIPTS)]
    tests = [path for path in scripts if any(fnmatch(path.name, form) for form in TEST_FILES)]
    commands = []
    for script in scripts[:MOST_SCRIPTS]:
        # A script that offers a choice of device is given the CPU.
        choice = re.search(_DEVICE_CHOICE, script.read_bytes())
        device = [word.decode() for word in (choice[1], b"cpu") if word] if choice else []
        commands.append(shlex.join(["python", str(script.relative_to(project)), *device]))
    return [way for way in ([PYTEST] if tests else [], commands) if way]


_DEVICE_CHOICE = (
    rb"""add_argument\(\s*(?:["'](-[\w-]+)["']|["']\w+["'])[^()]*choices=[^()]*["']cpu["']"""
)


def summary(torch: Run, paddle: Run | None, differing: Collection[str | None]) -> Tests:
    """Sort the failures on Paddle. `differing` has the tests with a call that does not match."""
    passed = [result.test for result in torch.having("passed")]
    on_paddle = {test: _result_of(test, paddle) for test in passed} if paddle else {}
    failed = [result for result in on_paddle.values() if result.outcome != "passed"]
    ours = [
        result
        for result in failed
        if result.in_cpp
        or result.outcome == "crashed"
        or (None if result.test in torch.commands else result.test) in differing
    ]
    on_torch = torch.having("failed", "crashed", "uncollected")
    return Tests(
        command="pytest" if torch.commands == [PYTEST] else "; ".join(torch.commands),
        passed_on_torch=len(passed),
        failed_on_torch=len(on_torch),
        skipped_on_torch=len(torch.having("skipped")),
        torch_error=f"{on_torch[0].test}: {on_torch[0].message}" if on_torch else None,
        passed_on_paddle=len(on_paddle) - len(failed),
        in_extension=_grouped(ours),
        in_paddle_python=_grouped(result for result in failed if result not in ours),
    )


def _result_of(test: str, run: Run) -> Result:
    """A test that has no result shares the fault that kept it from running."""
    if (result := run.results.get(test)) and result.outcome != "skipped":
        return result
    causes: Mapping[str, Result] = run.results
    cause = causes.get(test.partition("::")[0]) or causes.get(run.commands[0])
    message = cause.message if cause and cause.message else "It did not run on Paddle."
    return Result(test=test, outcome="failed", message=message)


def _grouped(results: Iterable[Result]) -> tuple[Failure, ...]:
    alike = defaultdict(list)
    for result in results:
        alike[re.sub(r"\d+", "", result.message)].append(result)
    groups = sorted(alike.values(), key=len, reverse=True)[:MOST_LISTED]
    return tuple(Failure(message=g[0].message, count=len(g), first=g[0].test) for g in groups)
