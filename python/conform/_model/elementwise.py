"""ATen's element-wise operators as formulas. Shapes do not matter: each meets every length and layout."""

import math
import re
from typing import Any

import torch

from .calls import FORMATS, Call, Tensor, Uncovered
from .source import code_of

# In each formula, the names are those of the operator's schema.
ROUNDED_ONCE = {
    "neg": "-self",
    "reciprocal": "1 / self",
    "round": "rint(self)",
    "mul": "self * other",
    "div": "self / other",
    "minimum": "min_nan(self, other)",
    "maximum": "max_nan(self, other)",
    "clamp_min": "max_nan(self, min)",
    "clamp_max": "min_nan(self, max)",
    "clamp": "clamp(self, min, max)",
    "hardtanh": "clamp(self, min_val, max_val)",
    "threshold": "self <= threshold ? value : self",
    "fmod": "fmod(self, other)",
    "remainder": "floor_mod(self, other)",
    **{name: f"{name}(self)" for name in ("abs", "sqrt", "trunc", "floor", "ceil", "relu")},
}
PREDICATES = {
    "isnan": "isnan(self)",
    "isinf": "isinf(self)",
    "isposinf": "self == inf",
    "isneginf": "self == -inf",
    "logical_not": "self == 0",
    **{
        name: f"self {sign} other"
        for name, sign in zip("eq ne lt le gt ge".split(), "== != < <= > >=".split(), strict=True)
    },
}
_FUNCTIONS = (
    "rsqrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh"
)
_FUNCTIONS += " erf erfc erfinv lgamma sigmoid silu mish hardsigmoid hardswish gelu"
WITHIN_A_BOUND = {
    **{name: f"{name}(self)" for name in _FUNCTIONS.split()},
    "add": "self + alpha * other",
    "sub": "self - alpha * other",
    "rsub": "other - alpha * self",
    "pow": "pow(self, exponent)",
    "atan2": "atan2(self, other)",
    "hypot": "hypot(self, other)",
    "logaddexp": "logaddexp(self, other)",
    "log_sigmoid_forward": "logsigmoid(self)",
    "softplus": "softplus(self, beta, threshold)",
    "leaky_relu": "leaky_relu(self, negative_slope)",
    "elu": "scale * (self > 0 ? self : alpha * expm1(input_scale * self))",
    "celu": "celu(self, alpha)",
    "lerp": "lerp(self, end, weight)",
    "addcmul": "self + value * tensor1 * tensor2",
    "addcdiv": "self + value * tensor1 / tensor2",
}
FORMULAS = ROUNDED_ONCE | PREDICATES | WITHIN_A_BOUND


def number(value: float, format: str) -> str:
    """A kernel sees a scalar in the format that it computes in."""
    if not math.isfinite(value):
        return f"({value})"
    return (
        f"({value:.0f})" if value == round(value) and abs(value) <= 256 else f"{format}({float(value).hex()})"
    )


def _operand(name: str, tensor: Tensor) -> tuple[str, str, list[int] | None]:
    """Its code, its format and its domain. Integers are walked over 16 bits, and the span that they had."""
    if tensor.dtype in FORMATS:
        return name, tensor.format, None
    if tensor.dtype.is_floating_point or tensor.dtype.is_complex:
        raise Uncovered(f"conform has no check of it for {tensor.dtype}")
    low, high = (
        (0, 1)
        if tensor.dtype == torch.bool
        else (torch.iinfo(tensor.dtype).min, torch.iinfo(tensor.dtype).max)
    )
    least, most = tensor.span or (0, 0)
    if max(-least, most) >= 2**31:
        raise Uncovered("its integers need more than 32 bits")
    return (
        f"{name}.to({tensor.dtype})",
        "i32",
        [max(low, min(least, -(2**15))), min(high, max(most, 2**15 - 1))],
    )


def _formula(call: Call) -> str:
    x = call.arguments
    if call.name == "gelu" and x["approximate"] == "tanh":
        return "gelu_tanh(self)"
    if call.name == "div" and x.get("rounding_mode"):
        return "floor_divide(self, other)" if x["rounding_mode"] == "floor" else "trunc(self / other)"
    if call.name == "clamp" and None in (x["min"], x["max"]):
        return FORMULAS["clamp_max" if x["min"] is None else "clamp_min"]
    if x.get("decimals") or x.get("out") is not None:
        raise Uncovered("conform has no formula for this overload")
    return (
        FORMULAS[call.name].replace("alpha * ", "")
        if call.name in ("add", "sub", "rsub") and x["alpha"] == 1
        else FORMULAS[call.name]
    )


def _operands_of(call: Call, names: list[str]) -> dict[str, Any]:
    """The keys of a subject whose operands a, b and c are the call's arguments of those names."""
    codes, formats, domains = zip(
        *(_operand(letter, call.tensors[name]) for letter, name in zip("abc", names, strict=False)),
        strict=True,
    )
    subject: dict[str, Any] = {
        "code": code_of(call, **dict(zip(names, codes, strict=True))),
        "operands": list(formats),
    }
    if domain := {letter: each for letter, each in zip("abc", domains, strict=False) if each}:
        subject["domain"] = domain
    return subject | {"slow": len(names) > 1 or formats[0] in ("f32", "f64")}


def formula_subject(call: Call) -> dict[str, Any]:
    tensors, result = call.tensors, call.results[0]
    # A tensor with no dimensions takes no part in choosing the result's type, so it is kept as a constant.
    names = [name for name, each in tensors.items() if each.value is None] or list(tensors)[:1]
    subject = _operands_of(call, names)
    if call.name == "log_sigmoid_forward":
        subject["code"] += "[0]"
    floating = [each.format for name, each in tensors.items() if name in names and each.dtype in FORMATS]
    if result.dtype == torch.bool:
        subject |= {"code": f"{subject['code']}.to(torch.uint8)", "format": "u8"}
        scalars = floating[0] if floating else "f32"
    else:
        subject["format"] = result.format
        scalars = "f64" if result.format == "f64" else "f32"

    def spelled(word: re.Match[str]) -> str:
        value = call.arguments.get(word[0], word[0])
        if word[0] in names:
            letter = "abc"[names.index(word[0])]
            # PyTorch converts an integer to the result's type first.
            return (
                letter
                if value.dtype in FORMATS or result.dtype not in FORMATS
                else f"{result.format}({letter})"
            )
        return word[0] if isinstance(value, str) else number(getattr(value, "value", value), scalars)

    formula = _formula(call)
    subject["formula"] = re.sub(r"\b[a-z_]\w*\b(?!\()", spelled, formula)
    sums = ("add", "sub", "rsub")
    is_plain = call.name in ROUNDED_ONCE or call.name in sums and "alpha" not in formula
    # With a wider operand, a 16-bit result is rounded twice. A division by a scalar may use its reciprocal.
    is_mixed = len(set(floating)) > 1 or call.name in (*sums, "mul", "div") and len(names) == 1
    if result.dtype != torch.bool:
        subject["any_zero"] = call.name not in ("neg", "abs", "add", "sub", "mul", "div")
        if not is_plain or is_mixed and (result.dtype.itemsize < 4 or call.name == "div"):
            subject["ulp"] = 1 if result.dtype.itemsize < 4 else 4
    return subject


def conversion_subject(call: Call) -> dict[str, Any]:
    source, result = call.tensors.get("src") or call.tensors["self"], call.results[0]
    code, format, domain = _operand("a", source)
    subject: dict[str, Any] = {"operands": [format], "slow": format in ("f32", "f64")}
    subject |= {"domain": {"a": domain}} if domain else {}
    if call.name == "copy":
        code = f"{call.operator}(a.new_empty(a.shape, dtype={result.dtype}), {code})"
    else:
        code = f"{call.operator}({code}, dtype={result.dtype})"
    if result.dtype == torch.bool:
        return subject | {"formula": "a != 0", "format": "u8", "code": f"{code}.to(torch.uint8)"}
    if result.dtype in FORMATS:
        return subject | {"op": "convert", "format": result.format, "code": code}
    whole = f"{'i' if result.dtype.is_signed else 'u'}{8 * result.dtype.itemsize}"
    return subject | {"op": "convert", "format": whole, "round": "rz", "any_out_of_range": True, "code": code}


def batch_norm_subjects(call: Call) -> list[dict[str, Any]]:
    """With stored statistics. It has five operands, so one subject varies the statistics and one the weights.

    The usual kernel works out x * scale + shift, where scale = weight / sqrt(var + eps) and
    shift = bias - mean * scale. Each of its at most eight f32 roundings costs 2^-24 of a term, and 2^-20
    covers their products too.
    """
    if call.arguments.get("training"):
        raise Uncovered("conform has no check of it in training")
    x = call.tensors["input"]
    eps = number(call.arguments["eps"], "f32")
    last_place = {"bf16": "2^-7", "f16": "2^-10"}.get(x.format, "2^-23")
    subjects = []
    for varied in (("running_mean", "running_var"), ("weight", "bias")):
        if not all(name in call.tensors for name in varied):
            continue
        values = {"running_mean": "0.75", "running_var": "3", "weight": "1.5", "bias": "-0.25"}
        values |= {
            name: default for name, default in (("weight", "1"), ("bias", "0")) if name not in call.tensors
        }
        codes = {
            name: f"a.new_full([a.numel()], {value}, dtype={call.tensors[name].dtype})"
            for name, value in values.items()
            if name in call.tensors
        }
        values |= dict(zip(varied, "bc", strict=True))
        codes |= {name: f"{letter}.contiguous()" for name, letter in zip(varied, "bc", strict=True)}
        scale = f"{values['weight']} / sqrt({values['running_var']} + {eps})"
        terms = f"(abs(a) + abs({values['running_mean']})) * abs({scale}) + abs({values['bias']})"
        # Each input is a channel, with enough pixels for a vector and a tail. The first and last take turns.
        image = (
            f"a.reshape(1, -1, 1{', 1' * (len(x.shape) - 3)}).repeat_interleave(35, 2)"
            if len(x.shape) > 2
            else "a[None].contiguous()"
        )
        pixels = code_of(call, input=image, **codes) + "[0].reshape(len(a), -1)"
        subjects.append(
            {
                "formula": f"(a - {values['running_mean']}) * ({scale}) + {values['bias']}",
                "abs_error": f"2^-20 * ({terms}) + {last_place} * abs(result) + 2^-24",
                "special_cases": "bounded",
                "any_zero": True,
                "format": x.format,
                "operands": [x.format, *(call.tensors[name].format for name in varied)],
                "domain": {
                    "a": [-64, 64],
                    "b": [-64, 64],
                    "c": [2**-6 if "running_var" in varied else -64, 64],
                },
                "code": f"(lambda y: torch.where(a > 0, y[:, 0], y[:, -1]))({pixels})",
                "slow": True,
            }
        )
    return subjects
