"""How each framework gets a copy of conform's array.

A view would outlive conform's memory in a traceback or a closure. A copy keeps the original's alignment,
which is part of a case.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ._dlpack import Loan
from ._library import address_of, ffi

_ALIGNMENT = 256


@dataclass(frozen=True)
class Operand:
    array: Any
    # Copies it back, so that conform sees whether the function changed its input.
    give_back: Callable[[], object] = lambda: None


def _host_copy(loan: Loan) -> Operand:
    """Its array is of bytes."""
    room = np.empty(loan.size + _ALIGNMENT, np.uint8)
    start = (loan.address - address_of(ffi.from_buffer(room.data))) % _ALIGNMENT
    copy, original = room[start : start + loan.size], ffi.cast("char *", loan.address)
    ffi.memmove(copy.data, original, loan.size)
    return Operand(copy, lambda: ffi.memmove(original, copy.data, loan.size))


def _numpy_copy(loan: Loan) -> Operand:
    copy = _host_copy(loan)
    return Operand(copy.array.view(loan.dtype), copy.give_back)


def _torch_device_copy(loan: Loan) -> Operand:
    import torch

    original = loan.as_bytes()
    room = torch.from_dlpack(original).new_empty(loan.size + _ALIGNMENT)
    start = (loan.address - room.data_ptr()) % _ALIGNMENT
    copy = room[start : start + loan.size].copy_(torch.from_dlpack(original))
    return Operand(copy, lambda: torch.from_dlpack(original).copy_(copy))


def _torch_copy(loan: Loan) -> Operand:
    import torch

    on_host = loan.device == "cpu"
    copy = _host_copy(loan) if on_host else _torch_device_copy(loan)
    if not hasattr(torch, loan.dtype):
        raise TypeError(f"PyTorch has no {loan.dtype}")
    tensor = torch.from_numpy(copy.array) if on_host else copy.array
    return Operand(tensor.view(getattr(torch, loan.dtype)), copy.give_back)


def _jax_copy(loan: Loan) -> Operand:
    import jax

    if jax.dtypes.canonicalize_dtype(np.dtype(loan.dtype)) != np.dtype(loan.dtype):
        raise TypeError(f"JAX would narrow the {loan.dtype} operands; set jax_enable_x64")
    if loan.device == "cpu":
        return Operand(jax.device_put(_numpy_copy(loan).array, jax.devices("cpu")[0]))
    return Operand(jax.dlpack.from_dlpack(loan).copy().block_until_ready())


FRAMEWORKS: dict[str, Callable[[Loan], Operand]] = {
    "numpy": _numpy_copy,
    "torch": _torch_copy,
    "jax": _jax_copy,
}


def framework_of(function: Callable[..., Any], on_gpu: bool) -> str:
    """By the function's own package or, for one of the user's, by the packages that it names."""
    while isinstance(function, partial):
        function = function.func
    things: list[Any] = [function, type(function), *type(function).__mro__]
    if inspect.isfunction(function):
        names = inspect.getclosurevars(function)
        things += [*names.globals.values(), *names.nonlocals.values()]
    for thing in things:
        module = thing.__name__ if inspect.ismodule(thing) else getattr(thing, "__module__", None) or ""
        package = {"jaxlib": "jax", "triton": "torch"}.get(root := module.partition(".")[0], root)
        if package in ("torch", "jax"):
            return package
    return "torch" if on_gpu else "numpy"
