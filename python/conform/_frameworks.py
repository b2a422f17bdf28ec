"""How each framework gets a copy of conform's array.

A view would outlive conform's memory in a traceback or a closure. A copy keeps the original's alignment,
which is part of a case.
"""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ._dlpack import Loan
from ._library import address_of, ffi

_ALIGNMENT = 256


class Operand(NamedTuple):
    array: Any
    # Copies it back, so that conform sees whether the function changed its input.
    give_back: Callable[[], object] = lambda: None


def _host_copy(loan: Loan, dtype: str) -> Operand:
    size, original = loan.size, ffi.cast("char *", loan.address)
    room = np.empty(size + _ALIGNMENT, np.uint8)
    base = ffi.from_buffer(room)  # type: ignore[call-overload, unused-ignore]
    start = (loan.address - address_of(base)) % _ALIGNMENT
    ffi.memmove(base + start, original, size)
    return Operand(room[start : start + size].view(dtype), lambda: ffi.memmove(original, base + start, size))


def _numpy_copy(loan: Loan) -> Operand:
    return _host_copy(loan, loan.dtype)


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
    copy = _host_copy(loan, "uint8") if on_host else _torch_device_copy(loan)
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
