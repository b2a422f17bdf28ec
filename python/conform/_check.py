import inspect
import math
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

    def _copy_of(self, array: Array, batch: Any) -> Operand:
        address, shape = address_of(getattr(batch, array.member)), array.shape_in(batch)
        copy = self.copy(Loan(address, math.prod(shape), array.dtype, self.signature.device))
        return copy if len(shape) == 1 else copy._replace(array=copy.array.reshape(shape))

    def _keywords(self, batch: Any) -> dict[str, Any]:
        values: dict[str, list[float]] = {}
        for parameter in self.signature.parameters:
            if parameter.keyword:
                values.setdefault(parameter.keyword, []).append(parameter.value_in(batch))
        return {keyword: each[0] if len(each) == 1 else tuple(each) for keyword, each in values.items()}

    def _call(self, batch: Any) -> Any:
        operands = [self._copy_of(array, batch) for array in self.signature.operands]
        arguments = [operand.array for operand in operands]
        if self.signature.reads_out:
            arguments.append(self._copy_of(self.signature.results[0], batch).array)
        arguments += [getattr(batch, member) for member in self.signature.scalars]
        arguments += [each.value_in(batch) for each in self.signature.parameters if not each.keyword]
        value = self.function(*arguments, **self._keywords(batch))
        if self.signature.family != "element-wise":
            for operand in operands:
                operand.give_back()
        return value

    def _by_member(self, value: Any) -> dict[str, Any]:
        wants_both = len(self.signature.results) == 2
        if wants_both and not (isinstance(value, tuple | list) and len(value) == 2):
            other = self.signature.results[1].member
            raise TypeError(f"{self.signature.op} returns two arrays, the values and their {other}")
        # torch.sort and torch.max give both too.
        if wants_both or (self.signature.family == "order" and isinstance(value, tuple) and len(value) == 2):
            return {"out": value[0], "indices": value[1], "scales": value[1]}
        return {"out": value, "indices": value}

    def __call__(self, batch: Any) -> None:
        self.answers.clear()
        returned, device = self._by_member(self._call(batch)), self.signature.device
        for array in self.signature.results:
            value, shape = returned[array.member], array.shape_in(batch)
            if array.member == "indices":
                answer = indices_answer(value, shape, device)
            else:
                answer = values_answer(value, shape, array.dtype, device)
            self.answers.append(answer)
            setattr(batch, array.member, ffi.cast("void *", answer.address))


def _caller(function: Callable[..., Any], framework: str | None, signature: Signature) -> _Caller:
    device = signature.device
    chosen = framework or framework_of(function, device != "cpu")
    if chosen not in FRAMEWORKS or (chosen == "numpy" and device != "cpu"):
        raise ValueError(f"framework is numpy, on the CPU alone, or torch or jax; not {chosen} on {device}")
    return _Caller(function, FRAMEWORKS[chosen], signature)


def _unstated_operation(function: Callable[..., Any]) -> str:
    """The operation of a comparison that names none. It has as many operands as the function needs."""
    try:
        parameters = inspect.signature(function).parameters.values()
        count = sum(p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD for p in parameters)
    except ValueError:
        count = getattr(function, "nin", 0)
    if not 1 <= count <= 3:
        raise TypeError("cannot tell how many operands the function takes; give op, such as 'any_binary'")
    return ("any_unary", "any_binary", "any_ternary")[count - 1]


def check(
    function: Callable[..., Any],
    *,
    op: str | None = None,
    format: Any,
    against: Callable[..., Any] | None = None,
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

    With `against`, a second function is the reference, and a result fails where the two differ. `op` may then
    be left out; if it is given, the result also says which side is right.

    `out`, `resume`, `shard`, `waivers` and `baseline` are the program's options of those names. `shard` and
    `resume` need `revision`, your name for the function's present code, since conform cannot see it change.
    """
    if against is not None and not callable(against):
        raise TypeError(f"against is a second function, not {against!r}")
    op, format = plain_text("op", op or against and _unstated_operation(function)), format_name(format)
    named = {"from": from_, "round": round, "ulp": ulp, "quick": bool(quick), "device": device}
    named |= {"out": out, "resume": bool(resume), "shard": shard, "revision": revision}
    named |= {"waivers": waivers, "baseline": baseline, "against": against and "a second function"}
    options = options_line([*named.items(), *terms.items()])
    signature = _library.signature(op, format, options)
    callers = [_caller(each, framework, signature) for each in (function, against) if each is not None]
    # Overflows and NaNs are what the function is given on purpose.
    with np.errstate(all="ignore"):
        passed, summary, run_json = _library.run(
            op, format, options, name or str(getattr(function, "__name__", function)), *callers
        )
    return Result(passed, summary, run_json)
