from pathlib import Path

import torch

torch.ops.load_library(str(Path(__file__).with_name("_ops.so")))
ops = torch.ops.tiny


def _keep_factor(ctx, inputs, output):
    ctx.factor = inputs[1]


def _scale_back(ctx, grad):
    return ops.scale(grad, ctx.factor), None


def _scale_back_wrongly(ctx, grad):
    return ops.wrong_values(grad, ctx.factor), None


torch.library.register_autograd("tiny::scale", _scale_back, setup_context=_keep_factor)
torch.library.register_autograd(
    "tiny::wrong_gradient", _scale_back_wrongly, setup_context=_keep_factor
)
