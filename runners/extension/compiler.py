"""This module compiles a project's files, with a cache of objects and precompiled headers.

Projects share both caches. So the compiler can write only its own output, each key covers all
that it can read, and a header is precompiled with none of a project's files in sight.
"""

import os
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from runners.compat.public import BuildError
from runners.extension.diagnostics import (
    absent_header,
    compile_errors,
    is_cuda_header,
    is_framework_header,
)
from runners.extension.inside.places import OUT, PROJECT
from runners.extension.jail import Ran, run_confined
from runners.extension.plan import Module, Plan, shown
from runners.extension.project import files_in, folder_digest
from runners.extension.targets import Target
from runners.host.cache import Cache, digest
from runners.host.machine import MachineError

COMPILE_SECONDS = 1800
UMBRELLAS = ("torch/extension.h", "torch/torch.h", "torch/all.h", "torch/script.h", "ATen/ATen.h")
"""A file is given the first of these that it includes itself, precompiled."""
SELDOM_INCLUDED = (
    ".c",
    ".cc",
    ".cpp",
    ".cxx",
    ".cu",
    ".py",
    ".md",
    ".rst",
    ".txt",
    ".toml",
    ".cfg",
)
"""A change to such a file spoils no other file's object, unless an `#include` names it."""
MOST_ABSENT_HEADERS = 5
MODULE_NAME = "TORCH_EXTENSION_NAME"
_QUIET = ("-w", "-pipe", "-fmax-errors=40", "-fdiagnostics-plain-output")
_FOR_THE_HEADER = re.compile(
    r"-(?:std=|O|f|m|pthread|[DU](?:NDEBUG|_|Py_|AT_|C10_|PYBIND11_|TORCH_(?!EXTENSION_NAME)))[\w=+.-]*"
)
_QUOTED_FILE = re.compile(rb"([\w.+-]+\.\w+)[>\"]")


@dataclass(frozen=True)
class Unit:
    """This is one source with its flags."""

    source: Path
    flags: tuple[str, ...]
    folder: Path

    @classmethod
    def of(cls, source: Path, module: Module, target: Target) -> "Unit":
        flags = (*target.flags(module), *target.own_includes(module))
        if source.suffix == ".c":
            flags = (*(flag for flag in flags if "++" not in flag), "-x", "c")
        return cls(source, flags, module.folder)

    @property
    def header_flags(self) -> tuple[str, ...]:
        """g++ checks for itself that the other macros make no difference to the header."""
        flags = list(filter(_FOR_THE_HEADER.fullmatch, self.flags))
        levels = [flag for flag in flags if flag.startswith("-O")]
        return (*(flag for flag in flags if flag not in levels), *levels[-1:])


@dataclass(frozen=True)
class Compiled:
    folder: Path

    @property
    def object(self) -> Path:
        return self.folder / "object.o"

    @property
    def errors(self) -> str | None:
        log = self.folder / "errors"
        return log.read_text(encoding="utf-8") if log.exists() else None


@dataclass
class Compiler:
    plan: Plan
    target: Target
    cache: Cache
    jobs: int
    progress: Callable[[str], None]
    only_check: bool = False
    """If this is true, no object is made."""

    def compile(self, units: Sequence[Unit]) -> dict[Unit, Compiled]:
        units = list(dict.fromkeys(units))
        new = [unit for unit in units if not self.cache.has("extension-objects", self._key(unit))]
        with ThreadPoolExecutor(self.jobs) as pool:
            foreign = dict(zip(new, pool.map(self._foreign_headers, new), strict=True))
            umbrellas = {
                unit: next((name for name in UMBRELLAS if name in names), None)
                for unit, names in foreign.items()
            }
            sharing = Counter((name, unit.header_flags) for unit, name in umbrellas.items())

            def one(unit: Unit) -> Compiled:
                def fill(folder: Path) -> None:
                    name = umbrellas.get(unit)
                    shared = sharing[name, unit.header_flags] > 1
                    header = self._precompiled(name, unit, shared) if name else None
                    count = f"{units.index(unit) + 1} of {len(units)}"
                    self.progress(f"Compiling for {self._for}, {count}: {shown(unit.source)}")
                    for_cuda = list(filter(is_cuda_header, foreign.get(unit, ())))
                    self._compile(unit, header, for_cuda, folder)

                return Compiled(self.cache.folder("extension-objects", self._key(unit), fill))

            return dict(zip(units, pool.map(one, units), strict=True))

    def run(self, words: Sequence[str | Path], out: Path, start: Path, *readable: Path) -> Ran:
        ran = run_confined(
            words,
            out,
            COMPILE_SECONDS,
            readable=(*self.target.folders, *self.plan.packages, *readable),
            views={PROJECT: self.plan.project},
            start=start,
        )
        if ran.status != 0 and (ran.status is None or BuildError(ran.output[-2000:]).of_machine):
            raise MachineError(f"g++ could not finish on this machine: {ran.last_line}")
        return ran

    @property
    def _for(self) -> str:
        return "Paddle" if self.target.name == "paddle" else "torch"

    @cached_property
    def _includable(self) -> str:
        """Identify every file that a source could include."""
        project = self.plan.project
        texts = (
            p for p in files_in(project) if p.suffix.startswith((".c", ".h", ".i")) and p.is_file()
        )
        lines = (line for path in texts for line in path.read_bytes().splitlines() if b"#" in line)
        named = {os.fsdecode(name) for line in lines for name in _QUOTED_FILE.findall(line)}

        def skip(path: Path) -> bool:
            seldom = path.suffix in SELDOM_INCLUDED and path.is_file()
            return path.suffix == ".egg-info" or (seldom and path.name not in named)

        return folder_digest(project, skip)

    def _key(self, unit: Unit) -> str:
        file = self.plan.outside(unit.source)
        text = file.read_bytes() if file and file.is_file() else b""
        place = (str(unit.source), str(unit.folder), str(self.only_check))
        return digest(self.target.identity, self._includable, text, *place, *unit.flags)

    def _foreign_headers(self, unit: Unit) -> list[str]:
        """Without the framework's folders, g++ quickly lists the headers that it cannot find."""
        with tempfile.TemporaryDirectory(prefix="opferry-") as scratch:
            words = ["g++", *unit.flags, "-w", "-M", "-MG", str(unit.source)]
            included = self.run(words, Path(scratch), unit.folder).output.split()
        own = {name: self.plan.outside(unit.folder / name) for name in included}
        return [name for name, path in own.items() if not (path and path.exists())]

    def _precompiled(self, name: str, unit: Unit, worth_making: bool) -> Path | None:
        key = digest(self.target.identity, name, *unit.header_flags)

        def fill(folder: Path) -> None:
            self.progress(f"Precompiling {name} for {self._for}")
            (folder / "umbrella.h").write_text(f"#include <{name}>\n", encoding="utf-8")
            words = ["g++", *unit.header_flags, *self.target.includes, *_QUIET]
            words += ["-x", "c++-header", "umbrella.h"]
            readable = self.target.include_dirs
            if run_confined(words, folder, COMPILE_SECONDS, readable=readable).status != 0:
                (folder / "umbrella.h.gch").unlink(missing_ok=True)

        if not (worth_making or self.cache.has("extension-headers", key)):
            return None
        header = self.cache.folder("extension-headers", key, fill) / "umbrella.h"
        return header if header.with_suffix(".h.gch").exists() else None

    def _compile(self, unit: Unit, header: Path | None, for_cuda: list[str], folder: Path) -> None:
        def attempt(header: Path | None, *more: str) -> Ran:
            flags = _with_header(unit.flags, header, folder) if header else unit.flags
            words = ["g++", *flags, f"-I{OUT}/empty", *self.target.includes, *_QUIET, *more]
            words += ["-c", str(unit.source), "-o", str(OUT / "object.o")]
            return self.run(words, folder, unit.folder, *([header.parent] if header else []))

        check = ["-fsyntax-only"] * self.only_check
        ran = attempt(header, *check)
        if ran.status and for_cuda:
            # Some files include CUDA's headers, but use them only under a macro such as USE_CUDA.
            for name in for_cuda:
                _leave_empty(name, folder)
            again = attempt(header, *check)
            if again.status and (self.target.name == "torch" or self.only_check):
                (folder / "errors").write_text(ran.output, encoding="utf-8")
                return
            ran = again
        if ran.status and header and not compile_errors(ran.output, unit.source)[0].name:
            # The fault may be that the header came before the file's own first lines.
            header = None
            ran = attempt(None, *check)
        if not ran.status:
            return
        outputs = [ran.output]
        # g++ stops at a missing header. An empty one in its place shows what else is missing.
        while self.target.name == "paddle" and len(outputs) <= MOST_ABSENT_HEADERS:
            absent = absent_header(outputs[-1])
            if not (absent and is_framework_header(absent)):
                break
            _leave_empty(absent, folder)
            outputs.append(attempt(header, "-fsyntax-only").output)
        (folder / "errors").write_text("\n".join(outputs), encoding="utf-8")


def _leave_empty(name: str, folder: Path) -> None:
    (folder / "empty" / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / "empty" / name).touch()


def _with_header(flags: Sequence[str], header: Path, folder: Path) -> list[str]:
    """Paddle's headers test `MODULE_NAME`, so g++ takes the precompiled one only before it."""
    naming = [flag for flag in flags if flag.startswith(f"-D{MODULE_NAME}=")]
    lines = (f"#undef {MODULE_NAME}\n#define {flag[2:].replace('=', ' ', 1)}\n" for flag in naming)
    (folder / "name.h").write_text("".join(lines), encoding="utf-8")
    others = [flag for flag in flags if flag not in naming]
    return [*others, "-include", str(header), "-include", str(OUT / "name.h")]


def usual_jobs() -> int:
    """A file can take 2 GiB of memory to compile."""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return max(1, min(len(os.sched_getaffinity(0)), memory // 2**31))
