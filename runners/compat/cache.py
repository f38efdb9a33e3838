"""A folder of results that are slow to make, shared safely between threads and processes."""

import hashlib
import pickle
import shutil
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock


def digest(*parts: str | bytes) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return hashed.hexdigest()[:24]


def stamp(paths: Iterable[Path]) -> str:
    """Changes when one of these files is replaced, without reading it."""
    return digest(*(f"{path}:{path.stat().st_size}:{path.stat().st_mtime_ns}" for path in paths))


@dataclass(frozen=True)
class Cache:
    root: Path

    def has(self, kind: str, key: str) -> bool:
        return (self.root / kind / key / ".done").exists()

    def recall(self, kind: str, key: str) -> Any:
        """What was last remembered under this key, or `None`."""
        path = self.root / kind / key
        return pickle.loads(path.read_bytes()) if path.exists() else None

    def remember(self, kind: str, key: str, value: object) -> None:
        (self.root / kind).mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=self.root / kind, delete=False) as file:
            pickle.dump(value, file)
        Path(file.name).replace(self.root / kind / key)

    def folder(self, kind: str, key: str, fill: Callable[[Path], object]) -> Path:
        """The folder for `key`, filled first if no earlier `fill` ran to its end."""
        folder = self.root / kind / key
        done = folder / ".done"
        if not done.exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(folder.parent / f"{key}.lock"):
                if not done.exists():
                    shutil.rmtree(folder, ignore_errors=True)
                    folder.mkdir()
                    fill(folder)
                    done.touch()
        return folder
