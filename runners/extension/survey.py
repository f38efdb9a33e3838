"""`sweep --for` asks here what compiling a project's sources shows. None of its code runs."""

import re
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from runners.compat.public import Tree, header_tree
from runners.extension.compiler import Compiler, Unit, usual_jobs
from runners.extension.diagnostics import (
    absent_header,
    compile_errors,
    is_framework_header,
    merged,
    needs_cuda,
)
from runners.extension.inside.places import PROJECT
from runners.extension.plan import Module, Plan, Setup, shown
from runners.extension.project import BadProject, copy_project, files_in
from runners.extension.targets import paddle_target
from runners.extension.usage import Usage
from runners.host.cache import Cache
from runners.host.machine import Machine
from runners.host.sandbox import sandbox_fault
from runners.protocol.apis import find_api
from runners.protocol.extension import MOST_LISTED, Missing, Need
from runners.protocol.sweep import Compilation

CPP_SUFFIXES = (".cc", ".cpp", ".cxx")
HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx", ".inl", ".inc", ".cuh")
MOST_FILES = 200


def compile_sources(
    root: Path, files: Sequence[Path], base: Tree, machine: Machine, progress: Callable[[str], None]
) -> Compilation:
    """`files` are the project's own sources and headers, and `root` is their folder or one file."""
    top = root if root.is_dir() else root.parent
    everything = [PROJECT / file.relative_to(top) for file in files]
    with tempfile.TemporaryDirectory(prefix="opferry-") as scratch:
        copy = Path(scratch)
        try:
            _copy(root, copy)
        except BadProject as error:
            return Compilation(skipped={root.name: str(error)})
        places = Usage(copy, everything).places(())
        apis = tuple(
            Need(name=name, used_at=place)
            for name, place in places.items()
            if _is_api(name) and header_tree(machine, base, [name]).changed_since(base)
        )
        sources = [path for path in everything if path.suffix.lower() in CPP_SUFFIXES]
        if fault := sandbox_fault():
            return Compilation(apis=apis, skipped=dict.fromkeys(map(shown, sources), fault))
        plan, cache = Plan("", Setup(), copy, copy, ()), Cache(machine.cache_dir)
        target, jobs = paddle_target(base, cache), machine.build_jobs or usual_jobs()
        module = Module(
            name="extension",
            file="extension.so",
            in_place=PROJECT,
            folder=PROJECT,
            sources=tuple(sources[:MOST_FILES]),
            include_dirs=_include_dirs(copy, files),
            flags=(_standard(copy), "-O0", "-DTORCH_EXTENSION_NAME=extension"),
        )
        units = [Unit.of(source, module, target) for source in module.sources]
        compiled = Compiler(plan, target, cache, jobs, progress, only_check=True).compile(units)
    skipped = dict.fromkeys(map(shown, sources[MOST_FILES:]), f"only {MOST_FILES} are compiled")
    errors: list[Missing] = []
    for unit, each in compiled.items():
        header = absent_header(output := each.errors or "")
        if header and (needs_cuda(output) or not is_framework_header(header)):
            skipped[shown(unit.source)] = f"it includes {header}"
        elif each.errors is not None:
            errors += compile_errors(output, unit.source)
    return Compilation(
        tried=len(sources) - len(skipped),
        passed=sum(each.errors is None for each in compiled.values()),
        errors=tuple(merged(errors)[:MOST_LISTED]),
        apis=apis,
        skipped=skipped,
    )


def _standard(project: Path) -> str:
    """Paddle builds extensions as C++17, in which `==` does not bring `!=`."""
    scripts = b"".join(_start_of(project / name) for name in ("setup.py", "CMakeLists.txt"))
    return "-std=c++20" if re.search(rb"(?:\+\+|CXX_STANDARD )2", scripts) else "-std=c++17"


def _is_api(name: str) -> bool:
    return bool((api := find_api(name)) and api.name == name)


def _copy(root: Path, to: Path) -> None:
    if root.is_dir():
        copy_project(root, to, ())
        return
    beside = (path for path in root.parent.iterdir() if path.suffix in HEADER_SUFFIXES)
    for path in filter(Path.is_file, {root, *beside}):
        shutil.copyfile(path, to / path.name)


def _include_dirs(project: Path, files: Sequence[Path]) -> tuple[Path, ...]:
    """Guess them from where the headers lie that the files include."""
    pattern = re.compile(rb'#\s*include\s*[<"]([\w./+-]+\.\w+)[>"]')
    names = {name.decode() for file in files for name in pattern.findall(_start_of(file))}
    paths = [f"/{path.relative_to(project)}" for path in files_in(project)]
    headers = [path for path in paths if path.endswith(HEADER_SUFFIXES)]
    found = {p.removesuffix(f"/{n}") for n in names for p in headers if p.endswith(f"/{n}")}
    return tuple(
        PROJECT / folder.lstrip("/") for folder in sorted(found, key=lambda f: (len(f), f))
    )


def _start_of(file: Path) -> bytes:
    if not file.is_file():
        return b""
    with file.open("rb") as stream:
        return stream.read(2**16)
