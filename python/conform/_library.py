"""libconform, through its own header."""

import itertools
import json
import os
import re
from collections.abc import Callable, Sequence
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from types import TracebackType
from typing import Any, NamedTuple

from cffi import FFI

PASS, FAIL, BAD_INPUT, ERROR = range(4)

ffi = FFI()


def load(name: str, *headers: str) -> Any:
    """One of the package's C libraries. cffi reads its declarations, and has no preprocessor."""
    for header in (name, *headers):
        text = (files("conform") / f"{header}.h").read_text()
        ffi.cdef(re.sub(r"(?ms)^#ifdef __cplusplus.*?^#endif|^#[^\n]*", "", text))
    return ffi.dlopen(str(files("conform") / f"lib{name}.so"))


_library = load("conform", "conform_host")


def address_of(pointer: Any) -> int:
    return int(ffi.cast("uintptr_t", pointer))


class Array(NamedTuple):
    member: str  # of a batch
    dtype: str
    length: str  # a member's name, a number, or "shape"
    place: int  # among the batch's shapes
    name: str

    def shape_in(self, batch: Any) -> tuple[int, ...]:
        if self.length == "shape":
            shape = batch.shapes[self.place]
            return tuple(shape.sizes[0 : shape.rank])
        return (int(self.length if self.length.isdigit() else getattr(batch, self.length)),)


class Parameter(NamedTuple):
    name: str
    type: str  # "int" or "float"
    keyword: str | None  # two with the same one make a pair

    def value_in(self, batch: Any) -> float:
        value: float = _library.conform_scalar(batch, self.name.encode())
        return int(value) if self.type == "int" else value


class Signature(NamedTuple):
    op: str
    family: str
    device: str
    scalars: list[str]
    operands: list[Array]
    results: list[Array]
    parameters: list[Parameter]
    reads_out: bool

    def argument_names(self) -> tuple[list[str], list[str]]:
        """Those that a function is given in order, and those that it is given as keywords."""
        positional = [array.name for array in self.operands] + ["out"] * self.reads_out + self.scalars
        positional += [each.name for each in self.parameters if not each.keyword]
        return positional, list(dict.fromkeys(each.keyword for each in self.parameters if each.keyword))


def error_of(status: int, message: str) -> Exception:
    return (ValueError if status == BAD_INPUT else RuntimeError)(message)


def signature(op: str, format: str, options: str) -> Signature:
    text = ffi.new("char[]", 4096)
    if status := _library.conform_signature(
        op.encode(), format.encode(), os.fsencode(options), text, len(text)
    ):
        raise error_of(status, text_of(text))
    return signature_of(json.loads(text_of(text)))


def signature_of(said: dict[str, Any]) -> Signature:
    places = itertools.count()
    for side in ("operands", "results"):
        said[side] = [
            Array(each["member"], each["dtype"], each["length"], next(places), each["name"])
            for each in said[side]
        ]
    said["parameters"] = [Parameter(**each) for each in said["parameters"]]
    return Signature(*(said[key] for key in Signature._fields))


def run(
    op: str, format: str, options: str, name: str, *calls: Callable[[Any], None]
) -> tuple[bool, str, str]:
    """Returns whether it passed, the summary and run.json. What a call raises on a batch is raised here.

    A second call is the reference of a comparison.
    """
    raised: list[BaseException] = []

    def function(context: Any, batch: Any) -> int:
        calls[address_of(context)](batch)
        return 0

    # A signal's handler may raise before any `try` in the function has begun.
    def keep(_type: object, exception: BaseException, traceback: TracebackType | None) -> None:
        raised.append(exception.with_traceback(traceback))

    callback = ffi.callback("conform_function", function, error=1, onerror=keep)
    texts = [op.encode(), format.encode(), os.fsencode(options), name.encode()]
    second = (callback if calls[1:] else ffi.NULL, ffi.cast("void *", 1))
    record = ffi.gc(_library.conform_compare(*texts, callback, ffi.NULL, *second), _library.conform_free)
    with record:
        if raised:
            raise raised.pop()
        summary, run_json = (_library.conform_text(record, what) for what in (b"summary", b"run.json"))
        if (status := _library.conform_status_of(record)) not in (PASS, FAIL):
            raise error_of(status, text_of(summary))
        return status == PASS, text_of(summary), text_of(run_json)


def main(arguments: Sequence[str], host: Any) -> int:
    words = [ffi.new("char[]", os.fsencode(word)) for word in arguments]
    return int(_library.conform_main(len(words), ffi.new("char *[]", [*words, ffi.NULL]), host))


def write_run(run_json: str, folder: str | os.PathLike[str]) -> None:
    problem = ffi.new("char[]", 4096)
    if b"\0" in (path := os.fsencode(folder)):
        raise ValueError("the folder's name has a NUL in it")
    with TemporaryDirectory() as scratch:
        record = Path(scratch, "run.json")
        record.write_bytes(run_json.encode())
        if _library.conform_write_run(bytes(record), path, problem, len(problem)):
            raise OSError(text_of(problem))


def text_of(pointer: Any) -> str:
    return bytes(ffi.string(pointer)).decode(errors="replace")  # type: ignore[arg-type]
