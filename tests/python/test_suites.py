"""Suites in Python, through python -m conform and pytest."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest
from long_run import LONG_RUN, framework

SUITE = """
language: python
format: f16
prelude: |
  import os, time
  import numpy as np
  def wrong_if(condition, a):
      return np.where((a == 3) & condition, a, -a)
  def negate(a, out=None):
      return np.negative(a) if out is None else np.abs(a, out=out)
  def touch(a):
      a[-1] = 0
      return -a
subjects:
"""
RIGHT = "- {name: np.negative, op: neg}\n"
WRONG = """
- {name: always, op: neg, code: "wrong_if(True, a)"}
- {name: strided, op: neg, code: "wrong_if(not a.flags.c_contiguous, a)"}
- {name: tail, op: neg, code: "-a if len(a) % 64 == 0 else np.append(-a[:-1], a[-1:] * 0 + 1)"}
- {name: in place, op: neg, code: "negate(a)"}
- {name: broadcast, op: mul, slow: true, code: "np.where((a.ndim > 1) & (a == 1) & (b == 1), -a, a * b)"}
- {name: scalar, op: mul, slow: true, code: "np.where(np.isscalar(b) & (a == 1) & (b == 1), -a, a * b)"}
"""
BROKEN = """
- {name: raises, op: neg, code: "1 / 0"}
- {name: wrong shape, op: neg, code: "a[1:]"}
- {name: wrong type, op: neg, code: "-a.astype('f4')"}
- {name: changes its input, op: neg, code: "touch(a)"}
- {name: crashes, op: neg, code: "os.abort()"}
- {name: hangs, op: sum, code: "time.sleep(1000)"}
- {name: np.no_such_function, op: neg}
"""


def python(folder, *arguments):
    return subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)


def run(folder, subjects, *options):
    (folder / "s.yaml").write_text(SUITE + subjects)
    done = python(folder, "-m", "conform", "--suite", "s.yaml", "--quick", "--out", "run", *options)
    with open(folder / "run/results.csv") as results:
        return done, {row["subject"]: row for row in csv.DictReader(results)}


def test_each_way_of_calling_is_judged(tmp_path):
    done, rows = run(tmp_path, RIGHT + WRONG)
    assert done.returncode == 1, done.stdout + done.stderr
    assert {name for name, row in rows.items() if row["status"] != "fail"} == {"np.negative"}
    assert rows["np.negative"]["note"] == "called plainly, with strided operands, in place"
    assert (rows["always"]["inputs"], rows["always"]["failing"]) == ("65536", "1")
    assert (rows["strided"]["inputs"], rows["strided"]["failing"]) == ("65536", "1")
    for name in ("strided", "in place", "broadcast", "scalar"):
        assert name in rows[name]["note"].partition("pass in a plain call and fail")[2]
    assert python(tmp_path, "-m", "conform", "repro", "run", "strided").returncode == 0
    (script,) = tmp_path.glob("run/repro/*.py")
    assert python(tmp_path, script).stderr == "got 0x4200, want 0xc200\n"


def test_a_broken_subject_is_an_error_and_the_rest_run(tmp_path):
    done, rows = run(tmp_path, BROKEN + RIGHT, "--timeout", "2")
    assert done.returncode == 3
    for name, words in {
        "raises": "raises: ZeroDivisionError",
        "wrong shape": "wrong shape: TypeError: the function returned",
        "wrong type": "returned float32",
        "changes its input": "changed its input a",
        "crashes": "crashed",
        "hangs": "no progress",
    }.items():
        assert rows[name]["status"] == "error" and words in rows[name]["note"], rows[name]
    assert rows["np.no_such_function"]["status"] == "skipped"
    assert rows["np.negative"]["status"] == "pass"


def test_the_worst_failure_comes_first(tmp_path):
    done, _ = run(
        tmp_path,
        "- {name: last place, op: neg, code: 'np.where(a == 3, np.nextafter(-a, 0, dtype=a.dtype), -a)'}\n"
        "- {name: infinite, op: neg, code: 'np.where(a == 3, np.inf, -a)'}\n",
    )
    assert 0 < done.stdout.index("FAIL  infinite") < done.stdout.index("FAIL  last place")


def test_shards_of_two_versions_of_an_imported_module_do_not_merge(tmp_path):
    suite = "{language: python, prelude: import mine, subjects: [{name: mine.negate, op: neg, format: f16}]}"
    (tmp_path / "s.yaml").write_text(suite)
    for out, shard, code in [("a", "0/2", "-a"), ("b", "1/2", "-a"), ("changed", "1/2", "a.__neg__()")]:
        (tmp_path / "mine.py").write_text(f"def negate(a):\n    return {code}\n")
        python(tmp_path, "-m", "conform", "--suite", "s.yaml", "--shard", shard, "--out", out)
    assert python(tmp_path, "-m", "conform", "merge", "a", "b", "--out", "whole").returncode == 0
    refused = python(tmp_path, "-m", "conform", "merge", "a", "changed", "--out", "mixed")
    assert refused.returncode == 2 and "mine.negate" in refused.stderr, refused.stderr


def test_shards_and_baselines_work(tmp_path):
    subjects = RIGHT + WRONG.splitlines()[2]
    _, whole = run(tmp_path, subjects)
    command = ["-m", "conform", "--suite", "s.yaml", "--quick"]
    for i in "01":
        python(tmp_path, *command, "--shard", f"{i}/2", "--out", i)
    assert python(tmp_path, "-m", "conform", "merge", "0", "1", "--out", "both").returncode == 1
    merged = json.loads((tmp_path / "both/run.json").read_text())["subjects"]
    assert [row["failing"] for row in merged] == [int(row["failing"]) for row in whole.values()] == [0, 1]
    assert python(tmp_path, *command, "--baseline", "run").returncode == 0


def test_the_program_says_how_to_run_a_catalogue():
    done = subprocess.run(["conform", "--suite", "numpy"], capture_output=True, text=True)
    assert done.returncode == 2 and "python -m conform" in done.stderr


@pytest.mark.parametrize("workers", [[], ["-n", "2"]])
def test_pytest_has_a_test_for_each_subject(tmp_path, workers):
    lines = WRONG.splitlines()
    (tmp_path / "mine.conform.yaml").write_text(
        SUITE + RIGHT + "\n".join([lines[1], lines[2], BROKEN.splitlines()[-1]])
    )
    (tmp_path / "known.yaml").write_text(
        "- {subject: strided, reason: reported, ticket: T-7, expires: 2999-01-01}\n"
    )
    options = ["--conform-options=--quick", "--conform-waivers=known.yaml", "--conform-out=run"]
    done = python(tmp_path, "-m", "pytest", "-q", "-rx", *options, *workers)
    assert "1 failed, 1 passed, 1 skipped, 1 xfailed" in done.stdout, done.stdout + done.stderr
    assert "0x4200 (3) gave 0x4200 (3), want 0xc200 (-3)" in done.stdout and "T-7" in done.stdout
    with open(tmp_path / "run/results.csv") as results:
        assert [row["status"] for row in csv.DictReader(results)] == ["pass", "fail", "waived", "skipped"]


def test_pytest_takes_a_built_in_suite_by_name(tmp_path):
    done = python(tmp_path, "-m", "pytest", "-q", "--conform=cpu", "--conform-options=--format e2m1 --op add")
    assert done.returncode == 0 and " passed" in done.stdout, done.stdout + done.stderr


@pytest.mark.parametrize("name, least", [("numpy", 80), ("torch", 150), ("jax", 80)])
def test_each_catalogue_runs_without_an_error(tmp_path, name, least):
    """A short run takes a few of NumPy's operators."""
    framework(name)
    choice = ["--format", "bf16"] if LONG_RUN else ["--op", "exp,add,argmax", "--format", "f16"]
    done = python(tmp_path, "-m", "conform", "--suite", name, "--quick", "--out", "run", *choice)
    rows = json.loads((tmp_path / "run/run.json").read_text())["subjects"]
    # With AMX, PyTorch's convolution crashes: docs/findings.md.
    crashes = {"F.conv2d"} if "amx_bf16" in Path("/proc/cpuinfo").read_text() else set()
    assert {row["subject"] for row in rows if row["status"] == "error"} <= crashes, done.stdout + done.stderr
    judged = [row for row in rows if row["inputs"]]
    assert len(judged) >= (least if LONG_RUN else 3)
    assert {row["status"] for row in judged if row["op"] == "add"} == {"pass"}
    assert {row["inputs"] for row in judged if row["op"] == "exp"} == {65536}
