"""This module reads the LLVM IR that clang writes with `-O0 -gline-tables-only`."""

import posixpath
import re
from functools import cache, cached_property
from typing import NamedTuple

FUNCTION = re.compile(r"(?m)^define [^@\n]*(@[^\s(]+)[^\n]*\n((?:[^}\n][^\n]*\n|\n)*)}")
"""Its groups are the name and the body."""
GLOBAL = re.compile(r"@[^\s(,)]+")
_METADATA = re.compile(r"(?m)^(!\d+) = (?:distinct )?!DI\w+\((.*)")


class Place(NamedTuple):
    file: str
    """This is the path within `csrc`, for a file of the port."""
    row: int
    column: int


class Module:
    def __init__(self, text: str) -> None:
        self.text = text
        self.place = cache(self._place)
        self._file = cache(self._file_of)

    @cached_property
    def bodies(self) -> dict[str, str]:
        return dict(FUNCTION.findall(self.text))

    @cached_property
    def _metadata(self) -> dict[str, str]:
        return dict(_METADATA.findall(self.text))

    def _place(self, location: str) -> Place:
        """Return the place that a `!dbg` names. All the code in a macro's call has one place."""
        fields = self._metadata.get(location, "")
        row, column = (re.search(rf"{word}: (\d+)", fields) for word in ("line", "column"))
        return Place(
            self._file(location), int(row[1]) if row else 0, int(column[1]) if column else 0
        )

    def _file_of(self, node: str) -> str:
        fields = self._metadata.get(node, "")
        if link := re.search(r"file: (!\d+)", fields) or re.search(r"scope: (!\d+)", fields):
            return self._file(link[1])
        file = re.search(r'filename: "([^"]*)"', fields)
        return posixpath.normpath(file[1]) if file else ""
