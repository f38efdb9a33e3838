"""Random values, shapes and layouts for seeded cases."""

import math
import random
from collections.abc import Sequence
from typing import Any, TypeVar

import ml_dtypes
import numpy as np

from runners.compat.verify.values import FLOATING, Array, DType, Shape, Storage, Tensor, row_major

T = TypeVar("T")
MAX_RANK = 8


def special_values(dtype: DType) -> Array:
    """The values at which implementations part ways."""
    if dtype is DType.bool:
        return np.array([False, True])
    if dtype in FLOATING:
        info: Any = ml_dtypes.finfo(dtype.numpy)  # type: ignore[no-untyped-call]
        sizes = [0, 0.5, 1, 2.5, info.smallest_subnormal, info.smallest_normal, info.max, math.inf]
        return np.array([math.nan, *(sign * float(x) for x in sizes for sign in (1, -1))])
    limits = np.iinfo(dtype.numpy)
    # The large odd ones do not survive a trip through float or double.
    values = [0, 1, -1, 2, -7, 2**24 + 1, 2**53 + 1, limits.min, limits.max]
    return np.array([x for x in dict.fromkeys(values) if limits.min <= x <= limits.max])


class Draws:
    def __init__(self, seed: str) -> None:
        self.random = random.Random(seed)
        self._numpy = np.random.default_rng(self.random.getrandbits(64))

    def pick(self, choices: Sequence[T]) -> T:
        return self.random.choice(choices)

    def shape(self, rank: int) -> Shape:
        largest = 5 if rank <= 3 else 3 if rank <= 5 else 2
        return tuple(self.random.randint(1, largest) for _ in range(rank))

    def plain(self, dtype: DType, shape: Shape, *, zeros: bool = True) -> Tensor:
        """Small multiples of a quarter: their sums do not depend on the order of adding."""
        steps = self._numpy.integers(0 if zeros else 1, 33 if dtype in FLOATING else 10, shape)
        if dtype is DType.bool:
            return Tensor.of(steps > 4 if zeros else steps, dtype)
        signed = steps if dtype is DType.uint8 else steps * self._signs(shape)
        return Tensor.of(signed / 4 if dtype in FLOATING else signed, dtype)

    def dense(self, dtype: DType, shape: Shape) -> Tensor:
        """Values that use every bit of their type."""
        if dtype in FLOATING:
            scale = 10.0 ** self._numpy.integers(-2, 3, shape)
            return Tensor.of(self._numpy.normal(size=shape) * scale, dtype)
        if dtype is DType.bool:
            return self.plain(dtype, shape)
        limits = np.iinfo(dtype.numpy)
        return Tensor.of(self._numpy.integers(limits.min, limits.max, shape, endpoint=True), dtype)

    def bit_patterns(self, dtype: DType) -> Tensor:
        """Every value of a 16-bit float, or random bits of a wider one, in random order."""
        size = dtype.numpy.itemsize
        every = self._numpy.permutation(1 << 16).astype(np.uint16).tobytes()
        data = every if size == 2 else self._numpy.bytes(size << 13)
        return Tensor(dtype, Storage(data), (len(data) // size,), (1,))

    def thousands(self, dtype: DType, shape: Shape) -> Tensor:
        """Where these cancel, an extra rounding shows above the absolute tolerance."""
        return Tensor.of(self._numpy.normal(size=shape) * 1000, dtype)

    def fractions(self, dtype: DType, shape: Shape) -> Tensor:
        """Values from 0 to 1."""
        values = self._numpy.random(shape)
        return Tensor.of(values if dtype in FLOATING else values.round(), dtype)

    def special(self, dtype: DType, shape: Shape) -> Tensor:
        """Every special value, as often as fits, in random order."""
        values = self._numpy.permutation(special_values(dtype))
        return Tensor.of(np.resize(values, shape), dtype)

    def spiked(self, dtype: DType, shape: Shape) -> Tensor:
        """Plain values with a few NaNs and infinities among them."""
        values = self.plain(dtype, shape).array.copy()
        if dtype in FLOATING:
            for spike in self.random.choices([math.nan, math.inf, -math.inf], k=3):
                values.flat[self.random.randrange(values.size)] = spike
        return Tensor.of(values, dtype)

    def indices(self, shape: Shape, bound: int, *, negative: bool = False) -> Tensor:
        """Valid indices into `bound` elements, where there are any. They may repeat."""
        low = -bound if negative else 0
        return Tensor.of(self._numpy.integers(low, max(bound, 1), shape), DType.int64)

    def factors(self, dtype: DType, shape: Shape) -> Tensor:
        """Mostly 1 and -1, so that a product of any length is exact and finite."""
        values = np.ones(shape) * (1 if dtype in (DType.bool, DType.uint8) else self._signs(shape))
        for factor in self.random.choices([2, 2, 3, 0.5, 0], k=min(values.size, 3)):
            values.flat[self.random.randrange(values.size)] = factor
        return Tensor.of(values, dtype)

    def permuted(self, tensor: Tensor) -> Tensor:
        """The same values, with the dims in another order in memory."""
        dims = list(range(len(tensor.sizes)))
        order = dims[:]
        while order == dims and len(dims) > 1:
            self.random.shuffle(order)
        stored = Tensor.of(tensor.array.transpose(order), tensor.dtype)
        return stored.permuted(tuple(order.index(dim) for dim in dims))

    def sliced(self, tensor: Tensor) -> Tensor:
        """The same values at an offset in a larger storage, mostly with gaps between them."""
        step, offset = self.pick([1, 2, 3]), self.random.randint(1, 3)
        values = np.ones(offset + tensor.numel * step + 1, tensor.dtype.numpy)
        values[offset : offset + tensor.numel * step : step] = tensor.array.flat
        strides = tuple(step * stride for stride in row_major(tensor.sizes))
        storage = Tensor.of(values, tensor.dtype).storage
        return Tensor(tensor.dtype, storage, tensor.sizes, strides, offset)

    def expanded(self, tensor: Tensor) -> Tensor:
        """The first slice along one dim, repeated by a stride of zero."""
        repeated = self.random.randrange(len(tensor.sizes)) if tensor.sizes else None
        strides = tuple(0 if dim == repeated else s for dim, s in enumerate(tensor.strides))
        return Tensor(tensor.dtype, tensor.storage, tensor.sizes, strides, tensor.offset)

    def dims(self, rank: int) -> Shape:
        """Valid dims in any order, some counted from the end; often all of them."""
        span = max(rank, 1)
        count = rank if self.random.random() < 0.4 else self.random.randint(1, span)
        return tuple(d - self.pick([0, span]) for d in self.random.sample(range(span), count))

    def _signs(self, shape: Shape) -> Array:
        return np.where(self._numpy.random(shape) < 0.5, -1, 1)
