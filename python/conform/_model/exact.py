"""Operators on integers and booleans, and others that round nothing, are judged on the model's own calls.

NumPy gives the answers.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view

from .._arrays import Elements, TorchArrays
from .calls import Call

Answer = Callable[[dict[str, Any]], Any]


def _binary(function: Any) -> Answer:
    return lambda x: function(x["self"], x.get("other", x.get("exponent")))


def _unary(function: Any) -> Answer:
    return lambda x: function(x["self"])


def _reduction(function: Any) -> Answer:
    def reduce(x: dict[str, Any]) -> Any:
        dim = x.get("dim")
        axis = (tuple(dim) or None) if isinstance(dim, list) else dim
        return function(x["self"], axis=axis, keepdims=bool(x.get("keepdim")))

    return reduce


def _divide(x: dict[str, Any]) -> Any:
    a, b = x["self"], x["other"]
    return a // b if x.get("rounding_mode", "floor") == "floor" else (a - np.fmod(a, b)) // b


def _max_pool(x: dict[str, Any]) -> Any:
    kernel, stride, padding, dilation = (
        np.resize(x[name] or x["kernel_size"], 2) for name in ("kernel_size", "stride", "padding", "dilation")
    )
    image = x["self"].astype(np.float64)
    reach = dilation * (kernel - 1) + 1
    room = image.shape[-2:] + 2 * padding - reach
    sizes = (-(-room // stride) if x["ceil_mode"] else room // stride) + 1
    # A window may not start in the padding at the far end.
    sizes -= (sizes - 1) * stride >= image.shape[-2:] + padding
    margins = [(0, 0)] * (image.ndim - 2) + list(zip(padding, padding + stride, strict=True))
    windows = sliding_window_view(np.pad(image, margins, constant_values=-np.inf), tuple(reach), (-2, -1))  # type: ignore[call-overload, unused-ignore]
    chosen = windows[..., :: stride[0], :: stride[1], :: dilation[0], :: dilation[1]]
    return chosen[..., : sizes[0], : sizes[1], :, :].max((-2, -1))


def _arange(x: dict[str, Any]) -> Any:
    start, step = x.get("start", 0), x.get("step", 1)
    return start + step * np.arange(max(int(np.ceil((x["end"] - start) / step)), 0))


_SAME_NAMES = ["abs", "sign", "isnan", "isinf", "logical_not", "bitwise_not"]
_SAME_BINARY_NAMES = ["minimum", "maximum", "remainder", "fmod", "floor_divide"]
_SAME_BINARY_NAMES += [f"{kind}_{name}" for kind in ("logical", "bitwise") for name in ("and", "or", "xor")]
_RENAMED = {"mul": np.multiply, "pow": np.power, "eq": np.equal, "ne": np.not_equal, "lt": np.less}
_RENAMED |= {"le": np.less_equal, "gt": np.greater, "ge": np.greater_equal}

ON_INTEGERS: dict[str, Answer] = {
    **{name: _unary(getattr(np, name)) for name in _SAME_NAMES},
    **{name: _binary(getattr(np, name)) for name in _SAME_BINARY_NAMES},
    **{name: _binary(function) for name, function in _RENAMED.items()},
    **{
        name: _reduction(getattr(np, name))
        for name in ("all", "any", "sum", "amax", "amin", "argmax", "argmin")
    },
    "max": _reduction(np.max),
    "min": _reduction(np.min),
    "neg": _unary(np.negative),
    "_to_copy": _unary(np.asarray),
    "copy": lambda x: x["src"],
    "add": lambda x: x["self"] + (x["other"] if x["alpha"] == 1 else x["alpha"] * x["other"]),
    "sub": lambda x: x["self"] - x["alpha"] * x["other"],
    "rsub": lambda x: x["other"] - x["alpha"] * x["self"],
    "div": _divide,
    "cumsum": lambda x: np.cumsum(x["self"], x["dim"]),
    "clamp": lambda x: np.clip(x["self"], x["min"], x["max"]),
    "clamp_min": lambda x: np.maximum(x["self"], x["min"]),
    "clamp_max": lambda x: np.minimum(x["self"], x["max"]),
    "isin": lambda x: np.isin(
        x["elements"], x["test_elements" if "test_elements" in x else "test_element"], invert=x["invert"]
    ),
}

ON_ANY_TYPE: dict[str, Answer] = {
    "arange": _arange,
    "max_pool2d_with_indices": _max_pool,
    "max_pool2d": _max_pool,
    "scalar_tensor": lambda x: x["s"],
    "fill": lambda x: x["value"],
    **dict.fromkeys(["full", "full_like", "new_full"], lambda x: x["fill_value"]),
    **dict.fromkeys(["ones", "ones_like", "new_ones"], lambda _: 1),
    **dict.fromkeys(["zeros", "zeros_like", "new_zeros", "zero"], lambda _: 0),
}


def _is_whole(value: Any) -> bool:
    dtype = getattr(value, "dtype", value)
    return not (isinstance(value, float) or isinstance(dtype, torch.dtype) and dtype.is_floating_point)


def answer_for(call: Call) -> Answer | None:
    if call.name == "arange" and not all(
        float(call.arguments.get(end, 0)).is_integer() for end in ("start", "step")
    ):
        return None
    if call.name in ON_ANY_TYPE:
        return ON_ANY_TYPE[call.name]
    if call.name == "div" and not call.arguments.get("rounding_mode"):
        return None
    return ON_INTEGERS.get(call.name) if all(map(_is_whole, call.arguments.values())) else None


def _as_words(array: Elements) -> tuple[str, Elements]:
    """A format that holds each value, and its bits in that. A float64 stands as the integer of its bits."""
    if array.dtype.kind in "biu":
        return "i64", array.astype(np.int64).ravel().view(np.uint64)
    if array.itemsize == 8:
        return "i64", array.ravel().view(np.uint64)
    return "f32", array.astype(np.float32).ravel().view(np.uint32)


class ExactCalls:
    """For each operator, pairs of a right value and the one that it gave."""

    def __init__(self) -> None:
        self.pairs: dict[tuple[str, str], list[Elements]] = {}  # by the subject's name, and a format
        self.judged: dict[int, str] = {}  # that name, by the call's id
        self._arrays = TorchArrays("cpu")

    def watch(self, call: Call, real: dict[str, Any]) -> Callable[[Any], None] | None:
        answer = answer_for(call)
        if not answer:
            return None
        with np.errstate(all="ignore"):
            right = np.array(answer({name: self._arrays.on_host(value) for name, value in real.items()}))

        def finish(result: Any) -> None:
            got = self._arrays.on_host(result[0] if isinstance(result, tuple) else result)
            wanted = np.broadcast_to(right, got.shape).astype(got.dtype)
            (format, right_words), (_, words) = _as_words(wanted), _as_words(got)
            self.judged[id(call)] = name = f"{call.operator} on its own operands"
            self.pairs.setdefault((name, format), []).append(np.stack([right_words, words], 1))

        return finish
