"""ATen's row and matrix operators as conform's, with the shapes, strides and parameters in the model."""

import math
from collections.abc import Callable
from typing import Any

import torch

from .calls import Call, Tensor, Uncovered
from .source import code_of, laid_out

Subject = dict[str, Any]

# Rows are independent, so a call with more elements than this is checked with fewer of them.
MOST_ROW_ELEMENTS = 1 << 18


def _shape(**sizes: float) -> str:
    return " ".join(f"{name}={size}" for name, size in sizes.items() if size)


def _rows(call: Call, op: str, dims: list[int], name: str = "self", **terms: Any) -> Subject:
    """The operator works along `dims` of its argument `name`."""
    x = call.tensors[name]
    dims = sorted(dim % len(x.shape) for dim in dims) or list(range(len(x.shape)))
    outer = [size for dim, size in enumerate(x.shape) if dim not in dims]
    inner = [x.shape[dim] for dim in dims]
    while math.prod(outer) * math.prod(inner) > MOST_ROW_ELEMENTS and max(outer, default=1) > 1:
        outer[outer.index(max(outer))] = -(-max(outer) // 2)
    last = list(range(len(outer), len(x.shape)))
    given = {name: f"arguments[0].reshape({outer + inner}).movedim({last}, {dims}).contiguous()"}
    for place, weights in enumerate(("weight", "bias"), 1):
        if weights in call.tensors:
            given[weights] = f"arguments[{place}].reshape({call.tensors[weights].shape})"
    code = code_of(call, **given) + ("[0]" if len(call.results) > 1 else "")
    m, n = math.prod(outer), math.prod(inner)
    is_whole = op in ("softmax", "log_softmax", "cumsum", "layer_norm", "rms_norm")
    code += f".movedim({dims}, {last}).reshape({m}, {n})" if is_whole else ".reshape(-1)"
    return {
        "op": op,
        "from": x.format,
        "format": call.results[0].format,
        "shape": _shape(m=m, n=n),
        "code": code,
        **terms,
    }


def _along_dim(op: str) -> Callable[[Call], Subject]:
    def subject(call: Call) -> Subject:
        dim = call.arguments.get("dim")
        terms: Subject = {"correction": int(_correction(call))} if op == "var" else {}
        return _rows(call, op, [dim] if isinstance(dim, int) else list(dim or []), **terms)

    return subject


def _correction(call: Call) -> float:
    correction = call.arguments.get("correction", call.arguments.get("unbiased"))
    if correction not in (None, 0, 1):
        raise Uncovered("its correction is neither 0 nor 1")
    return 1 if correction is None else float(correction)


def _sum(call: Call) -> Subject:
    """conform's sum has one row in a call, so that row stands in every row of the operand."""
    x, dim = call.tensors["self"], call.arguments.get("dim")
    dims = [each % len(x.shape) for each in dim or range(len(x.shape))]
    shape = [-1 if each == dims[0] else 1 for each in range(len(x.shape))]
    repeats = [1 if each in dims else min(size, 3) for each, size in enumerate(x.shape)]
    code = code_of(call, self=f"x.reshape({shape}).repeat({repeats})") + ".reshape(-1)[-1]"
    longest = math.prod(x.shape[each] for each in dims)
    return {
        "op": "sum",
        "from": x.format,
        "format": call.results[0].format,
        "accumulator": "f32",
        "longest": longest,
        "code": code,
    }


def _greatest(call: Call) -> Subject:
    if "other" in call.arguments:
        raise Uncovered("conform has no check of this overload")
    return _along_dim("amax")(call)


def _norm(call: Call) -> Subject:
    x, op = call.tensors["input"], "layer_norm" if "layer" in call.name else "rms_norm"
    eps = call.arguments["eps"] or torch.finfo(x.dtype).eps
    subject = _rows(call, op, list(range(-len(call.arguments["normalized_shape"]), 0)), "input", eps=eps)
    # conform's operation always has a weight and a bias, so the operator gets them if the model had none.
    weights = ["weight", "bias"][: 2 if op == "layer_norm" else 1]
    missing = Tensor(x.dtype, tuple(call.arguments["normalized_shape"]), (), None, x.device, None)
    if any(name not in call.tensors for name in weights):
        arguments = call.arguments | {name: call.tensors.get(name, missing) for name in weights}
        return _norm(Call(call.operator, arguments, call.results, call.module))
    del subject["from"]
    return subject | {"operands": [x.format, *(call.tensors[name].format for name in weights)]}


def _group_norm(call: Call) -> Subject:
    """Each group is a row. Its elements become channels, so that each has a weight of its own."""
    x, sizes = call.tensors["input"], call.arguments
    n = sizes["C"] * sizes["HxW"] // sizes["group"]
    m = max(1, min(sizes["N"] * sizes["group"], MOST_ROW_ELEMENTS // n))
    code = code_of(
        call, input="x[..., None]", weight="weight", bias="bias", N=str(m), C=str(n), HxW="1", group="1"
    )
    return {
        "op": "layer_norm",
        "format": x.format,
        "shape": _shape(m=m, n=n),
        "eps": sizes["eps"],
        "code": f"{code}[0][..., 0]",
    }


def _matmul(call: Call) -> Subject:
    (first, x), (second, y) = list(call.tensors.items())[-2:]
    *batch, m, k = x.shape
    sizes: dict[str, float] = {"m": m, "n": y.shape[-1], "k": k, "batch": math.prod(batch) if batch else 0}
    subject: Subject = {
        "op": "matmul",
        "from": x.format,
        "format": call.results[0].format,
        "batched": bool(batch),
    }
    given = {first: laid_out("arguments[0]", x), second: laid_out("arguments[1]", y)}
    if len(call.tensors) == 3:
        added, alpha, beta = call.tensors["self"], call.arguments["alpha"], call.arguments["beta"]
        if alpha == beta == 1 and math.prod(added.shape[:-1]) == 1 and added.shape[-1:] == y.shape[-1:]:
            subject["bias"], given["self"] = True, laid_out("arguments[2]", added)
        else:
            subject |= {"scales": True, "beta": True}
            sizes |= {"scale": alpha, "beta": beta}
            given |= {"self": "out", "alpha": "scale", "beta": "beta"}
    return subject | {"shape": _shape(**sizes), "code": code_of(call, **given)}


def _attention(call: Call) -> Subject:
    query, key, value = (call.tensors[name] for name in ("query", "key", "value"))
    if call.arguments.get("dropout_p") or len(query.shape) != 4:
        raise Uncovered("conform's attention has four dimensions and no dropout")
    batch, heads, m, k = query.shape
    sizes: dict[str, float] = {
        "batch": batch,
        "heads": heads,
        "kv_heads": key.shape[1],
        "m": m,
        "n": key.shape[2],
        "k": k,
    }
    sizes["value_dim"] = value.shape[3]
    subject: Subject = {
        "op": "attention",
        "format": query.format,
        "causal": bool(call.arguments.get("is_causal")),
    }
    subject |= {"grouped": key.shape[1] != heads, "any_value_dim": value.shape[3] != k}
    given = {
        name: laid_out(f"arguments[{i}]", call.tensors[name])
        for i, name in enumerate(("query", "key", "value"))
    }
    if call.arguments.get("scale") is not None:
        subject["scales"], sizes["scale"] = True, float(torch.tensor(call.arguments["scale"]))
    for name in {"attn_mask", "attn_bias"} & call.tensors.keys():
        mask = call.tensors[name]
        subject |= {
            "mask": "boolean" if mask.dtype == torch.bool else "additive",
            "head_masks": mask.shape[-3:-2] > (1,),
        }
        given[name] = f"arguments[3].to({mask.dtype})"
    # Flash attention rounds its weights before the second product.
    subject |= {"stages_via": query.format} if query.dtype.itemsize < 4 else {}
    return subject | {"shape": _shape(**sizes), "code": code_of(call, **given) + "[0]"}


def _convolution(call: Call) -> Subject:
    """One dimension is an image that is one pixel high."""
    x, weight, given = call.tensors["input"], call.tensors["weight"], call.arguments
    dimensions = len(x.shape) - 2
    if given["transposed"] or dimensions > 2:
        raise Uncovered("conform checks convolutions in one or two dimensions, and not transposed ones")

    def pair(name: str, values: Any, absent: int) -> dict[str, int]:
        down, across = ([absent, *values] if dimensions == 1 else [*values, *values])[:2]
        return {f"{name}_h": down, f"{name}_w": across}

    m, n = pair("", x.shape[2:], 1).values()
    sizes = {
        "batch": x.shape[0],
        "k": x.shape[1],
        "m": m,
        "n": n,
        "filters": weight.shape[0],
        "groups": given["groups"],
    }
    sizes |= pair("kernel", weight.shape[2:], 1) | pair("stride", given["stride"], 1)
    sizes |= pair("padding", given["padding"], 0) | pair("dilation", given["dilation"], 1)
    codes = {name: laid_out(f"arguments[{i}]", each) for i, (name, each) in enumerate(call.tensors.items())}
    return {
        "op": "conv2d",
        "format": x.format,
        "bias": "bias" in codes,
        "shape": _shape(**sizes),
        "code": code_of(call, **codes),
    }


def _average_pool(call: Call) -> Subject:
    """Each window is a row."""
    x, given = call.tensors["self"], call.arguments
    if call.name != "avg_pool2d" or any(given["padding"]) or given["divisor_override"]:
        raise Uncovered("conform checks average pooling whose windows have one size")
    down, across = [*given["kernel_size"], *given["kernel_size"]][:2]
    code = code_of(call, self=f"x.reshape(1, -1, {down}, {across})") + ".reshape(-1)"
    return {"op": "mean", "format": x.format, "shape": _shape(m=x.shape[-3], n=down * across), "code": code}


def _arg_extreme(call: Call) -> Subject:
    x = call.tensors["self"]
    code = code_of(call, self="x", dim="0") + ".reshape(-1)"
    return {"op": call.name, "format": x.format, "nans": "first", "longest": math.prod(x.shape), "code": code}


def ordered_subjects(call: Call) -> list[Subject]:
    x, given = call.tensors["self"], call.arguments
    descends = given.get("largest") or given.get("descending")
    if given.get("sorted") is False:
        raise Uncovered("its results are in no order")
    subject: Subject = {
        "format": x.format,
        "order": "descending" if descends else "ascending",
        "ties": "first" if given.get("stable") else "any",
        "longest": x.shape[given["dim"]] if x.shape else 1,
    }
    if call.name == "topk":
        return [subject | {"op": "topk", "code": code_of(call, self="x", k="k", dim="0")}]
    both = code_of(call, self="x", dim="0")
    return [subject | {"op": op, "code": f"{both}[{i}]"} for i, op in enumerate(("sort", "argsort"))]


SUBJECTS: dict[str, Callable[[Call], Subject]] = {
    "_softmax": _along_dim("softmax"),
    "_safe_softmax": _along_dim("softmax"),
    "_log_softmax": _along_dim("log_softmax"),
    **{name: _along_dim(name) for name in ("logsumexp", "cumsum", "mean", "var", "amax")},
    "max": _greatest,
    "sum": _sum,
    "argmax": _arg_extreme,
    "argmin": _arg_extreme,
    "native_layer_norm": _norm,
    "_fused_rms_norm": _norm,
    "native_group_norm": _group_norm,
    "avg_pool2d": _average_pool,
    "convolution": _convolution,
    **dict.fromkeys(["mm", "bmm", "addmm", "baddbmm"], _matmul),
    **{
        f"_scaled_dot_product_{kind}": _attention
        for kind in ("flash_attention_for_cpu", "flash_attention", "efficient_attention", "cudnn_attention")
    },
}
