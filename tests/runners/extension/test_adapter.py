"""One script must print the same text on torch, and on Paddle with the adapter."""

import os
import subprocess
import sys

from runners.extension.package import ADAPTER

SCRIPT = """
import torch
from torch.autograd.function import once_differentiable


class Scale(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, name, factor, absent):
        ctx.save_for_backward(absent, factor)
        return x * factor, name, torch.ones([1], dtype=torch.int64)

    @staticmethod
    @once_differentiable
    def backward(ctx, grad, _, __):
        absent, factor = ctx.saved_tensors
        print(ctx.needs_input_grad, absent)
        return grad * factor, None, grad, None


class Twice(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.mark_dirty(x)
        return x.add_(x)

    @staticmethod
    def backward(ctx, grad):
        return grad * 2


class Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx, a, b):
        ctx.save_for_backward(a, b)
        return a * b

    @staticmethod
    def backward(ctx, grad):
        a, b = ctx.saved_tensors
        return grad * b, grad * a


@torch.library.custom_op("ours::triple", mutates_args=())
def triple(x: torch.Tensor, more: float = 0.0) -> torch.Tensor:
    return x * 3 + more


triple.register_autograd(lambda ctx, grad: (grad * 3, None))
x = torch.tensor([1.0, 2.0], dtype=torch.float64, requires_grad=True)
y, name, count = Scale.apply(x, "a name", torch.full([2], 5, dtype=torch.float64), None)
torch.ops.ours.triple(more=1.0, x=Twice.apply(y)).sum().backward()
print(name, count.requires_grad, x.grad.tolist())
print(torch.autograd.gradcheck(triple, [x]))
triple.register_autograd(lambda ctx, grad: (grad * 4, None))
print(torch.autograd.gradcheck(triple, [x], raise_exception=False))
print(x.numel(), x.max(0)[1].item(), x.device == torch.device("cpu"))
print(torch.sort(x, descending=True)[1].tolist(), torch.equal(x, x))
other = torch.tensor([3.0, 4.0], dtype=torch.float64, requires_grad=True)
print(torch.autograd.grad(Product.apply(x, other * 2).sum(), x)[0].tolist(), other.grad)
try:
    torch.autograd.grad(x.sum(), other)
except RuntimeError:
    print("unused")
layer = torch.nn.Module()
layer.weight = torch.nn.Parameter(torch.ones([2]))
print(layer.to(torch.float64).weight.dtype == torch.float64)
print(torch.__version__ >= "2.6", torch.version.cuda)
"""


def test_autograd_and_custom_ops_behave_as_on_torch(tmp_path):
    (tmp_path / "opferry_adapter").symlink_to(ADAPTER)
    (tmp_path / "script.py").write_text(SCRIPT)

    def printed(first):
        command = [sys.executable, "-B", "-c", f"{first}import script"]
        variables = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.check_output(command, env=variables, text=True)

    on_paddle = printed("import opferry_adapter, paddle; paddle.enable_compat(); ")
    assert on_paddle == printed("")
    assert "a name False [30.0, 30.0]\nTrue\nFalse\n" in on_paddle
