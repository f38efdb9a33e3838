import torch  # noqa: F401

from ._core import Total, call, cube

__all__ = ["Total", "call", "cube"]
