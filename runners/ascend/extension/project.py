"""This module reads a project's sources, and the CUDA headers of torch that they include."""

import posixpath
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path, PurePosixPath

from runners.ascend.extension.build_script import Build
from runners.ascend.extension.registrations import MENTION, Registration, with_split_registrations
from runners.ascend.extension.spellings import DEVICE_TABLE, respelled
from runners.ascend.rules import Rules
from runners.ascend.source.tree import File, Tree, include_name, is_shared, wheel_include
from runners.ascend.translate.ptx import with_plain_branches
from runners.cpp.code import Code
from runners.cpp.conditionals import Resolved
from runners.cpp.files import MAX_BYTES, Unreadable, read_source
from runners.cpp.macros import DEVICE
from runners.extension.plan import OTHERS_CODE
from runners.extension.project import BadProject, files_in
from runners.protocol.port_folder import CHECKSUMS
from templates import ROOT

_UNITS = (".cu", ".cpp", ".cc", ".cxx")
_HEADERS = (".h", ".hpp", ".cuh", ".hh", ".hxx", ".inc", ".inl")
_LIKE_CUDA = re.compile(
    r"(?:#[ \t]*define|\bvoid|\bint|Tensor)\s+(cuda[A-Z]\w*)\b(?![ \t]+(?:hip|musa|acl))"
)


def extension_rules(rules: Rules) -> Rules:
    """Add the names that extensions use, and PyTorch's own kernels do not."""
    more = tomllib.loads((ROOT / "ascend/extension/rules.toml").read_text(encoding="utf-8"))
    major, minor = map(int, version("torch").split(".")[:2])
    more["defines"] |= {"TORCH_VERSION_MAJOR": major, "TORCH_VERSION_MINOR": minor}
    merged = {table: getattr(rules, table) | more[table] for table in ("defines", "names", "calls")}
    return rules.model_copy(update=merged | {"undefined": rules.undefined | {*more["undefined"]}})


def nearness(path: str, to: str) -> int:
    """Count the folders that two files share."""
    return len({*PurePosixPath(path).parents} & {*PurePosixPath(to).parents})


def _tested_in(code: Code, macros: dict[str, str]) -> dict[str, str]:
    """Keep the macros on which the file's conditions depend."""
    conditions = (d for d in code.directives if d.word.startswith(("if", "elif")))
    words = [word for d in conditions for word in re.findall(r"\w+", code.bare[slice(*d.rest)])]
    heads = {head.partition("(")[0]: head for head in macros}
    for word in words:
        words += {*re.findall(r"\w+", macros.get(heads.get(word, ""), ""))} - {*words}
    return {heads[word]: macros[heads[word]] for word in words if word in heads}


class Project(Tree):
    """A header of torch has the path that it has in PyTorch's tree."""

    def __init__(self, root: Path, rules: Rules, name: str) -> None:
        super().__init__(root, rules)
        self.name = name
        found = files_in(root, lambda path: path.name[0] == "." or (path / CHECKSUMS).exists())
        self.paths = dict.fromkeys(p.relative_to(root).as_posix() for p in found if p.is_file())
        self._registered: dict[str, list[Registration]] = {}
        self._reading: set[str] = set()
        self._find = cache(self._nearest_header)

    @cached_property
    def units(self) -> list[str]:
        return self._own_files(_UNITS)

    @cached_property
    def build(self) -> Build:
        build = Build()
        for path in self._own_files(("setup.py",)):
            build.read_setup(self._searched(path))
        for path in self._own_files(_UNITS + _HEADERS):
            build.read_switches(self._searched(path))
        return build

    @cached_property
    def registrations(self) -> list[tuple[str, Registration]]:
        paths = [path for path in self.units if MENTION.search(self._searched(path))]
        for path in paths:
            self._resolved(path)
        return [(path, each) for path in paths for each in self._registered[path]]

    @cached_property
    def device_tables(self) -> dict[str, list[str]]:
        """Return the files that give each function an implementation for CUDA."""
        tables = defaultdict[str, list[str]](list)
        for path in self.units:
            for table in DEVICE_TABLE.finditer(self._searched(path)):
                tables[table[2]] += [path] * (table[3] == "CUDA")
        return dict(tables)

    @cached_property
    def licence(self) -> str | None:
        names = (p for p in self.paths if re.fullmatch(r"(?i)(?:licen[cs]e|copying)[\w.-]*", p))
        return "\n".join(map(self._searched, names)) or None

    def is_own(self, path: str) -> bool:
        return path in self.paths

    def find(self, name: str, includer: str) -> str | None:
        return self._find(name, includer)

    def _nearest_header(self, name: str, includer: str) -> str | None:
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(includer), name))
        if self.is_own(beside):
            return beside
        if name.startswith(("ATen/", "c10/")) and ".." not in name:
            path = "aten/src/" * name.startswith("ATen/") + name
            return path if (wheel_include() / name).is_file() else None
        # It stands for the build's include folders.
        ending = "/" + re.sub(r"^(?:\.\.?/)+", "", name)
        found = (path for path in self.paths if f"/{path}".endswith(ending) and "." in name)
        nearest = max(found, key=lambda path: nearness(path, includer), default=None)
        return nearest if self.is_own(includer) else None

    def _own_files(self, endings: tuple[str, ...]) -> list[str]:
        paths = (path for path in self.paths if path.endswith(endings))
        return [path for path in paths if not {*path.lower().split("/")[:-1]} & {*OTHERS_CODE}]

    def _is_code(self, path: str) -> bool:
        return (self.root / path).stat().st_size < MAX_BYTES

    def _reused(self, path: str) -> bool:
        if self.is_own(path):
            return False
        return super()._reused(path) or (is_shared(path) and not DEVICE.search(self.text(path)))

    def _text(self, path: str) -> str:
        file = self.root / path if self.is_own(path) else wheel_include() / include_name(path)
        try:
            return read_source(file).rstrip() + "\n"
        except Unreadable as why:
            raise BadProject(f"Cannot read {path}: {why}") from None

    def _resolve(self, path: str) -> Resolved:
        if not self.is_own(path):
            return super()._resolve(path)
        self._reading.add(path)
        written = with_plain_branches(Code(path, self.text(path)))
        resolved = self._with_macros(written, {})
        if macros := _tested_in(written, self._macros_of(resolved.code, set())):
            resolved = self._with_macros(written, macros)
        self._reading.remove(path)
        code = respelled(resolved.code, self.rules, self._like_cuda)
        code, self._registered[path] = with_split_registrations(code, self.build.module)
        return resolved._replace(code=code)

    def _parse(self, path: str) -> File:
        """The grammar takes each registration for a function that is named after its macro."""
        file = super()._parse(path)
        items = [
            replace(item, defines=frozenset()) if any(map(MENTION.search, item.defines)) else item
            for item in file.items
        ]
        return replace(file, items=items)

    def _with_macros(self, code: Code, macros: dict[str, str]) -> Resolved:
        defines: dict[str, int | str] = {**self.rules.defines, **self.build.macros, **macros}
        return replace(self._preprocessor, defines=defines).resolve(code)

    def _macros_of(self, code: Code, seen: set[str]) -> dict[str, str]:
        """Return the macros of the project's headers that a file includes."""
        macros: dict[str, str] = {}
        for path in self._headers_of(code):
            if path not in seen and path not in self._reading:
                seen.add(path)
                header = self._resolved(path).code
                macros |= self._macros_of(header, seen)
                for macro in header.macros:
                    listed = "" if macro.parameters is None else f"({','.join(macro.parameters)})"
                    body = header.bare[slice(*macro.body)].replace("\\\n", " ")
                    # A long body is code, which no condition can use.
                    macros[macro.name + listed] = " ".join(body.split()) * (len(body) < 200)
        return macros

    def _headers_of(self, code: Code) -> Iterable[str]:
        found = (self.find(include.path, code.path) for include in code.includes)
        return [path for path in found if path and self.is_own(path)]

    @cached_property
    def _like_cuda(self) -> set[str]:
        texts = map(self._searched, self._own_files(_UNITS + _HEADERS))
        return {name for text in texts for name in _LIKE_CUDA.findall(text)} - {*self.rules.names}
