"""This module has recorded calls made again, by a package on its framework."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from runners.extension.inside.frames import Frame, Json, frames
from runners.extension.inside.places import GIVEN, SITE
from runners.extension.package import NOT_FOR_IMPORT, Package
from runners.extension.recording import Recording
from runners.host.cache import digest

REPLAY_SECONDS = 1800


@dataclass(frozen=True)
class Replay:
    folder: Path
    count: int

    @property
    def imports(self) -> dict[str, str | None]:
        """Return the error of each name that was imported, or `None`."""
        found: dict[str, str | None] = json.loads((self.folder / "imports.json").read_bytes())
        return found

    def __iter__(self) -> Iterator[Frame]:
        """Yield the outcome of each request."""
        answered = 0
        with (self.folder / "outcomes").open("rb") as file:
            for _, (_, frame) in zip(range(self.count), frames(file), strict=False):
                answered += 1
                yield frame
        yield from [Frame({"unable": "The replay ended before it."})] * (self.count - answered)


def replay(package: Package, recording: Recording, requests: Sequence[Json]) -> Replay:
    top = package.names
    inner = (name for name in recording.imported if name.partition(".")[0] in top)
    wanted = (name for name in inner if NOT_FOR_IMPORT.isdisjoint(name.split(".")))
    modules = [name for name in recording.libraries.values() if name]
    modules += [m.name for m in package.build.libraries if "." not in m.name]
    built = {module.file for module in package.build.libraries}
    order = {
        "framework": package.framework,
        "imports": list(dict.fromkeys((*top, *wanted, *modules))),
        "libraries": [each for each in recording.libraries.items() if each[0] in built],
        "requests": requests,
    }

    def fill(folder: Path) -> None:
        (folder / "order.json").write_text(json.dumps(order))
        (folder / "outcomes").touch()
        ran = package.python.run(
            ["-m", "opferry_inside.replay"],
            folder,
            REPLAY_SECONDS,
            views={SITE: package.site} | ({GIVEN: recording.folder} if recording.folder else {}),
            # glibc does not fill the memory that comes from this cache.
            variables={"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"},
        )
        if not (folder / "imports.json").exists():
            error = f"The process ended: {ran.last_line}"
            (folder / "imports.json").write_text(json.dumps(dict.fromkeys(order["imports"], error)))

    key = digest(package.key, str(recording.folder), json.dumps(order))
    return Replay(package.python.cache.folder("extension-replays", key, fill), len(requests))
