"""Moves NumPy's arrays to a framework's device, and results back. On a CPU, PyTorch shares their memory."""

from typing import Any

import numpy as np

Elements = np.ndarray[Any, np.dtype[Any]]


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
        words = self._torch.from_numpy(array.view(f"i{array.itemsize}"))
        return words.view(getattr(self._torch, array.dtype.name)).to(self._device)

    def on_host(self, value: Any) -> Any:
        if not isinstance(value, self._torch.Tensor) or value.layout != self._torch.strided:
            return value
        tensor = value.detach().resolve_conj().resolve_neg().cpu()
        if tensor.is_complex():
            return tensor
        words = tensor.view(getattr(self._torch, f"int{8 * tensor.element_size()}"))
        return words.numpy().view(str(tensor.dtype).removeprefix("torch."))

    def scalar(self, value: Any) -> Any:
        return value.item()


class JaxArrays(NumPyArrays):
    def __init__(self, device: str) -> None:
        import jax

        self._jax = jax
        kind, _, number = device.partition(":")
        self._device = jax.devices("cpu" if kind == "cpu" else "gpu")[int(number or 0)]
        self.version = f"jax {jax.__version__}"

    def native(self, array: Elements) -> Any:
        if self._jax.dtypes.canonicalize_dtype(array.dtype) != array.dtype:
            raise TypeError(f"JAX would narrow the {array.dtype} operands; set jax_enable_x64")
        return self._jax.device_put(array, self._device)

    def on_host(self, value: Any) -> Any:
        return np.asarray(value) if isinstance(value, self._jax.Array) else value

    def scalar(self, value: Any) -> Any:
        return value.item()


ARRAYS = {"numpy": NumPyArrays, "torch": TorchArrays, "jax": JaxArrays}
