"""This module describes one call of an op, and copies its tensors to a device."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import torch

from .nested import leaves, mapped

OWN = "opferry's own"
GIVEN = ("OpInfo", OWN)
"""A case of any other form is derived from one of these."""
CPU_SCALAR = "CPU scalar"
"""In a case of this form, a tensor with no dimensions stays on the CPU."""
FAR_APART = "rows far apart"
"""In a case of this form, the first argument spans 2 GiB on the device. That is more than 32-bit
offsets reach, so TensorIterator splits the call."""


@dataclass(frozen=True)
class Case:
    form: str
    overload: str
    args: Any
    kwargs: dict[str, Any]
    like: str | None = None
    """This names the overload whose answer is right for this `out` form."""

    @cached_property
    def tensors(self) -> list[Any]:
        return tensors_in((self.args, self.kwargs))

    @cached_property
    def size(self) -> int:
        return sum(tensor.numel() for tensor in self.tensors)

    @property
    def dtype(self) -> str:
        return next((str(t.dtype).removeprefix("torch.") for t in self.tensors), "none")

    @property
    def pointwise(self) -> bool:
        """PyTorch has no tag on `floor_divide`, which broadcasts as `div` does."""
        tagged = torch.Tag.pointwise in op_named("aten", self.overload).tags
        return tagged or self.overload.startswith("floor_divide")

    @property
    def named(self) -> dict[str, Any]:
        """Return each argument of the schema by its name, also those that keep their default."""
        arguments = op_named("aten", self.overload)._schema.arguments
        defaults = {argument.name: argument.default_value for argument in arguments}
        return defaults | dict(zip(defaults, self.args, strict=False)) | self.kwargs

    def with_arguments(self, form: str, changed: dict[str, Any]) -> "Case":
        given = self.named | changed
        names = [argument.name for argument in op_named("aten", self.overload)._schema.arguments]
        args = tuple(given[name] for name in names[: len(self.args)])
        passed = (name for name in names[len(args) :] if name in (*self.kwargs, *changed))
        return Case(form, self.overload, args, {name: given[name] for name in passed})

    def __str__(self) -> str:
        args, kwargs = mapped(_described, (self.args, self.kwargs))
        given = [*map(str, args), *(f"{name}={value}" for name, value in kwargs.items())]
        return f"{self.overload}({', '.join(given)})".replace("'", "")[:300] + f" [{self.form}]"


def copied_to(values: Any, device: str, *, scalars_stay: bool = False) -> tuple[Any, list[Any]]:
    """Copy the tensors to a device with their strides and aliasing. Also return the storages."""
    storages: dict[Any, Any] = {}
    made: dict[int, Any] = {}

    def moved(tensor: Any) -> Any:
        if isinstance(tensor, torch.device):
            return torch.device(device)
        key = tensor.untyped_storage()._cdata, tensor.dtype
        if key not in storages:
            flat = torch.empty(0, dtype=tensor.dtype).set_(tensor.untyped_storage())
            storages[key] = flat.to(
                "cpu" if scalars_stay and not tensor.dim() else device, copy=True
            )
        if id(tensor) not in made:
            layout = tensor.shape, tensor.stride(), tensor.storage_offset()
            made[id(tensor)] = storages[key].as_strided(*layout)
        return made[id(tensor)]

    return mapped(moved, values, (torch.Tensor, torch.device)), [*storages.values()]


@cache
def op_named(namespace: str, overload: str) -> Any:
    name, _, variant = overload.partition(".")
    return getattr(getattr(getattr(torch.ops, namespace), name), variant or "default")


def tensors_in(values: Any) -> list[Any]:
    return [leaf for leaf in leaves(values) if isinstance(leaf, torch.Tensor)]


def bits_of(tensor: Any) -> Any:
    return tensor.view(
        {1: torch.uint8, 2: torch.int16, 4: torch.int32, 8: torch.int64}[tensor.itemsize]
    )


def places_of(tensor: Any) -> Any:
    """Return the index of each element in the storage."""
    count = tensor.untyped_storage().nbytes() // tensor.itemsize
    layout = tensor.shape, tensor.stride(), tensor.storage_offset()
    return torch.arange(count).as_strided(*layout).flatten()


def strided(tensor: Any) -> Any:
    wide = torch.ones((*tensor.shape, 2)).to(tensor.dtype)
    return wide[..., 1].copy_(tensor)


def padded(tensor: Any) -> Any:
    """Leave a gap after each dimension, so that a kernel can merge none of them."""
    wide = torch.ones([size + 1 for size in tensor.shape]).to(tensor.dtype)
    return wide[tuple(map(slice, tensor.shape))].copy_(tensor)


def far_strides(tensor: Any) -> list[int]:
    """Return strides with which the rows span 2 GiB, and each row stays aligned."""
    gaps = 64 * tensor.itemsize * (len(tensor) - 1)
    return [64 * (2**31 // gaps + 1), *tensor.contiguous().stride()[1:]]


def _described(tensor: Any) -> str:
    strides = "" if tensor.is_contiguous() else f" by {list(tensor.stride())}"
    return f"{str(tensor.dtype).removeprefix('torch.')}{list(tensor.shape)}{strides}"
