"""The built-in formulas against mpmath, from definitions that are written here and not read from conform.

The forward input takes every code of bf16 and of f16 in a long run, and otherwise a spread of them. Any other
operand is drawn at random.
"""

import math
import random
import subprocess
from collections.abc import Callable
from functools import cache
from pathlib import Path
from statistics import NormalDist
from typing import Any

import ml_dtypes
import mpmath
import numpy as np
import pytest
from long_run import LONG_RUN
from mpmath import mp, mpf

import conform

INF, NAN = math.inf, math.nan
# The dtype, the fraction bits and the lowest normal exponent.
FORMATS = {"bf16": (ml_dtypes.bfloat16, 7, -126), "f16": (np.float16, 10, -14)}
STRIDE = 1 if LONG_RUN else 251
with mp.workprec(600):
    ROOT_2, ROOT_2_PI, TANH_SCALE = mpmath.sqrt(2), mpmath.sqrt(2 * mp.pi), mpmath.sqrt(2 / mp.pi)
    CUBIC, QUICK = mpf("0.044715"), mpf("1.702")
    SELU_ALPHA, SELU_SCALE = (
        mpf("1.6732632423543772848170429916717"),
        mpf("1.0507009873554804934193349852946"),
    )


def shared(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Many definitions have the same costly parts."""
    known: dict[tuple[Any, int], Any] = {}

    def recall(x: Any) -> Any:
        key = (x._mpf_, mp.prec)
        if key not in known:
            known[key] = function(x)
        return known[key]

    return recall


exp, expm1, log1p, tanh = map(shared, (mpmath.exp, mpmath.expm1, mpmath.log1p, mpmath.tanh))
sigmoid = shared(lambda x: 1 / (1 + exp(-x)))
normal_cdf = shared(lambda x: mpmath.erfc(-x / ROOT_2) / 2)
gelu_argument = shared(lambda x: 2 * TANH_SCALE * (x + CUBIC * x**3))


def clamp(x: Any, low: Any, high: Any) -> Any:
    return min(max(x, low), high)


def erfinv(x: Any) -> Any:
    """mpmath's own takes a millisecond. One step of Newton's method doubles the bits of a binary64 guess."""
    if abs(x) >= 1:
        return INF * x if abs(x) == 1 else NAN
    guess = NormalDist().inv_cdf(0.5 + float(x) / 2) / ROOT_2 if abs(x) > 1e-5 else x / TANH_SCALE / ROOT_2
    return guess - (mpmath.erf(guess) - x) * mpmath.exp(guess * guess) / TANH_SCALE / ROOT_2


def mish_slope(x: Any) -> Any:
    return tanh(log1p(exp(x))) + x * sigmoid(x) * mpmath.sech(log1p(exp(x))) ** 2


def gelu_slope(x: Any) -> Any:
    # Both terms have about x^2 / 2 in their exponents, which must be right to its last unit.
    with mp.extraprec(2 * mpmath.mag(x) if x < -(2**30) else 0):
        return normal_cdf(x) + x * exp(-x * x / 2) / ROOT_2_PI


def gelu_tanh_slope(x: Any) -> Any:
    z = gelu_argument(x)
    return sigmoid(z) + x * sigmoid(z) * sigmoid(-z) * 2 * TANH_SCALE * (1 + 3 * CUBIC * x * x)


def exact_floor(x: Any, y: Any) -> Any:
    return mpmath.floor(x / y)


# Each has its definition for finite nonzero x, and its values at -inf, -0, +0 and +inf.
UNARY: dict[str, tuple[Callable[[Any], Any], tuple[Any, ...]]] = {
    "sigmoid": (sigmoid, (0.0, 0.5, 0.5, 1)),
    "logsigmoid": (lambda x: -log1p(exp(-x)), (-INF, -math.log(2), -math.log(2), -0.0)),
    "logit": (
        lambda x: mpmath.log(x / (1 - x)) if 0 < x < 1 else INF if x == 1 else NAN,
        (NAN, -INF, -INF, NAN),
    ),
    "silu": (lambda x: x * sigmoid(x), (-0.0, -0.0, 0.0, INF)),
    "gelu": (lambda x: x * normal_cdf(x), (-0.0, -0.0, 0.0, INF)),
    "gelu_tanh": (lambda x: x * sigmoid(gelu_argument(x)), (-0.0, -0.0, 0.0, INF)),
    "quick_gelu": (lambda x: x * sigmoid(QUICK * x), (-0.0, -0.0, 0.0, INF)),
    "softplus": (lambda x: x if x > 20 else log1p(exp(x)), (0.0, math.log(2), math.log(2), INF)),
    "mish": (lambda x: x * tanh(log1p(exp(x))), (-0.0, -0.0, 0.0, INF)),
    "softsign": (lambda x: x / (1 + abs(x)), (-1, -0.0, 0.0, 1)),
    # Beyond 20, tanh would round to 1, and the result to a tie that is none.
    "tanhshrink": (lambda x: x - tanh(clamp(x, mpf(-20), mpf(20))), (-INF, 0.0, 0.0, INF)),
    "elu": (lambda x: x if x > 0 else expm1(x), (-1, -0.0, 0.0, INF)),
    "celu": (lambda x: max(0, x) + min(0, expm1(x)), (-1, -0.0, 0.0, INF)),
    "selu": (lambda x: SELU_SCALE * (x if x > 0 else SELU_ALPHA * expm1(x)), (-1.7580993408, -0.0, 0.0, INF)),
    "relu": (lambda x: max(x, 0), (0.0, 0.0, 0.0, INF)),
    "relu6": (lambda x: clamp(x, 0, 6), (0.0, 0.0, 0.0, 6)),
    "squared_relu": (lambda x: max(x, 0) ** 2, (0.0, 0.0, 0.0, INF)),
    "leaky_relu": (lambda x: max(x, x / 100), (-INF, -0.0, 0.0, INF)),
    "threshold": (lambda x: max(x, 0), (0.0, 0.0, 0.0, INF)),
    "hardtanh": (lambda x: clamp(x, -1, 1), (-1, -0.0, 0.0, 1)),
    "hardsigmoid": (lambda x: clamp(x + 3, 0, 6) / 6, (0.0, 0.5, 0.5, 1)),
    "hardswish": (lambda x: x * min(x + 3, 6) / 6 if x > -3 else -0.0, (0.0, -0.0, 0.0, INF)),
    "hardshrink": (lambda x: x if abs(x) > 0.5 else 0, (-INF, 0.0, 0.0, INF)),
    "softshrink": (lambda x: x - clamp(x, -0.5, 0.5), (-INF, 0.0, 0.0, INF)),
    "square": (lambda x: x * x, (INF, 0.0, 0.0, INF)),
    "sign": (mpmath.sign, (-1, 0.0, 0.0, 1)),
    "erfinv": (erfinv, (NAN, -0.0, 0.0, NAN)),
}

# These are such a function of one operand, times the other. The number is that of the function's operand.
PRODUCTS: dict[str, tuple[int, Callable[[Any], Any], tuple[Any, ...]]] = {
    "glu": (1, *UNARY["sigmoid"]),
    "reglu": (0, *UNARY["relu"]),
    "swiglu": (0, *UNARY["silu"]),
    "geglu": (0, *UNARY["gelu"]),
    "geglu_tanh": (0, *UNARY["gelu_tanh"]),
    "sigmoid_backward": (1, lambda y: y * (1 - y), (-INF, -0.0, 0.0, -INF)),
    "tanh_backward": (1, lambda y: 1 - y * y, (-INF, 1, 1, -INF)),
    "log_sigmoid_backward": (1, lambda x: sigmoid(-x), (1, 0.5, 0.5, 0.0)),
    "logit_backward": (
        1,
        lambda x: 1 / (x - x * x) if 0 < x < 1 else INF if x == 1 else NAN,
        (NAN, -INF, INF, NAN),
    ),
    "silu_backward": (1, lambda x: sigmoid(x) + x * sigmoid(x) * sigmoid(-x), (-0.0, 0.5, 0.5, 1)),
    "gelu_backward": (1, gelu_slope, (-0.0, 0.5, 0.5, 1)),
    "gelu_tanh_backward": (1, gelu_tanh_slope, (-0.0, 0.5, 0.5, 1)),
    "softplus_backward": (1, lambda x: 1 if x > 20 else sigmoid(x), (0.0, 0.5, 0.5, 1)),
    "mish_backward": (1, mish_slope, (-0.0, 0.6, 0.6, 1)),
    "elu_backward": (1, lambda x: exp(x) if x < 0 else 1, (0.0, 1, 1, 1)),
}

# These are tried on finite nonzero operands, the first of which takes every code.
OTHERS: dict[str, Callable[..., Any]] = {
    "prelu": lambda x, w: max(x, 0) + w * min(x, 0),
    "clamped_swiglu": lambda x, y: min(x, 7) * sigmoid(QUICK * min(x, 7)) * (clamp(y, -7, 7) + 1),
    "threshold_backward": lambda g, x: g * (x > 0),
    "leaky_relu_backward": lambda g, x: g if x > 0 else g / 100,
    "hardtanh_backward": lambda g, x: g * (abs(x) < 1),
    "hardsigmoid_backward": lambda g, x: g * (abs(x) < 3) / 6,
    "hardswish_backward": lambda g, x: 0 if x <= -3 else g if x >= 3 else g * (2 * x + 3) / 6,
    "lerp": lambda x, y, w: (1 - w) * x + w * y,
    "addcmul": lambda x, y, z: x + y * z,
    "addcdiv": lambda x, y, z: x + y / z,
    "clamp": lambda x, low, high: clamp(x, low, high),
    "floor_divide": exact_floor,
    "floor_mod": lambda x, y: x - y * exact_floor(x, y),
    "remainder": lambda x, y: x - y * mpmath.nint(x / y),
    "logaddexp": lambda x, y: max(x, y) + log1p(exp(-abs(x - y))),
    "xlogy": lambda x, y: x * mpmath.log(y) if y > 0 else NAN,
    "xlog1py": lambda x, y: x * log1p(y) if y > -1 else NAN if y < -1 else -INF * mpmath.sign(x),
}


@cache
def values_of(format: str) -> list[float]:
    with np.errstate(invalid="ignore"):
        return list(np.arange(1 << 16, dtype=np.uint16).view(FORMATS[format][0]).astype(float).tolist())


def code_of(value: Any, format: str) -> int:
    """Rounds to nearest even, in integers."""
    _, fraction, lowest = FORMATS[format]
    infinity = 0x7FFF >> fraction << fraction
    if isinstance(value, float) and (value == 0 or not math.isfinite(value)):
        return (
            0x7FFF if math.isnan(value) else (math.copysign(1, value) < 0) << 15 | (infinity if value else 0)
        )
    negative, significand, exponent, bits = (value if isinstance(value, mpf) else mpf(value))._mpf_
    if not significand:
        return code_of(float(value), format)
    top = exponent + bits - 1
    if not -200 < top < 200:
        return negative << 15 | (infinity if top > 0 else 0)
    binade = max(top, lowest)
    unit = 1 << 64 + binade - fraction - exponent
    whole, rest = divmod(significand << 64, unit)
    whole += 2 * rest > unit or (2 * rest == unit and whole % 2)
    return int(negative << 15 | min(infinity, ((binade - lowest) << fraction) + whole))


@cache
def codes(format: str) -> list[int]:
    specials = [code_of(x, format) for x in (-INF, -0.0, 0.0, INF, NAN, 1, -1, 0.5, 3, -3, 20)]
    return sorted({*range(0, 1 << 16, STRIDE), 1, 5, 0x8001, *specials})


def value_at(function: Callable[[Any], Any], limits: tuple[Any, ...], x: float) -> Any:
    if math.isnan(x):
        return NAN
    if x == 0 or math.isinf(x):
        return limits[(0 if x else 1) if math.copysign(1, x) < 0 else (3 if x else 2)]
    # Near zero, x - tanh(x) cancels twice as many bits as x has zeros after the point.
    if (bits := 80 + 2 * max(0, -math.frexp(x)[1])) != mp.prec:
        mp.prec = bits
    return function(mpf(x))


def verify(
    folder: Path, op: str, format: str, cases: list[tuple[int, ...]], *options: str
) -> tuple[int, str]:
    table = folder / "table.txt"
    table.write_text("".join(" ".join(f"{code:04X}" for code in case) + "\n" for case in cases))
    command = ["conform", "verify", "--op", op, "--format", format, *options, str(table)]
    done = subprocess.run(command, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def expect_exact(folder: Path, op: str, format: str, cases: list[tuple[int, ...]]) -> None:
    status, said = verify(folder, op, format, cases)
    assert status == 0 and f" {len(cases):,} inputs: exact" in said, said


def unary_cases(op: str, format: str) -> list[tuple[int, ...]]:
    return [(code, code_of(value_at(*UNARY[op], values_of(format)[code]), format)) for code in codes(format)]


def test_every_built_in_has_a_definition_here() -> None:
    text = (Path(__file__).parents[2] / "operations/formula/builtin.yaml").read_text()
    names = {line.split(":")[0] for line in text.splitlines() if line[:1].isalpha()}
    assert {name for name in names if "quantize" not in name} == {*UNARY, *PRODUCTS, *OTHERS, "nan_to_num"}


@pytest.mark.parametrize("op", UNARY)
@pytest.mark.parametrize("format", FORMATS)
def test_functions_of_one_operand(tmp_path: Path, format: str, op: str) -> None:
    expect_exact(tmp_path, op, format, unary_cases(op, format))


@pytest.mark.parametrize("format", FORMATS)
def test_nan_to_num(tmp_path: Path, format: str) -> None:
    def want(code: int, x: float) -> int:
        return 0 if math.isnan(x) else code - math.isinf(x)

    expect_exact(tmp_path, "nan_to_num", format, [(c, want(c, values_of(format)[c])) for c in codes(format)])


@pytest.mark.parametrize("op", PRODUCTS)
@pytest.mark.parametrize("format", FORMATS)
def test_gates_and_gradients(tmp_path: Path, format: str, op: str) -> None:
    place, function, limits = PRODUCTS[op]
    values, draws, cases = values_of(format), random.Random(14), []
    # With a power of two, no rounding of mpmath's can hide which side of a tie the product lies on.
    factors = [code_of(x, format) for x in (1, -1, 2, -0.5)]
    for code in codes(format):
        x = values[code]
        other = draws.choice(factors) if abs(x) > 4 else code_of(draws.uniform(-4, 4), format)
        value = value_at(function, limits, x)
        # As in PyTorch, NaN fails the comparison and so counts as positive.
        value = 1 if math.isnan(x) and op == "elu_backward" else value
        product = (value if value else float(value)) * values[other]
        cases.append(((other, code) if place else (code, other)) + (code_of(product, format),))
    expect_exact(tmp_path, op, format, cases)


@pytest.mark.parametrize("op", OTHERS)
@pytest.mark.parametrize("format", FORMATS)
def test_other_functions(tmp_path: Path, format: str, op: str) -> None:
    values, draws, cases = values_of(format), random.Random(14), []
    mp.prec = 500
    for code in codes(format)[:: 16 if LONG_RUN else 1]:
        others = [code_of(draws.uniform(-8, 8), format) for _ in range(OTHERS[op].__code__.co_argcount - 1)]
        operands = [values[each] for each in (code, *others)]
        # mpmath's zero has no sign.
        if all(math.isfinite(x) and x for x in operands) and (value := OTHERS[op](*map(mpf, operands))):
            cases.append((code, *others, code_of(value, format)))
    expect_exact(tmp_path, op, format, cases)


@pytest.mark.parametrize("op, format", [("silu", "bf16"), ("gelu", "f16")])
def test_one_changed_entry_is_one_failure(tmp_path: Path, op: str, format: str) -> None:
    cases = unary_cases(op, format)
    cases[1] = (cases[1][0], cases[1][1] ^ 1)
    status, said = verify(tmp_path, op, format, cases)
    assert status == 1 and "inputs: 1 failing" in said and "0x0001 (" in said, said


def test_from_python() -> None:
    def scaled(x: Any) -> Any:
        return (x.astype(np.float64) * 0.5).astype(x.dtype)

    assert conform.check(scaled, formula="k * a", params={"k": 0.5}, format="e5m2").exact == 256
    assert not conform.check(scaled, op="leaky_relu", params={"negative_slope": 0.5}, format="e5m2")
    assert (
        conform.check(np.copy, formula="a > 0 ? exp(log(a)) : a", round="ru", format="e5m2").undecided == 122
    )
    with pytest.raises(ValueError, match="did you mean 'exp'"):
        conform.check(scaled, formula="expf(a)", format="e5m2")
