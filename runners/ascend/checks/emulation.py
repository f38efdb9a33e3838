"""This module builds a port for the emulator, and runs its cases and its own tests there."""

import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from runners.ascend.checks.compiled import errors_in, units
from runners.ascend.checks.probes import Probes
from runners.ascend.checks.refusals import Check
from runners.ascend.checks.rewrite import for_emulator
from runners.ascend.checks.toolchain import SHARED_KERNELS, Toolchain, is_support
from runners.ascend.emit.layout import Layout
from runners.cpp.code import Code
from runners.host.sandbox import python_folders
from runners.protocol.port import Emulation, Finding, PackageTests

HARNESS = Path(__file__).with_name("harness")
PROBES = "probes.json"
_MOST_ANSWER_BYTES = 16 * 2**20


@dataclass(frozen=True)
class Emulated:
    summary: Emulation
    samples: list[dict[str, Any]]
    """These are some of the cases that matched, kept for the port's own tests."""
    example: dict[str, Any] | None = None


def build(toolchain: Toolchain, csrc: Path, sources: Mapping[str, Code]) -> list[Finding]:
    """Build `_C.so` beside `csrc`, and list its probes there. This rewrites the files in `csrc`."""
    for path in [path for path in csrc.rglob("*") if path.is_file()]:
        path.write_text(for_emulator(path.read_text(encoding="utf-8")), encoding="utf-8")
    probes = Probes({*SHARED_KERNELS, *(name for name in sources if not is_support(name))})
    objects = {unit: f"{unit}.o" for unit in units(sources)}
    for unit, made in objects.items():
        result = toolchain.compile("emulator", csrc, "-S", "-emit-llvm", "-o", "-", unit)
        if not result.ok:
            return errors_in(result.output, sources, unit)
        (csrc / f"{unit}.ll").write_text(probes.instrumented(result.output), encoding="utf-8")
        result = toolchain.assemble(csrc, f"{unit}.ll", made)
        if not result.ok:
            return errors_in(result.output, sources, unit)
    library = toolchain.emulator() / "libemulator.so"
    whole = "-Wl,--no-undefined,--ignore-unresolved-symbol=PyModule_Create2,--wrap=__assert_fail"
    result = toolchain.link(csrc, *objects.values(), library, whole, "-o", "_C.so")
    if not result.ok:
        symbols = re.findall(r"undefined reference to `(.*)'", result.output)
        reason = f"the installed torch lacks {symbols[0]}" if symbols else result.output[-300:]
        file = sources[next(iter(objects))].path
        return [Finding(rule="link", file=file, line=0, reason=reason[:400])]
    shutil.move(csrc / "_C.so", csrc.parent / "_C.so")
    (csrc.parent / PROBES).write_text(json.dumps(probes.listed), encoding="utf-8")
    return []


def run_cases(
    toolchain: Toolchain, folder: Path, layout: Layout, cases: Path, checks: Iterable[Check]
) -> Emulated:
    patterns = folder / layout.package / "checks.json"
    patterns.write_text(json.dumps({c.place: c.pattern for c in checks}), encoding="utf-8")
    arguments: list[str | Path] = [
        "comparison",
        cases,
        layout.package,
        folder / layout.package / PROBES,
        patterns,
    ]
    answer = run_harness(toolchain, folder, arguments, {layout.switch: "1"}, cases)
    return Emulated(
        Emulation.model_validate(answer), answer.get("samples", []), answer.get("example")
    )


def run_tests(toolchain: Toolchain, folder: Path, layout: Layout) -> PackageTests:
    """Run the port's own tests, and then run them again on each mutant."""
    probes = folder / layout.package / PROBES
    arguments: list[str | Path] = ["mutants", folder / "test", layout.csrc, probes]
    return PackageTests.model_validate(run_harness(toolchain, folder, arguments, {}))


def run_harness(
    toolchain: Toolchain,
    folder: Path,
    arguments: Sequence[str | Path],
    variables: dict[str, str],
    *readable: Path,
) -> dict[str, Any]:
    """Return a program's answer. The port may be anyone's code, so it cannot write to `folder`."""
    folders = toolchain.emulator(), HARNESS.parent, folder
    path = {"PYTHONPATH": os.pathsep.join(map(str, folders)), "OMP_NUM_THREADS": "1"}
    seen = (HARNESS, folder, *python_folders(), *readable)
    with tempfile.TemporaryDirectory(prefix="opferry-emulator-") as scratch:
        command = [sys.executable, "-P", "-m", HARNESS.name, *arguments]
        result = toolchain.run(command, Path(scratch), path | variables, seen)
        if answer := _left_in(Path(scratch, "answer.json")):
            return dict(json.loads(answer))
        case = _left_in(Path(scratch, "current-case.txt"))[:500].strip() or "loading the port"
    last = result.output.strip().rpartition("\n")[2][-300:] or "the process crashed"
    return {"failure": f"{case}: {last}"}


def _left_in(path: Path) -> str:
    """A link that the port has left could lead out of its sandbox."""
    plain = path.is_file() and not path.is_symlink() and path.stat().st_size < _MOST_ANSWER_BYTES
    return path.read_text(encoding="utf-8", errors="replace") if plain else ""
