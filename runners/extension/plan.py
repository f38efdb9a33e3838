"""The project's own `setup.py` says what to compile, and lays out its Python package."""

import re
import shutil
import sys
import tempfile
import tomllib
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pydantic import BaseModel, ValidationError

from runners.extension.inside.places import PROJECT
from runners.extension.jail import Python, Ran, inside_digest
from runners.extension.project import BadProject, files_in, folder_digest
from runners.extension.requirements import install
from runners.host.cache import Cache, digest
from runners.host.machine import MachineError
from runners.protocol.models import RelativePath

SETUP_SECONDS = 900
DEEPEST_SETUP = 4
OTHERS_CODE = ("third_party", "third-party", "thirdparty", "3rdparty", "external", "build")
WITH_PKG_RESOURCES = "setuptools<80"


class Module(BaseModel, frozen=True):
    """This is one library of the project. Its absolute paths are those in the sandbox."""

    name: str
    file: RelativePath
    """This is its place in the site folder."""
    in_place: Path
    folder: Path
    sources: tuple[Path, ...]
    device_sources: tuple[Path, ...] = ()
    include_dirs: tuple[Path, ...] = ()
    flags: tuple[str, ...] = ()
    library_dirs: tuple[Path, ...] = ()
    libraries: tuple[str, ...] = ()
    link_flags: tuple[str, ...] = ()

    def without(self, for_cuda: Collection[Path]) -> "Module":
        """Count these C++ files among the CUDA sources."""
        moved = tuple(source for source in self.sources if source in for_cuda)
        kept = tuple(source for source in self.sources if source not in moved)
        return self.model_copy(
            update={"sources": kept, "device_sources": self.device_sources + moved}
        )


class Setup(BaseModel):
    """This is what one `setup.py` has said."""

    name: str = ""
    modules: list[Module] = []
    requires: list[str] = []
    build_requires: list[str] = []
    test_requires: list[str] = []
    faults: list[tuple[str, str]] = []
    """Each build script that fails on torch has its error."""


@dataclass(frozen=True)
class Plan:
    key: str
    """This identifies all of the project's files."""
    setup: Setup
    project: Path
    """This is the copy, with whatever `setup.py` has generated."""
    site: Path
    """This has the package without its libraries."""
    packages: tuple[Path, ...]
    """These were installed for the build."""

    def outside(self, path: Path) -> Path | None:
        """Return the file that the sandbox shows at this path, if it is one of the project's."""
        real = (self.project / path.relative_to(PROJECT)) if path.is_relative_to(PROJECT) else None
        return real if real and real.resolve().is_relative_to(self.project.resolve()) else None


def shown(path: Path) -> str:
    return str(path.relative_to(PROJECT) if path.is_relative_to(PROJECT) else path.name)


def make_plan(copy: Path, cache: Cache, versions: str, progress: Callable[[str], None]) -> Plan:
    key = folder_digest(copy)

    def fill(folder: Path) -> None:
        shutil.copytree(copy, folder / "project", symlinks=True)
        setup = _run_setups(folder, cache, progress)
        (folder / "setup.json").write_text(setup.model_dump_json(), encoding="utf-8")

    folder = cache.folder(
        "extension-plans", digest(key, versions, sys.prefix, inside_digest()), fill
    )
    setup = Setup.model_validate_json((folder / "setup.json").read_bytes())
    packages = install(setup.build_requires, cache, progress).folders
    return Plan(key, setup, folder / "project", folder / "site", packages)


def setup_folders(root: Path) -> list[Path]:
    """Return the folders with a `setup.py` that may build an extension, the top one first."""

    def skip(path: Path) -> bool:
        deep = len(path.relative_to(root).parts) > DEEPEST_SETUP
        return deep or path.name.startswith(".") or path.name.lower() in OTHERS_CODE

    found = (path for path in files_in(root, skip) if path.name == "setup.py" and path.is_file())
    return [p.parent for p in found if p.parent == root or b"Extension" in p.read_bytes()]


def _run_setups(folder: Path, cache: Cache, progress: Callable[[str], None]) -> Setup:
    project, whole = folder / "project", Setup()
    faults: list[tuple[str, str]] = []
    scripts = [place / "setup.py" for place in setup_folders(project)]
    for script in (*scripts, *project.glob("CMakeLists.txt")):
        place, name = script.parent, script.relative_to(project)
        if script.name != "setup.py" and whole.modules:
            break
        if script.name != "setup.py" and not (faults or shutil.which("cmake")):
            raise MachineError("The project is built with CMake: apt-get install cmake")
        progress(f"Running {name}")
        with tempfile.TemporaryDirectory(prefix="opferry-") as scratch:
            run = partial(_run_setup, project, script, Path(scratch), cache, progress)
            setup, ran = run()
            # Some projects offer their CPU code only on a machine with CUDA.
            if (ran.status or not setup.modules) and b"cuda" in script.read_bytes().lower():
                again = run("--with-cuda")
                setup, ran = again if again[1].status == 0 else (setup, ran)
            if ran.status != 0:
                faults.append((str(name), ran.last_line))
                continue
            if not setup.modules:
                continue
            (built := Path(scratch, "site")).mkdir(exist_ok=True)
            shutil.copytree(built, folder / "site", dirs_exist_ok=True)
        whole = Setup(
            name=whole.name or setup.name,
            **{key: getattr(whole, key) + value for key, value in setup if key != "name"},
        )
        if place == project:
            break
    if faults and not whole.modules:
        raise MachineError("{} fails on torch: {}".format(*faults[0]))
    if not whole.modules:
        raise BadProject("The project has no setup.py that builds C++, and no CMakeLists.txt.")
    whole.modules = list({module.file: module for module in reversed(whole.modules)}.values())[::-1]
    return whole.model_copy(update={"faults": faults})


def _run_setup(
    project: Path,
    script: Path,
    out: Path,
    cache: Cache,
    progress: Callable[[str], None],
    *options: str,
) -> tuple[Setup, Ran]:
    """Run it, and again as long as it asks for more packages."""
    place, reader = script.parent, "plan" if script.name == "setup.py" else "cmake_plan"
    requires = _build_requires(place)
    # The copy has no git history to take a version from.
    version = {} if (place / "PKG-INFO").exists() else {"SETUPTOOLS_SCM_PRETEND_VERSION": "0.0.0"}
    for _ in range(3):
        ran = Python(cache, install(requires, cache, progress).folders).run(
            ["-m", f"opferry_inside.{reader}", *options],
            out,
            SETUP_SECONDS,
            mounts={PROJECT: project},
            start=PROJECT / place.relative_to(project),
            variables=version,
        )
        try:
            setup = Setup.model_validate_json((out / "plan.json").read_bytes())
        except (OSError, ValidationError):
            return Setup(), Ran(ran.status or 1, ran.output)
        more = {*setup.build_requires, *[WITH_PKG_RESOURCES] * ("'pkg_resources'" in ran.last_line)}
        if ran.status == 0 or more <= set(requires):
            break
        requires = sorted({*requires, *more})
    return setup.model_copy(update={"build_requires": requires}), ran


def _build_requires(place: Path) -> list[str]:
    try:
        settings = tomllib.loads((place / "pyproject.toml").read_text(encoding="utf-8-sig"))
        listed = [str(text) for text in settings["build-system"]["requires"]]
    except (OSError, ValueError, KeyError, TypeError):
        return []
    # A project that pins an old setuptools usually runs on a new one.
    return [text for text in listed if not re.match(r"(?i)setuptools(?![\w-])", text)]
