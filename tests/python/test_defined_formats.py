"""Formats that users define, against gfloat; and the rarer formats of ml_dtypes, against that library."""

import random
from collections.abc import Callable
from typing import Any

import gfloat
import ml_dtypes
import numpy as np
import pytest
from gfloat import Domain, RoundMode
from long_run import LONG_RUN

import conform

Definition = dict[str, Any]
MODES = {
    "rn": RoundMode.TiesToEven,
    "rz": RoundMode.TowardZero,
    "rd": RoundMode.TowardNegative,
    "ru": RoundMode.TowardPositive,
    "ra": RoundMode.TiesToAway,
}
SPECIALS = [
    (nan, infinity, signed)
    for signed in (True, False)
    for nan in ("ieee", "all_ones", "minus_zero", "none")
    for infinity in (True, False)
    if (infinity or nan != "ieee") and (signed or nan != "minus_zero")
]


def drawn(seed: int) -> Definition:
    """The kinds of special value take turns. Every third bias is at an end of what f32 can hold."""
    choose = random.Random(seed).randint
    nan, infinity, signed = SPECIALS[seed % len(SPECIALS)]
    exponent = choose(2, 7)
    fraction = choose(int(nan == "ieee" or exponent == 2), 16 - signed - exponent if seed % 2 else 3)
    least, most = 2**exponent - 128, 150 - fraction
    bias = [2 ** (exponent - 1) + choose(-4, 4), choose(least, most), (least, most)[choose(0, 1)]][seed % 3]
    widths = {"exponent_bits": exponent, "fraction_bits": fraction, "bias": bias}
    return widths | {"nan": nan, "infinity": infinity, "signed": signed}


def info_of(d: Definition) -> gfloat.FormatInfo:
    return gfloat.FormatInfo(
        "mine",
        d["signed"] + d["exponent_bits"] + d["fraction_bits"],
        d["fraction_bits"] + 1,
        bias=d["bias"],
        is_signed=d["signed"],
        domain=Domain.Extended if d["infinity"] else Domain.Finite,
        has_nz=d["signed"] and d["nan"] != "minus_zero",
        num_high_nans={"ieee": 2 ** d["fraction_bits"] - 1, "all_ones": 1}.get(d["nan"], 0),
        has_subnormals=True,
        is_twos_complement=False,
    )


def decoder(info: gfloat.FormatInfo) -> Callable[[Any], Any]:
    values = gfloat.decode_ndarray(info, np.arange(2**info.k))
    return lambda codes: values[codes]


def rounder(info: gfloat.FormatInfo, mode: RoundMode, saturate: bool) -> Callable[..., Any]:
    """gfloat's rounding, with the policies of docs/formats.md where it has none or another."""
    values = decoder(info)(np.arange(2**info.k))
    order = np.argsort(values.view(np.int64))
    has_nan, has_infinity = bool(np.isnan(values).any()), info.domain == Domain.Extended
    nan = values[np.isnan(values)][0] if has_nan else info.max

    def round_to_codes(x: Any, **random_word: Any) -> Any:
        x = x.astype(np.float64)
        if not info.is_signed:
            x = np.where(x < 0, np.nan if has_nan and not saturate else 0, np.abs(x))
        saturates = saturate or not (has_nan or has_infinity)
        rounded = gfloat.round_ndarray(info, np.where(np.isnan(x), 0, x), mode, saturates, **random_word)
        if info.is_signed and not info.has_nz and not has_infinity:
            rounded = np.where(np.isinf(x), np.nan, rounded)
        rounded = np.where(np.isnan(x) | np.isnan(rounded), nan, rounded)
        codes = order[np.searchsorted(values.view(np.int64)[order], rounded.view(np.int64))]
        return codes.astype(np.uint8 if info.k <= 8 else np.uint16)

    return round_to_codes


def assert_exact(function: Callable[..., Any], definition: Definition | None = None, **terms: Any) -> None:
    result = conform.check(function, formats=definition and {"mine": definition}, quick=True, **terms)
    assert result.exact == result.inputs, f"{definition}\n{result}"


@pytest.mark.parametrize("seed", range(6 * len(SPECIALS) if LONG_RUN else len(SPECIALS)))
def test_a_defined_format_agrees_with_gfloat(seed: int) -> None:
    d = drawn(seed)
    decode, mode, saturate = decoder(info_of(d)), list(MODES)[seed % 5], seed % 7 < 3
    narrow = rounder(info_of(d), MODES[mode], saturate)
    with np.errstate(all="ignore"):
        table = narrow(np.arange(2**16, dtype=np.uint16).view(ml_dtypes.bfloat16))
    terms = {"format": "mine", "round": mode, "saturate": saturate}
    assert_exact(lambda a: decode(a).astype(np.float32), d, op="convert", from_="mine", format="f32")
    assert_exact(lambda a: table[a.view(np.uint16)], d, op="convert", from_="bf16", **terms)
    if LONG_RUN:
        assert_exact(narrow, d, op="convert", from_="f32", **terms)
        assert_exact(lambda a, b: narrow(decode(a) * decode(b)), d, op="mul", **terms)


@pytest.mark.parametrize("mode", [mode for mode in RoundMode if mode.name.startswith("Stochastic")])
def test_gfloats_stochastic_rounders_pass(mode: RoundMode) -> None:
    d = {
        "exponent_bits": 4,
        "fraction_bits": 3,
        "bias": 8,
        "nan": "minus_zero",
        "infinity": True,
        "signed": True,
    }
    narrow = rounder(info_of(d), mode, False)
    with np.errstate(all="ignore"):
        inputs = np.arange(2**16, dtype=np.uint16).view(ml_dtypes.bfloat16)
        table = np.stack([narrow(inputs, srbits=np.full(2**16, word), srnumbits=2) for word in range(4)], 1)
    terms = {"op": "convert", "from_": "bf16", "format": "mine", "round": "sr", "random_bits": 2}
    assert_exact(lambda a, word: table[a.view(np.uint16), word], d, **terms)


@pytest.mark.parametrize("name", ["float8_e4m3", "float8_e3m4", "float8_e4m3b11fnuz", "float8_e5m3fnu"])
def test_the_rarer_floats_agree_with_ml_dtypes(name: str) -> None:
    dtype = getattr(ml_dtypes, name)
    assert_exact(lambda a: a.astype(np.float32), op="convert", from_=dtype, format="f32")
    for source in ("f16", "f32") if LONG_RUN else ("f16",):
        assert_exact(lambda a: a.astype(np.float32).astype(dtype), op="convert", from_=source, format=dtype)


@pytest.mark.parametrize("name", ["int1", "int2", "int4", "uint1", "uint2", "uint4"])
def test_the_small_integers_agree_with_ml_dtypes(name: str) -> None:
    dtype = getattr(ml_dtypes, name)
    ends = ml_dtypes.iinfo(dtype)
    assert_exact(lambda a: a.astype(np.float16), op="convert", from_=dtype, format="f16")

    def narrow(a: Any) -> Any:
        return np.clip(np.nan_to_num(np.rint(a)), ends.min, ends.max).astype(np.int8).astype(dtype)

    assert_exact(narrow, op="convert", from_="f16", format=dtype)


def test_ue4m3_is_e4m3_without_its_sign() -> None:
    e4m3 = ml_dtypes.float8_e4m3fn
    assert_exact(lambda a: a.view(e4m3).astype(np.float32), op="convert", from_="ue4m3", format="f32")
    terms = {"op": "convert", "from_": "f16", "format": "ue4m3", "quick": True}
    assert conform.check(lambda a: np.abs(a).astype(e4m3).view(np.uint8), **terms)
    assert not conform.check(lambda a: a.astype(e4m3).view(np.uint8), **terms)


@pytest.mark.parametrize("name", ["int1", "uint2", "int4", "float8_e3m4", "complex32", "bcomplex32"])
def test_the_rarer_formats_are_sorted(name: str) -> None:
    def argsort(x: Any) -> Any:
        parts = x.astype(np.complex64)
        return np.lexsort((parts.imag, parts.real))

    assert_exact(argsort, op="argsort", format=name, longest=20)
