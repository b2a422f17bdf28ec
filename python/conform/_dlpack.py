"""Lends conform's memory, on a CPU or a GPU, to a framework."""

import ctypes
from typing import Any, NamedTuple

import numpy as np

_DEVICE_TYPES = {"cpu": 1, "cuda": 2, "hip": 10}
_TYPE_CODES = {"int": 0, "uint": 1, "float": 2, "bfloat": 4, "complex": 5}


class _ManagedTensor(ctypes.Structure):
    """DLManagedTensor, with its one-element shape after it."""

    _fields_ = [
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.c_void_p),
        ("strides", ctypes.c_void_p),
        ("byte_offset", ctypes.c_uint64),
        ("manager_ctx", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("length", ctypes.c_int64),
    ]


_libc = ctypes.CDLL(None)
_libc.calloc.argtypes = [ctypes.c_size_t, ctypes.c_size_t]
_libc.calloc.restype = ctypes.POINTER(_ManagedTensor)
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
        return _DEVICE_TYPES[kind], int(number or 0)

    # conform has waited for the data already, so there is no stream to order.
    def __dlpack__(self, **_: Any) -> Any:
        kind = self.dtype.rstrip("0123456789")
        tensor = _libc.calloc(1, ctypes.sizeof(_ManagedTensor)).contents
        tensor.data, tensor.length, tensor.ndim, tensor.lanes = self.address, self.length, 1, 1
        tensor.device_type, tensor.device_id = self.__dlpack_device__()
        tensor.code, tensor.bits = _TYPE_CODES[kind], int(self.dtype.removeprefix(kind))
        tensor.shape = ctypes.addressof(tensor) + _ManagedTensor.length.offset
        tensor.deleter = ctypes.cast(_libc.free, ctypes.c_void_p)
        return _new_capsule(ctypes.addressof(tensor), _CAPSULE_NAME, None)
