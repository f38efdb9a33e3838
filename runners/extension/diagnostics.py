"""This module reads what g++ and the linker say is missing."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from runners.extension.inside.places import PROJECT
from runners.protocol.extension import Missing

_PLACE = re.compile(
    r"(?:In file included from |\s+from )?([^\s:][^:]*):(\d+)[:,](?:\d+[:,])?\s*(.*)"
)
_ERROR = re.compile(r"(?:fatal )?error: (.*)")
_NAMES = (
    (r"(?P<name>\S+): No such file or directory", "{name}"),
    (r"‘(?P<name>\w+)’ is not a member of ‘(?P<scope>[\w:]+)", "{scope}::{name}"),
    (r"‘(?P<name>\w+)’ in (?:namespace )?‘(?:class |struct )?(?P<scope>[\w:]+)", "{scope}::{name}"),
    (r"(?P<scope>[\w:]+)(?:<.*>)?’}? has no member named ‘(?P<name>\w+)’", "{scope}::{name}"),
    (r"‘(?P<name>[\w:]+)’ (?:was|has) not (?:been )?declared", "{name}"),
    (r"‘(?P<name>[\w:]+)’ does not name a type", "{name}"),
    (r"no arguments to ‘(?P<name>\w+)’ that depend", "{name}"),
    (r"no match for ‘(?P<name>operator\S+)’ \(.*?‘(?:const )?(?P<of>[\w:]+)", "{of}::{name}"),
    (r"no matching function for call to ‘(?P<name>[\w:]+)", "{name}"),
)
_FRAMEWORK_HEADER = re.compile(r"(?:ATen|c10|torch|caffe2|TH|THC|pybind11)/")
_CUDA_HEADER = re.compile(
    r"(?i)cuda|cublas|cudnn|cusparse|curand|^THC/|^thrust/|^cub/|^nvrtc|^hip/"
)


def compile_errors(output: str, source: Path) -> list[Missing]:
    """Return each error at the line of the project that leads to it."""
    found: list[Missing] = []
    ours: tuple[str, int] | None = None
    in_header = False
    for line in output.splitlines():
        if not (match := _PLACE.match(line)):
            continue
        path, said = Path(os.path.normpath(match[1])), match[3]
        place = (_relative(path), int(match[2])) if path.is_relative_to(PROJECT) else None
        if error := _ERROR.match(said):
            file, number = place or ours or (_relative(source), None)
            message = _plain(error[1]) + ("" if place else f" (in {path.name})")
            name = _name(error[1])
            found.append(
                Missing(name=name, stage="compiler", file=file, line=number, message=message)
            )
            in_header = not place
        elif place and "in expansion of macro" in said and in_header:
            found[-1] = found[-1].model_copy(update={"file": place[0], "line": place[1]})
            in_header = False
        elif place and not said.startswith(("note:", "warning:")):
            ours = place
    if not found:
        last = _plain((output.strip().splitlines() or ["The compiler was stopped."])[-1])
        found.append(Missing(stage="compiler", file=_relative(source), message=last))
    return found


def absent_header(output: str) -> str | None:
    """Return the header at which the compiler has given up."""
    match = re.search(r"fatal error: ([\w./+-]+): No such file", output)
    return match[1] if match else None


def is_framework_header(name: str) -> bool:
    return bool(_FRAMEWORK_HEADER.match(name)) and ".." not in name


def is_cuda_header(name: str) -> bool:
    return bool(re.fullmatch(r"\w[\w+-]*(?:/[\w+-]+)*\.\w+", name) and _CUDA_HEADER.search(name))


def needs_cuda(output: str) -> bool:
    return bool(_CUDA_HEADER.search(absent_header(output) or ""))


def unresolved(output: str) -> Iterator[tuple[str, str]]:
    """Yield each symbol that the linker lacks, after the cache key of an object that uses it."""
    user = ""
    for line in output.splitlines():
        if match := re.search(r"([0-9a-f]{24})/object\.o", line):
            user = match[1]
        match = re.search(r"undefined reference to `([\w.$]+)'", line)
        if match and not match[1].startswith(("Py", "_Py")):
            yield user, match[1]


def merged(found: Iterable[Missing]) -> list[Missing]:
    """Keep the first place of each name or message, and count the places. Names come first."""
    first: dict[str, Missing] = {}
    places = {(each.name or each.message, each.place): each for each in found}
    counts = Counter(what for what, _ in places)
    for (what, _), each in places.items():
        first.setdefault(what, each.model_copy(update={"count": counts[what]}))
    return sorted(first.values(), key=lambda each: each.name is None)


def _name(message: str) -> str | None:
    for pattern, form in _NAMES:
        if match := re.search(pattern, message):
            return form.format(**match.groupdict())
    return None


def _relative(path: Path) -> str:
    return str(path.relative_to(PROJECT)) if path.is_relative_to(PROJECT) else path.name


def _plain(message: str) -> str:
    without_folders = re.sub(r"(?<![\w.])/\S*/", "", message)
    return re.sub("[‘’]", "'", re.sub(r"; did you mean .*", "", without_folders))[:300]
