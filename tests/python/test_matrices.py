"""Matrix kernels that nobody here wrote."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pytest
from long_run import framework

import conform


def check(function: Callable[..., Any], op: str, format: str, **terms: Any) -> conform.Result:
    return conform.check(function, op=op, format=format, quick=True, **terms)


def test_numpy_multiplies_with_every_argument() -> None:
    def addmm(x: Any, y: Any, bias: Any, old: Any, scale: float, beta: float) -> Any:
        product = scale * (x.mT @ y.mT) + bias
        return product + beta * old if beta else product

    terms = {"transposed": "both", "batched": True, "bias": True, "beta": True, "longest": 20}
    check(addmm, "matmul", "f32", **terms).assert_passed()


def test_fp8_operands_and_one_shape() -> None:
    shapes = set()

    def scaled(x: Any, y: Any, scale: float) -> Any:
        shapes.add((x.shape, x.dtype.name, y.shape, y.dtype.name, scale))
        return (scale * (x.astype(np.float32) @ y.astype(np.float32))).astype("bfloat16")

    shape = {"m": 3, "n": 5, "k": 40, "scale": 0.25}
    check(scaled, "matmul", "bf16", operands=("e4m3", "e5m2"), scales=True, shape=shape).assert_passed()
    assert shapes == {((3, 40), "float8_e4m3fn", (40, 5), "float8_e5m2", 0.25)}


def test_numpy_attends_from_the_bottom_right() -> None:
    def attention(query: Any, key: Any, value: Any, mask: Any, scale: float) -> Any:
        m, n, group = query.shape[2], key.shape[2], query.shape[1] // key.shape[1]
        scores = query @ key.repeat(group, 1).mT * scale + mask
        scores = np.where(np.tri(m, n, n - m, dtype=bool), scores, -np.inf)
        weights = np.exp(scores - scores.max(-1, keepdims=True))
        return weights / weights.sum(-1, keepdims=True) @ value.repeat(group, 1)

    terms = {"mask": "additive", "head_masks": True, "grouped": True, "scales": True, "any_value_dim": True}
    check(attention, "attention", "f32", causal=True, bottom_right=True, longest=20, **terms).assert_passed()
    assert "the other corner" in str(check(attention, "attention", "f32", causal=True, longest=9, **terms))


def test_a_result_of_the_wrong_shape_is_refused() -> None:
    with pytest.raises(TypeError, match=r"needs the shape \(2, 3\)"):
        check(lambda x, y: (x @ y).T, "matmul", "f32", shape="m=2 n=3 k=4")


@pytest.mark.parametrize("format", ["bf16", "f16", "f32"])
def test_torch(format: str) -> None:
    functional = framework("torch").nn.functional
    # docs/findings.md has what PyTorch does with infinities and NaNs.
    on_torch = partial(check, format=format, framework="torch", finite_only=True)
    on_torch(functional.linear, "matmul", transposed="y", bias=True).assert_passed()
    on_torch(functional.conv2d, "conv2d", bias=True).assert_passed()
    flash = partial(functional.scaled_dot_product_attention, is_causal=True, enable_gqa=True)
    on_torch(flash, "attention", causal=True, grouped=True, stages_via=format).assert_passed()


# JAX compiles each shape, so it gets few.
@pytest.mark.parametrize("format", ["bf16", "f32"])
def test_jax(format: str) -> None:
    jax = framework("jax")
    on_jax = partial(check, format=format, framework="jax", flush_results=True)

    def convolution(x: Any, weight: Any, stride: Any, padding: Any, dilation: Any, groups: int) -> Any:
        sides = [(side, side) for side in padding]
        return jax.lax.conv_general_dilated(x, weight, stride, sides, None, dilation, None, groups)

    def attention(*operands: Any) -> Any:
        query, key, value = (operand.swapaxes(1, 2) for operand in operands)
        return jax.nn.dot_product_attention(query, key, value, is_causal=True).swapaxes(1, 2)

    layer = (
        "m=9 n=11 k=8 batch=2 filters=6 groups=2 kernel_h=3 kernel_w=2 stride_w=2 padding_h=1 dilation_w=2"
    )
    head = "m=33 n=33 k=16 batch=2 heads=4 kv_heads=2"
    on_jax(jax.numpy.matmul, "matmul", shape="m=33 n=65 k=259").assert_passed()
    on_jax(convolution, "conv2d", shape=layer).assert_passed()
    on_jax(attention, "attention", shape=head, causal=True, grouped=True, stages_via=format).assert_passed()
