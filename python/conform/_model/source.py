"""Writes a recorded call as a subject's code."""

from typing import Any

import torch

from .calls import Call, Tensor, Uncovered

PRELUDE = """\
from math import inf, nan

import torch

aten = torch.ops.aten

def laid_out(x, shape, strides):
    return x.new_empty_strided(shape, strides).copy_(x.reshape(shape))

"""


def literal(value: Any) -> str:
    if isinstance(value, Tensor):
        if value.value is None:
            raise Uncovered("it has an operand that conform's check lacks")
        return f"torch.tensor({value.value!r}, dtype={value.dtype})"
    if isinstance(value, list | tuple):
        return f"[{', '.join(literal(each) for each in value)}]"
    return repr(str(value)) if isinstance(value, torch.device) else repr(value)


def code_of(call: Call, **given: str) -> str:
    """The same overload with the same parameters. `given` has code for some of its arguments."""
    words = []
    for argument in call.operator._schema.arguments:
        value = call.arguments[argument.name]
        if argument.name not in given and argument.kwarg_only and value == argument.default_value:
            continue
        text = given.get(argument.name) or literal(value)
        if argument.alias_info and argument.alias_info.is_write and argument.name in given:
            text = f"{text}.clone()"
        words.append(f"{argument.name}={text}" if argument.kwarg_only else text)
    return f"{call.operator}({', '.join(words)})"


def laid_out(name: str, tensor: Tensor) -> str:
    """Code that gives conform's array the shape and the strides that the model's tensor had."""
    if any(stride == 0 and size > 1 for size, stride in zip(tensor.shape, tensor.strides, strict=True)):
        return f"{name}.reshape({tensor.shape})"
    return f"laid_out({name}, {tensor.shape}, {tensor.strides})"
