"""This module gets each op's cases and their answers, from a file or from the project's tests."""

import difflib
import json
import re
import shutil
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel, ValidationError

from runners.ascend.checks.emulation import HARNESS
from runners.ascend.extension.trace import Op
from runners.extension.build import Build, build
from runners.extension.compiler import Compiler, usual_jobs
from runners.extension.inside.places import GIVEN, OUT, PROJECT, SITE
from runners.extension.jail import Python
from runners.extension.package import Package, assemble
from runners.extension.plan import Module, Plan, make_plan, shown
from runners.extension.project import BadProject
from runners.extension.recording import Call
from runners.extension.requirements import install
from runners.extension.suite import Suite
from runners.extension.targets import torch_target
from runners.extension.usage import Usage
from runners.host.cache import Cache
from runners.host.machine import Machine, MachineError

SECONDS = 1800
ADVICE = "Give a reference with --reference FILE."
_HOME = Path("/opferry/port")
_DEVICE = re.compile(r"(?i)_(?:cuda|gpu|cpu)(?![a-z])|^(?:cuda|gpu|cpu)_")


class _Summary(BaseModel):
    ops: list[str]
    left_out: dict[str, dict[str, int]]
    error: str | None


@dataclass
class Cases:
    origin: str
    """This says what the reference is."""
    lack: str
    """This says why an op has no file."""
    files: dict[str, Path] = field(default_factory=dict)
    left_out: dict[str, dict[str, int]] = field(default_factory=dict)
    """For each op, this counts the recorded calls that are not cases, by the reason."""


def from_reference(reference: Path, project: Path, scratch: Path, cache: Cache) -> Cases:
    """The file sees only the project, and the Python files beside it."""
    (given := scratch / "reference").mkdir()
    for path in {reference, *reference.parent.glob("*.py")}:
        if path.is_file():
            shutil.copyfile(path, given / path.name)
    order = {"reference": str(GIVEN / reference.name), "path": [str(GIVEN), str(PROJECT)]}
    cases = Cases(reference.name, f"`cases()` in {reference.name} yields no case of it")
    if error := _answer(cases, Python(cache), order, {GIVEN: given, PROJECT: project}, scratch):
        raise BadProject(f"{reference.name}: {error}")
    if not cases.files:
        raise BadProject(f"{reference.name}: `cases()` yields nothing")
    return cases


def from_tests(
    ops: Sequence[Op],
    project: Path,
    scratch: Path,
    machine: Machine,
    progress: Callable[[str], None],
) -> Cases:
    origin, cache = "the project's CPU path", Cache(machine.cache_dir)
    try:
        plan = make_plan(project, cache, torch_target().identity, progress)
    except (BadProject, MachineError) as error:
        raise BadProject(f"{str(error).rstrip('.')}. {ADVICE}") from None
    jobs = machine.build_jobs or usual_jobs()
    built = _on_cpu(plan, plan.setup.modules, Compiler(plan, torch_target(), cache, jobs, progress))
    if not built.libraries:
        errors = [f": {shown(path)}: {found[0].message}" for path, found in built.errors.items()]
        return Cases(origin, f"no CPU path of the project builds{''.join(errors[:1])}. {ADVICE}")
    needs = (
        install(each, cache, progress) for each in (plan.setup.requires, plan.setup.test_requires)
    )
    python = Python(cache, tuple(folder for each in needs for folder in each.folders))
    package = assemble("torch", plan, built, python, scratch / "site", [])
    return _recorded(ops, package, scratch, progress, origin)


def _on_cpu(plan: Plan, planned: Sequence[Module], compiler: Compiler) -> Build:
    """Build what needs no CUDA. Only compiling shows which C++ files do."""
    usage = Usage(plan.project, (source for each in planned for source in each.sources))
    modules = [m for m in planned if m.sources and (not m.device_sources or usage.binds(m))]
    done = build(modules, compiler, usage)
    if done.for_cuda:
        return _on_cpu(plan, [module.without(done.for_cuda) for module in modules], compiler)
    return done


def _recorded(
    ops: Sequence[Op], package: Package, scratch: Path, progress: Callable[[str], None], origin: str
) -> Cases:
    _, recording = Suite(progress).record(package, None)
    cases = Cases(origin, f"no test of the project gets an answer from it on the CPU. {ADVICE}")
    if not (recording.calls and recording.folder):
        return cases
    calls = defaultdict[str, list[Call]](list)
    for call in recording.calls:
        calls[call.function].append(call)
    order = {
        "imports": [*package.names, *filter(None, recording.libraries.values())],
        "libraries": list(recording.libraries.items()),
        "calls": {op.name: [c.request() for c in calls.get(twin(op, [*calls]), ())] for op in ops},
    }
    progress("Computing the answers on the CPU")
    views = {SITE: package.site, GIVEN: recording.folder}
    if error := _answer(cases, package.python, order, views, scratch):
        cases.lack = f"the CPU path fails on the recorded calls: {error}. {ADVICE}"
    return cases


def twin(op: Op, functions: Sequence[str]) -> str:
    """Return the recorded function that is the op's CPU path, such as `nms_cpu` for `nms_cuda`."""
    name = op.first.op
    if op.first.namespace is not None and f"{op.first.namespace}.{name}" in functions:
        return f"{op.first.namespace}.{name}"
    plain = _DEVICE.sub("", name)
    alike = [each for each in functions if _DEVICE.sub("", each.rpartition(".")[2]) == plain]
    file = _DEVICE.sub("", op.file).replace("/", ".")

    def likeness(function: str) -> float:
        return difflib.SequenceMatcher(None, _DEVICE.sub("", function), file).ratio()

    return max(alike, key=likeness, default="")


def _answer(
    cases: Cases, python: Python, order: object, views: Mapping[Path, Path], scratch: Path
) -> str | None:
    """Fill in the files of `cases`, or return the error."""
    home, out = scratch / "home", scratch / "cases"
    shutil.copytree(HARNESS, home / HARNESS.name)
    (home / "order.json").write_text(json.dumps(order), encoding="utf-8")
    out.mkdir()
    command = ["-m", HARNESS.name, "answers", "order.json", str(OUT)]
    ran = python.run(command, out, SECONDS, views={_HOME: home, **views}, start=_HOME)
    try:
        summary = _Summary.model_validate_json((out / "summary.json").read_bytes())
    except (OSError, ValidationError):
        return ran.last_line
    if not summary.error:
        cases.files = {op: out / f"{number}.json" for number, op in enumerate(summary.ops)}
        cases.left_out = summary.left_out
    return summary.error
