"""Row kernels that others wrote."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
from long_run import LONG_RUN, framework

import conform

EFFORT: dict[str, Any] = {"quick": True} if LONG_RUN else {"quick": True, "shape": "m=16 n=37"}


def softmax(x: Any) -> Any:
    wide = x.astype(np.float32)
    terms = np.exp(wide - wide.max(-1, keepdims=True))
    return (terms / terms.sum(-1, keepdims=True)).astype(x.dtype)


def layer_norm(x: Any, weight: Any, bias: Any, eps: float) -> Any:
    return (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + eps) * weight + bias


@pytest.mark.parametrize(
    ("op", "format", "function"),
    [
        ("softmax", "bf16", softmax),
        ("logsumexp", "f32", lambda x: np.logaddexp.reduce(x, -1)),
        ("cumsum", "f32", lambda x: np.cumsum(x, -1)),
        ("mean", "f16", lambda x: np.mean(x, -1)),
        ("var", "f32", lambda x: np.var(x, -1)),
        ("amax", "f16", lambda x: np.max(x, -1)),
        ("layer_norm", "f32", layer_norm),
    ],
)
def test_numpy_passes(op: str, format: str, function: Callable[..., Any]) -> None:
    conform.check(function, op=op, format=format, **EFFORT).assert_passed()


def test_numpy_keeps_a_running_sum_in_the_arrays_format() -> None:
    assert np.cumsum(np.array([2048, 1, -2048], np.float16))[-1] == 0
    result = conform.check(lambda x: np.cumsum(x, -1), op="cumsum", format="f16", **EFFORT)
    assert "'accumulator f16'" in (result.diagnosis or "")
    conform.check(
        lambda x: np.cumsum(x, -1), op="cumsum", format="f16", accumulator="f16", **EFFORT
    ).assert_passed()


@pytest.mark.parametrize("format", ["bf16", "f16", "f32"])
def test_torch_passes(format: str) -> None:
    torch = framework("torch")
    functional = torch.nn.functional
    kernels = {
        "softmax": lambda x: torch.softmax(x, -1),
        "log_softmax": lambda x: torch.log_softmax(x, -1),
        "logsumexp": lambda x: torch.logsumexp(x, -1),
        "cumsum": lambda x: torch.cumsum(x, -1),
        "mean": lambda x: torch.mean(x, -1),
        "var": lambda x: torch.var(x, -1, correction=0),
        "amax": lambda x: torch.amax(x, -1),
        "rms_norm": lambda x, weight, eps: functional.rms_norm(x, weight.shape, weight, eps),
        "layer_norm": lambda x, weight, bias, eps: functional.layer_norm(x, weight.shape, weight, bias, eps),
    }
    for op, kernel in kernels.items():
        # These two narrow their sums: see docs/findings.md.
        narrows = format if op.startswith("log") and format != "f32" else None
        conform.check(
            kernel, op=op, format=format, framework="torch", stages_via=narrows, **EFFORT
        ).assert_passed()


# JAX compiles anew for each shape, so it gets one.
def test_jax_passes() -> None:
    jax = framework("jax")
    kernels = {
        "softmax": jax.nn.softmax,
        "log_softmax": jax.nn.log_softmax,
        "logsumexp": lambda x: jax.nn.logsumexp(x, -1),
        "cumsum": lambda x: x.cumsum(-1),
        "mean": lambda x: x.mean(-1),
        "var": lambda x: x.var(-1),
    }
    for op, kernel in kernels.items():
        result = conform.check(
            jax.jit(kernel), op=op, format="f32", framework="jax", shape="m=16 n=37", quick=True
        )
        result.assert_passed()


@pytest.mark.parametrize("op", ["sum", "amax"])
def test_most_shapes_spreads_a_few_shapes_over_all_sizes(op):
    shapes = set()

    def right(x):
        shapes.add(x.shape)
        with np.errstate(all="ignore"):
            return getattr(np, op)(x, -1)

    terms = {"op": op, "format": "f32", "quick": True, "most_shapes": 10}
    assert conform.check(right, **terms)
    sizes = sorted(np.prod(shape) for shape in shapes)
    assert 8 <= len(shapes) <= 10 + 3 and sizes[0] < 8 and sizes[-1] > 50_000
    assert not conform.check(lambda x: right(x[..., :1000]), **terms)
