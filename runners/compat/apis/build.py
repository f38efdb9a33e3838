"""Compiling programs so that a case which does not compile fails alone."""

import re
import sysconfig
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from runners.compat.apis.programs import Program
from runners.compat.toolchain import DRIVER_SOURCES, BuildError, Framework, gxx
from runners.host.cache import digest
from runners.host.doctor import libpython
from templates import ROOT, render

SUPPORT = ROOT / "compat/programs"
_TORCH_HEADERS = "#include <torch/extension.h>\n#include <torch/script.h>\n"
_PYTHON_HEADERS = f"-I{sysconfig.get_path('include')}"
_PLACE = re.compile(r"(?:In file included from | +from )?(\S+?):(\d+)[:,]")


@dataclass
class Built:
    """One library, with the cases of these programs that compile."""

    programs: Sequence[Program]
    library: Path | None = None
    errors: dict[Program, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    """The compiler's complaint about each case that is left out."""

    def fail(self, program: Program, message: str, line: int = 0) -> None:
        case = program.case_at(line)
        for each in [case] if case else program.cases:
            self.errors[program].setdefault(each.name, message)

    @property
    def left(self) -> list[Program]:
        return [each for each in self.programs if len(self.errors[each]) < len(each.cases)]


def build(framework: Framework, programs: Sequence[Program], folder: Path) -> Iterator[Built]:
    """Several programs must all be of a kind that is batched."""
    built = Built(programs)
    for program in programs:
        for header in _lacking_headers(framework, program):
            built.fail(program, f"there is no {header}")
    while left := built.left:
        try:
            built.library = _compile(framework, built, folder)
            break
        except BuildError as error:
            if error.of_machine:
                raise OSError(f"g++ failed: {error}") from error
            before = sum(map(len, built.errors.values()))
            for program, line, message in _blamed(error.printed, left):
                built.fail(program, message, line)
            if sum(map(len, built.errors.values())) > before:
                continue
            if len(left) == 1 or _is_in_prelude(error.printed):
                for program in left:
                    built.fail(program, str(error))
                break
            yield replace(built, programs=[each for each in programs if each not in left])
            for number, half in enumerate((left[: len(left) // 2], left[len(left) // 2 :])):
                (folder / str(number)).mkdir()
                yield from build(framework, half, folder / str(number))
            return
    yield built


def _compile(framework: Framework, built: Built, folder: Path) -> Path:
    left = built.left
    first = left[0]
    parts = [(each, *each.numbered(built.errors[each])) for each in left]
    source, library = folder / "programs.cc", folder / f"{first.stem}.so"
    text = render("compat/programs/unit.cc.j2", parts=parts, batched=first.batched)
    source.write_text(first.text if first.folder == "modules" else text, encoding="utf-8")
    options = [
        f"-I{SUPPORT}",
        "-w",
        "-fmax-errors=0",
        "-fno-diagnostics-show-caret",
        "-shared",
        "-Wl,-z,lazy",
    ]
    # A wheel exports inline functions of its own compat layer, which must not replace these.
    options.append("-Wl,-Bsymbolic-functions")
    framework, libraries = _set_up(framework, left)
    options += [f"-DTORCH_EXTENSION_NAME={first.stem}", *first.flags]
    cold = first.flags or (first.cold and framework.overlay)
    header = () if cold else ("-include", framework.header or framework.precompiled())
    folders = ":".join(map(str, (*framework.library_folders, libpython().parent)))
    linking: tuple[str | Path, ...] = (
        "-Wl,--no-as-needed",
        *libraries,
        "-Xlinker",
        "-rpath",
        "-Xlinker",
        folders,
    )
    gxx(*framework.includes, *framework.flags, *header, *options, source, *linking, "-o", library)
    return library


def with_python(framework: Framework) -> Framework:
    """Build as a Python extension is built, so that `torch/extension.h` can be included."""
    flags = (*(flag for flag in framework.flags if flag != "-DPADDLE_NO_PYTHON"), _PYTHON_HEADERS)
    return replace(framework, flags=flags, header=None)


def libtorch_for(torch: Framework, programs: Sequence[Program]) -> Framework:
    """libtorch's `torch/` headers take half a minute to read, so they are precompiled once."""
    headers = (each.path for program in programs for each in program.code.includes)
    if not any(re.match(r"torch/(?!library\.h)|pybind11/", header) for header in headers):
        return torch
    torch = with_python(torch)
    text = (DRIVER_SOURCES / "precompiled.h").read_text(encoding="utf-8") + _TORCH_HEADERS

    def fill(folder: Path) -> None:
        (folder / "precompiled.h").write_text(text, encoding="utf-8")
        gxx(*torch.flags, "-x", "c++-header", folder / "precompiled.h")

    folder = torch.cache.folder("pch-torch", digest(torch.identity, text), fill)
    python = torch.libraries[0].with_name("libtorch_python.so"), libpython()
    libraries = (*torch.libraries, *(path for path in python if path.exists()))
    return replace(torch, header=folder / "precompiled.h", libraries=libraries)


def _set_up(framework: Framework, programs: Sequence[Program]) -> tuple[Framework, Sequence[Path]]:
    """Return how to compile these, and the libraries that whatever loads them may lack."""
    first = programs[0]
    if framework.name == "torch":
        larger = libtorch_for(framework, programs)
        return larger, larger.linked if larger.header or first.script else ()
    if first.needs_python:
        return with_python(framework), framework.linked
    # A whole program must do with its own includes.
    return framework if first.batched else replace(framework, header=None), ()


def _lacking_headers(framework: Framework, program: Program) -> list[str]:
    """The compiler stops at the first missing header, so asking it would take a run for each."""
    if not framework.overlay or any(d.word.startswith("if") for d in program.code.directives):
        return []
    folders = [*(Path(flag[2:]) for flag in framework.includes), *framework.include_folders]
    ours = (e.path for e in program.code.includes if re.match("(ATen|c10|torch)/", e.path))
    return [name for name in ours if not any((folder / name).exists() for folder in folders)]


def _is_in_prelude(printed: str) -> bool:
    """Tell whether the first error is in `ATen.h`, which every batched program reads."""
    return "programs.cc:1:" in printed.partition(" error: ")[0]


def _blamed(printed: str, programs: Sequence[Program]) -> Iterator[tuple[Program, int, str]]:
    """Yield each error with the line of a program that it is in, or that led to it."""
    by_path = {program.path: program for program in programs}
    led_to: tuple[Program, int] | None = None
    errors: list[tuple[str, list[tuple[Program, int]]]] = []
    for line in printed.splitlines():
        found = _PLACE.match(line)
        place = (by_path[found[1]], int(found[2])) if found and found[1] in by_path else None
        if re.search(r": (fatal )?error: ", line):
            message = re.sub(r"(?<![\w.])/\S*/", "", line).removeprefix(
                found[0] if found and place else ""
            )
            errors.append((re.sub(r"^\d+: (fatal )?error: ", "", message), []))
            errors[-1][1].extend(filter(None, (led_to, place)))
        elif "in expansion of macro" in line:
            if place and errors:
                errors[-1][1].append(place)
        elif re.search(r": (In|At) ", line):
            led_to = None
        elif place and (
            re.search(r"required from|in .constexpr. exp", line) or "from " in line[:25]
        ):
            led_to = place
    for message, places in errors:
        in_cases = [(program, row) for program, row in places if program.case_at(row)]
        for program, row in (in_cases or places)[:1]:
            yield program, row, message[:300]
