"""This module asks the emulator what the last calls did, and hands in the program's answer."""

import ctypes
import importlib
import json
import os
from pathlib import Path
from typing import Any, NamedTuple


class Launches(NamedTuple):
    times: int
    most_blocks: int


class Emulator:
    def __init__(self, probes: str) -> None:
        self.library = importlib.import_module("torch_npu").emulator
        self.probes: list[list[Any]] = json.loads(Path(probes).read_bytes())
        """Each has its kind, its file, its line and what it does."""
        self._marker = os.open("current-case.txt", os.O_WRONLY | os.O_CREAT)
        self.take_hits()

    def announce(self, case: object) -> None:
        """Leave word of what runs next, in case the process crashes."""
        os.pwrite(self._marker, str(case).ljust(500).encode(), 0)

    def take_hits(self) -> int:
        """Return a number in which bit `8 * n` is set if probe `n` was hit."""
        count = len(self.probes)
        return int.from_bytes(ctypes.string_at(self.library.emu_take_hits(count), count), "little")

    def take_launches(self) -> dict[str, Launches]:
        lines = (line.split("\t") for line in self.library.emu_take_reached().decode().splitlines())
        return {kernel: Launches(int(times), int(blocks)) for kernel, times, blocks in lines}


def has(hits: int, probe: int) -> bool:
    return bool(hits >> 8 * probe & 1)


def hand_in(answer: dict[str, Any]) -> None:
    Path("answer.json").write_text(json.dumps(answer), encoding="utf-8")
