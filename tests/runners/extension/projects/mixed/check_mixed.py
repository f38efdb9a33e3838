import mixed
import torch

if __name__ == "__main__":
    x = torch.tensor([1.0, 2.0], requires_grad=True)
    mixed.cube(x=x).sum().backward()
    assert x.grad.tolist() == [3, 12]

    total = mixed.Total(1)
    for _ in range(2):
        total.add(torch.ones([3]))
    assert total.sum == 7

    assert mixed.call(lambda: 4) == 4
