"""The ways in which a framework reaches other code for the same element-wise operator.

Each takes NumPy's arrays of the operands, and gives the result of every one of them.
"""

import ast
import copy
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from importlib import import_module
from typing import Any

import numpy as np

from ._arrays import Elements, NumPyArrays

Way = Callable[..., Any]

# Frameworks have special cases for some scalars, as PyTorch has for the exponents 2, 3, -1, -2 and ±0.5.
SCALARS = (0.0, -0.0, 1, -1, 2, -2, 3, 0.5, -0.5, 0.1, 7, 10, 255, 2.0**-14, 2.0**15, np.inf, -np.inf, np.nan)
SIDE = 4


def _bits(array: Elements) -> Elements:
    return array.view(f"u{array.itemsize}")


def _in_place_forms(code: str) -> list[ast.expr]:
    """How the code might write to a: `a += b`, `f(a, inplace=True)`, `a.f_()` or `f(a, out=a)`."""
    call = ast.parse(f"({code}\n)", mode="eval").body
    a = ast.Name("a", ast.Load())
    if isinstance(call, ast.BinOp) and ast.unparse(call.left) == "a":
        name = type(call.op).__name__.lower().replace("mult", "mul")
        return [
            ast.Call(
                ast.Attribute(a, f"__i{'truediv' if name == 'div' else name}__", ast.Load()), [call.right], []
            )
        ]
    if not (isinstance(call, ast.Call) and call.args and ast.unparse(call.args[0]) == "a"):
        return []
    forms: list[ast.expr] = []
    for keyword in (ast.keyword("inplace", ast.Constant(True)), ast.keyword("out", a)):
        forms.append(form := copy.copy(call))
        form.keywords = [*call.keywords, keyword]
    if isinstance(call.func, ast.Attribute):
        forms.insert(
            1, ast.Call(ast.Attribute(a, f"{call.func.attr}_", ast.Load()), call.args[1:], call.keywords)
        )
    return forms


@dataclass
class Ways:
    code: str
    function: Callable[..., Any]  # on the framework's arrays
    function_of: Callable[[str], Callable[..., Any]]  # makes another from code
    arrays: NumPyArrays
    framework: str

    def _call(self, function: Callable[..., Any], *operands: Elements) -> Any:
        return self.arrays.on_host(function(*map(self.arrays.native, operands)))

    def _strided(self, *operands: Elements) -> Any:
        # The elements in between are others of the same array, so a wrong stride shows.
        spread = [self.arrays.native(np.stack([x, x[::-1]], 1).ravel())[::2] for x in operands]
        return self.arrays.on_host(self.function(*spread))

    def _broadcast(self, first: Elements, *others: Elements) -> Any:
        """Each input is on the diagonal of a small outer product."""
        rows = -(-len(first) // SIDE)
        shaped = [np.resize(first, (rows, SIDE, 1)), *(np.resize(x, (rows, 1, SIDE)) for x in others)]
        product = self._call(self.function, *shaped)
        if product.shape != (rows, SIDE, SIDE):
            raise TypeError("it does not broadcast")
        return product.diagonal(0, 1, 2).ravel()[: len(first)]

    def _scalar(self, place: int, *operands: Elements) -> Any:
        """Where that operand is one of SCALARS. Elsewhere the call is the plain one."""
        results = np.array(self._call(self.function, *operands))
        scalars = np.array(SCALARS).astype(operands[place].dtype)
        found = np.flatnonzero(np.isin(_bits(operands[place]), _bits(scalars)))
        for bits in np.unique(_bits(operands[place])[found]):
            chosen = found[_bits(operands[place])[found] == bits]
            # JAX compiles for each length.
            spare = max((1 << 17) - len(chosen), 0) if self.framework == "jax" else 0
            padded = np.pad(chosen, (0, spare), "edge") if spare else chosen
            arguments = [self.arrays.native(x[padded]) for x in operands]
            arguments[place] = self.arrays.scalar(operands[place][chosen[0]])
            part = self.arrays.on_host(self.function(*arguments))
            if part.dtype != results.dtype:
                raise TypeError(f"with a scalar, the function returned {part.dtype}, and not {results.dtype}")
            results[chosen] = part[: len(chosen)]
        return results

    def _in_place(self, function: Callable[..., Any], first: Elements, *others: Elements) -> Any:
        target = self.arrays.native(first.copy())
        if function(target, *map(self.arrays.native, others)) is not target:
            raise TypeError("it does not work in place")
        return self.arrays.on_host(target)

    @cached_property
    def _compiled(self) -> Any:
        if self.framework == "jax":
            return import_module("jax").jit(self.function)
        return import_module("torch").compile(self.function, dynamic=True)

    def _under_compiler(self, *operands: Elements) -> Any:
        return self._call(self._compiled, *operands)

    def candidates(self, arity: int, quick: bool) -> list[tuple[str, Way]]:
        """Of several with one name, the first that the function accepts is taken."""
        ways: list[tuple[str, Way]] = []
        if self.framework != "jax":
            ways.append(("with strided operands", self._strided))
            for form in _in_place_forms(self.code):
                ways.append(("in place", partial(self._in_place, self.function_of(ast.unparse(form)))))
        if arity > 1:
            ways.append(("with broadcast operands", self._broadcast))
            ways += [(f"with a scalar {name}", partial(self._scalar, i)) for i, name in enumerate("ab")]
        if self.framework == "jax":
            ways.append(("under jax.jit", self._under_compiler))
        elif self.framework == "torch" and not quick:
            ways.append(("under torch.compile", self._under_compiler))
        return ways
