"""The built-in formulas for affine and scaled quantisation, against f32 arithmetic in NumPy and PyTorch."""

from typing import Any

import ml_dtypes
import numpy as np
import pytest
from long_run import framework

import conform

SCALE = np.float32(0.1)
NUMBERS = {"a": (-np.inf, np.inf)}


def quantize(dtype: Any, zero_point: int, reciprocal: bool, rounder: Any = np.rint) -> Any:
    ends = ml_dtypes.iinfo(dtype)

    def function(x: Any) -> Any:
        scaled = x.astype(np.float32) * (1 / SCALE) if reciprocal else x.astype(np.float32) / SCALE
        return np.clip(rounder(scaled) + zero_point, ends.min, ends.max).astype(np.int16).astype(dtype)

    return function


def check_linear(
    function: Any, dtype: Any, zero_point: int, reciprocal: bool, **terms: Any
) -> conform.Result:
    params = {"scale": 0.1, "zero_point": zero_point, "reciprocal": int(reciprocal)}
    terms = {"from_": "f16", "domain": NUMBERS, "quick": True} | terms
    return conform.check(function, op="quantize_linear", format=dtype, params=params, **terms)


@pytest.mark.parametrize(
    ("dtype", "zero_point", "reciprocal"),
    [(np.int8, -3, False), (np.uint8, 128, True), (ml_dtypes.int4, 1, True), (ml_dtypes.uint4, 7, False)],
)
def test_right_quantisers_pass(dtype: Any, zero_point: int, reciprocal: bool) -> None:
    result = check_linear(quantize(dtype, zero_point, reciprocal), dtype, zero_point, reciprocal)
    assert result.exact == result.inputs == 2 * 0x7C01, result


def test_wrong_ties_are_named() -> None:
    def ties_away(x: Any) -> Any:
        return np.trunc(x.astype(np.float64) + np.copysign(0.5, x))

    result = check_linear(quantize(np.int8, 0, False, ties_away), np.int8, 0, False)
    assert not result and "round(quantize_scaled" in str(result)


def test_division_and_the_reciprocal_are_told_apart() -> None:
    terms = {"from_": "f32", "domain": {"a": (1.5, 1.6)}}
    assert check_linear(quantize(np.int8, 0, True), np.int8, 0, True, **terms)
    result = check_linear(quantize(np.int8, 0, True), np.int8, 0, False, **terms)
    assert not result and "!reciprocal" in str(result)


def test_a_zero_point_of_0_that_wraps_when_packed_is_caught() -> None:
    def check(unpacked: Any) -> conform.Result:
        def function(code: Any, zero_point: Any) -> Any:
            return (code.astype(np.int8) - unpacked(zero_point.astype(np.int8))).astype(np.float16)

        return conform.check(function, formula="dequantize_linear(a, 1, b)", from_="u4", format="f16")

    # Checkpoints store one less than the zero point, in four bits.
    assert check(lambda zero_point: ((zero_point - 1) % 16 + 1) % 16)
    wrong = check(lambda zero_point: (zero_point - 1) % 16 + 1)
    assert (wrong.inputs, wrong.failing) == (256, 16)


def test_scaled_fp8_both_ways() -> None:
    e4m3, terms = ml_dtypes.float8_e4m3fn, {"params": {"scale": 0.1}, "quick": True}

    def narrow(x: Any) -> Any:
        return np.clip(x.astype(np.float32) / SCALE, -448, 448).astype(e4m3)

    assert conform.check(narrow, op="quantize_scaled", from_="bf16", format=e4m3, saturate=True, **terms)
    assert conform.check(
        lambda q: q.astype(np.float32) * SCALE, op="dequantize_linear", from_=e4m3, format="f32", **terms
    )


def test_pytorchs_quantize_per_tensor_passes() -> None:
    torch = framework("torch")

    def function(x: Any) -> Any:
        return torch.quantize_per_tensor(x, 0.1, 3, torch.quint8).int_repr()

    assert check_linear(function, np.uint8, 3, True, from_="f32", framework="torch")
