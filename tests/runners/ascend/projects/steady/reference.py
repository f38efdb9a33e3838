import torch


def steps(x, scale):
    return scale * (x.roll(-1) - x)


def cases():
    for count in (5, 300):
        yield "steps", (torch.arange(count).float().square(), 0.5)
