"""Counts the tests' matrix mutants that torch.testing.assert_close lets through.

Each mutant meets normal random inputs at every shape of conform's quick run, which catches them all. The
reference is PyTorch's result in f64. A shape at which the mended kernel fails too is left out.

usage: matrix_tolerances.py CONFORM
"""

import ctypes
import itertools
import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import torch
from torch.nn import functional

ROOT = Path(__file__).parent.parent
SETUPS = [
    ("matmul", "batched; beta"),
    ("attention", "causal; grouped"),
    ("attention", "mask boolean; scales"),
    ("conv2d", "bias"),
]
DTYPES = [torch.bfloat16, torch.float16, torch.float32]


class Trial(NamedTuple):
    numbers: dict[str, float]
    operands: list[torch.Tensor]
    old: torch.Tensor
    reference: torch.Tensor


@cache
def calls_of(op: str, terms: str) -> list[dict[str, float]]:
    command = [sys.argv[1], "gen", "--quick", "--format", "bf16", "--op", op, "--contract", terms]
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    distinct = dict.fromkeys(line for line in lines if line.startswith("case"))
    return [{word.split("=")[0]: float(word.split("=")[1]) for word in line.split()[1:]} for line in distinct]


def trial_of(setup: int, dtype: torch.dtype, numbers: dict[str, float]) -> Trial:
    def normal(*names: str) -> torch.Tensor:
        return torch.randn([sizes[name] for name in names]).to(dtype).double()

    sizes = {name: int(number) for name, number in numbers.items()}
    op, terms = SETUPS[setup]
    old, masks = torch.zeros(()), []
    if op == "matmul":
        operands, old = [normal("batch", "m", "k"), normal("batch", "k", "n")], normal("batch", "m", "n")
        reference = numbers["scale"] * operands[0] @ operands[1] + numbers["beta"] * old
    elif op == "conv2d":
        sizes["each"] = sizes["k"] // sizes["groups"]
        weight = normal("filters", "each", "kernel_h", "kernel_w")
        operands = [normal("batch", "k", "m", "n"), weight, normal("filters")]
        pairs = [(sizes[f"{name}_h"], sizes[f"{name}_w"]) for name in ("stride", "padding", "dilation")]
        reference = functional.conv2d(*operands, *pairs, sizes["groups"])
    else:
        operands = [
            normal("batch", "heads", "m", "k"),
            *(normal("batch", "kv_heads", "n", "k") for _ in "kv"),
        ]
        if "mask" in terms:
            masks = [torch.rand(sizes["batch"], 1, sizes["m"], sizes["n"]) < 0.5]
            masks[0][..., -1] |= ~masks[0].any(-1)
        reference = functional.scaled_dot_product_attention(
            operands[0],
            operands[1],
            operands[2],
            masks[0] if masks else None,
            is_causal=not masks,
            scale=numbers["scale"],
            enable_gqa=True,
        )
    return Trial(numbers, [operand.to(dtype) for operand in operands] + masks, old, reference.to(dtype))


def is_close(library: ctypes.CDLL, number: int, trial: Trial, mended: bool = False) -> bool:
    # The room past the end is for the mutants that write there.
    room = trial.reference.new_zeros(trial.reference.numel() + 1)
    out = room[:-1].view(trial.reference.shape).copy_(trial.old)
    operands = (ctypes.c_void_p * 5)(*(operand.data_ptr() for operand in trial.operands))
    numbers = list(trial.numbers.values())
    sizes, scalars = (ctypes.c_size_t * 3)(*map(int, numbers[:3])), (ctypes.c_double * 20)(*numbers[3:])
    library.mutant_call(number, mended, operands, sizes, scalars, ctypes.c_void_p(out.data_ptr()))
    try:
        torch.testing.assert_close(out, trial.reference)
    except AssertionError:
        return False
    return True


def main() -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    with TemporaryDirectory() as folder:
        source, built = ROOT / "bench/matrix_mutants.c", f"{folder}/mutants.so"
        flags = ["-O2", "-march=native", "-shared", "-fPIC", f"-I{ROOT}"]
        subprocess.run(["cc", *flags, source, "-o", built, "-lm"], check=True)
        library = ctypes.CDLL(built)
    kinds = list(itertools.takewhile(lambda kind: kind >= 0, map(library.mutant_kind, itertools.count())))
    missed: Counter[str] = Counter()
    for kind in sorted(set(kinds)):
        numbers = [number for number, each in enumerate(kinds) if each == kind]
        trials = [trial_of(kind // 3, DTYPES[kind % 3], call) for call in calls_of(*SETUPS[kind // 3])]
        usable = [trial for trial in trials if is_close(library, numbers[0], trial, mended=True)]
        passing = [number for number in numbers if all(is_close(library, number, trial) for trial in usable)]
        missed[SETUPS[kind // 3][0]] += len(passing)
        print(
            *SETUPS[kind // 3],
            DTYPES[kind % 3],
            f"{len(passing)} of {len(numbers)} pass:",
            *passing,
            end="; ",
        )
        print(f"the mended kernel fails at {len(trials) - len(usable)} of {len(trials)} shapes", flush=True)
    print(f"assert_close lets {missed.total()} of {len(kinds)} mutants through: {dict(missed)}")


if __name__ == "__main__":
    main()
