"""Records the ATen operators that a model calls."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_map

FORMATS = {
    torch.bfloat16: "bf16",
    torch.float16: "f16",
    torch.float32: "f32",
    torch.float64: "f64",
}


@dataclass(frozen=True)
class Tensor:
    """What is kept of an operand or a result."""

    dtype: Any
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    value: float | None  # of one with no dimensions
    device: str
    span: tuple[int, int] | None  # of integers: the least and the greatest

    @property
    def format(self) -> str:
        if self.dtype not in FORMATS:
            raise Uncovered(f"conform has no check of it for {self.dtype}")
        return FORMATS[self.dtype]


class Uncovered(Exception):
    """Says why conform cannot judge a call."""


@dataclass
class Call:
    operator: Any
    arguments: dict[str, Any]  # by the names in its schema, with the defaults
    results: list[Tensor]
    module: str

    @property
    def name(self) -> str:
        """Without its overload, and the same for an operator and its twin that works in place."""
        name: str = self.operator.overloadpacket.__name__
        return name if name.endswith("__") else name.removesuffix("_")

    @property
    def tensors(self) -> dict[str, Tensor]:
        return {name: value for name, value in self.arguments.items() if isinstance(value, Tensor)}


def _kept(value: Any) -> Any:
    if not isinstance(value, torch.Tensor):
        return value
    whole = not (value.is_floating_point() or value.is_complex()) and value.numel()
    span = (int(value.min()), int(value.max())) if whole else None
    return Tensor(
        value.dtype,
        tuple(value.shape),
        value.stride(),
        None if value.dim() else value.item(),
        str(value.device),
        span,
    )


def named_arguments(operator: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> dict[str, Any]:
    given = dict(zip((each.name for each in operator._schema.arguments), arguments, strict=False)) | keywords
    return {each.name: given.get(each.name, each.default_value) for each in operator._schema.arguments}


# It is given a call's real arguments before the call. If it returns a function, that gets the real result.
Watcher = Callable[[Call, dict[str, Any]], Callable[[Any], None] | None]


@dataclass(eq=False)
class Recorder(TorchDispatchMode):  # type: ignore[misc, unused-ignore]
    watch: Watcher
    calls: list[Call] = field(default_factory=list)
    modules: list[str] = field(default_factory=lambda: [""])

    def __post_init__(self) -> None:
        super().__init__()

    def __torch_dispatch__(
        self,
        operator: Any,
        types: Any,
        arguments: tuple[Any, ...] = (),
        keywords: dict[str, Any] | None = None,
    ) -> Any:
        real = named_arguments(operator, arguments, keywords or {})
        call = Call(operator, tree_map(_kept, real), [], self.modules[-1])
        finish = self.watch(call, real)
        result = operator(*arguments, **keywords or {})
        outputs = result if isinstance(result, tuple | list) else [result]
        call.results = [_kept(each) for each in outputs if isinstance(each, torch.Tensor)]
        if finish:
            finish(result)
        self.calls.append(call)
        return result

    @contextmanager
    def following(self, model: Any) -> Iterator[None]:
        """Notes which of the model's modules is running."""

        def leave(*_: Any) -> None:
            self.modules.pop()

        with ExitStack() as hooks:
            for name, module in model.named_modules() if isinstance(model, torch.nn.Module) else []:
                label = name or type(model).__name__
                hooks.enter_context(
                    module.register_forward_pre_hook(lambda *_, n=label: self.modules.append(n))
                )
                hooks.enter_context(module.register_forward_hook(leave, always_call=True))
            yield
