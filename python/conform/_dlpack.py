"""Lends conform's memory, on a CPU or a GPU, to a framework."""

import ctypes
from typing import Any, NamedTuple

import numpy as np

from ._library import address_of, ffi, load

_dlpack = load("dlpack")
_new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)
_CAPSULE_NAME = b"dltensor"


class Loan(NamedTuple):
    address: int
    length: int
    dtype: str  # such as "bfloat16"
    device: str  # such as "cuda:0"

    @property
    def size(self) -> int:
        return self.length * np.dtype(self.dtype).itemsize

    def as_bytes(self) -> "Loan":
        return Loan(self.address, self.size, "uint8", self.device)

    def __dlpack_device__(self) -> tuple[int, int]:
        kind, _, number = self.device.partition(":")
        return _dlpack.dlpack_device_type(kind.encode()), int(number or 0)

    # conform has waited for the data already, so there is no stream to order.
    def __dlpack__(self, **_: Any) -> Any:
        kind = self.dtype.rstrip("0123456789")
        bits = 8 * np.dtype(self.dtype).itemsize
        data = ffi.cast("void *", self.address)
        tensor = _dlpack.dlpack_lend(data, self.length, kind.encode(), bits, *self.__dlpack_device__())
        if not tensor:
            raise BufferError(f"cannot lend {self.dtype} through DLPack")
        return _new_capsule(address_of(tensor), _CAPSULE_NAME, None)
