"""An outcome says what a call did: its results, its changed arguments and its gradients.

It is flat. Each part has a label such as `result[1]`, and is either a text or an array.
"""

import math
import zlib
from typing import Any

import numpy as np

from .arguments import NARROW_FLOATS, Arguments, inner_values, numpy_dtype
from .frames import Frame, Json
from .tensors import Tensor, Torch

FLOATS = (*NARROW_FLOATS, "float64")
NUMBERS = {bool: "bool", int: "int64", float: "float64", complex: "complex128"}
WATCHED_ELEMENTS = 64


class Outcome:
    def __init__(self, framework: Torch, arguments: Arguments) -> None:
        """Take this before the call."""
        self._framework, self._arguments = framework, arguments
        self._before = [(list(t.shape), self._address(t)) for t in arguments.tensors]
        self._starts = {blob: tensor.data_ptr() for blob, tensor in arguments.memory.items()}
        self.parts: dict[str, Json] = {}
        self.blobs: list[bytes] = []

    def _address(self, tensor: Tensor) -> int:
        return tensor.data_ptr() if math.prod(tensor.shape) else 0

    def frame(self, **more: Json) -> Frame:
        return Frame({"parts": self.parts, **more}, self.blobs)

    def add(self, label: str, value: Any) -> None:
        framework = self._framework
        if framework.is_tensor(value):
            self._add_tensor(label, value)
        elif isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biufc":
            self._add_array(label, value.dtype.name, value.shape, value.tobytes())
        elif type(value) in NUMBERS and not (isinstance(value, int) and abs(value) >= 2**63):
            dtype = NUMBERS[type(value)]
            self._add_array(label, dtype, (), np.array(value, dtype).tobytes(), number=True)
        elif isinstance(value, list | tuple | dict | set):
            kind = next(k.__name__ for k in (list, tuple, dict, set) if isinstance(value, k))
            self.parts[label] = f"a {kind} of {len(value)}"
            items = sorted(value) if isinstance(value, set) else value
            for key, item in items.items() if isinstance(items, dict) else enumerate(items):
                self.add(f"{label}[{key!r}]", item)
        elif value is None or isinstance(value, str | bytes | int):
            self.parts[label] = repr(value)
        elif hasattr(type(value), "__members__") or framework.is_device(value):
            self.parts[label] = framework.dtype_name(value) or str(value)
        else:
            self.parts[label] = framework.dtype_name(value) or "an object"

    def _add_array(self, label: str, dtype: Any, sizes: Any, data: bytes, **more: Json) -> None:
        self.parts[label] = {"dtype": dtype, "sizes": list(sizes), "blob": len(self.blobs), **more}
        self.blobs.append(data)

    def _add_tensor(self, label: str, tensor: Tensor) -> None:
        framework = self._framework
        if not framework.is_dense(tensor) and not framework.is_undefined(tensor):
            self.parts[label] = "a tensor that is not dense"
        elif framework.is_undefined(tensor):
            self.parts[label] = "None"
        else:
            dtype, data = framework.dtype_name(tensor.dtype), framework.elements(tensor)
            self._add_array(label, dtype, tensor.shape, data, home=self._home(tensor))

    def _home(self, tensor: Tensor) -> Json:
        """Return the argument's memory in which a tensor lies, with its offset and its strides."""
        address, blobs = self._address(tensor), self._arguments.call.blobs
        for blob, start in self._starts.items():
            moved = self._address(self._arguments.memory[blob]) != start
            if address and not moved and 0 <= address - start < len(blobs[blob]):
                steps = zip(tensor.shape, self._framework.strides(tensor), strict=True)
                return [blob, address - start, [stride for size, stride in steps if size > 1]]
        return None

    def add_changes(self) -> None:
        arguments, resized = self._arguments, set()
        for number, (tensor, before) in enumerate(
            zip(arguments.tensors, self._before, strict=True)
        ):
            if (list(tensor.shape), self._address(tensor)) != before:
                resized.add(arguments.call.head["tensors"][number].get("blob"))
                self.add(f"tensor argument {number}", tensor)
        for number, given in enumerate(arguments.call.head["tensors"]):
            if (blob := given.get("blob")) is not None and blob not in resized:
                resized.add(blob)
                memory = arguments.memory[blob]
                if (data := self._framework.elements(memory)) != arguments.call.blobs[blob]:
                    label = f"the memory of tensor argument {number}"
                    self._add_array(label, given["dtype"], memory.shape, data)
        for number, (array, data) in enumerate(arguments.arrays):
            if array.tobytes() != data:
                self.add(f"array argument {number}", array)

    def add_gradients(self, result: object) -> None:
        """Send the same seeded gradient back through each result, on either framework."""
        framework, leaves = self._framework, self._arguments.leaves
        outputs, given = [], []
        for place, value in enumerate(inner_values(result)):
            tensor: Tensor = value
            if not (framework.is_tensor(tensor) and tensor.requires_grad):
                continue
            if (dtype := framework.dtype_name(tensor.dtype)) in FLOATS:
                # Each dtype holds these values exactly.
                values = np.random.default_rng(place).integers(-64, 65, list(tensor.shape)) / 32
                data = np.asarray(values).astype(numpy_dtype(str(dtype))).tobytes()
                outputs.append(tensor)
                given.append(framework.filled(str(dtype), tensor.shape, data))
        if not (outputs and leaves):
            return
        gradients = framework.gradients(outputs, list(leaves.values()), given)
        for number, gradient in zip(leaves, gradients, strict=True):
            if gradient is not None and not framework.is_undefined(gradient):
                dtype, data = framework.dtype_name(gradient.dtype), framework.elements(gradient)
                label = f"the gradient of tensor argument {number}"
                self._add_array(label, dtype, gradient.shape, data, gradient=True)

    def statistics(self) -> dict[str, float]:
        """Return the numbers whose distributions stand for a random call's."""
        found = {}
        for label, part in self.parts.items():
            if isinstance(part, str):
                found[f"the kind of {label}"] = float(zlib.crc32(part.encode()))
                continue
            values = np.frombuffer(self.blobs[part["blob"]], numpy_dtype(part["dtype"]))
            values = np.nan_to_num(values.real.astype(np.float64))
            found[f"the dtype of {label}"] = float(zlib.crc32(part["dtype"].encode()))
            found |= {f"size {dim} of {label}": size for dim, size in enumerate(part["sizes"])}
            found[f"the sum of {label}"] = float(values.sum())
            step = max(1, values.size // WATCHED_ELEMENTS) | 1
            for index, value in zip(range(0, 2**62, step), values[::step].tolist(), strict=False):
                found[f"element {index} of {label}"] = value
        return found
