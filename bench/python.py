"""Times conform.check on all 2^32 pairs beside the time spent inside the callable, in the same run."""

import importlib.util
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import conform


def measure(label: str, function: Callable[..., Any], format: str, framework: Any) -> None:
    inside = 0.0

    def timed(a: Any, b: Any) -> Any:
        nonlocal inside
        start = time.perf_counter()
        result = function(a, b)
        inside += time.perf_counter() - start
        return result

    start = time.perf_counter()
    conform.check(timed, op="add", format=format, framework=framework).assert_passed()
    whole = time.perf_counter() - start
    print(f"{label:20} {inside:5.1f} s inside, {whole:5.1f} s in all (target: {1.5 * inside + 3:.1f})")


measure("ml_dtypes bf16 add", np.add, "bf16", "numpy")
if importlib.util.find_spec("torch"):
    import torch

    measure("PyTorch bf16 add", torch.add, "bf16", "torch")
    measure("PyTorch f16 add", torch.add, "f16", "torch")
