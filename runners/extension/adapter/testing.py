"""This is the part of `torch.testing` that most tests use."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import paddle

_TOLERANCES = {
    paddle.float16: (1e-3, 1e-5),
    paddle.bfloat16: (1.6e-2, 1e-5),
    paddle.float32: (1.3e-6, 1e-5),
    paddle.float64: (1e-7, 1e-7),
    paddle.complex64: (1.3e-6, 1e-5),
    paddle.complex128: (1e-7, 1e-7),
}


def assert_close(
    actual: Any,
    expected: Any,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = False,
    check_dtype: bool = True,
    **unchecked: object,
) -> None:
    if isinstance(actual, list | tuple | Mapping):
        assert len(actual) == len(expected), "The lengths differ."
        for key in actual if isinstance(actual, Mapping) else range(len(actual)):
            options: Any = {"rtol": rtol, "atol": atol, "equal_nan": equal_nan}
            assert_close(actual[key], expected[key], check_dtype=check_dtype, **options)
        return
    if actual is None or expected is None:
        assert actual is expected, "Only one of the values is None."
        return
    one, other = (
        v if paddle.is_tensor(v) else paddle.to_tensor(np.array(v)) for v in (actual, expected)
    )
    assert list(one.shape) == list(other.shape), f"The shapes are {one.shape} and {other.shape}."
    assert one.dtype == other.dtype or not check_dtype, f"{one.dtype} is not {other.dtype}."
    usual = _TOLERANCES.get(one.dtype, (0, 0))
    # numpy shows Paddle's bfloat16 as integers.
    got, want = (t.astype("float32") if t.dtype == paddle.bfloat16 else t for t in (one, other))
    rtol, atol = usual[0] if rtol is None else rtol, usual[1] if atol is None else atol
    np.testing.assert_allclose(got.numpy(), want.numpy(), rtol, atol, equal_nan)
