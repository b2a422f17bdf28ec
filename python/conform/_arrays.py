"""Moves NumPy's arrays to a framework's device, and results back. On a CPU, PyTorch shares their memory."""

import os
import sys
from collections import Counter
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from ._answers import name_of

Elements = np.ndarray[Any, np.dtype[Any]]

_WORDS = {size: np.dtype(f"i{size}") for size in (1, 2, 4, 8)}


@cache
def _twins_of(dtype: Any) -> tuple[Any, "np.dtype[Any]"]:
    """For one of PyTorch's types: its integer of the same size, and NumPy's type."""
    import torch

    return getattr(torch, f"int{8 * dtype.itemsize}"), np.dtype(str(dtype).removeprefix("torch."))


class NumPyArrays:
    def __init__(self, device: str) -> None:
        if device != "cpu":
            raise ValueError(f"NumPy runs on the CPU, and not on {device}")
        self.version = f"numpy {np.__version__}"

    def native(self, array: Elements) -> Any:
        return array

    def on_host(self, value: Any) -> Any:
        """Anything but an array of the framework's stays as it is."""
        return value

    def scalar(self, value: Any) -> Any:
        """Beside a Python float, ml_dtypes' arrays become float32."""
        return value


class TorchArrays(NumPyArrays):
    def __init__(self, device: str) -> None:
        import torch

        self._torch = torch
        # PyTorch calls AMD's GPUs cuda too.
        self._device = device.replace("hip", "cuda")
        if device != "cpu" and not torch.cuda.is_available():
            raise ValueError(f"torch {torch.__version__} sees no GPU, so it cannot use {device}")
        self.version = f"torch {torch.__version__}"

    def native(self, array: Elements) -> Any:
        words = self._torch.from_numpy(array.view(_WORDS[array.itemsize]))
        tensor = words.view(getattr(self._torch, name_of(array.dtype)))
        return tensor if self._device == "cpu" else tensor.to(self._device)

    def on_host(self, value: Any) -> Any:
        if (
            not isinstance(value, self._torch.Tensor)
            or value.layout != self._torch.strided
            or value.is_complex()
        ):
            return value
        words, dtype = _twins_of(value.dtype)
        return value.resolve_neg().view(words).numpy(force=True).view(dtype)

    def scalar(self, value: Any) -> Any:
        return value.item()


class JaxArrays(NumPyArrays):
    def __init__(self, device: str) -> None:
        import jax

        self._jax = jax
        kind, _, number = device.partition(":")
        self._device = jax.devices("cpu" if kind == "cpu" else "gpu")[int(number or 0)]
        self._copy = jax.jit(lambda x: x, out_shardings=jax.sharding.SingleDeviceSharding(self._device))
        self._uses: Counter[tuple[Any, ...]] = Counter()
        self.version = f"jax {jax.__version__}"

    def native(self, array: Elements) -> Any:
        if self._jax.dtypes.canonicalize_dtype(array.dtype) != array.dtype:
            raise TypeError(f"JAX would narrow the {array.dtype} operands; set jax_enable_x64")
        # A compiled copy takes a seventh of device_put's time, which repays compiling it for a common shape.
        self._uses[kind := (array.shape, array.dtype)] += 1
        return self._copy(array) if self._uses[kind] > 100 else self._jax.device_put(array, self._device)

    def on_host(self, value: Any) -> Any:
        return np.asarray(value) if isinstance(value, self._jax.Array) else value

    def scalar(self, value: Any) -> Any:
        return value.item()


class DpnpArrays(NumPyArrays):
    def __init__(self, device: str) -> None:
        if device != "cpu":
            raise ValueError(f"conform runs dpnp on the CPU, and not on {device}")
        # pip installs Intel's driver where no OpenCL loader looks.
        if (driver := Path(sys.prefix, "lib", "libintelocl.so")).exists():
            os.environ.setdefault("OCL_ICD_FILENAMES", str(driver))
        try:
            self._queue = import_module("dpctl").SyclQueue("cpu")
            self._dpnp = import_module("dpnp")
        except Exception as error:
            raise RuntimeError(
                f"this suite needs dpnp and a driver for the CPU: pip install dpnp intel-opencl-rt ({error})"
            ) from None
        self.version = f"dpnp {self._dpnp.__version__.partition('+')[0]}"

    def native(self, array: Elements) -> Any:
        return self._dpnp.array(array, sycl_queue=self._queue)

    def on_host(self, value: Any) -> Any:
        return self._dpnp.asnumpy(value) if hasattr(value, "__sycl_usm_array_interface__") else value

    def scalar(self, value: Any) -> Any:
        return value.item()


ARRAYS = {"numpy": NumPyArrays, "torch": TorchArrays, "jax": JaxArrays, "dpnp": DpnpArrays}
