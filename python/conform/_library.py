"""libconform, through its own header."""

import itertools
import json
import os
import re
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from types import TracebackType
from typing import Any, NamedTuple

from cffi import FFI

PASS, FAIL, BAD_INPUT, ERROR = range(4)

ffi = FFI()


def load(name: str) -> Any:
    """One of the package's C libraries. cffi reads its declarations, and has no preprocessor."""
    header = (files("conform") / f"{name}.h").read_text()
    ffi.cdef(re.sub(r"(?ms)^#ifdef __cplusplus.*?^#endif|^#[^\n]*", "", header))
    return ffi.dlopen(str(files("conform") / f"lib{name}.so"))


_library = load("conform")


def address_of(pointer: Any) -> int:
    return int(ffi.cast("uintptr_t", pointer))


class Array(NamedTuple):
    member: str  # of a batch
    dtype: str
    length: str  # a member's name, a number, or "shape"
    place: int  # among the batch's shapes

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


def _error(status: int, message: str) -> Exception:
    return (ValueError if status == BAD_INPUT else RuntimeError)(message)


def signature(op: str, format: str, options: str) -> Signature:
    text = ffi.new("char[]", 4096)
    if status := _library.conform_signature(
        op.encode(), format.encode(), os.fsencode(options), text, len(text)
    ):
        raise _error(status, _text(text))
    said = json.loads(_text(text))
    places = itertools.count()
    for side in ("operands", "results"):
        said[side] = [
            Array(each["member"], each["dtype"], each["length"], next(places)) for each in said[side]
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
            raise _error(status, _text(summary))
        return status == PASS, _text(summary), _text(run_json)


def write_run(run_json: str, folder: str | os.PathLike[str]) -> None:
    problem = ffi.new("char[]", 4096)
    if b"\0" in (path := os.fsencode(folder)):
        raise ValueError("the folder's name has a NUL in it")
    with TemporaryDirectory() as scratch:
        record = Path(scratch, "run.json")
        record.write_bytes(run_json.encode())
        if _library.conform_write_run(bytes(record), path, problem, len(problem)):
            raise OSError(_text(problem))


def _text(pointer: Any) -> str:
    return bytes(ffi.string(pointer)).decode(errors="replace")  # type: ignore[arg-type]
