"""A file of frames holds calls or outcomes. A frame is a line of JSON and the bytes it counts."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO, NamedTuple

Json = Any


class Frame(NamedTuple):
    head: dict[str, Json]
    blobs: Sequence[bytes] = ()

    def encoded(self) -> bytes:
        line = json.dumps([self.head, [len(blob) for blob in self.blobs]]).encode()
        return b"".join((line, b"\n", *self.blobs))


def read_frame(file: BinaryIO) -> Frame | None:
    """Return the next frame, or `None` at the end and where a crash has cut one short."""
    try:
        head, sizes = json.loads(file.readline())
    except ValueError:
        return None
    blobs = [file.read(size) for size in sizes]
    return Frame(head, blobs) if list(map(len, blobs)) == sizes else None


def frames(file: BinaryIO) -> Iterator[tuple[int, Frame]]:
    """Yield each frame with its offset."""
    offset = file.tell()
    while frame := read_frame(file):
        yield offset, frame
        offset = file.tell()
