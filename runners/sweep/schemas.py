"""`native_functions.yaml`, read as plain YAML: torchgen accepts only its own version's."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from runners.machine import MachineError

SCHEMAS = "native_functions.yaml"


@dataclass(frozen=True)
class Function:
    name: str
    """Such as `add_`, without the overload's name."""
    returns: str
    tags: tuple[str, ...]
    cuda_kernel: str | None
    """The function that dense CUDA tensors are dispatched to."""
    ufunc: bool
    """Its kernels are generated from a header in `native/ufunc`."""

    @property
    def op(self) -> str:
        return self.name.removesuffix("_").removesuffix("_functional")

    @property
    def public(self) -> bool:
        return not self.name.startswith("_") and "backward" not in self.name

    @property
    def is_view(self) -> bool:
        return bool(re.match(r"Tensor\(\w+\)", self.returns))

    @property
    def returns_one_tensor(self) -> bool:
        return bool(re.fullmatch(r"Tensor(\(\w+!?\))?( \w+)?", self.returns))


@cache
def wheel_functions() -> tuple[Function, ...]:
    return functions_in((files("torchgen") / "packaged/ATen/native" / SCHEMAS).read_bytes())


def functions_in(data: bytes) -> tuple[Function, ...]:
    try:
        return tuple(map(_function, yaml.load(data, getattr(yaml, "CSafeLoader", yaml.SafeLoader))))
    except (yaml.YAMLError, TypeError, KeyError, AttributeError) as error:
        raise MachineError(f"{SCHEMAS} is not a list of ATen's functions: {error}") from None


def _function(entry: Mapping[str, Any]) -> Function:
    tags = entry.get("tags") or []
    kernels = {
        key.strip(): kernel
        for keys, kernel in (entry.get("dispatch") or {}).items()
        for key in keys.split(",")
    }
    return Function(
        name=re.split(r"[.(]", entry["func"])[0].strip(),
        returns=entry["func"].rpartition(") ->")[2].strip(),
        tags=(tags,) if isinstance(tags, str) else tuple(tags),
        cuda_kernel=kernels.get("CUDA"),
        ufunc="ufunc_inner_loop" in entry,
    )
