"""This module follows an op through structured kernels, stubs and ufuncs to its CUDA code."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Generic, TypeVar

from runners.ascend.source.items import Item, registration
from runners.ascend.source.operators import Operator
from runners.ascend.source.tree import Tree, is_shared
from runners.aten.native_functions import FILE_NAME, NATIVE
from runners.cpp.functions import device_spans, functions_of
from runners.cpp.macros import DEVICE
from runners.cpp.spans import Span, within
from runners.protocol.port import Finding

_WIDE = re.compile(r"\bdouble\b|\bcomplex\s*<")
_VARIABLE = re.compile(r"\b(?:auto|Tensor)[\s&]+(\w+)\s*=")
_IMPLEMENTS = re.compile(r"\s*TORCH_IMPL_FUNC")


@dataclass(frozen=True)
class Step:
    """This is one link of the call chain."""

    name: str
    file: str
    line: int
    role: str
    """The role is `host` for code that libtorch has, or else `entry`, `stub` or `callee`."""


@dataclass(kw_only=True)
class Closure:
    """This is the code that one op needs."""

    chain: list[Step] = field(default_factory=list)
    units: list[str] = field(default_factory=list)
    """These files are compiled."""
    kept: dict[Item, bool] = field(default_factory=dict)
    """This maps each declaration that the op needs to whether device code uses it."""
    host: list[Item] = field(default_factory=list)
    """libtorch has this code, which leads to the kernels of any device."""
    exclusions: list[Finding] = field(default_factory=list)
    blockers: list[Finding] = field(default_factory=list)

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(item.code.path for item in self.kept))


@dataclass
class Trace(Closure):
    operator: Operator
    calls: list[str] = field(default_factory=list)
    """An op that has no kernel of its own calls these."""

    @property
    def sources(self) -> list[str]:
        """Return the files in which a person would look for the op."""
        ufuncs = [path for path in self.files if "/ufunc/" in path]
        return [*ufuncs, *(unit for unit in self.units if not unit.startswith("build/"))]

    def correction(self, named: str) -> str | None:
        parts = PurePosixPath(named.replace("\\", "/").lower()).parts
        for path in self.files:
            pairs = zip(reversed(parts), reversed(path.lower().split("/")), strict=False)
            if parts and all(given == actual for given, actual in pairs):
                return None
        route = " -> ".join(step.name for step in self.chain)
        where = f" It is in {', '.join(self.sources)}, by way of {route}." if self.sources else ""
        return f"{named} does not implement {self.operator.name}.{where}"


Found = TypeVar("Found", bound=Closure)


def trace(tree: Tree, operator: Operator) -> Trace:
    return _OpTracer(tree, Trace(operator)).run()


class Tracer(ABC, Generic[Found]):
    """This keeps each declaration that a kept one uses. A subclass finds those of other files."""

    def __init__(self, tree: Tree, found: Found) -> None:
        self._tree, self._found = tree, found
        self._scopes: dict[str, dict[str, list[Item]]] = {}
        self._asked: set[tuple[str, str, bool]] = set()
        self._calls: set[str] = set()

    def _finished(self) -> Found:
        found = self._found
        for path in found.files:
            lines = [_lines(item) for item in found.kept if item.code.path == path]
            found.exclusions += (
                e for e in self._tree.file(path).exclusions if within(e.line, lines)
            )
        self._block_undecided()
        return found

    def _block_undecided(self) -> None:
        """Nobody knows which branch of an undecided `#if` the op needs, so it cannot be ported."""
        blockers = (
            Finding(rule="condition", file=item.code.path, line=lines.start, reason=reason)
            for item in (*self._found.host, *self._found.kept)
            for lines, reason in self._tree.file(item.code.path).undecided
            if item.line < lines.stop and lines.start <= item.code.line_of(item.span.end - 1)
        )
        self._found.blockers += dict.fromkeys(blockers)

    def _note(self, step: Step) -> None:
        if not any((old.name, old.file) == (step.name, step.file) for old in self._found.chain):
            self._found.chain.append(step)

    def _keep(self, unit: str, item: Item, *, on_device: bool) -> None:
        kept = self._found.kept
        kept[item] = kept.get(item, False) or on_device
        spans = device_spans(item.code)
        whole = on_device and (item.kind != "type" or "constexpr" in item.bare)
        names = item.code.names_in(*item.span)
        inside = {p for n in names if whole or within(n.start, spans) for p in n.parts}
        for name in sorted(item.uses):
            self._need(unit, name, on_device=name in inside)

    def _need(self, unit: str, name: str, *, on_device: bool) -> None:
        rules = self._tree.rules
        replaced = name in rules.names or name in rules.warp_calls or rules.blocker_for(name)
        if (unit, name, on_device) in self._asked or replaced:
            return
        self._asked.add((unit, name, on_device))
        scope = self._scope(unit)
        items = scope.get(name, [])
        own = [item for item in items if not is_shared(item.code.path)]
        shared = [item for item in items if not own and _migrates(item, scope, on_device)]
        for item in own or shared:
            if _for_excluded_types(item, items):
                self._exclude(item, name)
            else:
                self._keep(unit, item, on_device=on_device)
        self._link(unit, name, own)

    @abstractmethod
    def _link(self, unit: str, name: str, own: list[Item]) -> None:
        """Take in what other files have for a name. The unit sees its `own` declarations of it."""

    def _exclude(self, item: Item, name: str) -> None:
        rule = "complex" if "complex" in _signature(item) else "double"
        reason = f"the {rule} form of {name} is left out"
        finding = Finding(rule=rule, file=item.code.path, line=item.line, reason=reason)
        self._found.exclusions += [finding] * (finding not in self._found.exclusions)

    def _scope(self, unit: str) -> dict[str, list[Item]]:
        if unit not in self._scopes:
            scope = self._scopes[unit] = defaultdict[str, list[Item]](list)
            for path in self._tree.visible_from(unit):
                for item in self._tree.file(path).items:
                    for name in item.defines:
                        scope[name].append(item)
        return self._scopes[unit]


class _OpTracer(Tracer[Trace]):
    def run(self) -> Trace:
        found, operator = self._found, self._found.operator
        for entry in operator.entries:
            if not self._enter(entry, "entry") and not self._through_host(entry):
                self._block("source", f"{entry} is defined nowhere in {NATIVE} or its cuda folder")
        if not found.units and not found.blockers:
            for composite in (*operator.composites, operator.name) * (not operator.entries):
                self._through_host(composite, follow=False)
            calls = sorted(self._calls & set(self._tree.operators.names) - {operator.name})
            found.calls = calls
            advice = f" It calls {', '.join(calls[:6])}." if calls else ""
            self._block("no-kernel", f"{operator.name} has no CUDA kernel of its own.{advice}")
        return self._finished()

    def _block(self, rule: str, reason: str) -> None:
        self._found.blockers.append(
            Finding(rule=rule, file=f"{NATIVE}/{FILE_NAME}", line=0, reason=reason)
        )

    def _enter(self, name: str, role: str, apart_from: str = "") -> bool:
        """Take in each CUDA file that defines the name for other files to call."""
        tree, word, entered = self._tree, name.split()[0], False
        paths = list(tree.mentioning(word, tree.cuda_files))
        for path in paths or self._pasting(tree.cuda_files) * (role == "entry"):
            for item in tree.file(path).items:
                defines = name in item.defines and item.kind in ("function", "other")
                hidden = role == "callee" and re.match(r"\s*(?:static|inline)\b", item.bare)
                if defines and not hidden and path != apart_from:
                    self._note(Step(word, path, item.line, role))
                    self._found.units += [path] * (path not in self._found.units)
                    self._keep(path, item, on_device=False)
                    entered = True
        return entered

    def _through_host(self, entry: str, *, follow: bool = True) -> bool:
        """libtorch has the code that CPU and CUDA share. Only its stubs are ported."""
        tree = self._tree
        paths = [*tree.mentioning(entry, tree.host_files), *self._pasting(tree.host_files)]
        defined = False
        for path in dict.fromkeys(paths):
            items = [item for item in tree.file(path).items if item.kind in ("function", "macro")]
            queue = [item for item in items if entry in item.defines and item.kind == "function"]
            if not queue:
                continue
            self._note(Step(entry, path, queue[0].line, "host"))
            for item in queue:
                self._calls |= _ops_called(item)
                for name in sorted(_local_calls(item)):
                    if follow and name in tree.stubs:
                        self._enter(registration(name), "stub")
                    queue += (
                        other
                        for other in items
                        if name in other.defines
                        and other not in queue
                        and not _IMPLEMENTS.match(other.bare)
                    )
            self._found.host += queue if follow else ()
            defined = True
        return defined

    def _pasting(self, paths: list[str]) -> list[str]:
        """Return the files in which a macro may build a function's name from the op's name."""
        stem = self._found.operator.name.removeprefix("_foreach_")
        return [
            path for path in self._tree.mentioning(stem, paths) if "##" in self._tree.text(path)
        ]

    def _link(self, unit: str, name: str, own: list[Item]) -> None:
        for_cuda = "cuda" in name and name != "cuda"  # nearly every file names the namespace
        if all(item.kind == "prototype" for item in own) and (own or for_cuda):
            self._enter(name, "callee", unit)
        if name in self._tree.stubs:
            self._enter(registration(name), "stub")


def _migrates(item: Item, scope: dict[str, list[Item]], on_device: bool) -> bool:
    """Tell whether the port needs its own copy of an item from a header that torch has too.

    The installed torch marks nothing for Ascend's device, so kernels cannot use its copy.
    """
    if item.kind == "type":
        # Its specialisations count, and so do the types that it is built from.
        names = [*item.defines]
        for name in names:
            for other in scope.get(name, ()):
                if other.kind == "type" and (DEVICE.search(other.bare) or "thrust::" in other.bare):
                    return True
                names += sorted(other.uses - set(names)) if other.kind == "type" else ()
        return False
    marked = DEVICE.search(item.bare) or re.search(r"\bconstexpr\b", _signature(item))
    return on_device and (item.kind == "macro" or (item.kind != "value" and bool(marked)))


def _for_excluded_types(item: Item, namesakes: list[Item]) -> bool:
    special = DEVICE.search(item.bare) or re.match(r"\s*template\s*<\s*>", item.bare)
    if item.kind == "macro" or not special or not _WIDE.search(_signature(item)):
        return False
    alternatives = (other for other in namesakes if not _WIDE.search(_signature(other)))
    return "__global__" not in item.bare and ("complex" in _signature(item) or any(alternatives))


def _signature(item: Item) -> str:
    return re.split(r"[{;]", item.bare, maxsplit=1)[0]


def _lines(item: Item) -> Span:
    # A branch that was left out may have stood just before the item.
    first = item.code.line_of(max(0, item.span.start - 1)) + 1
    return Span(first, item.code.line_of(item.span.end - 1) + 1)


def _local_calls(item: Item) -> set[str]:
    """Return the names that an item calls directly.

    `at::name(...)` and `x.name(...)` do not count, because the dispatcher sends them to the
    device's own op. A parameter or a variable hides a stub or a function of the same name.
    """
    names = item.code.names_in(*item.span)
    dispatched = {name.parts[-1] for name in names if name.parts[:-1] == ("at",)}
    direct = {name.parts[-1] for name in names if name.parts[:-1] != ("at",) and not name.member}
    inside = [f for f in functions_of(item.code) if within(f.name_at, [item.span])]
    declared = {f.name for f in inside} | {p.name for f in inside for p in f.parameters}
    declared |= set(_VARIABLE.findall(item.bare))
    members = {name.parts[-1] for name in names if not name.called} - direct
    return set(item.uses) - (dispatched - direct) - declared - members


def _ops_called(item: Item) -> set[str]:
    names = (name for name in item.code.names_in(*item.span) if name.called)
    calls = (name.parts[-1] for name in names if name.member or name.parts[0] == "at")
    return {re.sub(r"(?:_symint)?(?:_out|_)?$", "", call) for call in calls} - {
        "size",
        "stride",
        "to",
    }
