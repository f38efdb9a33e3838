"""This module reads OpInfo, PyTorch's table of test inputs."""

import random
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import torch

_SEED = 1234
"""PyTorch's own tests set this before each sample."""


def names_of(info: Any) -> set[str]:
    """Return the names of the ops that this OpInfo entry tests."""
    names = (info.name, info.aten_name, *(alias.name for alias in info.aliases))
    return {name.removeprefix("nn.functional.").replace(".", "_") for name in names if name}


def seeded(samples: Iterable[Any]) -> Iterator[Any]:
    """Draw each sample as OpInfo's methods do, but without their slow walks of the stack."""
    remaining = iter(samples)
    while True:
        torch.default_generator.manual_seed(_SEED)
        random.seed(_SEED)
        np.random.seed(_SEED)
        if (sample := next(remaining, None)) is None:
            return
        yield sample
