"""Checks a NumPy, PyTorch or JAX function, or all that a model calls, on every low-precision input."""

from ._check import check
from ._model import check_model
from ._result import ModelResult, Result

__all__ = ["ModelResult", "Result", "check", "check_model"]
