"""This script asserts nothing, so only the replay can tell that these calls differ."""

import contextlib

import torch
from tiny import ops

ops.scale(torch.ones([2]))
ops.wrong_values(torch.ones([2]), 2.0)
ops.wrong_gradient(torch.ones([2], requires_grad=True), 2.0)
for op in (ops.wrong_dtype, ops.wrong_view, ops.wrong_write, ops.wrong_noise, ops.wrong_crash):
    op(torch.ones([2, 2]))
for op in (ops.wrong_check, ops.refusal):
    with contextlib.suppress(RuntimeError):
        op(torch.ones([2]))
