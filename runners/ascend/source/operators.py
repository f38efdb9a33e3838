"""An op's overloads: the installed torch's schemas, with the kernels that the tree names."""

import difflib
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from torchgen.dest import compute_ufunc_cuda
from torchgen.gen import ParsedYaml, get_grouped_native_functions, parse_native_yaml
from torchgen.model import (
    BackendIndex,
    BackendMetadata,
    DispatchKey,
    NativeFunction,
    NativeFunctionsGroup,
    UfuncInnerLoop,
    UfuncKey,
)

from runners.machine import MachineError
from runners.sweep.cuda import NATIVE
from runners.sweep.schemas import SCHEMAS
from templates import render

Group = NativeFunction | NativeFunctionsGroup


@dataclass(frozen=True)
class Operator:
    name: str
    groups: tuple[Group, ...]
    backend: BackendIndex
    """The CUDA kernels."""
    composites: tuple[str, ...]
    """The functions that serve every device."""

    @property
    def functions(self) -> list[NativeFunction]:
        return [function for group in self.groups for function in _functions(group)]

    @property
    def registered(self) -> list[NativeFunction]:
        """Those that CUDA registers. The others are written in terms of them."""
        return [
            function
            for group in self.groups
            for function in _functions(group)
            if self.backend.has_kernel(function)
            or (_structured(group) and self.backend.has_kernel(group))
        ]

    @property
    def entries(self) -> list[str]:
        return list(dict.fromkeys(kernel.kernel for kernel in self.backend.index.values()))


class Operators:
    def __init__(self, root: Path) -> None:
        path = root / NATIVE / SCHEMAS
        try:
            entries = yaml.load(path.read_bytes(), yaml.CSafeLoader)
            self._entries: dict[str, dict[str, Any]] = {
                entry["func"].partition("(")[0].strip(): entry for entry in entries
            }
        except OSError:
            raise MachineError(
                f"{root} has no {NATIVE}/{SCHEMAS}, so it is no PyTorch tree."
            ) from None
        except (yaml.YAMLError, TypeError, KeyError, AttributeError) as error:
            raise MachineError(f"{path} is no list of operators: {error}") from None

    @property
    def names(self) -> list[str]:
        return sorted(_groups())

    def nearest(self, name: str) -> tuple[str, ...]:
        return tuple(difflib.get_close_matches(name, _groups(), n=5))

    def declares(self, function: NativeFunction) -> bool:
        """Whether the tree has the installed torch's schema."""
        return bool(self._entry(function).get("func") == str(function.func))

    def find(self, name: str) -> Operator | None:
        groups = groups_of(name)
        entries = [(f, self._entry(f)) for group in groups for f in _functions(group)]
        if not any(entry for _, entry in entries):
            return None
        installed = _parsed().backend_indices[DispatchKey.CUDA]
        kernels, composites = {}, list[str]()
        for function, entry in entries:
            table = _dispatch(entry)
            composites += (kernel for key, kernel in table.items() if key.startswith("Composite"))
            kernel = table.get("CUDA")
            if not kernel and entry.get("ufunc_inner_loop"):
                kernel = f"ufunc_{function.func.name.name}_CUDA"
            if kernel:
                known = installed.get_kernel(function)
                plain = BackendMetadata(kernel, function.structured, "at::native")
                kernels[function.func.name] = replace(known or plain, kernel=kernel)
        backend = replace(installed, index=kernels)
        return Operator(name, tuple(groups), backend, tuple(dict.fromkeys(composites)))

    @cached_property
    def ufunc_sources(self) -> dict[str, str]:
        """What PyTorch's build generates for each op that has a ufunc and no `.cu` file."""
        sources = {}
        for name, groups in _groups().items():
            for group in groups:
                if isinstance(group, NativeFunctionsGroup) and (
                    table := self._entry(group.out).get("ufunc_inner_loop")
                ):
                    keys = {UfuncKey.parse(key): text for key, text in table.items()}
                    loops = {key: UfuncInnerLoop.parse(text, key) for key, text in keys.items()}
                    ours = replace(group, out=replace(group.out, ufunc_inner_loop=loops))
                    text = render("ascend/ufunc.cu.j2", name=name, body=compute_ufunc_cuda(ours))
                    sources[f"build/aten/src/ATen/UfuncCUDA_{name}.cu"] = text
        return sources

    def _entry(self, function: NativeFunction) -> dict[str, Any]:
        return self._entries.get(str(function.func.name), {})


def groups_of(name: str) -> list[Group]:
    return _groups().get(name, [])


def _dispatch(entry: dict[str, Any]) -> dict[str, str]:
    pairs = (entry.get("dispatch") or {}).items()
    return {key.strip(): str(kernel) for keys, kernel in pairs for key in keys.split(",")}


def _functions(group: Group) -> list[NativeFunction]:
    return [group] if isinstance(group, NativeFunction) else list(group.functions())


def _structured(group: Group) -> bool:
    return isinstance(group, NativeFunctionsGroup) and group.structured


@cache
def _parsed() -> ParsedYaml:
    folder = files("torchgen") / "packaged/ATen/native"
    return parse_native_yaml(str(folder / SCHEMAS), str(folder / "tags.yaml"))


@cache
def _groups() -> dict[str, list[Group]]:
    groups = defaultdict(list)
    for group in get_grouped_native_functions(_parsed().native_functions):
        groups[group.root_name.lower()].append(group)
    return dict(groups)
