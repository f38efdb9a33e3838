"""The bytes between Python and the C++ host (`templates/compat/driver/host.cc`).

Numbers are 64 bits wide. Blobs, lists and whole messages start with their length.
"""

import re
import signal
import struct
from collections.abc import Iterator, Sequence
from enum import IntEnum

from runners.compat.aten import Entry
from runners.compat.verify.outcome import Crashed, Observed, Outcome, Returned, Threw
from runners.compat.verify.values import DTYPES, Case, DType, Shape, Tensor, Value

Tag = IntEnum("Tag", "NONE BOOL INT FLOAT TEXT LIST TENSOR DTYPE", start=0)
Status = IntEnum("Status", "RETURNED THREW CRASHED READY", start=0)


def _numbers(*values: int) -> bytes:
    return struct.pack(f"={len(values)}q", *values)


RESTART = _numbers(8, -1)


def encode(case: Case, thunk: int, target: Entry) -> bytes:
    """Ask for `case`'s arguments to be passed to `target`, which is thunk number `thunk`."""
    storages, tensors = case.storages, case.tensors
    parts = [_numbers(thunk, len(storages))]
    for storage in storages:
        parts += (_numbers(len(storage.data)), storage.data)
    parts.append(_numbers(len(tensors)))
    for tensor in tensors:
        rank = len(tensor.sizes)
        head = (storages.index(tensor.storage), DTYPES.index(tensor.dtype))
        parts.append(_numbers(*head, rank, *tensor.sizes, rank, *tensor.strides, tensor.offset))
    names = target.argument_names
    parts += _value(tuple(case.arguments[name] for name in names), tensors)
    mutated = [names.index(name) for name in target.mutated_names]
    parts.append(_numbers(len(mutated), *mutated))
    return b"".join([_numbers(sum(map(len, parts))), *parts])


def _value(value: Value, tensors: Sequence[Tensor]) -> Iterator[bytes]:
    match value:
        case None:
            yield _numbers(Tag.NONE, 0)
        case bool():
            yield _numbers(Tag.BOOL, value)
        case int():
            yield _numbers(Tag.INT, value)
        case float():
            yield struct.pack("=qd", Tag.FLOAT, value)
        case str():
            yield _numbers(Tag.TEXT, len(value.encode())) + value.encode()
        case DType():
            yield _numbers(Tag.DTYPE, DTYPES.index(value))
        case Tensor():
            yield _numbers(Tag.TENSOR, tensors.index(value))
        case tuple():
            yield _numbers(Tag.LIST, len(value))
            for item in value:
                yield from _value(item, tensors)


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._data, self._position = data, 0

    def numbers(self, count: int) -> Shape:
        self._position += 8 * count
        return struct.unpack_from(f"={count}q", self._data, self._position - 8 * count)

    def number(self) -> int:
        return self.numbers(1)[0]

    def blob(self) -> bytes:
        size = self.number()
        self._position += size
        return self._data[self._position - size : self._position]

    def tensor(self) -> Observed:
        code = self.number()
        sizes, strides = self.numbers(self.number()), self.numbers(self.number())
        home, offset = self.numbers(2)
        dtype = DTYPES[code] if code < len(DTYPES) else None
        return Observed(dtype, sizes, strides, (home, offset) if home >= 0 else None, self.blob())


def decode(data: bytes) -> Outcome | None:
    """A reply without its length. `None` is the host saying that it is ready."""
    reader = _Reader(data)
    match reader.number():
        case Status.RETURNED:
            reference = reader.number()
            tensors = tuple(reader.tensor() for _ in range(reader.number()))
            if not all(tensor.whole for tensor in tensors):
                return Crashed("its result has a shape and no memory for it")
            written = tuple(reader.blob() for _ in range(reader.number()))
            return Returned(reference if reference >= 0 else None, tensors, written)
        case Status.THREW:
            return Threw(_gist(reader.blob().decode(errors="replace")))
        case Status.CRASHED:
            return Crashed(_cause(reader.number()))
    return None


def _gist(message: str) -> str:
    """An exception's text without its backtrace and this machine's folders."""
    summary = message.rpartition("Error Message Summary:")[2]
    return " ".join(re.sub(r"[\[(]\s*(at )?\S*/\S*:\d+[\])]|-{5,}", "", summary).split())


def _cause(number: int) -> str:
    if number == signal.SIGALRM:
        return "no answer in time"
    return signal.Signals(number).name if number else "the process exited"
