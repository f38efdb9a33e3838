"""The packages that a project requires are installed into the cache, and only from wheels.

Installing a wheel runs none of its code, so pip can do that outside the sandbox.
"""

import datetime
import importlib.metadata
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from runners.host.cache import Cache, digest
from runners.host.wheels import installed_version

KEPT = ("torch", "numpy", "paddlepaddle", "paddlepaddle-gpu")
"""The runner's own versions of these stay, whatever a project asks for."""
NOT_NEEDED = ("ninja", "cmake", "wheel", "pip")
MOST_REQUIREMENTS = 100
PIP_SECONDS = 900


@dataclass(frozen=True)
class Installed:
    folders: tuple[Path, ...] = ()
    absent: tuple[str, ...] = ()
    """These could not be installed."""


def install(texts: Iterable[str], cache: Cache, progress: Callable[[str], None]) -> Installed:
    lacking = [each for each in map(_lacking, sorted(set(texts))[:MOST_REQUIREMENTS]) if each]
    absent = [each.name for each in lacking if each.url]
    wanted = [str(each) for each in lacking if not each.url]
    if not wanted:
        return Installed((), tuple(absent))
    whole = digest(sys.prefix, sys.version, *wanted)
    # What could not be had is asked for again on another day.
    today = digest(whole, str(datetime.date.today()))
    found = cache.recall("extension-wheels", whole) or cache.recall("extension-wheels", today)
    if not found:
        progress(f"Finding what the project requires: {', '.join(wanted)}")
        found = _resolve(wanted)
        if found[0] or not found[1]:
            cache.remember("extension-wheels", today if found[1] else whole, found)
    pins, unresolved = found
    absent += (Requirement(text).name for text in unresolved)
    if not pins:
        return Installed((), tuple(absent))

    def fill(folder: Path) -> None:
        progress(f"Installing {', '.join(pins)}")
        _pip("--no-deps", "--target", str(folder), *pins).check_returncode()

    try:
        folder = cache.folder("extension-packages", digest(sys.version, *pins), fill)
    except subprocess.SubprocessError:
        return Installed((), tuple(each.name for each in lacking))
    return Installed((folder,), tuple(absent))


def _lacking(text: str) -> Requirement | None:
    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        return None
    name, version = canonicalize_name(requirement.name), installed_version(requirement.name)
    # pip would take a name that ends like an archive's for a file.
    if name.endswith(("-whl", "-zip", "-gz", "-tar")) or name in (*KEPT, *NOT_NEEDED):
        return None
    if requirement.marker and not requirement.marker.evaluate({"extra": ""}):
        return None
    met = version and requirement.specifier.contains(version, prereleases=True)
    return None if met else requirement


def _resolve(wanted: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return the versions to install, and the requirements that no wheel meets."""
    if (pins := _pins(wanted)) is not None:
        return pins, []
    met = [text for text in wanted if wanted[1:] and _pins([text]) is not None]
    pins = _pins(met) if met else None
    return pins or [], [text for text in wanted if pins is None or text not in met]


def _pins(wanted: Sequence[str]) -> list[str] | None:
    with tempfile.TemporaryDirectory(prefix="opferry-") as scratch:
        kept, report = Path(scratch, "kept.txt"), Path(scratch, "report.json")
        names = filter(installed_version, KEPT)
        kept.write_text("".join(f"{n}=={importlib.metadata.version(n)}\n" for n in names))
        try:
            _pip("--dry-run", "-c", str(kept), "--report", str(report), *wanted).check_returncode()
        except subprocess.SubprocessError:
            return None
        found = (item["metadata"] for item in json.loads(report.read_bytes())["install"])
        return sorted(f"{item['name']}=={item['version']}" for item in found)


def _pip(*arguments: str) -> subprocess.CompletedProcess[bytes]:
    options = ("--only-binary=:all:", "--no-input", "--disable-pip-version-check", "--retries=1")
    command = [sys.executable, "-P", "-m", "pip", "install", *options, *arguments]
    return subprocess.run(command, capture_output=True, timeout=PIP_SECONDS)
