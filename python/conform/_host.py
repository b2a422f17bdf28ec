"""Runs the program's commands in this process, with this interpreter for subjects in Python."""

import hashlib
import json
import platform
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from . import _library
from ._arrays import ARRAYS, NumPyArrays
from ._library import FAIL, PASS, address_of, ffi, text_of
from ._subject import Lacking, Subject

DONE, LACKS, FAILED = range(3)


class Host:
    _arrays: NumPyArrays
    _subject: Subject

    def __init__(self) -> None:
        host: Any = ffi.new("struct conform_host *")
        self._host = host
        self._callbacks: list[Any] = []
        self._name = ""
        self._interruption: BaseException | None = None
        self._host.open = self._callback("int(const char *)", self._open)
        self._host.load = self._callback("int(const char *)", self._load)
        self._host.call = self._callback("conform_function", self._call)

    def _callback(self, prototype: str, function: Callable[..., str | None]) -> Any:
        def answer(*arguments: Any) -> int:
            if self._interruption:
                return self._say(FAILED, "interrupted")
            # Overflows and NaNs are what a subject is given on purpose.
            with np.errstate(all="ignore"):
                return self._say(DONE, function(*arguments) or "")

        # A signal's handler may raise before any `try` in the function has begun.
        def refuse(_type: object, error: BaseException, _traceback: object) -> Any:
            if isinstance(error, KeyboardInterrupt):
                self._interruption = error
            if isinstance(error, Lacking):
                return self._say(LACKS, str(error))
            return self._say(FAILED, f"{self._name}{type(error).__name__}: {error}")

        self._callbacks.append(ffi.callback(prototype, answer, error=FAILED, onerror=refuse))
        return self._callbacks[-1]

    def _say(self, status: int, text: str) -> int:
        self._host.text = text.encode(errors="replace")[: len(self._host.text) - 1]
        return status

    def _open(self, request: Any) -> str:
        said = json.loads(text_of(request))
        self._arrays = ARRAYS[said["framework"]](said["device"])
        return f"{self._arrays.version}, Python {platform.python_version()}"

    def _load(self, request: Any) -> str:
        said = json.loads(text_of(request))
        self._name = f"{said['name']}: "
        self._subject = Subject(said, self._arrays)
        identity = json.dumps(
            [
                said["code"],
                said["preamble"],
                self._subject.imports,
                self._arrays.version,
                [*self._subject.ways],
            ]
        )
        return hashlib.sha256(identity.encode()).hexdigest() + "\n".join(self._subject.ways)

    def _call(self, way: Any, batch: Any) -> None:
        self._subject.call(address_of(way), batch)

    def main(self, arguments: Sequence[str]) -> int:
        """The program itself. It prints, and subjects run in processes of their own."""
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            status = _library.main(["conform", *arguments], self._host)
        if self._interruption:
            raise self._interruption
        return status

    def ask(self, arguments: Sequence[str], only: int = 0) -> tuple[bool, dict[str, str]]:
        """Returns whether the command passed, and its texts by name. It prints nothing."""
        heard: dict[str, str] = {}
        self._host.hear = hear = ffi.callback(
            "void(const char *, const char *)",
            lambda what, text: heard.update({text_of(what): text_of(text)}),
        )
        self._host.only = only
        status = self.main(arguments)
        del hear
        if "error" in heard and status not in (PASS, FAIL):
            raise _library.error_of(status, heard["error"])
        return status == PASS, heard
