import torch


def row_sums(x, scale):
    if x.dim() != 2:
        raise ValueError("it takes a matrix")
    return x.sum(dim=1) * scale


def reverse_out(out, x):
    out.copy_(x.flip(0))


def rotate(x):
    return x.roll(1)


def cases():
    for dtype in (torch.float32, torch.float16):
        yield "row_sums", (torch.randint(-8, 9, (3, 100)).to(dtype), 0.5)
    yield "row_sums", (torch.randn(2, 4), 2.0)
    yield "row_sums", (torch.randn(4), 2.0)
    for count in (5, 300):
        yield "reverse_out", (torch.empty(count), torch.randn(count))
        yield "rotate", (torch.randn(count),)
