"""This module lists a project's ops, and follows each from its registration to its kernels."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from runners.ascend.extension.project import Project, nearness
from runners.ascend.extension.registrations import Registration
from runners.ascend.extension.spellings import DEVICE_TABLE
from runners.ascend.source.items import Item
from runners.ascend.source.trace import Closure, Step, Tracer
from runners.protocol.port import Finding

_CPU = re.compile(r"(?<![a-z])cpu(?![a-z])|(?<![A-Z])(?:CPU|Cpu)")
_LAUNCHES = re.compile(r"<<<|__global__|\bgpu_kernel")
_USING = re.compile(r"\s*using namespace (?:::)?(?:at|c10|torch|std)\b")


@dataclass
class Op(Closure):
    name: str
    """This names the port. It has the file's name too, if two modules have such a function."""
    registrations: list[tuple[str, Registration]]
    on_cpu: set[str] = field(default_factory=set)
    """These functions are the op's CPU path, which a port leaves out."""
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


def ops_of(project: Project, wanted: Callable[[str], bool]) -> list[Op]:
    """Return the ops with CUDA code. One without any stays only if no other has its name."""
    groups = defaultdict[tuple[str, str], list[tuple[str, Registration]]](list)
    for path, each in project.registrations:
        groups[each.op, each.namespace or path].append((path, each))
    ops = [
        _OpTracer(project, Op(name, _one_library(group))).run()
        for (name, _), group in groups.items()
        if wanted(name) or wanted(_qualified(name, group[0][0]))
    ]
    counts = Counter(op.name for op in ops if op.has_device_code)
    ops = [op for op in ops if op.has_device_code or op.name not in counts]
    for op in ops:
        op.name = _qualified(op.name, op.file) if counts[op.name] > 1 else op.name
    return list({op.name: op for op in ops}.values())


def _qualified(name: str, path: str) -> str:
    return re.sub(r"\W|^(?=\d)", "x", f"{PurePosixPath(path).stem[:40]}_{name}", flags=re.ASCII)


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
            self._from_other_file(unit, name, own[0])

    def _from_other_file(self, unit: str, name: str, declared: Item) -> None:
        def rank(path: str) -> tuple[int, ...]:
            return nearness(path, unit), path.endswith(".cu"), not _CPU.search(path), -len(path)

        project = self._project
        for path in sorted(project.mentioning(name, project.units), key=rank, reverse=True):
            items = (item for item in project.file(path).items if name in item.defines)
            found = [i for i in items if i.kind == "function" and "static " not in _head(i)]
            if not found:
                continue
            if declared.kind == "prototype" and self._is_for_cpu(name, path):
                self._found.on_cpu.add(name)
                reason = f"{name} is the CPU's path, so it raises an error"
                finding = Finding(rule="cpu", file=path, line=found[0].line, reason=reason)
                self._found.exclusions += [finding] * (finding not in self._found.exclusions)
                return
            self._note(Step(name, path, found[0].line, "callee"))
            for item in found:
                self._take(path, item)
            return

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
