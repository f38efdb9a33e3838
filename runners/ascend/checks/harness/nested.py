"""This module walks the arguments of a call. It avoids torch's pytree, which is slow Python."""

from collections.abc import Callable
from typing import Any

import torch


def leaves(value: Any) -> list[Any]:
    if isinstance(value, (list, tuple)):
        return [leaf for item in value for leaf in leaves(item)]
    return leaves([*value.values()]) if isinstance(value, dict) else [value]


def mapped(change: Callable[..., Any], value: Any, kind: Any = torch.Tensor) -> Any:
    """Return a copy in which each leaf of this kind is changed."""
    if isinstance(value, (list, tuple)):
        items = [mapped(change, item, kind) for item in value]
        return items if isinstance(value, list) else tuple(items)
    if isinstance(value, dict):
        return {name: mapped(change, item, kind) for name, item in value.items()}
    return change(value) if isinstance(value, kind) else value
