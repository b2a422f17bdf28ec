"""Block formats from Python, with gfloat as the second opinion on the MX formats."""

from functools import partial
from typing import Any

import gfloat
import ml_dtypes
import numpy as np
import pytest
from gfloat import formats
from long_run import LONG_RUN

import conform

MX = {
    "mxfp4": formats.format_info_mxfp4_e2m1,
    "mxfp6_e2m3": formats.format_info_mxfp6_e2m3,
    "mxfp6_e3m2": formats.format_info_mxfp6_e3m2,
    "mxfp8_e4m3": formats.format_info_mxfp8_e4m3,
    "mxfp8_e5m2": formats.format_info_mxfp8_e5m2,
    "mxint8": formats.format_info_mxint8,
}


def gfloat_quantize(info: Any, x: Any) -> tuple[Any, Any]:
    blocks = x.astype(np.float64).reshape(-1, info.k)
    finite = np.isfinite(blocks).all(axis=1)
    blocks[~finite] = 0
    scales = np.array([gfloat.compute_scale_amax(info.etype.emax, block) for block in blocks])
    rounded = gfloat.round_ndarray(info.etype, blocks / scales[:, None], sat=True)
    codes = gfloat.encode_ndarray(info.etype, rounded).astype(np.uint8).ravel()
    return codes, gfloat.encode_ndarray(info.stype, np.where(finite, scales, np.nan)).astype(np.uint8)


@pytest.mark.parametrize("name", MX)
def test_quantising_agrees_with_gfloat(name: str) -> None:
    cases = ["pattern=maxima n=32768", "pattern=hazards n=4096", "pattern=elements largest=0x40ff n=34816"]
    for terms in [{"quick": True}] if LONG_RUN else [{"case": case} for case in cases]:
        quantize = partial(gfloat_quantize, MX[name])
        result = conform.check(
            quantize, op="quantize", from_="bf16", format=name, scale_rule="floor", **terms
        )
        assert result.passed, result


@pytest.mark.parametrize("name", MX)
def test_dequantising_agrees_with_gfloat(name: str) -> None:
    info = MX[name]

    def dequantize(codes: Any, scales: Any) -> Any:
        elements = gfloat.decode_ndarray(info.etype, codes.astype(np.int64))
        factors = gfloat.decode_ndarray(info.stype, scales.view(np.uint8).astype(np.int64))
        return (elements * np.repeat(factors, info.k)).astype(np.float32)

    is_whole = LONG_RUN or info.etype.k < 8
    terms = {"quick": True} if is_whole else {"case": "pattern=codes n=131072"}
    result = conform.check(dequantize, op="dequantize", from_=name, format="f32", **terms)
    assert result.passed and result.exact == result.inputs, result
    assert ("every code under every scale" in str(result)) == is_whole


def nvfp4(x: Any, tensor_scale: float) -> tuple[Any, Any]:
    blocks, tensor = x.astype(np.float32).reshape(-1, 16), np.float32(tensor_scale)
    scales = np.clip(np.abs(blocks).max(axis=1) / 6 / tensor, 2**-6, 448).astype(ml_dtypes.float8_e4m3fn)
    quotients = blocks * (1 / tensor / scales.astype(np.float32))[:, None]
    return np.clip(quotients, -6, 6).astype(ml_dtypes.float4_e2m1fn).ravel(), scales


def test_nvfp4_gets_its_tensor_scale_and_may_answer_in_its_own_types() -> None:
    terms = {"quick": True} if LONG_RUN else {"case": "pattern=maxima n=65536 tensor_scale=0.003"}
    result = conform.check(nvfp4, op="quantize", from_="f32", format="nvfp4", **terms)
    assert result.passed and "scale rule: clamped\n" in str(result) + "\n", result
    case = "pattern=mixed n=64 tensor_scale=0.01"
    assert not conform.check(
        lambda x, _: nvfp4(x, 1), op="quantize", from_="f32", format="nvfp4", case=case
    ).passed


def test_scales_of_another_format_are_refused() -> None:
    def wide(x: Any) -> tuple[Any, Any]:
        return np.zeros(len(x), np.uint8), np.ones(len(x) // 32, np.float32)

    with pytest.raises(TypeError, match="float32, and the check needs float8_e8m0fnu"):
        conform.check(wide, op="quantize", from_="bf16", format="mxfp4", quick=True)


def test_results_may_have_a_row_for_each_block():
    def in_rows(x, turn=lambda codes: codes):
        codes, scales = gfloat_quantize(MX["mxfp4"], x)
        return turn(codes.reshape(-1, 32)), scales.reshape(-1, 1)

    check = partial(conform.check, op="quantize", from_="bf16", format="mxfp4", case="pattern=mixed n=96")
    assert check(in_rows).passed
    with pytest.raises(TypeError, match="needs 96 in a row"):
        check(partial(in_rows, turn=np.transpose))
