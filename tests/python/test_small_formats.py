"""The small formats against two references that share nothing with conform."""

from functools import partial

import gfloat
import ml_dtypes
import numpy as np
import pytest
from gfloat import RoundMode, formats

import conform

DTYPES = {
    "e4m3": ml_dtypes.float8_e4m3fn,
    "e5m2": ml_dtypes.float8_e5m2,
    "e4m3fnuz": ml_dtypes.float8_e4m3fnuz,
    "e5m2fnuz": ml_dtypes.float8_e5m2fnuz,
    "e2m3": ml_dtypes.float6_e2m3fn,
    "e3m2": ml_dtypes.float6_e3m2fn,
    "e2m1": ml_dtypes.float4_e2m1fn,
    "e8m0": ml_dtypes.float8_e8m0fnu,
}
HALVES = {"bf16": ml_dtypes.bfloat16, "f16": np.float16}
MODES = {
    "rn": RoundMode.TiesToEven,
    "rz": RoundMode.TowardZero,
    "rd": RoundMode.TowardNegative,
    "ru": RoundMode.TowardPositive,
    "ra": RoundMode.TiesToAway,
}


def variant(base, **changes):
    return gfloat.FormatInfo(
        **{**{name: getattr(base, name) for name in base.__dataclass_fields__}, **changes}
    )


FNUZ = {"has_nz": False, "num_high_nans": 0, "domain": gfloat.Domain.Finite}
INFOS = {
    "e4m3": formats.format_info_ocp_e4m3,
    "e5m2": formats.format_info_ocp_e5m2,
    "e4m3fnuz": variant(formats.format_info_ocp_e4m3, bias=8, **FNUZ),
    "e5m2fnuz": variant(formats.format_info_ocp_e5m2, bias=16, **FNUZ),
    "e2m3": formats.format_info_ocp_e2m3,
    "e3m2": formats.format_info_ocp_e3m2,
    "e2m1": formats.format_info_ocp_e2m1,
    "e8m0": formats.format_info_ocp_e8m0,
    "tf32": variant(formats.format_info_bfloat16, k=19, precision=11, num_high_nans=2**10 - 1),
}


def assert_exact(result):
    assert result.exact == result.inputs, result


@pytest.mark.parametrize("format", DTYPES)
def test_every_code_decodes_as_ml_dtypes_does(format):
    result = conform.check(
        lambda x: x.astype(np.float32), op="convert", from_=format, format="f32", quick=True
    )
    assert_exact(result)
    assert result.inputs == 2 ** ml_dtypes.finfo(DTYPES[format]).bits


def narrow(values, format, mode, saturate):
    """gfloat's rounding, and the policies of docs/formats.md where it has none or another."""
    info, x = INFOS[format], values.astype(np.float64)
    if not info.num_nans:  # "always saturates" and "NaN to the largest"
        x, saturate = np.where(np.isnan(x), info.max, x), True
    if format == "e8m0":  # "sizes only"
        x = np.maximum(np.abs(x), 2.0**-127)
    rounded = gfloat.round_ndarray(info, x, MODES[mode], saturate)
    if "fnuz" in format:  # "infinity to NaN"
        rounded = np.where(np.isinf(x), np.nan, rounded)
    if format == "tf32":
        return rounded.astype(np.float32)
    codes = (
        np.where(np.isnan(rounded), 255, np.log2(rounded) + 127)
        if format == "e8m0"
        else gfloat.encode_ndarray(info, rounded)
    )
    return codes.astype(np.uint8).view(DTYPES[format])


def looked_up(function, dtype):
    """gfloat is too slow for hundreds of short calls."""
    with np.errstate(all="ignore"):
        table = function(np.arange(2**16, dtype=np.uint16).view(dtype))
    return lambda x: table[x.view(np.uint16)]


@pytest.mark.parametrize("format", INFOS)
def test_narrowing_agrees_with_gfloat(format):
    def check(source, mode, saturate):
        terms = {"from_": source, "format": format, "round": mode, "saturate": saturate}
        function = partial(narrow, format=format, mode=mode, saturate=saturate)
        if source in HALVES:
            function = looked_up(function, HALVES[source])
        assert_exact(conform.check(function, op="convert", quick=True, **terms))

    for mode in MODES:
        for saturate in (False, True):
            check("bf16", mode, saturate)
            check("f16", mode, saturate)
    check("f32", "rn", False)
    if format == "e4m3":
        check("f64", "rn", True)


def test_arithmetic_takes_every_pair_and_triple():
    result = conform.check(np.multiply, op="mul", format="e4m3", quick=True)
    assert result and result.inputs == 2**16 and result.exhaustive

    def fma(a, b, c):
        return narrow(a.astype(np.float64) * b.astype(np.float64) + c.astype(np.float64), "e2m3", "rn", True)

    result = conform.check(fma, op="fma", format="e2m3", quick=True)
    assert result and result.inputs == 2**18
