"""Checks a NumPy, PyTorch or JAX function on every low-precision input."""

from ._check import check
from ._result import Result

__all__ = ["Result", "check"]
