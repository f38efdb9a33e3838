"""This module lists a project's ops, and follows each from its registration to its kernels."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from runners.ascend.extension.project import Project, nearness
from runners.ascend.extension.registrations import Registration
from runners.ascend.extension.spellings import DEVICE_TABLE
from runners.ascend.source.items import Item
from runners.ascend.source.trace import Closure, Step, Tracer
from runners.cpp.functions import functions_of
from runners.protocol.port import Finding

_CPU = re.compile(r"(?<![a-z])cpu(?![a-z])|(?<![A-Z])(?:CPU|Cpu)")
_LAUNCHES = re.compile(r"<<<|__global__|\bgpu_kernel")
_USING = re.compile(r"\s*using namespace (?:::)?(?:at|c10|torch|std|py|pybind11)\b")


@dataclass
class Op(Closure):
    name: str
    """This names the port. It starts with the namespace or the file, if another op has the name."""
    registrations: list[tuple[str, Registration]]
    on_cpu: set[tuple[str, str]] = field(default_factory=set)
    """These functions, each after its namespace, are the CPU's path. A port leaves it out."""
    has_device_code: bool = False

    @property
    def first(self) -> Registration:
        return self.registrations[0][1]

    @property
    def file(self) -> str:
        return self.registrations[0][0]

    @property
    def call(self) -> str:
        """Return what Python calls, within the port's package."""
        namespace, op = self.first.namespace, self.first.op
        return f"_C.{op}" if namespace is None else f"torch.ops.{namespace}.{op}"


def ops_of(project: Project, wanted: Collection[str] = ()) -> list[Op]:
    """Return these ops, or all. Where several have one name, those without CUDA code give way."""
    homes = defaultdict[str, dict[str, list[tuple[str, Registration]]]](dict)
    for path, each in project.registrations:
        homes[each.op].setdefault(each.namespace or path, []).append((path, each))
    ops: dict[str, Op] = {}
    for name, groups in homes.items():
        if wanted and not any(each == name or each.endswith(f"_{name}") for each in wanted):
            continue
        order = sorted(groups, key=lambda home: (len(home), home))
        traced = [_OpTracer(project, Op(name, _one_library(groups[home]))).run() for home in order]
        for op in [op for op in traced if op.has_device_code] or traced[:1]:
            home = op.first.namespace or PurePosixPath(op.file).stem
            while op.name in ops or (op.name != name and op.name in homes):
                op.name = re.sub(r"\W|^(?=\d)", "x", f"{home[:30]}_{op.name}", flags=re.ASCII)
            ops[op.name] = op
    return list(ops.values())


def _one_library(group: list[tuple[str, Registration]]) -> list[tuple[str, Registration]]:
    """A project may define an op again for another device's build. Take the one beside CUDA's."""
    anchor = next((path for path, each in group if each.key == "CUDA"), group[0][0])
    files = [path for path, each in group if each.schema]
    home = max(files, key=lambda p: (p == anchor, nearness(p, anchor), -len(p)), default=anchor)
    kept = [(path, each) for path, each in group if not each.schema or path == home]
    return sorted(kept, key=lambda pair: pair[0] != anchor)


class _OpTracer(Tracer[Op]):
    def __init__(self, project: Project, op: Op) -> None:
        super().__init__(project, op)
        self._project = project

    def run(self) -> Op:
        op, project = self._found, self._project
        for path, registration in op.registrations:
            self._note(Step(registration.op, path, registration.line, "entry"))
            for item in self._registering(path, registration):
                self._take(path, item)
            op.blockers += (
                Finding(rule="condition", file=path, line=lines.start, reason=reason)
                for lines, reason in project.file(path).undecided
                if registration.line in lines
            )
        for path in (path for unit in op.units for path in project.visible_from(unit)):
            items = project.file(path).items if project.is_own(path) else ()
            op.kept |= {item: False for item in items if _USING.match(item.bare)}
        names = (name for item in op.kept for name in item.code.names_in(*item.span))
        op.has_device_code = any(_LAUNCHES.search(item.bare) for item in op.kept) or (
            any(unit.endswith(".cu") for unit in op.units)
            and any(project.rules.blocker_for(name.spelled) for name in names)
        )
        op.blockers += self._unseen_macros()
        return self._finished()

    def _registering(self, path: str, registration: Registration) -> list[Item]:
        file = self._project.file(path)
        start = file.code.text.find(registration.text)
        span = (start, start + len(registration.text))
        return [
            item
            for item in file.items
            if start >= 0 and span[0] < item.span.end and item.start < span[1]
        ]

    def _take(self, path: str, item: Item) -> None:
        self._found.units += [path] * (path not in self._found.units)
        self._keep(path, item, on_device=False)

    def _link(self, unit: str, name: str, own: list[Item]) -> None:
        own = [item for item in own if self._project.is_own(item.code.path)]
        kinds = {item.kind for item in own}
        if kinds & {"function", "prototype"}:
            self._from_device_table(unit, name)
        if kinds and kinds <= {"prototype", "type"}:
            self._from_other_files(unit, name, own)

    def _from_other_files(self, unit: str, name: str, declared: list[Item]) -> None:
        """Take the nearest definition of each overload, since each device may have its own."""

        def rank(path: str) -> tuple[int, ...]:
            return nearness(path, unit), path.endswith(".cu"), not _CPU.search(path), -len(path)

        project, met = self._project, False
        lacking = {_overload(item, name) for item in declared}
        for path in sorted(project.mentioning(name, project.units), key=rank, reverse=True):
            items = (item for item in project.file(path).items if name in item.defines)
            found = [i for i in items if i.kind == "function" and "static " not in _head(i)]
            found = [item for item in found if not met or _overload(item, name) in lacking]
            for item in found:
                scope, _ = _overload(item, name)
                if declared[0].kind == "prototype" and self._is_for_cpu(f"{scope}::{name}", path):
                    self._leave_out(item, scope, name)
                else:
                    self._note(Step(name, path, item.line, "callee"))
                    self._take(path, item)
            met |= bool(found)
            if not (lacking := lacking - {_overload(item, name) for item in found}):
                return

    def _leave_out(self, item: Item, scope: str, name: str) -> None:
        self._found.on_cpu.add((scope, name))
        reason = f"{name} is the CPU's path, so it raises an error"
        finding = Finding(rule="cpu", file=item.code.path, line=item.line, reason=reason)
        self._found.exclusions.append(finding)

    def _is_for_cpu(self, name: str, path: str) -> bool:
        if path.endswith(".cu") or "cuda" in name.lower():
            return False
        only = _CPU.search(path) and "cuda" not in self._project.text(path).lower()
        return bool(only or _CPU.search(name))

    def _from_device_table(self, unit: str, name: str) -> None:
        paths = self._project.device_tables.get(name, ())
        if path := max(paths, key=lambda path: nearness(path, unit), default=None):
            for item in self._project.file(path).items:
                if (table := DEVICE_TABLE.search(item.bare)) and table[2] == name:
                    self._note(Step(table[1], path, item.line, "stub"))
                    self._take(path, item)

    def _unseen_macros(self) -> Iterator[Finding]:
        """A header's `#if` was decided without the macros of the file that includes it."""
        project = self._project
        for unit in self._found.units:
            code = project.file(unit).code
            last = max((include.whole.start for include in code.includes), default=0)
            for macro in (macro for macro in code.macros if macro.whole.start < last):
                tested = re.compile(rf"(?m)^[ \t]*#[ \t]*(?:el)?if.*\b{macro.name}\b")
                for path in filter(project.is_own, self._found.files):
                    if path not in self._found.units and tested.search(project.text(path)):
                        reason = f"{path} tests {macro.name}; define it in a header or in setup.py"
                        line = code.line_of(macro.whole.start)
                        yield Finding(rule="condition", file=unit, line=line, reason=reason)


def _head(item: Item) -> str:
    return item.bare.partition("(")[0]


def _overload(item: Item, name: str) -> tuple[str, int]:
    """Return a function's namespace, and the number of its parameters."""
    named = (f for f in functions_of(item.code) if f.name == name)
    found = next((f for f in named if item.span.start <= f.name_at < item.span.end), None)
    return (found.scope, len(found.parameters)) if found else ("", -1)
