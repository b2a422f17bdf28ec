"""Calls a function on one of conform's batches, and shows conform its result."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ._answers import Answer, coded_answer, indices_answer, values_answer
from ._dlpack import Loan
from ._frameworks import Operand
from ._library import Array, Signature, address_of, ffi


@dataclass
class Caller:
    function: Callable[..., Any]
    copy: Callable[[Loan], Operand]
    signature: Signature
    answers: list[Answer] = field(default_factory=list, repr=False)  # conform reads them after the call

    def _copy_of(self, array: Array, batch: Any) -> Operand:
        address, shape = address_of(getattr(batch, array.member)), array.shape_in(batch)
        copy = self.copy(Loan(address, math.prod(shape), array.dtype, self.signature.device))
        return copy if len(shape) == 1 else copy._replace(array=copy.array.reshape(shape))

    def _keywords(self, batch: Any) -> dict[str, Any]:
        values: dict[str, list[float]] = {}
        for parameter in self.signature.parameters:
            if parameter.keyword:
                values.setdefault(parameter.keyword, []).append(parameter.value_in(batch))
        return {keyword: each[0] if len(each) == 1 else tuple(each) for keyword, each in values.items()}

    def _call(self, batch: Any) -> Any:
        operands = [self._copy_of(array, batch) for array in self.signature.operands]
        arguments = [operand.array for operand in operands]
        if self.signature.reads_out:
            arguments.append(self._copy_of(self.signature.results[0], batch).array)
        arguments += [getattr(batch, member) for member in self.signature.scalars]
        arguments += [each.value_in(batch) for each in self.signature.parameters if not each.keyword]
        value = self.function(*arguments, **self._keywords(batch))
        if self.signature.family != "element-wise":
            for operand in operands:
                operand.give_back()
        return value

    def _by_member(self, value: Any) -> dict[str, Any]:
        wants_both = len(self.signature.results) == 2
        if wants_both and not (isinstance(value, tuple | list) and len(value) == 2):
            other = self.signature.results[1].member
            raise TypeError(f"{self.signature.op} returns two arrays, the values and their {other}")
        # torch.sort and torch.max give both too.
        if wants_both or (self.signature.family == "order" and isinstance(value, tuple) and len(value) == 2):
            return {"out": value[0], "indices": value[1], "scales": value[1]}
        return {"out": value, "indices": value}

    def _as_blocks(self, shape: tuple[int, ...], rows: int, batch: Any) -> tuple[int, ...]:
        """A result may have a row for each block."""
        arrays = self.signature.operands + self.signature.results
        (blocks,) = next(array for array in arrays if array.name == "scales").shape_in(batch)
        return (blocks, shape[0] // blocks) if rows == blocks else shape

    def __call__(self, batch: Any) -> None:
        self.answers.clear()
        returned, device = self._by_member(self._call(batch)), self.signature.device
        for array in self.signature.results:
            value, shape = returned[array.member], array.shape_in(batch)
            if self.signature.family in ("quantize", "dequantize") and getattr(value, "ndim", 1) == 2:
                shape = self._as_blocks(shape, value.shape[0], batch)
            if array.member == "indices":
                answer = indices_answer(value, shape, device)
            elif self.signature.family == "quantize":
                answer = coded_answer(value, shape, array.dtype, device)
            else:
                answer = values_answer(value, shape, array.dtype, device)
            self.answers.append(answer)
            setattr(batch, array.member, ffi.cast("void *", answer.address))
