"""A call's arguments are written down on torch, and made again on either framework."""

import ctypes
import functools
import importlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import ml_dtypes
import numpy as np

from .frames import Frame, Json
from .tensors import Tensor, Torch, extent

CONTAINERS = {"list": list, "tuple": tuple, "set": set}
NARROW_FLOATS = ("float16", "bfloat16", "float32")


class Opaque(Exception):
    """An argument cannot be written down. The message says what it is."""


class Traced(Exception):
    """The call is only being traced, with tensors that have no values."""


def numpy_dtype(name: str) -> np.dtype[Any]:
    return np.dtype(getattr(ml_dtypes, name, name))


def inner_values(value: object) -> Iterator[object]:
    """Yield the values in nested containers, in order."""
    if isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from inner_values(item)
    else:
        yield value


class Writer:
    """This writes down the arguments of one call. Tensors that share memory still do so later."""

    def __init__(self, torch: Torch, object_name: Callable[[object], str | None]) -> None:
        self._torch, self._object_name = torch, object_name
        self._tensors: list[Tensor] = []
        self._arrays: list[bytes] = []
        self._spans: dict[int, tuple[int, int, object]] = {}
        self.has_objects = False

    def value(self, value: Any) -> Json:
        if type(value) in (type(None), bool, int, float, str):
            return value
        if self._torch.is_tensor(value):
            return {"tensor": self._tensor(value)}
        if name := self._object_name(value):
            self.has_objects = True
            return {"object": name}
        for kind, container in CONTAINERS.items():
            if isinstance(value, container):
                return {kind: [self.value(item) for item in container(value)]}
        if isinstance(value, dict):
            return {"dict": [[self.value(key), self.value(item)] for key, item in value.items()]}
        return self._other(value)

    def _other(self, value: Any) -> Json:
        if isinstance(value, np.generic):
            return self.value(value.item())
        if isinstance(value, np.ndarray) and value.dtype.kind in "biufc":
            self._arrays.append(value.tobytes())
            return {"array": [value.dtype.name, value.shape, len(self._arrays) - 1]}
        if name := self._torch.dtype_name(value):
            return {"dtype": name}
        if self._torch.is_device(value):
            return {"device": str(value)}
        if isinstance(value, bytes):
            return {"bytes": value.hex()}
        if isinstance(value, complex):
            return {"complex": [value.real, value.imag]}
        if hasattr(type(value), "__members__"):
            return {"enum": [type(value).__module__, f"{type(value).__qualname__}.{value.name}"]}
        if isinstance(value, range):
            return self.value(list(value))
        if type(value).__name__.startswith("Sym"):
            raise Traced
        raise Opaque(f"An argument is of the type {type(value).__name__}.")

    def _tensor(self, tensor: Tensor) -> int:
        torch = self._torch.module
        wrapped = torch._C._functorch.is_functorch_wrapped_tensor(tensor)
        wrapped |= torch._is_functional_tensor(tensor) or torch._C._dispatch_keys(tensor).has(
            torch._C.DispatchKey.Python
        )
        if wrapped or tensor.is_meta or not torch._C._has_storage(tensor) | tensor.is_sparse:
            raise Traced
        if not self._torch.is_dense(tensor) or tensor.is_conj() or tensor.is_neg():
            raise Opaque("An argument is not a plain dense tensor.")
        for number, known in enumerate(self._tensors):
            if known is tensor:
                return number
        self._tensors.append(tensor)
        if length := extent(tensor.shape, tensor.stride()) * tensor.element_size():
            start, key = tensor.data_ptr(), tensor.untyped_storage().data_ptr()
            low, high, dtype = self._spans.get(key, (start, start, tensor.dtype))
            if dtype != tensor.dtype:
                raise Opaque("Two arguments of different dtypes share their memory.")
            self._spans[key] = min(low, start), max(high, start + length), dtype
        return len(self._tensors) - 1

    @property
    def size(self) -> int:
        spans = sum(high - low for low, high, _ in self._spans.values())
        return spans + sum(map(len, self._arrays))

    def tensors(self) -> list[Json]:
        return [self._described(tensor) for tensor in self._tensors]

    def blobs(self) -> list[bytes]:
        memory = (ctypes.string_at(low, high - low) for low, high, _ in self._spans.values())
        return [*self._arrays, *memory]

    def _described(self, tensor: Tensor) -> Json:
        key = tensor.untyped_storage().data_ptr()
        described = {
            "dtype": self._torch.dtype_name(tensor.dtype),
            "sizes": list(tensor.shape),
            "strides": list(tensor.stride()),
            "requires_grad": tensor.requires_grad,
            "leaf": tensor.is_leaf,
        }
        if not tensor.numel():
            return described
        offset = (tensor.data_ptr() - self._spans[key][0]) // tensor.element_size()
        blob = len(self._arrays) + list(self._spans).index(key)
        return described | {"blob": blob, "offset": offset, "dense": tensor.is_contiguous()}


class Arguments:
    """These are the arguments of a recorded call, made anew."""

    def __init__(self, call: Frame, framework: Torch, objects: Mapping[str, object]) -> None:
        self._framework, self._objects, self.call = framework, objects, call
        self.memory: dict[int, Tensor] = {}
        """By blob, this is a tensor that covers it."""
        self.arrays: list[tuple[Any, bytes]] = []
        self.leaves: dict[int, Tensor] = {}
        """By its number, this is the leaf behind each tensor that requires a gradient."""
        self.tensors = [self._tensor(*each) for each in enumerate(call.head["tensors"])]
        self.positional = [self._value(value) for value in call.head["positional"]]
        self.keywords = {name: self._value(value) for name, value in call.head["keywords"].items()}

    def _tensor(self, number: int, given: Json) -> Tensor:
        framework, dtype, blob = self._framework, given["dtype"], given.get("blob")
        shared = sum(other.get("blob") == blob for other in self.call.head["tensors"]) > 1
        whole = blob is None or (given["dense"] and not shared)
        data = b"" if blob is None else self.call.blobs[blob]
        if whole:
            tensor = framework.filled(dtype, given["sizes"], data)
        else:
            if blob not in self.memory:
                length = len(data) // numpy_dtype(dtype).itemsize
                self.memory[blob] = framework.filled(dtype, [length], data)
            view = framework.view(
                self.memory[blob], given["sizes"], given["strides"], given["offset"]
            )
            tensor = view.detach()
        if given["requires_grad"]:
            self.leaves[number] = tensor.requires_grad_()
            if whole and not given["leaf"]:
                with framework.module.enable_grad():
                    tensor = tensor.clone()  # a leaf may not be written in place
        if whole and blob is not None:
            self.memory[blob] = tensor
        return tensor

    def _value(self, value: Json) -> object:
        if not isinstance(value, dict):
            return value
        ((kind, content),) = value.items()
        match kind:
            case "tensor":
                return self.tensors[content]
            case "object":
                return self._objects[content]
            case "dict":
                return {self._value(key): self._value(item) for key, item in content}
            case "array":
                data = self.call.blobs[content[2]]
                self.arrays.append(
                    (np.frombuffer(data, content[0]).reshape(content[1]).copy(), data)
                )
                return self.arrays[-1][0]
            case "dtype":
                return getattr(self._framework.module, content)
            case "device":
                return self._framework.device(content)
            case "bytes":
                return bytes.fromhex(content)
            case "complex":
                return complex(*content)
            case "enum":
                return attribute(*content)
        return CONTAINERS[kind](map(self._value, content))


def attribute(module: str, path: str) -> Any:
    return functools.reduce(getattr, path.split("."), importlib.import_module(module))


def in_double(call: Frame, noise: np.random.Generator | None) -> Frame:
    """Return the call with its narrower floats as float64, each moved by a rounding if asked."""
    blobs: list[bytes] = list(call.blobs)
    tensors: Sequence[Json] = call.head["tensors"]
    narrow = {t["blob"]: t["dtype"] for t in tensors if t["dtype"] in NARROW_FLOATS and "blob" in t}
    for blob, name in narrow.items():
        values = np.frombuffer(blobs[blob], numpy_dtype(name)).astype(np.float64)
        if noise:
            epsilon = float(ml_dtypes.finfo(numpy_dtype(name)).eps)  # type: ignore[no-untyped-call]
            values *= 1 + epsilon * noise.normal(size=values.shape)
        blobs[blob] = values.tobytes()
    wide = [t | {"dtype": "float64"} if t["dtype"] in NARROW_FLOATS else t for t in tensors]
    return Frame(call.head | {"tensors": wide}, blobs)
