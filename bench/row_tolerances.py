"""Counts the tests' row mutants that torch.testing.assert_close lets through.

Each mutant meets normal random inputs at every shape of conform's default run that has up to 2^18 elements.
The reference is PyTorch's result in f64. A shape at which the mended kernel fails too is left out.

usage: row_tolerances.py CONFORM
"""

import ctypes
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from torch import Tensor
from torch.nn import functional

EPS = 1e-6
DTYPES = [torch.float32, torch.bfloat16, torch.float16]
# In the order of enum kernel_op.
REFERENCES: list[Callable[[Tensor, Tensor, Tensor], Tensor]] = [
    lambda x, w, b: x.softmax(-1),
    lambda x, w, b: x.log_softmax(-1),
    lambda x, w, b: x.logsumexp(-1),
    lambda x, w, b: x.amax(-1),
    lambda x, w, b: x.cumsum(-1),
    lambda x, w, b: x.mean(-1),
    lambda x, w, b: x.var(-1, correction=0),
    lambda x, w, b: functional.rms_norm(x, w.shape, w, EPS),
    lambda x, w, b: functional.layer_norm(x, w.shape, w, b, EPS),
]
GLUE = f"""
#include "row_mutants.h"
int count(void) {{ return ROW_MUTANTS; }}
int kind(int number) {{ return row_mutant(number).op * KERNEL_FORMATS + row_mutant(number).format; }}
int reaches(int number, int m, int n) {{
    struct row_kernel k = row_mutant(number);
    return reaches_fault(&k, m, n);
}}
void run(int number, int mended, int m, int n, const void *x, const void *w, const void *b, void *out) {{
    struct row_kernel k = row_mutant(number);
    k.fault = mended ? NO_FAULT : k.fault;
    run_row_kernel(&k, x, w, k.op == LAYER_NORM ? b : 0, m, n, {EPS}f, out);
}}
"""


@cache
def shapes_of(op: str) -> list[tuple[int, int]]:
    command = [sys.argv[1], "gen", "--op", op, "--format", "e4m3"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as gen:
        lines = [line.split()[1:] for line in gen.stdout or () if line.startswith(b"case")]
    cases = [dict(word.split(b"=") for word in line) for line in lines]
    shapes = dict.fromkeys((int(case[b"m"]), int(case[b"n"])) for case in cases)
    return [(m, n) for m, n in shapes if m * n <= 1 << 18]


def with_room(values: Tensor) -> Tensor:
    """Some mutants read or write one element too many."""
    return torch.cat([values.flatten(), values.new_zeros(1)])[:-1].view(values.shape)


def is_close(
    kernels: ctypes.CDLL, number: int, mended: bool, operands: list[Tensor], reference: Tensor
) -> bool:
    out = with_room(torch.zeros_like(reference))
    pointers = [ctypes.c_void_p(array.data_ptr()) for array in (*operands, out)]
    kernels.run(number, mended, *operands[0].shape, *pointers)
    try:
        torch.testing.assert_close(out, reference)
    except AssertionError:
        return False
    return True


def survivors(kernels: ctypes.CDLL, kind: int) -> list[int]:
    op, dtype = kind // len(DTYPES), DTYPES[kind % len(DTYPES)]
    left = [number for number in range(kernels.count()) if kernels.kind(number) == kind]
    for m, n in shapes_of("softmax" if op <= 3 else "mean"):
        operands = [with_room(torch.randn(shape).to(dtype)) for shape in ((m, n), (n,), (n,))]
        reference = REFERENCES[op](*(array.double() for array in operands)).to(dtype)
        left = [
            number
            for number in left
            if not kernels.reaches(number, m, n)
            or is_close(kernels, number, False, operands, reference)
            or not is_close(kernels, number, True, operands, reference)
        ]
    return left


def main() -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    with TemporaryDirectory() as folder:
        library, tests = f"{folder}/mutants.so", str(Path(__file__).parent.parent / "tests")
        command = ["cc", "-O2", "-shared", "-fPIC", "-I", tests, "-x", "c", "-", "-o", library, "-lm"]
        subprocess.run(command, input=GLUE, text=True, check=True)
        kernels = ctypes.CDLL(library)
    passed: Counter[str] = Counter()
    for kind in range(len(REFERENCES) * len(DTYPES)):
        passed[str(DTYPES[kind % len(DTYPES)])] += len(survivors(kernels, kind))
    print(f"assert_close lets {passed.total()} of {kernels.count()} mutants through: {dict(passed)}")


if __name__ == "__main__":
    main()
