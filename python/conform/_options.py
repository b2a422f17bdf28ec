"""Keyword arguments as libconform's line of options."""

import os
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (gives NumPy the narrow floats' names)
import numpy as np


def format_name(format: Any) -> str:
    """The library knows each format by its dtype's name too."""
    if isinstance(format, str):
        return plain_text("format", format)
    if type(format).__module__ == "torch":
        return str(format).removeprefix("torch.")
    # NumPy would take None for float64, and a number for its dtype.
    if not isinstance(format, type | np.dtype):
        raise TypeError(f"a format is a name such as 'bf16', or a dtype; not {format!r}")
    try:
        return np.dtype(format).name
    except TypeError as error:
        raise TypeError(f"{format!r} is not one format") from error


def plain_text(name: str, text: Any) -> str:
    if not isinstance(text, str):
        raise TypeError(f"{name} is a string, not {text!r}")
    if re.search(r"[;\0]", text):
        raise ValueError(f"{name} takes one value, not {text!r}; give each term as a keyword of its own")
    return text


def _exact_text(name: str, text: Any) -> str:
    """The line is split at semicolons and its values are trimmed, which must not make one name of another."""
    if not isinstance(text, str):
        raise TypeError(f"{name} is a string, not {text!r}")
    if not text or re.search(r"[;\0]|\A[\s=:]|\s\Z", text):
        raise ValueError(
            f"{name} cannot be {text!r}: it may not be empty, hold ';', start with '=' or ':', "
            "or have a blank at either end"
        )
    return text


def _definitions(formats: Any) -> str:
    if not isinstance(formats, Mapping) or not all(isinstance(each, Mapping) for each in formats.values()):
        raise TypeError(
            f"formats is like {{'e3m3': {{'exponent_bits': 3, 'fraction_bits': 3}}}}, not {formats!r}"
        )
    return " ".join(
        f"{name}({' '.join(f'{key}={value}' for key, value in settings.items())})"
        for name, settings in formats.items()
    )


def _interval(ends: Any) -> str:
    """A float's shortest digits may name a number just past it, which would leave it out."""
    if isinstance(ends, str):
        return ends
    texts = (
        str(end) if isinstance(end, str | int | np.integer) else str(Decimal(float(end))) for end in ends
    )
    return f"[{','.join(texts)}]"


def _value(name: str, value: Any) -> str:
    if name == "formats":
        return plain_text(name, _definitions(value))
    if name == "params" and isinstance(value, Mapping):
        numbers = {key: int(each) if isinstance(each, bool) else each for key, each in value.items()}
        return plain_text(name, ", ".join(f"{key}={each}" for key, each in numbers.items()))
    if name in ("out", "waivers", "baseline", "suite"):
        # The function may change the working folder.
        path = os.fsdecode(value)
        return _exact_text(name, path and str(Path(path).absolute()))
    if name == "revision":
        return _exact_text(name, value)
    if name == "shard" and isinstance(value, tuple | list):
        value = "/".join(map(str, value))
    if name in ("from", "accumulator", "bias_format") or name.endswith("_via"):
        return format_name(value)
    if name == "operands" and isinstance(value, tuple | list):
        return ",".join(map(format_name, value))
    if name == "domain" and isinstance(value, Mapping):
        value = " ".join(f"{operand}={_interval(ends)}" for operand, ends in value.items())
    if name in ("shape", "fixed_sizes") and isinstance(value, Mapping):
        value = " ".join(f"{size}={number}" for size, number in value.items())
    if value is True:
        return ""
    text = ", ".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
    if not text.strip():
        raise ValueError(f"{name} is empty")
    return plain_text(name, text.replace(",", " ") if name in ("case", "model") else text)


def options_line(terms: Iterable[tuple[str, Any]]) -> str:
    words = []
    for keyword, value in terms:
        if not re.fullmatch(r"[\w-]+", keyword):
            raise ValueError(f"unknown term {keyword!r}")
        if value is not None and value is not False:
            name = keyword.rstrip("_").lower()
            words.append(f"{name} {_value(name, value)}")
    return "; ".join(words)
