"""conform.h, in ctypes."""

import ctypes
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from threading import current_thread, main_thread

PASS, FAIL, BAD_INPUT, ERROR = range(4)
FILES = ("results.csv", "failures.csv", "report.html", "junit.xml", "run.json")


class Batch(ctypes.Structure):
    _fields_ = [
        *((name, ctypes.c_void_p) for name in ("a", "b", "c", "out", "indices")),
        *((name, ctypes.c_size_t) for name in ("n", "k")),
        *((name, ctypes.c_uint64) for name in ("key", "offset")),
        *((name, ctypes.c_float) for name in ("low", "high", "scale")),
    ]


_Function = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.POINTER(Batch))
_library = ctypes.CDLL(str(files("conform") / "libconform.so"))
_library.conform_check.argtypes = [*[ctypes.c_char_p] * 4, _Function, ctypes.c_void_p]
_library.conform_check.restype = ctypes.c_void_p
_library.conform_status_of.argtypes = _library.conform_free.argtypes = [ctypes.c_void_p]
_library.conform_text.argtypes = [ctypes.c_void_p, ctypes.c_char_p]
_library.conform_text.restype = ctypes.c_char_p


@contextmanager
def _interrupts_noted(raised: list[BaseException]) -> Iterator[None]:
    """Ctrl-C would be raised on entry to the callback, where ctypes discards it."""
    if (
        current_thread() is not main_thread()
        or signal.getsignal(signal.SIGINT) is not signal.default_int_handler
    ):
        yield
        return
    signal.signal(signal.SIGINT, lambda *_: raised.append(KeyboardInterrupt()))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def run(
    op: str, format: str, options: str, name: str, call: Callable[[Batch], None]
) -> tuple[int, dict[str, str]]:
    """Returns the status, and the summary and files by name. What `call` raises is raised again here."""
    raised: list[BaseException] = []

    def guarded(_context: int, batch: "ctypes._Pointer[Batch]") -> int:
        try:
            call(batch.contents)
        except BaseException as exception:
            raised.append(exception)
        return len(raised)

    with _interrupts_noted(raised):
        record = _library.conform_check(
            *(text.encode() for text in (op, format, options, name)), _Function(guarded), None
        )
    try:
        if raised:
            raise raised[0]
        texts = {what: _library.conform_text(record, what.encode()) for what in ("summary", *FILES)}
        return _library.conform_status_of(record), {
            what: text.decode() for what, text in texts.items() if text
        }
    finally:
        _library.conform_free(record)
