"""A recording has the calls that a project's tests made into its C++ on torch."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from runners.extension.inside.frames import Frame, Json, frames

MOST_ITEMS_SHOWN = 6


@dataclass(frozen=True)
class Call:
    head: dict[str, Json]
    file: str
    offset: int

    @property
    def function(self) -> str:
        return str(self.head["function"])

    def request(self, **how: int) -> Json:
        return {"file": self.file, "offset": self.offset, **how}

    def __str__(self) -> str:
        named = (f"{name}={self._shown(value)}" for name, value in self.head["keywords"].items())
        return ", ".join((*map(self._shown, self.head["positional"]), *named))[:300]

    def _shown(self, value: Json) -> str:
        if not isinstance(value, dict):
            return repr(value)
        ((kind, content),) = value.items()
        if kind == "tensor":
            tensor = self.head["tensors"][content]
            strides = "" if tensor.get("dense", True) else f" with strides {tensor['strides']}"
            return f"{tensor['dtype']}{tensor['sizes']}{strides}"
        if kind in ("list", "tuple"):
            more = ["..."] * (len(content) > MOST_ITEMS_SHOWN)
            return f"[{', '.join([*map(self._shown, content[:MOST_ITEMS_SHOWN]), *more])}]"
        return str(content if kind in ("dtype", "device") else f"<{kind}>")


@dataclass
class Recording:
    folder: Path | None = None
    calls: list[Call] = field(default_factory=list)
    opaque: Counter[tuple[str, str]] = field(default_factory=Counter)
    """This counts the calls that could not be written down, by function and reason."""
    past_limit: Counter[str] = field(default_factory=Counter)
    tests: dict[str, set[str | None]] = field(default_factory=lambda: defaultdict(set))
    """These tests reach each function."""
    offered: set[str] = field(default_factory=set)
    libraries: dict[str, str | None] = field(default_factory=dict)
    """Each library that was loaded has its module's name, if it was imported."""
    imported: dict[str, None] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path) -> "Recording":
        recording = cls(folder)
        for path in sorted(folder.glob("*.calls")):
            with path.open("rb") as file:
                for offset, frame in frames(file):
                    recording._add(frame, path.name, offset)
        return recording

    def _add(self, frame: Frame, file: str, offset: int) -> None:
        match frame.head:
            case {"function": _}:
                self.calls.append(Call(frame.head, file, offset))
            case {"opaque": function, "why": why}:
                self.opaque[function, why] += 1
            case {"past_limit": function}:
                self.past_limit[function] += 1
            case {"reached": function, "test": test}:
                self.tests[function].add(test)
            case {"offers": functions}:
                self.offered.update(functions)
            case {"loaded": library, "module": module}:
                self.libraries[library] = self.libraries.get(library) or module
            case {"imported": names}:
                self.imported |= dict.fromkeys(names)
