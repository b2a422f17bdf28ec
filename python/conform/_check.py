import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from . import _library
from ._dlpack import Loan
from ._frameworks import FRAMEWORKS, Answer, Framework, framework_of
from ._result import Result

_KINDS = {"bf": "bfloat", "f": "float", "i": "int", "u": "uint", "c": "complex"}
_PREDICATES = {
    "eq",
    "ne",
    "lt",
    "le",
    "gt",
    "ge",
    "equ",
    "neu",
    "ltu",
    "leu",
    "gtu",
    "geu",
    "isnan",
    "isinf",
    "nonzero",
}
_ONE_PER_ROW = {"sum", "dot", "argmax", "argmin"}


_OTHER_DTYPES = {
    "tf32": "float32",
    "e4m3": "float8_e4m3fn",
    "e5m2": "float8_e5m2",
    "e4m3fnuz": "float8_e4m3fnuz",
    "e5m2fnuz": "float8_e5m2fnuz",
    "e8m0": "float8_e8m0fnu",
    "e2m3": "float6_e2m3fn",
    "e3m2": "float6_e3m2fn",
    "e2m1": "float4_e2m1fn",
}


def _dtype(format: str) -> str:
    if format in _OTHER_DTYPES:
        return _OTHER_DTYPES[format]
    kind = format.rstrip("0123456789")
    return _KINDS[kind] + format.removeprefix(kind)


@dataclass
class _Caller:
    function: Callable[..., Any]
    framework: Framework
    device: str
    subject: dict[str, Any]  # as the record has it
    answers: list[Answer] = field(default_factory=list)  # conform reads them after the call
    loans: list[tuple[int, int]] = field(default_factory=list)
    arrays: list[Any] = field(default_factory=list)

    def _arguments(self, batch: _library.Batch) -> list[Any]:
        dtype = _dtype(self.subject["from"] or self.subject["format"])
        addresses = [address for address in (batch.a, batch.b, batch.c) if address]
        loans = [(address, batch.n) for address in addresses]
        if loans != self.loans or not self.framework.sees_changes:
            self.loans = loans
            self.arrays = [self.framework.borrow(Loan(*loan, dtype, self.device)) for loan in loans]
        others = {
            "topk": [batch.k],
            "iota": [batch.n],
            "fill_random": [batch.n, batch.key, batch.offset, batch.low, batch.high],
        }
        return self.arrays + others.get(self.subject["op"], [])

    # Values are never cast: that could mend the very fault that is looked for.
    def _locate(self, value: Any, length: int, dtype: str, cast: bool) -> int:
        answer = self.framework.locate(value, dtype if cast else None)
        if answer.dtype != dtype:
            raise TypeError(f"the function returned {answer.dtype}, and the check needs {dtype}")
        if answer.length != length:
            raise TypeError(f"the function returned {answer.length} elements, and the check needs {length}")
        if answer.on_gpu != (self.device != "cpu"):
            raise TypeError(f"the function's result is not on {self.device}; name its device with device=")
        self.answers.append(answer)
        return answer.address

    def __call__(self, batch: _library.Batch) -> None:
        op = self.subject["op"]
        self.answers.clear()
        value = self.function(*self._arguments(batch))
        values, indices = value if isinstance(value, tuple) and len(value) == 2 else (value, value)
        length = 1 if op in _ONE_PER_ROW else batch.k or batch.n
        if batch.indices:
            batch.indices = self._locate(indices, length, "int32", cast=True)
        if op in _PREDICATES:
            batch.out = self._locate(
                values, length, "bool" if self.device == "cpu" else "int16", cast=self.device != "cpu"
            )
        elif batch.out:
            batch.out = self._locate(
                values, length, "int32" if op == "isinf_sign" else _dtype(self.subject["format"]), cast=False
            )


def _options(terms: dict[str, Any]) -> str:
    def text(value: Any) -> str:
        return (
            ""
            if value is True
            else ", ".join(map(str, value))
            if isinstance(value, tuple | list)
            else str(value)
        )

    return "; ".join(
        f"{name.rstrip('_')} {text(value)}"
        for name, value in terms.items()
        if value is not None and value is not False
    )


def _describe(op: str, format: str, options: str) -> tuple[dict[str, Any], str]:
    """Has the library read the request, by a check that stops at its first call."""

    def stop(batch: _library.Batch) -> None:
        batch.out = batch.indices = None

    status, texts = _library.run(op, format, options, "", stop)
    if "run.json" not in texts:
        raise (ValueError if status == _library.BAD_INPUT else RuntimeError)(texts["summary"])
    record = json.loads(texts["run.json"])
    return record["subjects"][0], record["environment"]["device"]


def check(
    function: Callable[..., Any],
    *,
    op: str,
    format: str,
    from_: str | None = None,
    round: str = "rn",
    ulp: float | None = None,
    quick: bool = False,
    device: str = "cpu",
    framework: Literal["numpy", "torch", "jax"] | None = None,
    name: str | None = None,
    **terms: Any,
) -> Result:
    """Calls `function` on batches of every input, and judges each result against MPFR.

    `format` is the result's, and `from_` that of a conversion's or a sum's operands. `terms` are a
    contract's, such as flush_inputs=True or accumulator="f32", or `seed`, `jobs`, `full` or `case`. The
    arrays that the function is given are conform's own memory, and last only for the call.
    """
    if "scales" in terms or "adds" in terms or "index" in terms:
        raise ValueError("a Python reduction returns its result, so it takes no scales, adds or index")
    options = _options({"from": from_, "round": round, "ulp": ulp, "quick": quick, "device": device, **terms})
    subject, device = _describe(op, format, options)
    chosen = framework or framework_of(function, device != "cpu")
    if chosen not in FRAMEWORKS or (chosen == "numpy" and device != "cpu"):
        raise ValueError(f"framework is numpy, on the CPU alone, or torch or jax; not {chosen} on {device}")
    caller = _Caller(function, FRAMEWORKS[chosen], device, subject)
    # Overflows and NaNs are what the function is given on purpose.
    with np.errstate(all="ignore"):
        status, texts = _library.run(
            op, format, options, name or str(getattr(function, "__name__", function)), caller
        )
    if status not in (_library.PASS, _library.FAIL):
        raise RuntimeError(texts["summary"])
    return Result(texts)
