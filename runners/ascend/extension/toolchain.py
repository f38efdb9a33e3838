"""This toolchain adds the parts of torch that extensions use, and compiles no file twice."""

import re
import shutil
from collections.abc import Callable
from pathlib import Path

from runners.ascend.checks.toolchain import EMIT_PCH, Completed, Role, Toolchain
from runners.ascend.source.tree import wheel_include
from runners.host.cache import Cache, digest, stamp
from runners.host.machine import MachineError
from templates import ROOT

COMPAT = ROOT / "ascend/extension/extension_compat.h"
_UNDEFINED = re.compile(r"undefined reference to `(?!_?Py)")


class _Failed(Exception):
    """A failure is not remembered, since it may be the machine's."""


class ExtensionToolchain(Toolchain):
    def __init__(self, cache: Cache, *, remembers: bool) -> None:
        """A port that someone has edited may include any file, so its results are not kept."""
        super().__init__(cache)
        self._remembers = remembers

    def compile(self, role: Role, folder: Path, *arguments: str | Path) -> Completed:
        """A project's ops often share their kernels, and then their ports have the same unit."""
        work = super().compile
        if not self._remembers:
            return work(role, folder, *arguments)
        files = [folder / arguments[-1], *sorted(folder.rglob("*.h"))]
        names = (*arguments, self._precompiled(role), self._header_copy())
        key = digest(*map(str, names), *(p.name for p in files), *map(Path.read_bytes, files))
        return self._once(key, lambda _: work(role, folder, *arguments))[0]

    def assemble(self, folder: Path, ir: str, made: str) -> Completed:
        work = super().assemble
        if not self._remembers:
            return work(folder, ir, made)

        def assembled(kept: Path) -> Completed:
            if (result := work(folder, ir, made)).ok:
                shutil.copy(folder / made, kept / "part.o")
            return result

        result, kept = self._once(digest(self.version, (folder / ir).read_bytes()), assembled)
        if kept:
            shutil.copy(kept / "part.o", folder / made)
        return result

    def link(self, folder: Path, *arguments: str | Path) -> Completed:
        """Python's own symbols come from the interpreter that loads the library."""
        if "_C.so" not in arguments:
            return super().link(folder, *arguments)
        lenient = "-Wl,--warn-unresolved-symbols,--as-needed"
        result = super().link(folder, *arguments, lenient, "-ltorch_python")
        missing = [line for line in result.output.splitlines() if _UNDEFINED.search(line)]
        return Completed(False, "\n".join(missing)) if missing else result

    def _once(self, key: str, work: Callable[[Path], Completed]) -> tuple[Completed, Path | None]:
        def fill(folder: Path) -> None:
            if not (result := work(folder)).ok:
                raise _Failed(result)
            (folder / "output").write_text(result.output, encoding="utf-8")

        try:
            folder = self.cache.folder("port-units", key, fill)
        except _Failed as failed:
            return failed.args[0], None
        return Completed(True, (folder / "output").read_text(encoding="utf-8")), folder

    def _after_torch(self, role: Role) -> list[str | Path]:
        return [*super()._after_torch(role), *_API]

    def _precompiled(self, role: Role) -> Path:
        """Precompile the headers of `extension_compat.h` on top of those of every port."""
        base = super()._precompiled(role)
        lines = "".join(re.findall(r"(?m)^#include <.*\n", COMPAT.read_text(encoding="utf-8")))

        def build(folder: Path) -> None:
            (folder / "all.h").write_text(lines, encoding="utf-8")
            command = [*self._command(role), *_API, "-include-pch", base, *EMIT_PCH]
            if not (result := self.run([*command, folder / "all.h"], folder)).ok:
                raise MachineError(f"clang cannot read torch's headers:\n{result.output[-2000:]}")

        return self.cache.folder("ascend", digest(stamp([base]), lines), build) / "simt.pch"


_API = ("-isystem", wheel_include() / "torch/csrc/api/include")
