"""How each framework borrows an array from conform, and shows conform where its answer is."""

import ctypes
import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import ml_dtypes  # noqa: F401  (gives NumPy the narrow floats' names)
import numpy as np

from ._dlpack import Loan


@dataclass(frozen=True)
class Answer:
    array: Any  # keeps the memory alive
    address: int
    length: int
    dtype: str
    on_gpu: bool


class NumPy:
    sees_changes = True  # a borrowed array shows what conform writes to it later

    def borrow(self, loan: Loan) -> Any:
        dtype = np.dtype(loan.dtype)
        memory = (ctypes.c_char * (loan.length * dtype.itemsize)).from_address(loan.address)
        return np.frombuffer(memoryview(memory), dtype)

    def locate(self, value: Any, cast: str | None) -> Answer:
        array = np.ascontiguousarray(value, dtype=cast)
        return Answer(array, array.ctypes.data, array.size, array.dtype.name, False)


class Torch:
    sees_changes = True

    def borrow(self, loan: Loan) -> Any:
        import torch

        # Older releases have no DLPack codes for the small floats.
        if "_" in loan.dtype:
            return torch.from_dlpack(replace(loan, dtype="uint8")).view(getattr(torch, loan.dtype))
        return torch.from_dlpack(loan)

    def locate(self, value: Any, cast: str | None) -> Answer:
        import torch

        tensor = (value.to(getattr(torch, cast)) if cast else value).contiguous()
        if tensor.is_cuda:
            torch.cuda.synchronize(tensor.device)
        return Answer(
            tensor,
            tensor.data_ptr(),
            tensor.numel(),
            str(tensor.dtype).removeprefix("torch."),
            tensor.is_cuda,
        )


class Jax:
    sees_changes = False

    def borrow(self, loan: Loan) -> Any:
        import jax

        # XLA's CPU client borrows only aligned memory, and copies what NumPy hands it otherwise.
        if loan.device == "cpu" and (loan.address % 64 or "_" in loan.dtype):
            return jax.device_put(NumPy().borrow(loan), jax.devices("cpu")[0])
        return jax.dlpack.from_dlpack(loan)

    def locate(self, value: Any, cast: str | None) -> Answer:
        array = (value.astype(cast) if cast else value).block_until_ready()
        return Answer(
            array, array.unsafe_buffer_pointer(), array.size, array.dtype.name, array.device.platform != "cpu"
        )


Framework = NumPy | Torch | Jax
FRAMEWORKS: dict[str, Framework] = {"numpy": NumPy(), "torch": Torch(), "jax": Jax()}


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
