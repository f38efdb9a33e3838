import pytest
import torch
from tiny import ops


def test_scale_has_a_gradient():
    x = torch.tensor([1.0, 2.0, 3.0], dtype=torch.float64, requires_grad=True)
    ops.scale(x, factor=3).sum().backward()
    assert x.grad.tolist() == [3, 3, 3]


@pytest.mark.parametrize("device", [torch.device("cpu")])
def test_scale_takes_a_strided_tensor(device):
    assert ops.scale(torch.tensor([1.0, 2.0, 3.0], device=device)[::2]).tolist() == [2, 6]


def test_scale_refuses_a_matrix():
    with pytest.raises(RuntimeError, match="one dim"):
        ops.scale(torch.ones([2, 2]))


def test_keywords_bind_by_name():
    a, b, out = torch.tensor([5.0]), torch.tensor([2.0]), torch.zeros([1])
    ops.subtract_out(out=out, b=b, a=a)
    assert (a.item(), b.item(), out.item()) == (5, 2, 3)


def test_arguments_may_share_memory():
    x = torch.tensor([5.0, 2.0, 0.0])
    ops.subtract_out(x[:1], x[1:2], x[2:])
    assert x.tolist() == [5, 2, 3]


def test_a_row_is_a_view():
    x = torch.zeros([2, 2])
    ops.last_row(x).fill_(1)
    assert x.tolist() == [[0, 0], [1, 1]]


def test_noise_is_below_one():
    assert max(ops.noise(torch.ones([3])).tolist()) < 1


def test_half_of_a_result_is_set():
    assert ops.half_set(torch.ones([3])).tolist()[0] == 3


def test_with_a_name_that_paddle_lacks():
    assert ops.scale(torch.ones([1])).untyped_storage().nbytes() == 4


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_on_a_gpu():
    ops.scale(torch.ones([1]).cuda())
