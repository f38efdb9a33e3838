"""Tensors are read and filled through their memory, in the same way on both frameworks."""

import ctypes
import importlib
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

Tensor = Any


def extent(sizes: Sequence[int], strides: Sequence[int]) -> int:
    """Return how many elements lie from a tensor's first one to its last one."""
    steps = zip(sizes, strides, strict=True)
    return 0 if 0 in sizes else 1 + sum((size - 1) * stride for size, stride in steps)


class Torch:
    def __init__(self) -> None:
        self.module: Any = importlib.import_module("torch")

    def is_tensor(self, value: object) -> bool:
        return isinstance(value, self.module.Tensor)

    def is_dense(self, tensor: Tensor) -> bool:
        plain = tensor.layout == self.module.strided and tensor.device.type == "cpu"
        return plain and not (tensor.is_quantized or tensor.is_nested)

    def is_undefined(self, tensor: Tensor) -> bool:
        return False

    def dtype_name(self, dtype: object) -> str | None:
        is_dtype = isinstance(dtype, self.module.dtype)
        return str(dtype).rpartition(".")[2].lower() if is_dtype else None

    def device(self, name: str) -> object:
        return self.module.device(name)

    def is_device(self, value: object) -> bool:
        return isinstance(value, self.module.device)

    def strides(self, tensor: Tensor) -> list[int]:
        return list(tensor.stride())

    def view(self, flat: Tensor, sizes: list[int], strides: list[int], offset: int) -> Tensor:
        return flat.as_strided(sizes, strides, offset)

    def random_state(self) -> bytes:
        return self.elements(self.module.get_rng_state())

    def seed(self, seed: int) -> None:
        self.module.default_generator.manual_seed(seed)

    def gradients(self, outputs: list[Tensor], inputs: list[Tensor], given: list[Tensor]) -> Any:
        return self.module.autograd.grad(outputs, inputs, given, allow_unused=True)

    def filled(self, dtype: str, sizes: Sequence[int], data: bytes) -> Tensor:
        tensor = self.module.empty(list(sizes), dtype=getattr(self.module, dtype))
        if data:
            ctypes.memmove(tensor.data_ptr(), data, len(data))
        return tensor

    def elements(self, tensor: Tensor) -> bytes:
        """Return the elements in row-major order."""
        sizes, width = list(tensor.shape), tensor.element_size()
        if not math.prod(sizes):
            return b""
        strides = self.strides(tensor)
        memory = ctypes.string_at(tensor.data_ptr(), extent(sizes, strides) * width)
        steps = [stride * width for stride in strides]
        return np.ndarray(sizes, f"V{width}", memory, strides=steps).tobytes()


class Paddle(Torch):
    def __init__(self) -> None:
        self.module = importlib.import_module("paddle")
        self.module.enable_compat()

    def is_dense(self, tensor: Tensor) -> bool:
        return bool(tensor.is_dense())

    def is_undefined(self, tensor: Tensor) -> bool:
        return not tensor._is_initialized() and 0 not in tensor.shape

    def dtype_name(self, dtype: object) -> str | None:
        kinds = self.module.base.core.DataType, self.module.base.core.VarDesc.VarType
        return str(dtype).rpartition(".")[2].lower() if isinstance(dtype, kinds) else None

    def device(self, name: str) -> object:
        return self.module.device.Device(name)

    def is_device(self, value: object) -> bool:
        return isinstance(value, self.module.device.Device)

    def strides(self, tensor: Tensor) -> list[int]:
        return list(tensor.get_strides())

    def view(self, flat: Tensor, sizes: list[int], strides: list[int], offset: int) -> Tensor:
        return flat.as_strided(sizes, strides, offset * flat.element_size())

    def random_state(self) -> bytes:
        return b""

    def seed(self, seed: int) -> None:
        self.module.seed(seed + 1)  # zero would ask for a random seed

    def gradients(self, outputs: list[Tensor], inputs: list[Tensor], given: list[Tensor]) -> Any:
        return self.module.grad(outputs, inputs, given, allow_unused=True)
