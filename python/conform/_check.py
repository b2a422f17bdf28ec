from collections.abc import Callable
from dataclasses import dataclass, field
from os import PathLike
from typing import Any, Literal

import numpy as np

from . import _library
from ._answers import Answer, indices_answer, values_answer
from ._dlpack import Loan
from ._frameworks import FRAMEWORKS, Operand, framework_of
from ._library import Array, Signature, address_of, ffi
from ._options import format_name, options_line, plain_text
from ._result import Result


@dataclass
class _Caller:
    function: Callable[..., Any]
    copy: Callable[[Loan], Operand]
    signature: Signature
    answers: list[Answer] = field(default_factory=list, repr=False)  # conform reads them after the call

    def _loan(self, array: Array, batch: Any) -> Loan:
        address = address_of(getattr(batch, array.member))
        return Loan(address, array.length_in(batch), array.dtype, self.signature.device)

    def _call(self, batch: Any) -> Any:
        operands = [self.copy(self._loan(array, batch)) for array in self.signature.operands]
        scalars = [getattr(batch, member) for member in self.signature.scalars]
        value = self.function(*[operand.array for operand in operands], *scalars)
        if self.signature.family != "element-wise":
            for operand in operands:
                operand.give_back()
        return value

    def _by_member(self, value: Any) -> dict[str, Any]:
        wants_both = len(self.signature.results) == 2
        if wants_both and not (isinstance(value, tuple | list) and len(value) == 2):
            raise TypeError(f"{self.signature.op} returns two arrays, the values and their indices")
        # torch.sort and torch.max give both too.
        if wants_both or (self.signature.family == "order" and isinstance(value, tuple) and len(value) == 2):
            return {"out": value[0], "indices": value[1]}
        return {"out": value, "indices": value}

    def __call__(self, batch: Any) -> None:
        self.answers.clear()
        returned, device = self._by_member(self._call(batch)), self.signature.device
        for array in self.signature.results:
            value, length = returned[array.member], array.length_in(batch)
            if array.member == "indices":
                answer = indices_answer(value, length, device)
            else:
                answer = values_answer(value, length, array.dtype, device)
            self.answers.append(answer)
            setattr(batch, array.member, ffi.cast("void *", answer.address))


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
    out: str | PathLike[str] | None = None,
    resume: bool = False,
    shard: tuple[int, int] | str | None = None,
    revision: str | None = None,
    waivers: str | PathLike[str] | None = None,
    baseline: str | PathLike[str] | None = None,
    **terms: Any,
) -> Result:
    """Calls `function` on batches of every input, and judges each result against MPFR.

    `format` is the result's, and `from_` that of a conversion's or a sum's operands; each is a name or a
    dtype. `terms` are a contract's, such as flush_inputs=True or accumulator="f32", or `seed`, `jobs`, `full`
    or `case`. The function gets arrays of its own, of any length from 1.

    `out`, `resume`, `shard`, `waivers` and `baseline` are the program's options of those names. `shard` and
    `resume` need `revision`, your name for the function's present code, since conform cannot see it change.
    """
    op, format = plain_text("op", op), format_name(format)
    named = {"from": from_, "round": round, "ulp": ulp, "quick": bool(quick), "device": device}
    named |= {"out": out, "resume": bool(resume), "shard": shard, "revision": revision}
    named |= {"waivers": waivers, "baseline": baseline}
    options = options_line([*named.items(), *terms.items()])
    signature = _library.signature(op, format, options)
    device = signature.device
    chosen = framework or framework_of(function, device != "cpu")
    if chosen not in FRAMEWORKS or (chosen == "numpy" and device != "cpu"):
        raise ValueError(f"framework is numpy, on the CPU alone, or torch or jax; not {chosen} on {device}")
    caller = _Caller(function, FRAMEWORKS[chosen], signature)
    # Overflows and NaNs are what the function is given on purpose.
    with np.errstate(all="ignore"):
        passed, summary, run_json = _library.run(
            op, format, options, name or str(getattr(function, "__name__", function)), caller
        )
    return Result(passed, summary, run_json)
