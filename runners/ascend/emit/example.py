"""This module writes one of the cases that matched as a few lines of Python."""

import itertools
import math
from dataclasses import dataclass, field
from typing import Any

from runners.ascend.emit.layout import Layout


@dataclass
class Example:
    overload: str
    setup: list[str] = field(default_factory=list)
    call: str = ""
    on_cpu: str = ""
    result: list[str] = field(default_factory=list)
    """These lines are what the CPU gives."""

    @property
    def first(self) -> str | None:
        """Return the name of the variable that holds the first tensor."""
        return self.setup[0].partition(" ")[0] if self.setup else None


def example_of(sample: dict[str, Any], layout: Layout) -> Example:
    example = Example(sample["overload"], result=sample["result"].splitlines())

    def spelled(value: Any) -> str:
        """Spell a value in Python. `{to}` and `{device}` mark what differs on the CPU."""
        if isinstance(value, list):
            return f"[{', '.join(map(spelled, value))}]"
        if not isinstance(value, dict):
            return _literal(value)
        if "constant" in value:
            return "{device}" if value["constant"] == "device" else f"torch.{value['constant']}"
        name, dtype = f"x{len(example.setup)}", f"dtype=torch.{value['dtype']}"
        made = f"tensor({_nested(value, value['offset'], 0)}"
        made = made if all(value["shape"]) else f"empty({value['shape']}"
        example.setup.append(f'{name} = torch.{made}, {dtype}, device="npu")')
        return name + "{to}"

    keywords = (f"{name}={spelled(value)}" for name, value in sample["kwargs"].items())
    given = ", ".join(itertools.chain(map(spelled, sample["args"]), keywords))
    on_npu, on_cpu = given.format(to="", device='"npu"'), given.format(to=".cpu()", device='"cpu"')
    example.call = f"torch.ops.{layout.alias}.{example.overload}({on_npu})"
    example.on_cpu = f"torch.ops.aten.{example.overload}({on_cpu})"
    return example


def _nested(tensor: dict[str, Any], offset: int, dim: int) -> str:
    if dim == len(tensor["shape"]):
        value = tensor["storage"][offset]
        return _literal(float(f"{value:.3g}") if isinstance(value, float) else value)
    steps = (offset + index * tensor["strides"][dim] for index in range(tensor["shape"][dim]))
    return f"[{', '.join(_nested(tensor, step, dim + 1) for step in steps)}]"


def _literal(value: object) -> str:
    odd = isinstance(value, float) and not math.isfinite(value)
    return f'float("{value}")' if odd else repr(value).replace("'", '"')
