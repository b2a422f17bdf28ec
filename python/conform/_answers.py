"""Shows conform where a function's result is. Values are never cast: that could mend the very fault."""

import sys
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ._library import address_of, ffi


class Answer(NamedTuple):
    array: Any  # keeps the memory alive
    address: int


def _is_a(value: Any, package: str, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(package), name, ()))


@cache
def name_of(dtype: "np.dtype[Any]") -> str:
    """NumPy works it out afresh, which takes longer than a short call."""
    return dtype.name


class _OnHost:
    def __init__(self, value: Any) -> None:
        if type(value) is not np.ndarray and np.ma.is_masked(value):  # type: ignore[no-untyped-call, unused-ignore]
            raise TypeError("the function returned masked elements, which have no value; fill them")
        self.array = np.asarray(value)
        self.dtype = name_of(self.array.dtype)
        self.device = "cpu"

    def to(self, dtype: str) -> None:
        self.array = self.array.astype(dtype)

    def answer(self) -> Answer:
        data = np.ascontiguousarray(self.array).ravel().view(np.uint8)
        if not self.array.dtype.isnative:
            part = self.array.itemsize // (2 if self.dtype.startswith("complex") else 1)
            data = data.reshape(-1, part)[:, ::-1].copy()
        return Answer(data, address_of(ffi.from_buffer(data.data)))


class _Torch:
    def __init__(self, value: Any) -> None:
        # A tensor may only be marked as negated or conjugated.
        if value.layout != sys.modules["torch"].strided:
            raise TypeError("the function returned a sparse tensor, and the check needs a dense one")
        self.array = value.detach().resolve_conj().resolve_neg()
        self.dtype = str(value.dtype).removeprefix("torch.")
        self.device = "gpu" if value.is_cuda else value.device.type

    def to(self, dtype: str) -> None:
        self.array = self.array.to(getattr(sys.modules["torch"], dtype))

    def answer(self) -> Answer:
        tensor = self.array.contiguous()
        if tensor.is_cuda:
            # The GPU's screens read 16 bytes at a time.
            tensor = tensor.clone() if tensor.data_ptr() % 16 else tensor
            sys.modules["torch"].cuda.synchronize(tensor.device)
        if not tensor.data_ptr():
            raise TypeError("the function returned a tensor with no memory of its own")
        return Answer(tensor, tensor.data_ptr())


class _JaxOnGpu:
    def __init__(self, value: Any) -> None:
        self.array = value
        self.dtype: str = value.dtype.name
        self.device = "gpu"

    def to(self, dtype: str) -> None:
        self.array = self.array.astype(dtype)

    def answer(self) -> Answer:
        return Answer(self.array, self.array.block_until_ready().unsafe_buffer_pointer())


def _returned(value: Any, wanted: tuple[int, ...], device: str) -> _OnHost | _Torch | _JaxOnGpu:
    """By what the value is, since a function may answer in another framework than it was asked in."""
    returned: _OnHost | _Torch | _JaxOnGpu
    if isinstance(value, np.ndarray):
        returned = _OnHost(value)
    elif _is_a(value, "torch", "Tensor"):
        returned = _Torch(value)
    elif _is_a(value, "jax", "Array") and any(place.platform != "cpu" for place in value.devices()):
        returned = _JaxOnGpu(value)
    elif value is None:
        raise TypeError("the function returned None, and must return its result")
    else:
        returned = _OnHost(value)
    shape = tuple(returned.array.shape)
    if shape != wanted and [size for size in shape if size != 1] != [size for size in wanted if size != 1]:
        needed = f"{wanted[0]} in a row" if len(wanted) == 1 else f"the shape {wanted}"
        raise TypeError(
            f"the function returned {np.prod(shape, dtype=int)} elements of shape {shape}, "
            f"and the check needs {needed}"
        )
    if returned.device != ("cpu" if device == "cpu" else "gpu"):
        raise TypeError(f"the function's result is not on {device}; name its device with device=")
    return returned


def values_answer(value: Any, shape: tuple[int, ...], dtype: str, device: str) -> Answer:
    returned = _returned(value, shape, device)
    if returned.dtype != dtype:
        raise TypeError(f"the function returned {returned.dtype}, and the check needs {dtype}")
    if dtype == "bool" and device != "cpu":
        returned.to("int16")
    return returned.answer()


def coded_answer(value: Any, shape: tuple[int, ...], dtype: str, device: str) -> Answer:
    """A block's codes may come in any type of one byte, and its scales as their bits."""
    returned = _returned(value, shape, device)
    if dtype == "uint8":
        fits = returned.dtype.startswith(("int8", "float8_", "float6_", "float4_"))
    else:
        fits = returned.dtype == {"float16": "uint16", "float32": "uint32"}.get(dtype, "uint8")
    return returned.answer() if fits else values_answer(value, shape, dtype, device)


def indices_answer(value: Any, shape: tuple[int, ...], device: str) -> Answer:
    returned = _returned(value, shape, device)
    if not returned.dtype.startswith(("int", "uint")):
        raise TypeError(f"the function returned {returned.dtype} for indices, and the check needs integers")
    # An index that int32 cannot hold must not wrap round to a right one.
    if returned.dtype.endswith("64"):
        returned.to("int64")
        returned.array = returned.array.clip(-1, 2**31 - 1)
    returned.to("int32")
    return returned.answer()
