import sys

import torch
import casters


def case_tensors():
    x = torch.ones([2])
    show(casters.tensor(x))
    show(casters.tensor(torch.ones([0, 2])))
    show(casters.tensors((x, x + 1)))
    show(casters.optional(x=x))
    show(casters.optional() is None)
    show(casters.undefined() is None)
    show(lambda: casters.tensor(None))
    show(lambda: casters.tensor([1.0]))
    casters.grow(x, 0.5)
    show(x)


def case_results_are_not_leaked():
    result = casters.square(torch.ones([2]))
    show(sys.getrefcount(result))


def case_dtypes_devices_and_sizes():
    x = torch.ones([2, 3])
    show([casters.dtype(each) == each for each in (torch.float16, torch.int64, torch.bool)])
    show(lambda: casters.dtype(3))
    show(casters.device(x.device).type)
    show(repr(casters.sizes(x.shape)))
    show(repr(casters.sizes(())))
    show(repr(casters.scalars()))


def case_exceptions():
    for kind in range(5):
        try:
            casters.fail(kind)
        except Exception as error:
            show(f"{type(error).__name__}: {error}")


def case_function_joins_pythons_graph():
    x = torch.ones([3]) * 3
    x.requires_grad = True
    y = casters.square(x * 2) + casters.square(x)
    (first,) = torch.autograd.grad([y.sum()], [x], retain_graph=True)
    show(first)
    y.sum().backward()
    show(x.grad)
    with torch.no_grad():
        show(casters.grad_mode())
        show(casters.square(x).requires_grad)
