"""check_model. The other modules here import PyTorch."""

from os import PathLike
from typing import Any

from .._result import ModelResult
from .._suites import options_of


def check_model(
    model: Any,
    *inputs: Any,
    quick: bool = False,
    out: str | PathLike[str] | None = None,
    waivers: str | PathLike[str] | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    **keyword_inputs: Any,
) -> ModelResult:
    """Calls a PyTorch model once on `inputs`, and then checks each distinct ATen operator that it called.

    An operator is checked with the types, shapes and parameters that the model gave it, on the model's
    device, with conform's own inputs. Other keywords go to the model. `quick`, `out`, `waivers`, `seed` and
    `jobs` are the program's options of those names.
    """
    from .check import check

    options = options_of(quick=quick, waivers=waivers, seed=seed, jobs=jobs)
    result = check(model, inputs, keyword_inputs, options)
    if out is not None:
        result.write(out)
    return result
