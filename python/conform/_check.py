import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from . import _library
from ._answers import Answer, indices_answer, values_answer
from ._dlpack import Loan
from ._frameworks import FRAMEWORKS, Operand, framework_of
from ._library import address_of, ffi
from ._options import dtype_of, format_name, options_line, plain_text
from ._result import Result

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
_ORDERS = {"argmax", "argmin", "topk", "sort", "argsort"}
_OTHER_ARGUMENTS = {"topk": ["k"], "iota": ["n"], "fill_random": ["n", "key", "offset", "low", "high"]}


@dataclass
class _Caller:
    function: Callable[..., Any]
    copy: Callable[[Loan], Operand]
    device: str
    op: str
    operand_dtype: str
    result_dtype: str
    answers: list[Answer] = field(default_factory=list, repr=False)  # conform reads them after the call

    def _call(self, batch: Any) -> Any:
        operands = [
            self.copy(Loan(address_of(pointer), batch.n, self.operand_dtype, self.device))
            for pointer in (batch.a, batch.b, batch.c)
            if pointer
        ]
        others = [getattr(batch, member) for member in _OTHER_ARGUMENTS.get(self.op, ())]
        value = self.function(*[operand.array for operand in operands], *others)
        if self.op in _ONE_PER_ROW or self.op in _ORDERS:
            for operand in operands:
                operand.give_back()
        return value

    def _keep(self, answer: Answer) -> Any:
        self.answers.append(answer)
        return ffi.cast("void *", answer.address)

    def __call__(self, batch: Any) -> None:
        self.answers.clear()
        values = indices = self._call(batch)
        if self.op == "topk" and not (isinstance(values, tuple | list) and len(values) == 2):
            raise TypeError("topk returns two arrays, the values and their indices")
        # torch.sort and torch.max give both too.
        if self.op == "topk" or (self.op in _ORDERS and isinstance(values, tuple) and len(values) == 2):
            values, indices = values
        length = 1 if self.op in _ONE_PER_ROW else batch.k or batch.n
        if batch.indices:
            batch.indices = self._keep(indices_answer(indices, length, self.device))
        if batch.out:
            batch.out = self._keep(values_answer(values, length, self.result_dtype, self.device))


def _describe(op: str, format: str, options: str) -> tuple[dict[str, Any], str]:
    """Has the library read the request, by a check that stops at its first call."""

    def stop(batch: Any) -> None:
        batch.out = batch.indices = ffi.NULL

    status, summary, run_json = _library.run(op, format, options, "", stop)
    if not run_json:
        raise (ValueError if status == _library.BAD_INPUT else RuntimeError)(summary)
    record = json.loads(run_json)
    return record["subjects"][0], record["environment"]["device"]


def check(
    function: Callable[..., Any],
    *,
    op: str,
    format: Any,
    from_: Any = None,
    round: str = "rn",
    ulp: float | None = None,
    quick: bool = False,
    device: str = "cpu",
    framework: Literal["numpy", "torch", "jax"] | None = None,
    name: str | None = None,
    **terms: Any,
) -> Result:
    """Calls `function` on batches of every input, and judges each result against MPFR.

    `format` is the result's, and `from_` that of a conversion's or a sum's operands; each is a name or a
    dtype. `terms` are a contract's, such as flush_inputs=True or accumulator="f32", or `seed`, `jobs`, `full`
    or `case`. The function gets arrays of its own, of any length from 1.
    """
    op, format = plain_text("op", op), format_name(format)
    named = {"from": from_, "round": round, "ulp": ulp, "quick": bool(quick), "device": device}
    options = options_line([*named.items(), *terms.items()])
    subject, device = _describe(op, format, options)
    chosen = framework or framework_of(function, device != "cpu")
    if chosen not in FRAMEWORKS or (chosen == "numpy" and device != "cpu"):
        raise ValueError(f"framework is numpy, on the CPU alone, or torch or jax; not {chosen} on {device}")
    op = subject["op"]
    operand = dtype_of(subject["from"] or subject["format"])
    result = "bool" if op in _PREDICATES else "int32" if op == "isinf_sign" else dtype_of(subject["format"])
    caller = _Caller(function, FRAMEWORKS[chosen], device, op, operand, result)
    # Overflows and NaNs are what the function is given on purpose.
    with np.errstate(all="ignore"):
        status, summary, run_json = _library.run(
            op, format, options, name or str(getattr(function, "__name__", function)), caller
        )
    if status not in (_library.PASS, _library.FAIL) or not run_json:
        raise RuntimeError(summary)
    return Result(summary, run_json)
