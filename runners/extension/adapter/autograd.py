"""This is `torch.autograd.Function`, on top of Paddle's `PyLayer`, with `grad` and `gradcheck`."""

import functools
import weakref
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import paddle
from paddle import Tensor


def _several(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, list | tuple) else (value,)


def _needs_gradient(value: object) -> bool:
    return isinstance(value, Tensor) and not value.stop_gradient


class Context:
    def __init__(self, inputs: Sequence[object]) -> None:
        self.needs_input_grad = tuple(map(_needs_gradient, inputs))
        self._to_save: tuple[Any, ...] = ()
        self._dirty: tuple[Any, ...] = ()
        self._constant: tuple[Any, ...] = ()
        self._materializes = True
        self._sources: list[Tensor] = []

    def save_for_backward(self, *tensors: Any) -> None:
        self._to_save = tensors

    def mark_dirty(self, *tensors: Any) -> None:
        self._dirty = tensors

    def mark_non_differentiable(self, *tensors: Any) -> None:
        self._constant = tensors

    def set_materialize_grads(self, value: bool) -> None:
        self._materializes = value

    @property
    def saved_tensors(self) -> tuple[Any, ...]:
        return self._to_save

    saved_variables = saved_tensors


_FORKS: "weakref.WeakSet[Context]" = weakref.WeakSet()
"""These calls have several inputs that need a gradient, and their graphs are still alive."""


class _Node(paddle.autograd.PyLayer):  # type: ignore[misc]
    """Paddle sees only the inputs that need a gradient, and only the outputs that are tensors."""

    @staticmethod
    def forward(layer: Any, function: Any, call: Any, *needing: Tensor) -> tuple[Tensor, ...]:
        context = Context(call.inputs)
        call.result = function._run(context, call.inputs)
        outputs = _several(call.result)
        places = [place for place, value in enumerate(outputs) if isinstance(value, Tensor)]

        def among(tensor: Tensor, others: Sequence[object]) -> bool:
            return any(tensor is other for other in others)

        # Paddle takes an input that comes back for one that was written in place.
        tensors = [
            value.detach() if among(value, call.inputs) > among(value, context._dirty) else value
            for value in (outputs[place] for place in places)
        ]
        constant = [
            tensor
            for place, tensor in zip(places, tensors, strict=True)
            if among(outputs[place], context._constant)
            or not (tensor.is_floating_point() or tensor.is_complex())
        ]
        layer.mark_non_differentiable(*constant)
        layer.set_materialize_grads(context._materializes)
        layer.save_for_backward(*(tensor for tensor in context._to_save if tensor is not None))
        layer.absent = [tensor is None for tensor in context._to_save]
        if len(needing) > 1:
            context._sources = [each for each in needing if not among(each, context._dirty)]
            _FORKS.add(context)
        context._to_save = context._dirty = context._constant = ()
        layer.function, layer.context = function, context
        layer.places, layer.count = places, len(outputs)
        return tuple(tensors)

    @staticmethod
    def backward(layer: Any, *gradients: Any) -> tuple[Any, ...]:
        saved, context = iter(layer.saved_tensor() or ()), layer.context
        context._to_save = tuple(None if absent else next(saved) for absent in layer.absent)
        by_place = dict(zip(layer.places, gradients, strict=True))
        found = layer.function.backward(context, *map(by_place.get, range(layer.count)))
        context._to_save = ()
        pairs = zip(_several(found), context.needs_input_grad, strict=False)
        return tuple(gradient for gradient, needed in pairs if needed)


class _Call:
    """This hides a call's other inputs from Paddle, and takes its whole result."""

    def __init__(self, inputs: tuple[Any, ...]) -> None:
        self.inputs = inputs
        self.result: Any = None


class Function:
    forward: Callable[..., Any]
    setup_context: Callable[..., None] | None = None

    @classmethod
    def _run(cls, context: Context, inputs: tuple[Any, ...]) -> Any:
        if cls.setup_context is None:
            return cls.forward(context, *inputs)
        result = cls.forward(*inputs)
        cls.setup_context(context, inputs, result)
        return result

    @classmethod
    def apply(cls, *inputs: Any) -> Any:
        needing = list(filter(_needs_gradient, inputs))
        if not (needing and paddle.is_grad_enabled()):
            with paddle.no_grad():
                return cls._run(Context(inputs), inputs)
        call = _Call(inputs)
        tensors = iter(_several(_Node.apply(cls, call, *needing)))
        result, call.result, call.inputs = call.result, None, ()
        outputs = [next(tensors) if isinstance(v, Tensor) else v for v in _several(result)]
        if isinstance(result, list | tuple):
            return outputs if isinstance(result, list) else tuple(outputs)
        return outputs[0]


def once_differentiable(backward: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(backward)
    def without_gradients(*arguments: Any) -> Any:
        with paddle.no_grad():
            return backward(*arguments)

    return without_gradients


def grad(
    outputs: Any,
    inputs: Any,
    grad_outputs: Any = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    only_inputs: bool = True,
    allow_unused: bool | None = None,
) -> tuple[Any, ...]:
    given = None if grad_outputs is None else list(_several(grad_outputs))
    # Paddle refuses a gradient from `backward` for an input that it was not asked about.
    sources = (source for context in _FORKS for source in context._sources)
    asked = {id(each): each for each in (*_several(inputs), *filter(_needs_gradient, sources))}
    ends = list(_several(outputs)), list(asked.values())
    found = paddle.grad(*ends, given, retain_graph, create_graph=create_graph, allow_unused=True)
    by_input = dict(zip(asked, found, strict=True))
    gradients = tuple(by_input[id(each)] for each in _several(inputs))
    if not allow_unused and any(each is None for each in gradients):
        raise RuntimeError("One of the inputs was not used in the graph. Set allow_unused=True.")
    return gradients


def gradcheck(
    func: Callable[..., Any],
    inputs: Any,
    *,
    eps: float = 1e-6,
    atol: float = 1e-5,
    rtol: float = 1e-3,
    raise_exception: bool = True,
    **other_checks: object,
) -> bool:
    """Compare the gradients with finite differences, along a few random directions."""
    inputs, random = list(_several(inputs)), np.random.default_rng(0)
    places = [place for place, value in enumerate(inputs) if _needs_gradient(value)]

    def unit(like: Tensor) -> Tensor:
        values = random.normal(size=list(like.shape))
        return paddle.to_tensor(values / (np.linalg.norm(values) or 1)).astype(like.dtype)

    def floats(values: Sequence[Any]) -> list[Tensor]:
        outputs = _several(func(*values))
        return [each for each in outputs if isinstance(each, Tensor) and each.is_floating_point()]

    def weighed(outputs: Sequence[Tensor], weights: Sequence[Tensor]) -> Any:
        return sum((output * weight).sum() for output, weight in zip(outputs, weights, strict=True))

    for place in places * 3:
        outputs, step = floats(inputs), unit(inputs[place])
        weights = list(map(unit, outputs))
        total, sides = weighed(outputs, weights), []
        found = grad(total, inputs[place], allow_unused=True)[0] if _needs_gradient(total) else None
        analytical = 0.0 if found is None else float((found * step).sum())
        for sign in (1, -1):
            moved = (inputs[place].detach() + sign * eps * step).requires_grad_()
            there = floats([*inputs[:place], moved, *inputs[place + 1 :]])
            sides.append(float(weighed(there, weights)))
        numerical = (sides[0] - sides[1]) / (2 * eps)
        if not abs(analytical - numerical) <= atol + rtol * abs(numerical):
            if raise_exception:
                raise RuntimeError(
                    f"The gradient of input {place} is {analytical}, not {numerical}"
                )
            return False
    return True
