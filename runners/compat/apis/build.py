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
    options = [f"-I{SUPPORT}", "-w", "-fmax-errors=60", "-shared", "-Wl,-z,lazy"]
    # A wheel exports inline functions of its own compat layer, which must not replace these.
    options.append("-Wl,-Bsymbolic-functions")
    libraries: Sequence[Path] = ()
    if first.folder == "modules":
        options.append(f"-DTORCH_EXTENSION_NAME={first.stem}")
        libraries = (*framework.linked, *_python_bindings(framework))
    framework = _with_headers(framework, left)
    if first.folder != "modules" and framework.name == "torch" and framework.header:
        libraries = (*_python_bindings(framework), libpython())
    options += first.flags
    cold = first.flags or (first.cold and framework.overlay)
    header = () if cold else ("-include", framework.header or framework.precompiled())
    folders = ":".join(map(str, (*framework.library_folders, libpython().parent)))
    linking = ("-Wl,--no-as-needed", *libraries, "-Xlinker", "-rpath", "-Xlinker", folders)
    gxx(*framework.includes, *framework.flags, *header, *options, source, *linking, "-o", library)
    return library


def with_python(framework: Framework) -> Framework:
    """Build as a Python extension is built, so that `torch/extension.h` can be included."""
    flags = (*(flag for flag in framework.flags if flag != "-DPADDLE_NO_PYTHON"), _PYTHON_HEADERS)
    return replace(framework, flags=flags, header=None)


def for_torch_headers(torch: Framework) -> Framework:
    """libtorch's `torch/` headers take half a minute to read, so they are precompiled once."""
    torch = with_python(torch)
    text = (DRIVER_SOURCES / "precompiled.h").read_text(encoding="utf-8") + _TORCH_HEADERS

    def fill(folder: Path) -> None:
        (folder / "precompiled.h").write_text(text, encoding="utf-8")
        gxx(*torch.flags, "-x", "c++-header", folder / "precompiled.h")

    folder = torch.cache.folder("pch-torch", digest(torch.identity, text), fill)
    return replace(torch, header=folder / "precompiled.h")


def _with_headers(framework: Framework, programs: Sequence[Program]) -> Framework:
    headers = {each.path for program in programs for each in program.code.includes}
    if framework.name == "torch":
        large = any(re.match(r"torch/(?!library\.h)|pybind11/", header) for header in headers)
        return for_torch_headers(framework) if large else framework
    python = any(re.match(r"torch/(extension|python)\.h|pybind11/", each) for each in headers)
    if programs[0].batched:
        return with_python(framework) if python else framework
    return (
        with_python(framework) if python or programs[0].script else replace(framework, header=None)
    )


def _python_bindings(framework: Framework) -> list[Path]:
    found = (folder / "libtorch_python.so" for folder in framework.library_folders)
    return [path for path in found if path.exists()]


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
            message = re.sub(r"(?<![\w.])/\S*/", "", line).removeprefix(found[0] if place else "")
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
        in_cases = [(program, line) for program, line in places if program.case_at(line)]
        for program, line in (in_cases or places)[:1]:
            yield program, line, message[:300]
