"""Cases, and the values in them, free of either framework."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property, lru_cache
from typing import Any, Literal, TypeAlias

import ml_dtypes
import numpy as np
from numpy.typing import ArrayLike, NDArray

from runners.compat.aten import Entry

Array: TypeAlias = NDArray[Any]
Shape: TypeAlias = tuple[int, ...]
Source = Literal["opinfo", "seeded", "fresh"]

LARGE_BYTES = 1 << 17


class DType(Enum):
    """The dtypes on which an op must match. Names are torch's, values the C++ constants'."""

    bool = "Bool"
    uint8 = "Byte"
    int8 = "Char"
    int16 = "Short"
    int32 = "Int"
    int64 = "Long"
    float16 = "Half"
    bfloat16 = "BFloat16"
    float32 = "Float"
    float64 = "Double"

    @cached_property
    def numpy(self) -> np.dtype[Any]:
        return np.dtype(ml_dtypes.bfloat16 if self is DType.bfloat16 else self.name)

    @property
    def cpp(self) -> str:
        return f"at::k{self.value}"


DTYPES = tuple(DType)
FLOATING = frozenset({DType.float16, DType.bfloat16, DType.float32, DType.float64})


@dataclass(frozen=True, eq=False)
class Storage:
    """Memory. Tensors alias each other when they hold the same object."""

    data: bytes


@dataclass(frozen=True, eq=False)
class Tensor:
    dtype: DType
    storage: Storage
    sizes: Shape
    strides: Shape
    offset: int = 0

    @classmethod
    def of(cls, values: ArrayLike, dtype: DType) -> "Tensor":
        array = np.asarray(values).astype(dtype.numpy)
        return cls(dtype, Storage(array.tobytes()), array.shape, row_major(array.shape))

    @property
    def numel(self) -> int:
        return math.prod(self.sizes)

    @property
    def array(self) -> Array:
        flat = np.frombuffer(self.storage.data, self.dtype.numpy)[self.offset :]
        strides = [stride * flat.itemsize for stride in self.strides]
        raw = np.lib.stride_tricks.as_strided(flat.view(f"u{flat.itemsize}"), self.sizes, strides)
        return raw.view(self.dtype.numpy)

    def permuted(self, order: Shape) -> "Tensor":
        sizes, strides = (tuple(of[dim] for dim in order) for of in (self.sizes, self.strides))
        return replace(self, sizes=sizes, strides=strides)

    def __str__(self) -> str:
        layout = "" if self.strides == row_major(self.sizes) else f" strides {list(self.strides)}"
        return f"{self.dtype.name}{list(self.sizes)}{layout} {preview(self.array)}"


Value: TypeAlias = bool | int | float | str | DType | Tensor | tuple["Value", ...] | None


@dataclass(frozen=True, eq=False)
class Case:
    """One call."""

    entry: Entry
    arguments: Mapping[str, Value]
    source: Source

    @cached_property
    def tensors(self) -> tuple[Tensor, ...]:
        found = (value for value in self.arguments.values() if isinstance(value, Tensor))
        return tuple(dict.fromkeys(found))

    @cached_property
    def storages(self) -> tuple[Storage, ...]:
        return tuple(dict.fromkeys(tensor.storage for tensor in self.tensors))

    @property
    def large(self) -> bool:
        return any(len(storage.data) > LARGE_BYTES for storage in self.storages)

    @property
    def size(self) -> int:
        """How much a person must read to follow this case."""
        return sum((tensor.numel or 2) + len(tensor.sizes) for tensor in self.tensors)

    def __str__(self) -> str:
        shown = (f"{name}={_show(self.arguments[name])}" for name in self.entry.argument_names)
        shared = " on shared memory" if self._shares_memory else ""
        return f"{self.entry.qualified_name}({', '.join(shown)}){shared}"

    @property
    def _shares_memory(self) -> bool:
        return sum(isinstance(v, Tensor) for v in self.arguments.values()) > len(self.storages)


@lru_cache(maxsize=4096)
def row_major(sizes: Shape) -> Shape:
    return tuple(math.prod(max(size, 1) for size in sizes[dim + 1 :]) for dim in range(len(sizes)))


def preview(array: Array, most: int = 6) -> str:
    shown = [str(value) for value in array.flat[:most]]
    return "{" + ", ".join(shown + ["..."] * (array.size > most)) + "}"


def _show(value: Value) -> str:
    if isinstance(value, DType):
        return value.name
    return str(list(value) if isinstance(value, tuple) else value)
