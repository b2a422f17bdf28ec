"""A subject of a suite in Python, ready to be called on conform's batches."""

import ast
import re
from collections.abc import Callable
from functools import cache, reduce
from types import ModuleType
from typing import Any

import numpy as np

from ._arrays import Elements, NumPyArrays
from ._caller import Caller
from ._frameworks import FRAMEWORKS
from ._imports import imports_digest
from ._library import signature_of
from ._ways import Way, Ways

# How frameworks say that they have no such kernel for a type, or nothing to compile one with.
_UNSUPPORTED = re.compile(r"not implemented for|not supported for the input types|No working C\+\+ compiler")


class Lacking(Exception):
    """The installed framework does not have the operator."""


@cache
def _namespace(preamble: str) -> dict[str, Any]:
    namespace: dict[str, Any] = {"__name__": "prelude"}
    exec(compile(preamble, "<prelude>", "exec"), namespace)
    namespace["__imports__"] = imports_digest(preamble)
    return namespace


def _require_names(code: str, namespace: dict[str, Any]) -> None:
    for node in ast.walk(ast.parse(f"({code}\n)", "<code>", "eval")):
        if isinstance(node, ast.Attribute) and re.fullmatch(r"[\w.]+", name := ast.unparse(node)):
            root, *path = name.split(".")
            try:
                if isinstance(namespace.get(root), ModuleType):
                    reduce(getattr, path, namespace[root])
            except AttributeError:
                raise Lacking(f"this version has no {name}") from None


class Subject:
    def __init__(self, said: dict[str, Any], arrays: NumPyArrays) -> None:
        self._arrays, self._signature = arrays, signature_of(said["signature"])
        self._namespace = _namespace(said["preamble"])
        self.imports: str = self._namespace["__imports__"]
        self._has_answered = False
        _require_names(said["code"], self._namespace)
        self._function = self._function_of(said["code"])
        self.ways: dict[str, Way] = {"": self._plain}
        if self._signature.family == "element-wise":
            ways = Ways(said["code"], self._function, self._function_of, arrays, said["framework"])
            arity = len(self._signature.operands)
            # JAX compiles for each length, so it is tried on one that the check will use too.
            length = 1 << (13 if said["framework"] != "jax" else 16 if arity == 1 else 17)
            self._take_ways(ways.candidates(arity, said["quick"]), length)
        self._callers = [Caller(way, FRAMEWORKS["numpy"], self._signature) for way in self.ways.values()]

    def _function_of(self, code: str) -> Callable[..., Any]:
        positional, keywords = map(", ".join, self._signature.argument_names())
        whole = f"({code}\n)"
        if re.search(r"\b(arguments|keywords)\b", code):
            passed = re.sub(r"\w+", r"\g<0>=\g<0>", keywords)
            whole = f"(lambda *arguments, **keywords: {whole})({positional}, {passed})"
        function: Callable[..., Any] = eval(
            compile(f"lambda {positional}, {keywords}: {whole}", "<code>", "eval"), self._namespace
        )
        return function

    def _plain(self, *arguments: Any, **keywords: Any) -> Any:
        inputs = [(x, x.tobytes()) for x in arguments[: len(self._signature.operands)]]
        natives = [self._arrays.native(x) if isinstance(x, np.ndarray) else x for x in arguments]
        try:
            value = self._function(*natives, **keywords)
        except Exception as error:
            if not self._has_answered and _UNSUPPORTED.search(str(error)):
                raise Lacking(str(error).splitlines()[0]) from None
            raise
        self._has_answered = True
        for (_, before), native, operand in zip(inputs, natives, self._signature.operands, strict=False):
            if self._arrays.on_host(native).tobytes() != before:
                raise ValueError(f"the function changed its input {operand.name}")
        is_pair = isinstance(value, tuple | list)
        return tuple(map(self._arrays.on_host, value)) if is_pair else self._arrays.on_host(value)

    def _take_ways(self, candidates: list[tuple[str, Way]], length: int) -> None:
        """A way is left out if the function does not accept it, as when it takes no scalar."""

        def operands() -> list[Elements]:
            return [np.ones(length, operand.dtype) for operand in self._signature.operands]

        dtype = getattr(self._plain(*operands()), "dtype", None)
        for name, way in candidates:
            try:
                if name not in self.ways and way(*operands()).dtype == dtype:
                    self.ways[name] = way
            except Exception:
                continue

    def call(self, way: int, batch: Any) -> None:
        self._callers[way](batch)
