import inspect
from collections.abc import Callable, Mapping
from os import PathLike
from typing import Any, Literal

import numpy as np

from . import _library
from ._caller import Caller
from ._frameworks import FRAMEWORKS, framework_of
from ._library import Signature
from ._options import format_name, options_line, plain_text
from ._result import Result

_GUESSED_NUMPY = 'conform passed NumPy arrays. For others, give framework="torch" or framework="jax".'


def _caller(function: Callable[..., Any], framework: str | None, signature: Signature) -> Caller:
    device = signature.device
    chosen = framework or framework_of(function, device != "cpu")
    if chosen not in FRAMEWORKS or (chosen == "numpy" and device != "cpu"):
        raise ValueError(f"framework is numpy, on the CPU alone, or torch or jax; not {chosen} on {device}")
    return Caller(function, FRAMEWORKS[chosen], signature)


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
    formula: str | None = None,
    params: Mapping[str, float | str] | str | None = None,
    format: Any,
    against: Callable[..., Any] | None = None,
    from_: Any = None,
    round: str = "rn",
    ulp: float | str | None = None,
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

    `formula` stands in for `op`, as in "a / (1 + exp(-a))". `params` sets its constants, or a built-in
    activation's, as in {"beta": 2}. A float counts as the decimal that Python prints for it.

    With `against`, a second function is the reference, and a result fails where the two differ. `op` may then
    be left out; if it is given, the result also says which side is right.

    `out`, `resume`, `shard`, `waivers` and `baseline` are the program's options of those names. `shard` and
    `resume` need `revision`, your name for the function's present code, since conform cannot see it change.
    """
    if against is not None and not callable(against):
        raise TypeError(f"against is a second function, not {against!r}")
    if formula is not None:
        op = op or "formula"
        terms["formula"] = plain_text("formula", formula)
    terms["params"] = params or None
    op, format = plain_text("op", op or against and _unstated_operation(function)), format_name(format)
    named = {"from": from_, "round": round, "ulp": ulp, "quick": bool(quick), "device": device}
    named |= {"out": out, "resume": bool(resume), "shard": shard, "revision": revision}
    named |= {"waivers": waivers, "baseline": baseline, "against": against and "a second function"}
    options = options_line([*named.items(), *terms.items()])
    signature = _library.signature(op, format, options)
    if signature.family in ("sum", "order") and any(terms.get(term) for term in ("scales", "adds", "index")):
        raise ValueError("a Python reduction returns its result, so it takes no scales, adds or index")
    callers = [_caller(each, framework, signature) for each in (function, against) if each is not None]
    # Overflows and NaNs are what the function is given on purpose.
    with np.errstate(all="ignore"):
        try:
            passed, summary, run_json = _library.run(
                op, format, options, name or str(getattr(function, "__name__", function)), *callers
            )
        except (AttributeError, TypeError) as error:
            if framework is None and "numpy.ndarray" in str(error):
                vars(error).setdefault("__notes__", []).append(_GUESSED_NUMPY)
            raise
    return Result(passed, summary, run_json)
